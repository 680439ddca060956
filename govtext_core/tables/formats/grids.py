"""Rows of cells as a file holds them, gathered within the limits."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.batches import Batches, Keep, in_memory
from govtext_core.tables.cells import PADDING

BATCH_ROWS = 10_000

# A merged range, by its first row, its last row and its first column.
Merge = tuple[int, int, int]


class Grid(NamedTuple):
    """Columns count from 0, rows from 1 as in a spreadsheet. Empty rows are left out; absent cells are NA."""

    cells: Batches
    sheet: str = ""
    # Where a separator or a line break outside quotes would have moved cells.
    delimited: bool = False


def gather(file: str, rows: Iterable[Sequence[object]], dtype: str, keep: Keep = in_memory) -> Batches:
    filled = ((number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row))
    height = width = 0

    def batches() -> Iterator[pd.DataFrame]:
        nonlocal height, width
        while batch := dict(islice(filled, BATCH_ROWS)):
            height, width = height + len(batch), max(width, *map(len, batch.values()))
            check_size(file, height - 1, width)
            columns = (pd.Series(column, dtype=dtype) for column in zip_longest(*batch.values()))
            cells = blank = pd.DataFrame(dict(enumerate(columns))).set_axis(list(batch))
            for column in cells:
                blank = blank[is_blank(blank[column])] if len(blank) else blank
                if (too_long := _lengths(cells[column]) > limits.MAX_CELL_CHARACTERS).any():
                    raise cell_too_long(file, cells.index[too_long.argmax()])
            yield cells.drop(blank.index) if len(blank) else cells

    def widened(cells: pd.DataFrame) -> pd.DataFrame:
        return cells if cells.shape[1] == width else cells.reindex(columns=range(width)).astype(dtype)

    return keep(batches()).map(widened)


def row_widths(cells: Batches) -> Iterator[tuple[int, int]]:
    """Each row's number, and how many cells it has."""
    for batch in cells:
        yield from zip(batch.index.tolist(), batch.notna().to_numpy().sum(axis=1).tolist(), strict=True)


def is_blank(column: pd.Series) -> np.ndarray:
    return (column.fillna("").astype("str").str.strip(PADDING) == "").to_numpy()


def _lengths(column: pd.Series) -> np.ndarray:
    if column.dtype == "str":
        return column.str.len().to_numpy()
    return np.array([len(cell) if isinstance(cell, str) else 0 for cell in column.to_numpy()])


def fill_merged(file: str, batches: Batches, merges: Iterable[Merge]) -> Batches:
    """A cell merged downwards belongs to each of its rows. One merged sideways stays in its first column."""
    cells = batches.whole()
    rows = cells.index.to_numpy()
    sources: dict[int, np.ndarray] = {}
    for top, bottom, column in merges:
        start, end = rows.searchsorted([top, bottom + 1]).tolist()
        if end - start > 1 and rows[start] == top and column in cells:
            if column not in sources:
                sources[column] = np.arange(len(cells))
            sources[column][start:end] = start
    copies = (
        _lengths(cells[column])[source[source != np.arange(len(cells))]] for column, source in sources.items()
    )
    if sum(np.nansum(lengths) for lengths in copies) > limits.MAX_MERGED_CHARACTERS:
        raise UserError("“{file}” has long text merged across too many rows; unmerge those cells.", file=file)
    for column, source in sources.items():
        cells[column] = cells[column].iloc[source].set_axis(cells.index)
    return Batches.of(cells)


def check_size(file: str, rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS:
        raise UserError("“{file}” has more than {limit:,} rows.", file=file, limit=limits.MAX_ROWS)
    if columns > limits.MAX_COLUMNS:
        raise UserError("“{file}” has more than {limit:,} columns.", file=file, limit=limits.MAX_COLUMNS)
    if rows * columns > limits.MAX_CELLS:
        raise too_many_cells(file)


def too_many_cells(file: str) -> UserError:
    return UserError(
        "“{file}” spans more than {limit:,} cells; delete the rows and columns that are not needed.",
        file=file,
        limit=limits.MAX_CELLS,
    )


def cell_too_long(file: str, row: int) -> UserError:
    return UserError(
        "Row {row} of “{file}” has a cell of more than {limit:,} characters, or a quotation mark that is "
        "never closed.",
        file=file,
        row=row,
        limit=limits.MAX_CELL_CHARACTERS,
    )
