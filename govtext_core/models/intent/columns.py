"""Numbers about a message's author and attachments, from the user's own columns."""

import re
import tomllib
import unicodedata
from functools import cache

import numpy as np
import pandas as pd

from govtext_core.paths import ASSETS
from govtext_core.tables.cells import exact_text, label_key

# What a header says besides its subject: user_followers_count, Número de seguidores, 粉丝数量.
_DRESSING = re.compile(
    r"^(?:user|author|usuario|用户|作者|博主)?(?:numberof|numerode|node|num|total|n(?=[fp]))?"
    r"|(?:count|total|数量|人数|总数|数|量)$"
)
_AMOUNT = r"^(\d+(?:[.,]\d+)*)\s*([kmw千万萬亿億]?)\+?\s*(?:[人个条天张]|days?|d[ií]as?)?$"
_UNITS = {"": 1, "k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "萬": 1e4, "m": 1e6, "亿": 1e8, "億": 1e8}


def column_numbers(messages: pd.DataFrame, subject: str) -> np.ndarray:
    """The first column about this subject, with NaN for a missing column or a cell that is no count."""
    for name in messages.columns:
        if _key(str(name)) in _headers()[subject]:
            figure, unit = (
                exact_text(messages[name])
                .str.strip()
                .str.lower()
                .str.extract(_AMOUNT)
                .T.to_numpy(dtype=object)
            )
            digits = pd.Series(figure, dtype="str").str.replace(r"[.,](\d{3})\b", r"\1", regex=True)
            numbers = pd.to_numeric(digits.str.replace(",", "."), errors="coerce")
            return (numbers * pd.Series(unit).map(_UNITS)).to_numpy(float, na_value=np.nan).clip(0, 1e12)
    return np.full(len(messages), np.nan)


@cache
def _headers() -> dict[str, set[str]]:
    lists = tomllib.loads((ASSETS / "wordlists/intent_columns.toml").read_text("utf-8"))
    return {subject: set(names.split()) for subject, names in lists.items()}


def _key(header: str) -> str:
    letters = re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKD", label_key(header)))
    return _DRESSING.sub("", letters)
