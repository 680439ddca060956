"""CSV and its relatives: which separator, how quotes are used, and the guard against formulas."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice
from pathlib import PurePath
from typing import Literal

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.batches import Batches, Keep
from govtext_core.tables.formats.grids import Grid, cell_too_long, gather, row_widths
from govtext_core.tables.header_words import meaning_of

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\ud800"  # a separator that no decoded text holds
_FORMULA = "(?:[\t\r]|[ \t\r\n\u3000]*[-=+@＝＋－＠])"
_SIGNED_NUMBER = r"[-+][0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"

Lines = Callable[[], Iterator[str]]  # from the top, at each call


def guard(text: pd.Series) -> pd.Series:
    """Put ' before what a spreadsheet would run, and before what would look guarded already."""
    risky = text.str.match(f"'*{_FORMULA}")
    return text.mask(risky & ~text.str.fullmatch(_SIGNED_NUMBER), "'" + text) if risky.any() else text


def _unguarded(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.copy(deep=False)
    for column, text in cells.items():
        if text.str.startswith("'").any():
            guarded = text.str.match(f"'+{_FORMULA}")
            cells[column] = text.mask(guarded, text[guarded].str.slice(1))
    return cells


def read_delimited(file: str, lines: Lines, keep: Keep) -> Grid:
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', next(lines()))
    table = (lambda: chain([""], islice(lines(), 1, None))) if declared else lines
    separator = (
        declared[1].replace('"', ",") if declared else _separator(lines, PurePath(file).suffix.lower())
    )
    first = next((row for row in _sample(table, separator) if len(row) > 1), [])
    spaced = bool(first) and all(cell.startswith(" ") for cell in first[1:])
    try:
        cells = gather(file, _rows(file, table, separator, spaced, quoted=True), "str", keep)
        if _quotes_swallow_rows(cells, table, separator):
            cells = gather(file, _rows(file, table, separator, spaced, quoted=False), "str", keep)
    except _StrayQuote as stray:
        cells = gather(file, _rows(file, table, separator, spaced, quoted=False), "str", keep)
        if not _never_quotes(cells):
            raise UserError(
                "Row {row} of “{file}” has a quotation mark that is out of place or never closed.",
                file=file,
                row=stray.args[0],
            ) from None
    return Grid(cells.map(_unguarded), delimited=True)


def _quotes_swallow_rows(cells: Batches, lines: Lines, separator: str) -> bool:
    """Whether two stray quotation marks have made one cell of several lines that are each a whole row."""
    breaks = 2 if separator == "," else 1  # two lines of a real message can each hold one comma by chance
    several_lines = rf"(?:[\r\n]+[^\r\n]+){{{breaks}}}"
    if not any(batch[column].str.contains(several_lines).any() for batch in cells for column in batch):
        return False
    marks = len(cells.columns) - 1
    counts = (line.count(separator) for line in lines() if line.strip())
    return marks > 0 and all(count == marks for count in dropwhile(lambda count: count < marks, counts))


def _never_quotes(cells: Batches) -> bool:
    """Whether the export treats a quote as any character: rows stay alike, and few cells are in quotes."""
    opened = enclosed = 0
    for batch in cells:
        opened += sum(batch[column].str.startswith('"').sum() for column in batch)
        enclosed += sum(batch[column].str.fullmatch('".*"').sum() for column in batch)
    widest = max((width for _, width in row_widths(cells)), default=0)
    below_titles = dropwhile(lambda row: row[1] < widest, row_widths(cells))
    return bool(2 * enclosed < opened) and all(width == widest for _, width in below_titles)


class _StrayQuote(Exception):
    """A quotation mark is out of place in the row whose number this holds."""


def _rows(file: str, lines: Lines, separator: str, spaced: bool, *, quoted: bool) -> Iterator[list[str]]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=spaced, quoting=quoting, strict=True)
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error as error:
        if "field limit" in str(error) and not quoted:
            raise cell_too_long(file, number) from error
        raise _StrayQuote(number) from error


def _sample(lines: Lines, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the full reading reports it
        rows.extend(islice(filter(any, csv.reader(lines(), delimiter=separator)), 200))
    return rows


def _separator(lines: Lines, suffix: str) -> str:
    """Choose the separator that yields column names, or else rows of equal width. The ending breaks a tie."""
    separators = "\t" + _SEPARATORS if suffix in (".tsv", ".txt", ".xls") else _SEPARATORS
    fits = {separator: _fit(_sample(lines, separator)) for separator in separators}
    best = max(fits, key=fits.__getitem__)
    named, regular = fits[best]
    if named:
        return best
    heading = meaning_of(next(filter(None, map(str.strip, lines())), ""))
    # The commas of a list of sentences are not separators.
    if (heading.familiar and heading.kind == "body") or regular < (0.9 if suffix == ".txt" else 0.5):
        return _ONE_COLUMN
    return best


def _fit(rows: list[list[str]]) -> tuple[bool, float]:
    """Whether a row near the top is made of column names, and the share of rows with the usual width."""
    widths = [len(row) for row in rows]
    names = (sum(meaning_of(cell.strip()).familiar for cell in row) for row in rows[:30])
    named = any(width > 1 and count >= 2 for width, count in zip(widths, names, strict=False))
    if not any(width > 1 for width in widths):
        return False, 0
    [(usual, count)] = Counter(width for width in widths if width > 1).most_common(1)
    notes = min(widths.index(usual), count - 1)  # a title above the table is no irregularity
    named |= any(meaning_of(cell.strip()).familiar for cell in rows[0]) and widths[0] > 1
    return named, count / (len(rows) - notes)
