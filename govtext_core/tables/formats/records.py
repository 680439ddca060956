"""JSON and JSON Lines. Each list of records in a file is a sheet, and a nested field is a column."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.tables.formats.grids import check_size, gather
from govtext_core.tables.formats.json_shapes import (
    Record,
    flattened,
    has_uneven_columns,
    records_in,
    sheets_of,
    value_text,
)

STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_NEXT_VALUE = re.compile(r"[^\s,]")


def read_records(file: str, text: str) -> dict[str, pd.DataFrame]:
    """Return each list of records as a table, under its path in the file, such as "data.list"."""
    values = list(_values(file, text))
    try:
        records = [record for value in values for record in records_in(value) or [value] if record]
        sheets = sheets_of(records)
        if len(records) == 1 and sheets == {"": records} and has_uneven_columns(records[0]):
            raise UserError(
                "The columns of “{file}” are lists of different lengths; export it again.", file=file
            )
        return {path: _table(file, found) for path, found in sheets.items()}
    except RecursionError as error:
        raise _no_record(file, text, 0) from error


def _values(file: str, text: str) -> Iterator[Any]:
    """Yield the file's one JSON value, or that of each line."""
    decoder, start = json.JSONDecoder(strict=False), _NEXT_VALUE.search(text)
    while start:
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise _no_record(file, text, getattr(error, "pos", start.start())) from error
        if not (isinstance(value, dict) or value == [] or records_in(value)):
            raise _no_record(file, text, start.start())
        yield value
        start = _NEXT_VALUE.search(text, end)


def _no_record(file: str, text: str, position: int) -> UserError:
    line = text.count("\n", 0, position) + 1
    return UserError("Line {line} of “{file}” is not a complete JSON record.", file=file, line=line)


def _table(file: str, records: list[Record]) -> pd.DataFrame:
    keys: dict[str, None] = {}

    def rows() -> Iterator[list[str]]:
        for record in map(flattened, records):
            keys.update(dict.fromkeys(record))
            check_size(file, 0, len(keys))
            yield [value_text(record.get(key)) for key in keys]

    cells = gather(file, rows(), "str").whole().reindex(columns=range(len(keys)), fill_value="")
    return cells.fillna("").set_axis([value_text(key) for key in keys], axis="columns")
