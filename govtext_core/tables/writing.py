"""Tables written so that Excel and WPS show every cell as it is, and run none of them."""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.cells import cell_text, exact_text
from govtext_core.tables.formats.delimited import guard
from govtext_core.tables.formats.grids import BATCH_ROWS

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".xlsx", *_SEPARATORS)

_STYLES: dict[str, dict[str, object]] = {
    "header": {"bold": True, "bottom": 1},
    # Stays text even if the user edits the cell, when Excel would make it a number or a formula.
    "text": {"quote_prefix": True},
    "long number": {"num_format": "0"},
    "date": {"num_format": "yyyy-mm-dd"},
    "date and time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "hh:mm:ss"},
    "duration": {"num_format": "[h]:mm:ss"},
}
_TEMPTS_EXCEL = frozenset("0123456789=+-@")


def check_output(path: Path, inputs: Iterable[object] = ()) -> None:
    """Refuse a table's path that cannot or must not be written. Worth calling before long work."""
    _check_suffix(path.suffix, path.name)
    if path.is_dir():
        raise UserError("“{file}” is a folder; choose a file in it.", file=str(path))
    protect_inputs(path, inputs)


def protect_inputs(path: Path, inputs: Iterable[object]) -> None:
    files = (Path(source) for source in inputs if isinstance(source, str | Path))
    if path.exists() and any(file.exists() and path.samefile(file) for file in files):
        raise UserError("{path} is also the input; choose another name for the output.", path=path)


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    check_output(path := Path(path))
    with output(path) as draft:
        write_batches([table], draft)


def write_batches(batches: Iterable[pd.DataFrame], draft: Path) -> None:
    with draft.open("wb") as file:
        _write(batches, draft.suffix, file)


@contextmanager
def output(path: Path) -> Iterator[Path]:
    """Write a file as `atomic` does, and explain to the user what goes wrong."""
    try:
        with atomic(path) as draft:
            yield draft
    except PermissionError as error:
        raise UserError(
            "“{file}” cannot be written; close it if it is open in Excel or WPS, or choose another place.",
            file=str(path),
        ) from error
    except OSError as error:
        raise UserError(
            "“{file}” cannot be written: {reason}.", file=str(path), reason=error.strerror
        ) from error


def table_bytes(table: pd.DataFrame, suffix: str = ".xlsx") -> bytes:
    _check_suffix(suffix, suffix)
    _write([table], suffix, content := io.BytesIO())
    return content.getvalue()


def _write(batches: Iterable[pd.DataFrame], suffix: str, file: BinaryIO) -> None:
    if suffix.lower() == ".xlsx":
        file.write(workbook_bytes({"Sheet1": pd.concat(batches)}))
        return
    separator = _SEPARATORS[suffix.lower()]
    file.write(codecs.BOM_UTF8)  # without it, Excel reads Chinese as rubbish
    for number, table in enumerate(batches):
        if number == 0:
            file.write(_lines(pd.DataFrame([list(map(str, table.columns))]), separator))
        for start in range(0, len(table), BATCH_ROWS):
            file.write(_lines(table.iloc[start : start + BATCH_ROWS], separator))


def _lines(table: pd.DataFrame, separator: str) -> bytes:
    """Write the rows as the csv module would, in a fraction of its time."""
    columns = []
    for _, column in table.items():
        text = guard(exact_text(column))
        # A lone empty cell would make an empty line.
        quoted = text.str.contains(f'["\r\n{separator}]') | ((text == "") & (table.shape[1] == 1))
        if quoted.any():
            text[quoted.to_numpy()] = ('"' + text[quoted].str.replace('"', '""') + '"').array
        columns.append(pa.array(text, pa.large_string()))
    lines = pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))
    return b"\r\n".join([*lines.cast(pa.large_binary()).to_pylist(), b""])


def workbook_bytes(sheets: dict[str, pd.DataFrame]) -> bytes:
    for table in sheets.values():
        _check_fits(table)
    content = io.BytesIO()
    # In memory, so that no message is ever left in the system's temporary folder.
    with xlsxwriter.Workbook(
        content, {"in_memory": True, "remove_timezone": True, "use_zip64": True}
    ) as workbook:
        styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
        for name, table in zip(_sheet_names(sheets), sheets.values(), strict=True):
            _fill(workbook.add_worksheet(name), table, styles)
    return content.getvalue()


def _check_suffix(suffix: str, file: str) -> None:
    if suffix.lower() not in _SUFFIXES:
        raise UserError("“{file}” must end in one of: {endings}.", file=file, endings=" ".join(_SUFFIXES))


def _check_fits(table: pd.DataFrame) -> None:
    if len(table) > limits.XLSX_ROWS or table.shape[1] > limits.XLSX_COLUMNS:
        raise UserError(
            "An xlsx sheet holds at most {rows:,} rows and {columns:,} columns; write a .csv file instead.",
            rows=limits.XLSX_ROWS,
            columns=limits.XLSX_COLUMNS,
        )
    for name, column in table.items():
        text = exact_text(column if column.dtype.kind == "O" else column.head(0))
        for row in np.flatnonzero(text.str.len() > limits.XLSX_CELL_CHARACTERS // 2).tolist():
            if _excel_length(text.iloc[row]) > limits.XLSX_CELL_CHARACTERS:
                raise UserError(
                    "Column “{column}”, data row {row}, has more than the {limit:,} characters that an xlsx "
                    "cell holds; write a .csv file instead.",
                    column=name,
                    row=row + 1,
                    limit=limits.XLSX_CELL_CHARACTERS,
                )


def _excel_length(text: str) -> int:
    """Count characters as Excel does, to which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _sheet_names(wanted: Iterable[str]) -> list[str]:
    """Excel allows 31 characters, none of []:*?/\\, no ' at an end, and no two alike but for case."""
    names, taken = [], {"history"}  # a name that Excel keeps for itself
    for wish in wanted:
        stem = re.sub(r"[][:*?/\\\0-\x1f\ufffe\uffff]", "_", str(wish)).strip("' ") or "Sheet"
        name, copy = stem, 1
        while name.casefold() in taken or _excel_length(name) > 31:
            if _excel_length(name) > 31:
                stem = stem[: min(len(stem) - 1, 31)].rstrip("' ")
            else:
                copy += 1
            name = f"{stem} ({copy})" if copy > 1 else stem
        names.append(name)
        taken.add(name.casefold())
    return names


def _fill(sheet: Any, table: pd.DataFrame, styles: dict[str, Any]) -> None:
    for at, (name, column) in enumerate(table.items()):
        sheet.write_string(0, at, str(name), styles["header"])
        sheet.set_column(at, at, _width(str(name), column))
        if column.dtype == np.float32:  # or 0.9 would show as 0.899999976
            column = column.astype("str").astype(float)
        for row, (cell, filled) in enumerate(zip(column.tolist(), column.notna().tolist(), strict=True), 1):
            if not filled:
                continue
            if type(cell) is not str:
                _write_value(sheet, row, at, cell, styles)
            elif cell:
                sheet.write_string(row, at, cell, styles["text"] if cell[0] in _TEMPTS_EXCEL else None)
    if table.shape[1]:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # its "fix" would round order numbers


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and some need 17 to come back the same."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def _is_order_number(number: float | np.floating) -> bool:
    """Whether a number is whole, has more digits than Excel keeps, and is no larger than an id would be."""
    return 1e15 <= abs(float(number)) < 1e24 and float(number).is_integer()


def _write_value(sheet: Any, row: int, column: int, cell: object, styles: dict[str, Any]) -> None:
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(row, column, bool(cell))
    elif isinstance(cell, int | np.integer) and (size := abs(int(cell))) < 10**15:
        sheet.write_number(row, column, int(cell), styles["long number"] if size >= 10**11 else None)
    elif isinstance(cell, float | np.floating) and math.isfinite(cell) and not _is_order_number(cell):
        sheet.write_number(row, column, _AllDigits(cell))
    elif isinstance(cell, date) and cell.year > 1900:
        timed = isinstance(cell, datetime) and cell.time() != time()
        sheet.write_datetime(row, column, cell, styles["date and time" if timed else "date"])
    elif isinstance(cell, time | timedelta):
        sheet.write_datetime(row, column, cell, styles["time" if isinstance(cell, time) else "duration"])
    else:  # also the numbers and dates that Excel would round or could not show
        sheet.write_string(row, column, cell_text(cell), styles["text"])


def _width(name: str, column: pd.Series) -> float:
    """Find a width for the header, its filter button and most cells. Chinese takes two places."""
    shown = [name + "   ", *exact_text(column.head(200)).str.slice(0, 60)]
    header, *cells = (len(text) + sum(character > "\u2e7f" for character in text) for text in shown)
    # A time that does not fit shows as ####.
    timed = column.dtype.kind == "M" or any(isinstance(cell, datetime) for cell in column.head(200))
    return min(60, 2 + max(header, 19 * timed, float(np.quantile(cells or [0], 0.9))))
