"""Files as they come, read into one table with every cell kept exactly."""

import re
from itertools import islice

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.tables.batches import Batches, Keep, in_memory
from govtext_core.tables.formats.delimited import read_delimited
from govtext_core.tables.formats.grids import check_size
from govtext_core.tables.formats.markup import read_markup
from govtext_core.tables.formats.records import STARTS_AS_JSON, read_records
from govtext_core.tables.formats.workbooks import COMPOUND_FILE, ZIP, read_workbook
from govtext_core.tables.headers import table_of, unique_names
from govtext_core.tables.sources import DELIMITED, JSON, SUFFIXES, InputFile, Source, Upload
from govtext_core.tables.stacking import join_files, join_sheets

__all__ = ["SUFFIXES", "Source", "Upload", "read_batches", "read_table"]


def read_table(*sources: Source, progress: Progress = SILENT) -> pd.DataFrame:
    """The files' rows, stacked by column name. An empty cell is "".

    Where a workbook has sheets that add no messages, `attrs["sheets_left_out"]` names them.
    """
    batches, left_out = read_batches(*sources, keep=in_memory, progress=progress)
    table = batches.whole().reset_index(drop=True)
    if left_out:
        table.attrs["sheets_left_out"] = left_out
    return table


def read_batches(*sources: Source, keep: Keep, progress: Progress) -> tuple[Batches, list[str]]:
    """The table, checked to its last row, and the sheets left out. `keep` gets the cells of a CSV."""
    if not sources:
        raise UserError("Choose at least one file.")
    tables, left_out = [], []
    for number, source in enumerate(sources):
        file = InputFile(source, progress.part(number / len(sources), (number + 1) / len(sources)))
        if filled := {name: table for name, table in _sheets(file, keep).items() if table.rows}:
            table, unused = join_sheets(file.name, filled)
            tables.append((file.name, table))
            left_out += unused
    if not tables:
        raise UserError("“{file}” has no rows of data.", file=file.name)
    table = join_files(tables)
    check_size(" + ".join(name for name, _ in tables), table.rows, len(table.columns))
    return table, left_out


def _sheets(file: InputFile, keep: Keep) -> dict[str, Batches]:
    """The content decides how a file is read: its ending is often wrong."""
    if file.content(4) in (ZIP, COMPOUND_FILE):
        grids = read_workbook(file.name, file.content())
    else:
        name, opening = file.name.lower(), "".join(islice(filter(str.strip, file.lines()), 3))
        if name.endswith(JSON) or STARTS_AS_JSON.match(opening):
            return {
                path: Batches.of(table.set_axis(unique_names(table.columns), axis="columns"))
                for path, table in read_records(file.name, "".join(file.lines())).items()
            }
        # A message in a CSV may well begin with a tag.
        if re.match(r"(?i)\s*<(!doctype|html)" if name.endswith(DELIMITED) else r"\s*<", opening):
            grids = read_markup(file.name, "".join(file.lines()))
        else:
            grids = [read_delimited(file.name, file.lines, keep)]
    return {grid.sheet: table_of(file.name, grid) for grid in grids}
