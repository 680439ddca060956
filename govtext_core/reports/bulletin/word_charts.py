"""Word's own charts, which keep their data and need no font of ours. python-docx cannot make them."""

from pathlib import Path

import jinja2
import pandas as pd
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part, XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Length

from govtext_core.charts.palette import MAIN
from govtext_core.tables.writing import workbook_bytes

_SHEET = "Data"
_MOST_LABELLED = 20  # bars that have their numbers on them
_MOST_TICKS = 7
_DRAWING = """<w:drawing {namespaces}><wp:inline>
<wp:extent cx="{width}" cy="{height}"/><wp:docPr id="{number}" name="Chart {number}"/>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
<c:chart r:id="{chart}"/></a:graphicData></a:graphic></wp:inline></w:drawing>"""


def add_chart(document: Document, values: pd.Series, upright: bool, width: Length, height: Length) -> None:
    """Add a paragraph with a chart of a named series: columns, or bars if it is not `upright`."""
    package = document.part.package
    workbook = workbook_bytes({_SHEET: values.rename_axis(" ").reset_index()})
    data = Part(
        package.next_partname("/word/embeddings/data%d.xlsx"), CONTENT_TYPE.SML_SHEET, workbook, package
    )
    source = Path(__file__).with_name("chart.xml.jinja").read_text("utf-8")
    space = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        namespaces=nsdecls("a", "c", "r"),
        sheet=_SHEET,
        data="rId1",
        names=values.index.tolist(),
        values=values.tolist(),
        measure=values.name,
        colour=MAIN.removeprefix("#"),
        upright=upright,
        labelled=len(values) <= _MOST_LABELLED,
        every=-(-len(values) // _MOST_TICKS) if upright else 1,
    )
    name = package.next_partname("/word/charts/chart%d.xml")
    chart = XmlPart(name, CONTENT_TYPE.DML_CHART, parse_xml(space), package)
    chart.load_rel(RELATIONSHIP_TYPE.PACKAGE, data, "rId1")
    drawing = _DRAWING.format(
        namespaces=nsdecls("w", "wp", "a", "c", "r"),
        width=width,
        height=height,
        number=document.part.next_id,
        chart=document.part.relate_to(chart, RELATIONSHIP_TYPE.CHART),
    )
    document.add_paragraph().add_run()._element.append(parse_xml(drawing))
