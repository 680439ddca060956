"""Numbers about a message's author and attachments, from the user's own columns."""

import numpy as np
import pandas as pd

from govtext_core.tables.cells import exact_text
from govtext_core.tables.header_words import column_about

_AMOUNT = r"^(\d+(?:[.,]\d+)*)\s*([kmw千万萬亿億]?)\+?\s*(?:[人个条天张]|days?|d[ií]as?)?$"
_UNITS = {"": 1, "k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "萬": 1e4, "m": 1e6, "亿": 1e8, "億": 1e8}


def column_numbers(messages: pd.DataFrame, subject: str) -> np.ndarray:
    """The first column about this subject, with NaN for a missing column or a cell that is no count."""
    if (name := column_about(subject, messages.columns)) is None:
        return np.full(len(messages), np.nan)
    figure, unit = (
        exact_text(messages[name]).str.strip().str.lower().str.extract(_AMOUNT).T.to_numpy(dtype=object)
    )
    digits = pd.Series(figure, dtype="str").str.replace(r"[.,](\d{3})\b", r"\1", regex=True)
    numbers = pd.to_numeric(digits.str.replace(",", "."), errors="coerce")
    return (numbers * pd.Series(unit).map(_UNITS)).to_numpy(float, na_value=np.nan).clip(0, 1e12)
