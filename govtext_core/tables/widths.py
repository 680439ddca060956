"""The number of cells in each row of a CSV, which shows whether any have slipped."""

from collections import Counter
from itertools import groupby

import numpy as np

from govtext_core.i18n import UserError
from govtext_core.tables.batches import Batches
from govtext_core.tables.formats.grids import is_blank, row_widths


def is_used(data: Batches, column: int) -> bool:
    return not all(is_blank(batch[column]).all() for batch in data)


def usual_width(data: Batches) -> int:
    counts = Counter(width for _, width in row_widths(data))
    return max(counts, key=lambda width: (counts[width], width))


def has_row_names(data: Batches, width: int) -> bool:
    """Whether every row begins with a number that has no cell above it, as R writes them."""
    if any(cells != width + 1 for _, cells in row_widths(data)):
        return False
    numbers = data.map(lambda batch: batch[[0]].take(np.arange(len(batch)))).whole()[0]  # frees the rest
    return numbers.is_unique and numbers.str.fullmatch("[0-9]+").all() and is_used(data, width)


def check_widths(file: str, data: Batches, width: int) -> None:
    """Refuse rows whose cells have slipped: they would put part of a message in the label's column."""
    for batch in data if len(data.columns) > width else ():
        if (slipped := np.any([~is_blank(batch[column]) for column in batch.columns[width:]], axis=0)).any():
            raise UserError(
                "Row {row} of “{file}” has more cells than the {columns} columns; "
                "text that holds the separator needs quotation marks around it.",
                file=file,
                row=batch.index[slipped.argmax()],
                columns=width,
            )
    # Short rows are usual where the last cells are empty, but not neighbours that add up to one whole row.
    for is_short, run in groupby(row_widths(data), lambda row: row[1] < width):
        row, cells = next(run)
        if is_short and cells + sum(more - 1 for _, more in run) == width:  # noqa: B031
            raise UserError(
                "Row {row} of “{file}” is broken across lines; text that holds a line break needs quotation "
                "marks around it.",
                file=file,
                row=row,
            )
