"""A report as the bytes of a file."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from govtext_core.evaluation.misroutes import most_confused
from govtext_core.i18n import _, language
from govtext_core.reports.document import Report, Section
from govtext_core.tables.writing import workbook_bytes

_MOST_IN_MATRIX = 16  # what fits across a sheet of paper


def html_bytes(report: Report) -> bytes:
    """Text and a style sheet: no script, font or picture, so it is small, opens anywhere, and prints."""
    words = {"title": _("Title"), "body": _("Body"), "findings": _("Findings")}
    helpers = {"shown": _shown, "matrix": _matrix, "part_of": _part_of}
    page = _template().render(
        helpers, report=report, words=words, language=language.get(), today=date.today()
    )
    return page.strip().encode("utf-8", "replace")


def excel_bytes(report: Report) -> bytes:
    sections = [*report.sections, report.listing()]
    summary = [
        (report.title, date.today(), ""),
        *report.figures,
        *((sentence, "", "") for sentence in (*report.findings, *report.notes)),
        *((f"{section.title}: {section.note}", "", "") for section in sections if section.note),
    ]
    sheets = {_("Summary"): pd.DataFrame(summary, columns=[_("Summary"), " ", "  "])}
    for section in sections:
        shares = [column for column in section.percent if column in section.table]
        table = section.table.assign(
            **{name: (100 * section.table[name].astype(float)).round(1) for name in shares}
        )
        sheets[section.title] = table.rename(columns={name: f"{name} (%)" for name in shares})
    return workbook_bytes(sheets)


FORMATS: dict[str, Callable[[Report], bytes]] = {".html": html_bytes, ".xlsx": excel_bytes}


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    return jinja2.Template(
        source, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )


def _shown(section: Section, column: str, value: object) -> str:
    if pd.isna(value):
        return ""
    if column in section.percent:
        return f"{value:.1%}"
    if isinstance(value, datetime):
        return str(value.date())
    return f"{value:,}" if isinstance(value, int) else str(value)


def _part_of(shown: int, n: int) -> str:
    return _("The {shown} with the most misroutes, of {n}; the Excel report has all.", shown=shown, n=n)


def _matrix(section: Section) -> tuple[pd.DataFrame, int]:
    """Of many classes, those with the most misroutes; and the largest cell off the diagonal."""
    confusion = section.table.set_index(section.table.columns[0])
    kept = most_confused(confusion, _MOST_IN_MATRIX)
    shown = confusion.loc[kept, kept]
    return shown, int((shown.to_numpy() - np.diag(np.diag(shown))).max())
