"""What calamine does not tell of an ods file: its merged cells, and how much text its repeats stand for."""

import zipfile
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from govtext_core.tables.formats.grids import Merge

CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Layout(NamedTuple):
    merges: dict[str, list[Merge]]  # by sheet, with columns counted from the sheet's edge
    text_bytes: int


def layout_of(archive: zipfile.ZipFile) -> Layout:
    merges: dict[str, list[Merge]] = defaultdict(list)
    rows_above: dict[str, int] = defaultdict(int)
    text_bytes = 0
    # calamine says whether a file that is no XML is damaged or has a password.
    with archive.open(CONTENT) as content, suppress(etree.XMLSyntaxError):
        rows = etree.iterparse(content, tag=f"{_TABLE}table-row", huge_tree=True, resolve_entities=False)
        for _, row in rows:
            sheet = next(
                (table.get(f"{_TABLE}name", "") for table in row.iterancestors(f"{_TABLE}table")), ""
            )
            top, height, column = rows_above[sheet] + 1, _number(row, "rows-repeated"), 0
            for cell in row:
                if (spanned := _number(cell, "rows-spanned")) > 1:
                    merges[sheet].append((top, top + spanned - 1, column))
                width = _number(cell, "columns-repeated")
                text_bytes += (
                    height * width * len(etree.tostring(cell, method="text", encoding="utf-8").strip())
                )
                column += width
            rows_above[sheet] += height
            row.clear()
    return Layout(merges, text_bytes)


def _number(element: etree._Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
