"""Files as they come, read into one table with every cell kept exactly."""

import math
import re
from pathlib import Path, PurePath
from typing import NamedTuple

import charset_normalizer
import pandas as pd

from govtext_core.corpus import limits
from govtext_core.corpus.formats.delimited import read_delimited
from govtext_core.corpus.formats.grids import check_size
from govtext_core.corpus.formats.markup import read_markup
from govtext_core.corpus.formats.records import STARTS_AS_JSON, read_records
from govtext_core.corpus.formats.workbooks import COMPOUND_FILE, ZIP, read_workbook
from govtext_core.corpus.headers import table_of, unique_names
from govtext_core.corpus.stacking import join_files, join_sheets
from govtext_core.i18n import UserError


class Upload(NamedTuple):
    name: str
    content: bytes


Source = str | Path | Upload

_DELIMITED = (".csv", ".tsv", ".txt")
_JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".xlsx", ".xlsm", ".xls", *_DELIMITED, *_JSON, ".html", ".htm")

# cp950 is Big5 as Windows writes it. Naming ASCII lets the search end as soon as UTF-8 fits.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "cp950", "cp1252"]


def read_table(*sources: Source) -> pd.DataFrame:
    """The files' rows, stacked by column name. An empty cell is "".

    Where a workbook has sheets of another kind, `attrs["sheets_left_out"]` names them.
    """
    if not sources:
        raise UserError("Choose at least one file.")
    tables, left_out = [], []
    for source in sources:
        file, content = _opened(source)
        sheets = _sheets(file, content)
        if filled := {name: table for name, table in sheets.items() if len(table)}:
            table, unused = join_sheets(file, filled)
            tables.append((file, table))
            left_out += unused
    if not tables:
        raise UserError("“{file}” has no rows of data.", file=file)
    table = join_files(tables).reset_index(drop=True)
    check_size(" + ".join(file for file, _ in tables), *table.shape)
    if left_out:
        table.attrs["sheets_left_out"] = left_out
    return table


def _opened(source: Source) -> Upload:
    file = source.name if isinstance(source, Upload) else PurePath(source).name
    try:
        if not isinstance(source, Upload) and Path(source).is_dir():
            raise UserError("“{file}” is a folder; choose a file in it.", file=source)
        size = len(source.content) if isinstance(source, Upload) else Path(source).stat().st_size
        if not file.lower().endswith(SUFFIXES):
            raise UserError(
                "“{file}” is not a kind of file that can be read; use one of: {endings}.",
                file=file,
                endings=" ".join(SUFFIXES),
            )
        if size > limits.MAX_FILE_BYTES:
            limit = limits.MAX_FILE_BYTES // limits.MEGABYTE
            raise UserError("“{file}” is larger than {limit:,} MB.", file=file, limit=limit)
        if size == 0:
            raise UserError("“{file}” is empty.", file=file)
        return source if isinstance(source, Upload) else Upload(file, Path(source).read_bytes())
    except FileNotFoundError as error:
        raise UserError("There is no file “{file}”.", file=str(source)) from error
    except OSError as error:
        raise UserError("“{file}” cannot be opened: {reason}.", file=file, reason=error.strerror) from error


def _sheets(file: str, content: bytes) -> dict[str, pd.DataFrame]:
    """The content decides how a file is read: its ending is often wrong."""
    if content.startswith((ZIP, COMPOUND_FILE)):
        grids = read_workbook(file, content)
    else:
        text, name = _text(file, content), file.lower()
        if name.endswith(_JSON) or STARTS_AS_JSON.match(text):
            table = read_records(file, text)
            return {"": table.set_axis(unique_names(table.columns), axis="columns")}
        # A message in a CSV may well begin with a tag.
        markup = r"(?i)\s*<(!doctype|html)" if name.endswith(_DELIMITED) else r"\s*<"
        grids = (read_markup if re.match(markup, text) else read_delimited)(file, text)
    return {grid.sheet: table_of(file, grid) for grid in grids}


def _text(file: str, content: bytes) -> str:
    # Under any threshold, real messages full of tabs and exclamation marks can be refused as noise.
    # The encoding that an exported page declares is often not the one it has.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, steps=20, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UserError(
            "“{file}” is damaged, or is not text in UTF-8, UTF-16, GBK, Big5 or Windows-1252; "
            "save it again as xlsx or as CSV UTF-8.",
            file=file,
        )
    return str(match)
