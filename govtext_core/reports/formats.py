"""A report as the bytes of a file."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import cache
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from govtext_core.evaluation.misroutes import most_confused
from govtext_core.files import atomic
from govtext_core.i18n import UserError, _, language
from govtext_core.reports.document import Report, Section
from govtext_core.tables.writing import workbook_bytes

_MOST_IN_MATRIX = 16  # what fits across a sheet of paper


def html_bytes(report: Report) -> bytes:
    """Write one web page with no script, font or picture, so that it is small, opens anywhere and prints."""
    words = {"title": _("Title"), "body": _("Body"), "findings": _("Findings"), "appendix": _("Appendix")}
    helpers = {"shown": shown, "matrix": _matrix, "part_of": _part_of}
    page = _template().render(
        helpers, report=report, words=words, language=language.get(), today=date.today()
    )
    return page.strip().encode("utf-8", "replace")


def excel_bytes(report: Report) -> bytes:
    sections = [*report.sections, *report.appendix, report.listing()]
    paragraphs = [paragraph for section in sections for paragraph in section.paragraphs]
    summary = [
        (report.title, date.today(), ""),
        *report.figures,
        *((sentence, "", "") for sentence in (*report.findings, *paragraphs, *report.notes)),
        *((f"{section.title}: {section.note}", "", "") for section in sections if section.note),
    ]
    sheets = {_("Summary"): pd.DataFrame(summary, columns=[_("Summary"), " ", "  "])}
    for section in sections:
        if section.table.columns.empty:
            continue
        shares = [column for column in section.percent if column in section.table]
        table = section.table.assign(
            **{name: (100 * section.table[name].astype(float)).round(1) for name in shares}
        )
        sheets[section.title] = table.rename(columns={name: f"{name} (%)" for name in shares})
    return workbook_bytes(sheets)


Formats = Mapping[str, Callable[[Report], bytes]]  # by a file's suffix
FORMATS: Formats = {".html": html_bytes, ".xlsx": excel_bytes}


def check_destination(path: Path, formats: Formats = FORMATS) -> None:
    """Refuse a path that no report can be saved as, before the work of writing one."""
    if path.suffix.lower() not in formats:
        raise UserError("“{file}” must end in one of: {endings}.", file=path.name, endings=" ".join(formats))
    if path.is_dir():
        raise UserError("“{file}” is a folder; choose a file in it.", file=str(path))


def save(report: Report, path: Path, formats: Formats = FORMATS) -> None:
    content = formats[path.suffix.lower()](report)
    try:
        with atomic(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise UserError(
            "“{file}” cannot be written: {reason}.", file=str(path), reason=error.strerror
        ) from error


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    return jinja2.Template(
        source, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )


def shown(section: Section, column: str, value: object) -> str:
    """Write a cell of the section's table as it is printed."""
    if pd.isna(value):
        return ""
    if column in section.percent:
        return f"{value:.1%}"
    if isinstance(value, datetime):
        return str(value.date())
    return f"{value:,}" if isinstance(value, int) else str(value)


def _part_of(printed: int, n: int) -> str:
    return _("{shown} of {n:,} are shown; the workbook has all.", shown=printed, n=n)


def _matrix(section: Section) -> tuple[pd.DataFrame, int]:
    """Crop the matrix to the classes with the most misroutes, and find its largest cell off the diagonal."""
    confusion = section.table.set_index(section.table.columns[0])
    kept = most_confused(confusion, _MOST_IN_MATRIX)
    counts = confusion.loc[kept, kept]
    return counts, int((counts.to_numpy() - np.diag(np.diag(counts))).max())
