"""The two reports on routing: on misroutes, and on where the desk's messages were sent."""

from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.reports.document import Report, Scope
from govtext_core.reports.formats import excel_bytes, html_bytes
from govtext_core.reports.review import review_report
from govtext_core.reports.workload import workload_report
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from pages.widgets.context import current_run
from pages.widgets.controls import pick, pick_or_none
from pages.widgets.marking import notice
from pages.widgets.review.fresh_download import fresh_download
from pages.widgets.review.meanings import TEST, choose_meaning, meaning_name
from pages.widgets.review.promise import tested_answers

# A day outside the field's range would never reach the page, and the earlier one would be reported.
_DAYS = date(1900, 1, 1), date(2199, 12, 31)


def misroutes(saved: SavedCorpus) -> None:
    meaning, assignments = choose_meaning(saved, run := current_run())
    if meaning == TEST and run and (test := tested_answers(run)):
        # The policy may have changed since the model was tested.
        assignments = replace(
            assignments, table=assignments.table.assign(decision=run.router.policy.decisions(test))
        )
    scope = _choose_scope(assignments.scores.confusion.index, assignments.times)
    with st.spinner(_("Writing the report")):
        report = review_report(assignments, scope)
    _offer(report, scope, meaning_name(meaning, run))


def workload(desks: dict[str, Desk]) -> None:
    """Report on one of these desks, which are by label column."""
    desk = desks[pick(_("Label column"), desks, "column") if len(desks) > 1 else next(iter(desks))]
    scope = _choose_scope(desk.routed["predicted"].value_counts().index, desk.corpus.times[desk.routed.index])
    basis = _(
        "What the model suggested for each message that came to the desk, before any person's decision."
    )
    with st.spinner(_("Writing the report")):
        report = workload_report(desk.corpus, desk.routed, basis, scope)
    _offer(report, scope, desk.column)


def _choose_scope(classes: pd.Index, times: pd.Series) -> Scope:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        department = pick_or_none(_("Department"), classes, "class", _("All departments"))
        since = until = None
        if times.notna().any():
            options: dict[str, Any] = {"format": "YYYY-MM-DD", "width": 160, "bind": "query-params"}
            since = st.date_input(_("First day"), None, *_DAYS, key="since", **options)
            until = st.date_input(_("Last day"), None, *_DAYS, key="until", **options)
        masked = st.toggle(_("Mask personal details"), True)
    return Scope(department, since, until, masked)


def _offer(report: Report, scope: Scope, source: str) -> None:
    """Show the report under its downloads, whose names say what they cover."""
    period = f"{scope.since or ''}~{scope.until or ''}" if scope.is_dated else ""
    subject = "_".join(
        filter(None, ["" if scope.masked else _("not masked"), period, scope.department, source])
    )
    if notice():
        report = replace(report, title=f"{report.title} · {notice()}")
    page = html_bytes(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        fresh_download(_("Download the web page"), lambda: page, ".html", subject, type="primary")
        fresh_download(_("Download the workbook"), lambda: excel_bytes(report), ".xlsx", subject)
        st.caption(_("The web page opens offline and prints on A4. The workbook also lists the messages."))
    # The report escapes all text, and its own policy forbids scripts.
    st.iframe(page.decode(), height=1200)
