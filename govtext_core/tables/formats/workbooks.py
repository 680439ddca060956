"""Workbooks of Excel, WPS and LibreOffice: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from itertools import accumulate, zip_longest

from lxml import etree
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

from govtext_core.i18n import UserError
from govtext_core.tables import limits
from govtext_core.tables.cells import whole_number
from govtext_core.tables.formats.grids import Grid, check_size, fill_merged, gather, too_many_cells
from govtext_core.tables.formats.opendocument import CONTENT, Layout, layout_of

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an xls, or an xlsx with a password
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# A cell that takes its text from the shared strings, and which one, if that is written in the usual way.
_SHARED_CELL = re.compile(
    rb"""t\s*=\s*["']s["'](?:[^<>]{0,99}>\s*<(?:\w+:)?v>(\d{1,9})</(?:\w+:)?v>\s*</)?"""
)
_DAMAGE = (
    CalamineError,
    etree.XMLSyntaxError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_workbook(file: str, content: bytes) -> list[Grid]:
    """Read the sheets that a user sees on opening the file."""
    try:
        ods = _checked_archive(file, content) if content.startswith(ZIP) else None
        with load_workbook(io.BytesIO(content)) as workbook:
            return [
                _grid(file, workbook.get_sheet_by_name(sheet.name, load_merged_cells=not ods), ods)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except BaseException as error:
        # Damage can make calamine panic, and a panic is no Exception and has no class to import.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PasswordError) or _ENCRYPTED in content:
            raise UserError("“{file}” has a password; save a copy without one.", file=file) from error
        if "Cell limit exceeded" in str(error):
            raise too_many_cells(file) from error
        raise UserError(
            "“{file}” is damaged, cut off or not a workbook; export or save it again.", file=file
        ) from error


def _checked_archive(file: str, content: bytes) -> Layout | None:
    """Refuse a file that unpacks to too much. If it is an ods, return its layout."""
    allowed = max(limits.HARMLESS_UNPACKED_BYTES, limits.MAX_UNPACKING_RATIO * len(content))
    allowed = min(allowed, limits.MAX_UNPACKED_BYTES)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        room = allowed - sum(part.file_size for part in archive.infolist())
        ods = layout_of(archive) if room >= 0 and CONTENT in archive.namelist() else None
        room -= ods.text_bytes if ods else 0
        if room < 0 or any(size > room for size in accumulate(_shared_text_sizes(archive))):
            raise UserError(
                "“{file}” unpacks to more than {limit:,} MB, too much for its size; save it as CSV.",
                file=file,
                limit=allowed // limits.MEGABYTE,
            )
    return ods


def _shared_text_sizes(archive: zipfile.ZipFile) -> Iterator[int]:
    """For each stretch of cells, the bytes that calamine will copy into them from the shared strings.

    Every part is read to its end, so one that is damaged, or larger than it claims, fails its checksum.
    """
    lists = (part for part in archive.infolist() if part.filename.lower().endswith("sharedstrings.xml"))
    sizes = list(map(max, zip_longest([], *(_string_sizes(archive, part) for part in lists), fillvalue=0)))
    longest = max(sizes, default=0)
    for part in archive.infolist():
        with archive.open(part) as content:
            for block in iter(partial(content.read, 4 * limits.MEGABYTE), b""):
                uses = Counter(_SHARED_CELL.findall(block))
                numbers = ((int(digits or len(sizes)), count) for digits, count in uses.items())
                yield sum(count * (sizes[at] if at < len(sizes) else longest) for at, count in numbers)


def _string_sizes(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> list[int]:
    sizes = []
    with archive.open(part) as content:
        items = etree.iterparse(content, tag="{*}si", huge_tree=True, resolve_entities=False, recover=True)
        for _, item in items:
            sizes.append(len(etree.tostring(item, method="text", encoding="utf-8")))
            item.clear()
            while item.getprevious() is not None:  # or the whole tree would be kept
                del item.getparent()[0]
    return sizes


def _grid(file: str, sheet: CalamineSheet, ods: Layout | None) -> Grid:
    check_size(file, sheet.height - 1, sheet.width)
    cells = gather(file, _rows(sheet), "object")
    left = sheet.start[1] if sheet.start else 0
    if ods:
        spans = ods.merges[sheet.name]
    else:
        spans = [(top + 1, bottom + 1, column) for (top, column), (bottom, _) in sheet.merged_cell_ranges]
    merges = ((top, bottom, column - left) for top, bottom, column in spans)
    return Grid(fill_merged(file, cells, merges), sheet.name)


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Rows from the sheet's first, and columns from the first that holds anything."""
    if sheet.start is None:
        return
    yield from [[]] * sheet.start[0]
    for row in sheet.to_python(preserve_errors=True):
        yield [cell if type(cell) is str else _plain(cell) for cell in row]


def _plain(cell: object) -> object:
    if type(cell) is float:  # a workbook has one kind of number
        return whole_number(cell) if cell.is_integer() and abs(cell) < 2**63 else cell
    if type(cell) is date:
        return datetime(cell.year, cell.month, cell.day)
    return cell.value if isinstance(cell, CellError) else cell
