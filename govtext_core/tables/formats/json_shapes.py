"""Finding the records in a JSON value, however it wraps or spreads them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import Any

from govtext_core.tables.header_words import meaning_of

_PROSE = re.compile(r"\w[，。？]|(?:\b\w+ ){5}")
_EVIDENCE_RECORDS = 200

Record = dict[str, Any]


def records_in(value: Any) -> list[Record]:
    """Return the records of a list of objects, or of a list of rows whose first is the header."""
    if not isinstance(value, list):
        return []
    items = [item for item in value if item is not None]
    if _all(items, list) and _all(items[0], str) and len(items[0]) > 1 and _familiar_share(items[0]):
        return _rows_under(items[0], items[1:])
    return items if _all(items, dict) else []


def _rows_under(names: list[Any], rows: list[list[Any]]) -> list[Record]:
    """Make a record of each row. A cell beyond the last name is kept under its number."""
    names = [name.get("name") if isinstance(name, dict) else name for name in names]
    pairs = (enumerate(zip_longest(names, row), 1) for row in rows)
    return [{value_text(name) or str(number): cell for number, (name, cell) in pair} for pair in pairs]


def _all(items: Any, kind: type) -> bool:
    return bool(items) and all(isinstance(item, kind) for item in items)


def _spread_records(value: Record) -> list[Record]:
    """Return the records of an object that is a whole table: by column, by id, or as `columns` and rows."""
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    rows = next((item for item in lists.values() if _all(item, list)), None)
    if rows and (names := _column_names(value)):
        return _rows_under(names, rows)
    columns = {key: item for key, item in lists.items() if not _all(item, dict)}
    if columns and len(columns) >= min(2, len(value)) and _fills(columns, value):
        if not _familiar_share(columns) and len(columns) > 2 and all(map(_is_prose, columns.values())):
            # {"水务局": [its messages], "交通局": [its messages]}
            return [{"text": item, "label": key} for key, items in columns.items() for item in items]
        if len({*map(len, columns.values())}) == 1:
            return _rows_under(list(columns), [list(row) for row in zip(*columns.values(), strict=True)])
    if len(value) < 2 or not _all(value.values(), dict):
        return []
    first, *others = value.values()
    if all(2 * len(first.keys() & other.keys()) > len(first) for other in others):
        if _familiar_share(value) > _familiar_share(first) or all(map(str.isdecimal, first)):
            keys = dict.fromkeys(row for column in value.values() for row in column)
            return [{name: column.get(row) for name, column in value.items()} for row in keys]
        return [{"key": key} | record for key, record in value.items()]
    return []


def _is_prose(items: list[Any]) -> bool:
    return any(isinstance(item, str) and _PROSE.search(item) for item in items[:_EVIDENCE_RECORDS])


def _column_names(value: Record) -> list[Any]:
    """Find the names that go with bare rows. They stand beside them, or in the file's description."""
    for key, item in value.items():
        if key in ("columns", "headers", "header", "fields") and isinstance(item, list):
            return item
        if isinstance(item, dict) and (names := _column_names(item)):
            return names
    return []


def _fills(columns: Record, value: Record) -> bool:
    """Whether the lists are the bulk of the object, and not a message's tags and attachments."""
    own = sum(len(item) for item in value.values() if isinstance(item, str))
    has_tables = any(any(_tables_within(item)) for item in value.values())
    return not has_tables and len(str(list(columns.values()))) > 4 * own


def _familiar_share(names: Collection[str]) -> float:
    return sum(meaning_of(name).familiar for name in names) / max(len(names), 1)


def _tables_within(value: Any, path: str = "") -> Iterator[tuple[str, list[Record]]]:
    if found := _spread_records(value) if isinstance(value, dict) else records_in(value):
        yield path, found
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _tables_within(item, _joined(path, key))


def sheets_of(records: list[Record], path: str = "") -> dict[str, list[Record]]:
    """Go down through wrappers, such as an answer's envelope or its pages, to the records of the messages."""
    if len(records) > 1 and _hold_messages(records):
        return {path: records}
    inner: dict[str, list[Record]] = {}
    for record in records:
        # What a group says of itself, such as its department, holds for each of its messages.
        shared = {key: item for key, item in record.items() if not isinstance(item, dict | list)}
        for name, found in _tables_within(record, path):
            inner.setdefault(name, []).extend((shared | one for one in found) if len(records) > 1 else found)
    sheets = {name: found for at, some in inner.items() for name, found in sheets_of(some, at).items()}
    is_envelope = len(records) == 1 and not path
    return (
        sheets if sheets and (is_envelope or any(map(_hold_messages, sheets.values()))) else {path: records}
    )


def _hold_messages(records: list[Record]) -> bool:
    """Whether a field is named or written like a message, and varies as an envelope's "msg" does not."""
    texts: dict[str, set[str]] = {}
    for record in records[:_EVIDENCE_RECORDS]:
        for name, cell in flattened(record).items():
            if isinstance(cell, str) and (meaning_of(name).kind == "body" or _PROSE.search(cell)):
                texts.setdefault(name, set()).add(cell)
    return any(len(distinct) >= min(2, len(records)) for distinct in texts.values())


def flattened(record: Record, path: str = "") -> Record:
    """Name each nested field by its path. The fields of a list of objects become lists."""
    flat: Record = {}
    for key, value in record.items():
        name = _joined(path, key)
        if isinstance(value, dict):
            flat |= flattened(value, name)
        elif isinstance(value, list) and _all(value, dict):
            for item in value:
                for field, cell in flattened(item, name).items():
                    cells = flat[field] if isinstance(flat.get(field), list) else []
                    flat[field] = cells + (cell if isinstance(cell, list) else [cell])
        else:
            flat[name] = value
    return flat


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}" if path and key else path or key


def has_uneven_columns(record: Record) -> bool:
    flat = flattened(record)
    lists = {name: cell for name, cell in flat.items() if isinstance(cell, list) and cell}
    return len(lists) > 1 and _fills(lists, flat)


def value_text(value: object) -> str:
    if value is None or value != value:  # Python's own exports write NaN
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()  # JSON can spell half an emoji, which nothing can store
