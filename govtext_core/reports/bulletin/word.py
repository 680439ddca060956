"""A bulletin as a Word document. Its text has styles and its charts have data, so all of it can be edited."""

import io
import re
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.table import Table

from govtext_core.i18n import _, language
from govtext_core.reports.bulletin import wording
from govtext_core.reports.bulletin.word_charts import add_chart
from govtext_core.reports.document import Figure, Report, Section
from govtext_core.reports.formats import shown

_WIDTH = Cm(16)  # of the text, on A4
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CENTRE, _LEFT = WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.LEFT
# Each style's Chinese font, its size, the points before and after it, and its alignment.
_STYLES = {
    "Normal": ("仿宋", 12, 0, 0, _LEFT),
    "Body Text": ("仿宋", 12, 0, 3, _LEFT),
    "Title": ("黑体", 18, 0, 12, _CENTRE),
    "Heading 1": ("黑体", 13, 9, 3, _LEFT),
    "Caption": ("仿宋", 9, 2, 2, _LEFT),
    "Table Text": ("仿宋", 10, 1, 1, _CENTRE),
    "Footer": ("仿宋", 9, 0, 0, _CENTRE),
}


def word_bytes(report: Report) -> bytes:
    document = _blank()
    properties, now = document.core_properties, datetime.now(UTC)
    properties.title, properties.author, properties.comments = _text(report.title), "", ""
    properties.created = properties.modified = now
    document.add_paragraph(_text(report.title), "Title")
    _add_figures(document, report.figures)
    for section in report.sections:
        document.add_heading(_text(section.title))
        for paragraph in section.paragraphs:
            document.add_paragraph(_text(paragraph), "Body Text")
        _add_table_or_chart(document, section)
    document.add_paragraph(style="Caption")
    for note in report.notes:
        document.add_paragraph(_text(note), "Caption")
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank() -> Document:
    """Start an A4 document with numbered pages, in the black type of an office's papers."""
    document = docx.Document()
    page, styles = document.sections[0], document.styles
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.5)
    page.top_margin = page.bottom_margin = Cm(2.2)
    styles.add_style("Table Text", WD_STYLE_TYPE.PARAGRAPH)
    for name, (chinese, size, before, after, alignment) in _STYLES.items():
        font, layout = styles[name].font, styles[name].paragraph_format
        styles[name].element.get_or_add_rPr().clear()  # the template's theme fonts would outrank ours
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(size), RGBColor(0, 0, 0)
        font.bold = chinese == "黑体" and language.get() != "zh"
        styles[name].element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
        styles[name].element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): "zh-CN"}))
        layout.space_before, layout.space_after, layout.alignment = Pt(before), Pt(after), alignment
        # Exact, so that the pages come out the same whichever fonts a computer has. A chart needs more.
        layout.line_spacing = 1 if name == "Normal" else Pt(round(1.5 * size))
    if language.get() == "zh":
        styles["Body Text"].paragraph_format.first_line_indent = Pt(24)
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(OxmlElement("w:r"))
    page.footer.paragraphs[0]._element.append(number)
    return document


def _add_figures(document: Document, figures: list[Figure]) -> None:
    if len(figures) > 1:  # the volume alone is the first sentence too
        table = _add_grid(document, [*map(list, zip(*figures, strict=True))], [1] * len(figures))
        _embolden(table, 1)


def _add_table_or_chart(document: Document, section: Section) -> None:
    """Add the section's table, or its chart if it has bars. It stays on one page with its text."""
    rows, notes = section.table[: section.most_printed], [section.note]
    if 0 < len(rows) < len(section.table):
        notes.append(_("The first {shown} of {n:,}.", shown=len(rows), n=len(section.table)))
    note = wording.paragraph(*notes)
    document.paragraphs[-1].paragraph_format.keep_with_next = len(rows) > 0
    if len(rows) and section.bars:
        values = rows[section.bars[0]].set_axis([*map(_text, rows.iloc[:, 0])])
        is_timeline = section.form == "timeline"
        add_chart(document, values, is_timeline, _WIDTH, Cm(4.6 if is_timeline else 0.8 + 0.55 * len(rows)))
        document.paragraphs[-1].paragraph_format.keep_with_next = bool(note)
    elif len(rows):
        cells = [[shown(section, *cell) for cell in row.items()] for row in rows.to_dict("records")]
        table = _add_grid(document, [[*rows.columns], *cells], [2.6] + [1] * (rows.shape[1] - 1))
        _embolden(table, 0)
        for cell in table.rows[-1].cells:
            cell.paragraphs[0].paragraph_format.keep_with_next = bool(note)
    if note:
        document.add_paragraph(_text(note), "Caption")


def _add_grid(document: Document, rows: list[list[str]], shares: list[float]) -> Table:
    """Add a table that stays on one page. `shares` are its columns' widths, against each other."""
    table = document.add_table(len(rows), len(shares), "Table Grid")
    table.autofit, table.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    for column, share, texts in zip(table.columns, shares, zip(*rows, strict=True), strict=True):
        column.width = Cm(_WIDTH.cm * share / sum(shares))
        for at, (cell, text) in enumerate(zip(column.cells, texts, strict=True), 1):
            cell.width, cell.vertical_alignment = column.width, WD_CELL_VERTICAL_ALIGNMENT.CENTER
            [paragraph] = cell.paragraphs
            paragraph.text, paragraph.style = _text(text), "Table Text"
            paragraph.paragraph_format.keep_with_next = at < len(rows)
    return table


def _embolden(table: Table, row: int) -> None:
    for cell in table.rows[row].cells:
        for run in cell.paragraphs[0].runs:
            run.bold = True


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
