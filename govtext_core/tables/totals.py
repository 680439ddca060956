"""Rows that count the messages above them, anywhere in a table."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from govtext_core.tables.batches import Batches
from govtext_core.tables.cells import PADDING, Row, shown_rows
from govtext_core.tables.profiles import NUMBER

_SURE_WORD = "[合总總小][ \u3000]*[计計]|sub-?total(?:es|s)?|共计?[ ]?[0-9]+[ ]?[条條件]"
_WORD = f"{_SURE_WORD}|共计|汇总|[匯彙]總|计数|(?:grand )?total(?:es|s)?(?: general)?|count"
# Any short name may stand before a sure word, as in 一月合计.
_TOTAL = re.compile(rf"(?:^[\w ]{{1,20}}?(?={_SURE_WORD}))?(?:{_WORD})(?:[(（]\w[)）])?", re.IGNORECASE)
_COUNT = re.compile(rf"\W*(?:共?\s*{NUMBER}\s*[条條件个]?)?\W*")
_LONGEST_CELL = 80


def without_totals(data: Batches) -> Batches:
    rows = list(_total_rows(data)) if len(data.columns) > 1 else []
    return data.map(lambda batch: batch.drop(rows, errors="ignore")) if rows else data


def _total_rows(data: Batches) -> Iterator[int]:
    last: Row = []
    for batch in data:
        for at in np.flatnonzero(_may_be_totals(batch)).tolist():
            *before, row = shown_rows(batch.iloc[max(at - 1, 0) : at + 1])
            if _is_total(row, before[0] if before else last):
                yield batch.index[at]
        [last] = shown_rows(batch.tail(1))


def _may_be_totals(batch: pd.DataFrame) -> np.ndarray:
    """Mark the short rows that hold a word such as 小计, so that few need the full rule."""
    has_word, is_short = np.zeros(len(batch), bool), np.ones(len(batch), bool)
    for _, column in batch.items():
        text = column[is_short].astype("str")
        has_word[is_short] |= text.str.slice(0, _LONGEST_CELL).str.contains(f"(?i){_WORD}").to_numpy()
        is_short[is_short] = ~(text.str.len() > _LONGEST_CELL).to_numpy()
    return has_word & is_short


def _is_total(row: Row, above: Row) -> bool:
    """Whether a row has a word such as 小计, and otherwise only counts and the name of the group above.

    So a message that ends in such a word, as "a total mess" or 材料汇总 may, is no total.
    """
    names = sorted((cell for cell in above if cell), key=len, reverse=True)
    has_word = False
    for cell in filter(None, row):
        if cell in names and not _TOTAL.fullmatch(cell):
            continue
        name = next((name for name in names if name in cell and not _COUNT.fullmatch(name)), "")
        rest, words = _TOTAL.subn("", cell if _TOTAL.search(name) else cell.replace(name, "", 1), count=1)
        if not _COUNT.fullmatch(rest.strip(PADDING)):
            return False
        has_word |= bool(words)
    return has_word
