"""A column's cells, seen as text, labels or times. The table itself is never changed."""

import ast
import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd

from govtext_core.tables.html_text import without_html
from govtext_core.tables.times import parse_times
from govtext_core.text.normalising import normalise

# White space, and the invisible characters that exports leave at the ends of a cell.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\u200b\u200e\u200f\ufeff"
# What databases and failed formulas put where there is no value. "NA" and "None" can be classes.
NO_VALUE = ("null", "NULL", "#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "[]")
CHINESE = "[\u3400-\u9fff]"
_WHOLE_NUMBER = r"^(-?[0-9]+)\.0+$"
_BETWEEN_NAMES = re.compile(r"(?<=.)[、,;|#/+&]+(?=[^、,;|#/+&])")  # not the end of C# or A+
_LIST = re.compile(r"""\[(?:\s*+(?:"[^"]*"|'[^']*'|[0-9]++)\s*+,?){1,50}\]""")
_SHORTEST_SAFE_WORD = 5  # below this, ñ and n tell common words apart: año, ano; caña, cana

Row = list[str]


def whole_number(number: float | np.floating) -> int:
    """Return the digits that were typed. `int` alone would add binary noise after the 16th."""
    return int(number) if abs(float(number)) < 2**53 else int(Decimal(str(number)))


def cell_text(cell: object) -> str:
    """One filled cell as a spreadsheet shows it."""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(whole_number(cell))
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def shown_rows(cells: pd.DataFrame) -> list[Row]:
    """Return a few rows as trimmed text."""
    return [[cell_text(cell).strip(PADDING) for cell in row] for row in cells.fillna("").to_numpy().tolist()]


def exact_text(column: pd.Series) -> pd.Series:
    """Every cell as text, with nothing trimmed; a missing one is ""."""
    if column.dtype.kind == "M":
        return column.astype("str").fillna("").str.replace(r" 00:00:00(\.0+)?$", "", regex=True)
    if column.dtype.kind == "f":
        codes, numbers = pd.factorize(column)
        spellings = pd.array([*map(cell_text, numbers.to_numpy()), ""], dtype="str")
        return pd.Series(spellings[codes], index=column.index, name=column.name)
    if column.dtype.kind == "O" and pd.api.types.infer_dtype(column) not in ("string", "integer"):
        column = column.astype(object).map(cell_text, na_action="ignore")
    return column.astype("str").fillna("")


def as_text(column: pd.Series) -> pd.Series:
    """Trimmed text that is never missing: 12.0 is "12", and "null" is ""."""
    text = exact_text(column).str.strip(PADDING)
    short = (text.str.len() <= 24).to_numpy()  # spares the long messages two more passes
    if short.any():
        cells = text[short].str.replace(_WHOLE_NUMBER, r"\1", regex=True)
        text[short] = cells.mask(cells.isin(NO_VALUE), "").array
    return text


def as_message(column: pd.Series) -> pd.Series:
    """`as_text`, without the HTML tags and entities that a web form may have left."""
    text = as_text(column)
    if (marked := text.str.contains("[<&]").to_numpy()).any():
        text[marked] = text[marked].map(without_html).str.strip(PADDING).array
    return text


def unaccented(text: str) -> str:
    """Remove accents, and give wide letters their usual width."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def label_key(name: str) -> str:
    """Return what all spellings of a name share.

    They may differ in spaces, width, case, accents or Traditional characters, and where a cell lists several
    names, in their order and in the marks between them.
    """
    folded = unicodedata.normalize("NFKC", _unlisted(name)).casefold()
    if len(folded) >= _SHORTEST_SAFE_WORD or "ñ" not in folded:
        folded = unaccented(folded)
    [folded] = normalise([folded])
    folded = re.sub(_WHOLE_NUMBER, r"\1", folded.replace(" ", ""))
    if not any(map(str.isalpha, folded)):  # 1/2 is not 2/1
        return folded
    return "、".join(sorted(_BETWEEN_NAMES.split(folded.strip("、,;|").rstrip(".。"))))


def _unlisted(cell: str) -> str:
    """Write out a list as JSON or Python prints it: ["水务局", "交通局"] becomes 水务局、交通局."""
    if _LIST.fullmatch(cell):
        with suppress(ValueError, SyntaxError):
            names = [str(name).strip(PADDING) for name in ast.literal_eval(cell)]
            mark = "、" if re.search(CHINESE, "".join(names)) else "; "
            return mark.join(dict.fromkeys(filter(None, names)))
    return cell


def as_labels(column: pd.Series) -> pd.Series:
    """Text in which each class has its commonest spelling; "" is unlabelled."""
    codes, distinct = pd.factorize(as_text(column))
    spellings = [_unlisted(cell) for cell in distinct.tolist()]
    keys = [label_key(spelling) for spelling in spellings]
    # Between equally common spellings, the one without spaces or wide letters wins.
    unusual = np.array([len(name) + (not unicodedata.is_normalized("NFKC", name)) for name in spellings])
    commonest = {"": ""}
    for code in np.lexsort((unusual, -np.bincount(codes))).tolist():
        commonest.setdefault(keys[code], spellings[code])
    labels = pd.array([commonest[key] for key in keys], dtype="str")
    return pd.Series(labels[codes], index=column.index, name=column.name)


def as_times(column: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Times as the clock on the wall showed them; NaT where a cell is empty or is no date.

    `day_first` settles 01/02/2020 where the rest of the column does not.
    """
    if column.dtype.kind == "M" and column.dt.tz is None:
        return column.astype("datetime64[us]")
    return parse_times(as_text(column), day_first)
