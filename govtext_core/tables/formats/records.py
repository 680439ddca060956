"""JSON Lines, and JSON that holds a list of records."""

import json
import re
from collections.abc import Iterator

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.tables.formats.grids import check_size, gather

STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_NEXT_VALUE = re.compile(r"[^\s,]")


def read_records(file: str, text: str) -> pd.DataFrame:
    """A table with a column for each key."""
    keys: dict[str, None] = {}

    def rows() -> Iterator[list[str]]:
        for record in _records(file, text):
            keys.update(dict.fromkeys(record))
            check_size(file, 0, len(keys))
            yield [_text(record.get(key)) for key in keys]

    cells = gather(file, rows(), "str").whole().reindex(columns=range(len(keys)), fill_value="")
    return cells.fillna("").set_axis([_text(key) for key in keys], axis="columns")


def _records(file: str, text: str) -> Iterator[dict[str, object]]:
    decoder = json.JSONDecoder(strict=False)
    start, count = _NEXT_VALUE.search(text), 0
    while start:
        position = start.start()
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise _no_record(file, text, getattr(error, "pos", position)) from error
        start, count = _NEXT_VALUE.search(text, end), count + 1
        if count == 1 and not start and isinstance(value, dict):  # {"total": 2, "data": [{...}, {...}]}
            lists = (item for item in value.values() if isinstance(item, list) and item)
            value = next((item for item in lists if isinstance(item[0], dict)), value)
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise _no_record(file, text, position)
            yield record


def _no_record(file: str, text: str, position: int) -> UserError:
    line = text.count("\n", 0, position) + 1
    return UserError("Line {line} of “{file}” is not a complete JSON record.", file=file, line=line)


def _text(value: object) -> str:
    if value is None or value != value:  # Python's own exports write NaN
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()  # JSON can spell half an emoji, which nothing can store
