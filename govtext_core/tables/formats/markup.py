"""What many systems export under the name .xls: an HTML table, or Excel 2003 XML."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from govtext_core.i18n import UserError
from govtext_core.tables.cells import PADDING
from govtext_core.tables.formats.grids import Grid, Merge, check_size, fill_merged, gather

_SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{_SPREADSHEET}}}"


class _Cell(NamedTuple):
    text: str
    rows: int
    columns: int
    column: int = 0  # from 1, where the file says


def read_markup(file: str, text: str) -> list[Grid]:
    damaged = UserError("“{file}” is damaged, cut off or not a workbook; export or save it again.", file=file)
    if (
        f'"{_SPREADSHEET}"' in text[:5000]
        and "Workbook" in text[:5000]
        and "<html" not in text[:5000].lower()
    ):
        parser = etree.XMLParser(encoding="utf-8", huge_tree=True, resolve_entities=False)
        try:
            sheets = etree.fromstring(text.lstrip().encode(), parser).iter(f"{_SS}Worksheet")
        except etree.XMLSyntaxError as error:
            raise damaged from error
        return [_grid(file, sheet.get(f"{_SS}Name", ""), _xml_rows(file, sheet)) for sheet in sheets]

    if len(re.findall(r"(?i)<table\b", text)) > len(re.findall(r"(?i)</table\b", text)):
        raise damaged
    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    tables = [] if page is None else list(page.iter("table"))
    if not tables:
        raise UserError("“{file}” is a web page with no table in it; export the data again.", file=file)
    etree.strip_elements(page, "script", "style", etree.Comment, with_tail=False)
    for element in page.iter("br", "p"):
        element.tail = "\n" + (element.tail or "")
    # A table around another one only lays out the page.
    inner = (table for table in tables if table.find(".//table") is None)
    return [_grid(file, str(number), _html_rows(table)) for number, table in enumerate(inner, 1)]


def _count(element: etree._Element, attribute: str, default: int) -> int:
    digits = element.get(attribute, "")
    return int(digits) if re.fullmatch("[1-9][0-9]{0,8}", digits) else default


def _html_rows(table: etree._Element) -> Iterator[list[_Cell]]:
    for row in table.iter("tr"):
        yield [
            _Cell(
                "".join(cell.itertext()).strip(PADDING),
                _count(cell, "rowspan", 1),
                _count(cell, "colspan", 1),
            )
            for cell in row.iter("td", "th")
        ]


def _xml_rows(file: str, sheet: etree._Element) -> Iterator[list[_Cell]]:
    number = 0
    for row in sheet.iter(f"{_SS}Row"):
        previous, number = number, _count(row, f"{_SS}Index", number + 1)
        check_size(file, number - 1, 1)
        yield from [[]] * (number - previous - 1)
        yield [
            _Cell(
                "".join(text for data in cell.iterchildren(f"{_SS}Data") for text in data.itertext()),
                1 + _count(cell, f"{_SS}MergeDown", 0),
                1 + _count(cell, f"{_SS}MergeAcross", 0),
                _count(cell, f"{_SS}Index", 0),
            )
            for cell in row.iter(f"{_SS}Cell")
        ]


def _grid(file: str, sheet: str, rows: Iterable[list[_Cell]]) -> Grid:
    merges: list[Merge] = []

    def laid_out() -> Iterator[list[str]]:
        covered_until: dict[int, int] = {}  # for a column, the last row of a cell that reaches down into it
        for number, cells in enumerate(rows, 1):
            row: list[str] = []
            for cell in cells:
                check_size(file, 0, max(len(row), cell.column - 1) + cell.columns)
                while len(row) < cell.column - 1 or covered_until.get(len(row), 0) >= number:
                    row.append("")
                if cell.rows > 1:
                    bottom = number + cell.rows - 1
                    merges.append((number, bottom, len(row)))
                    covered_until |= dict.fromkeys(range(len(row), len(row) + cell.columns), bottom)
                row += [cell.text] + [""] * (cell.columns - 1)
            yield row

    return Grid(fill_merged(file, gather(file, laid_out(), "str"), merges), sheet)
