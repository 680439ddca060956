from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.reports.document import Report, Scope
from govtext_core.reports.formats import excel_bytes, html_bytes
from govtext_core.reports.review import review_report
from govtext_core.reports.workload import workload_report
from govtext_core.workspace.desk import Desk, desk_columns
from pages.widgets.context import current_run, need_corpus
from pages.widgets.controls import open_view, pick_or_none
from pages.widgets.marking import notice
from pages.widgets.review.fresh_download import fresh_download
from pages.widgets.review.meanings import TEST, choose_meaning, meaning_name
from pages.widgets.review.promise import tested_answers
from pages.widgets.text import heading

heading(_("Reports"), _("What should a department, or your superiors, be shown?"))
saved, run = need_corpus(), current_run()


def choose_scope(classes: pd.Index, times: pd.Series) -> Scope:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        department = pick_or_none(_("Department"), sorted(classes), "class", _("All departments"))
        since = until = None
        if times.notna().any():
            first, last = times.min().date(), times.max().date()
            years = first.replace(month=1, day=1), last.replace(month=12, day=31)
            options: dict[str, Any] = {"format": "YYYY-MM-DD", "width": 160, "bind": "query-params"}
            since = st.date_input(_("First day"), None, *years, key="since", **options)
            until = st.date_input(_("Last day"), None, *years, key="until", **options)
        masked = st.toggle(_("Mask personal details"), True)
    return Scope(department, since, until, masked)


def on_misroutes() -> tuple[Report, Scope, str]:
    meaning, assignments = choose_meaning(saved, run)
    if meaning == TEST and run and (test := tested_answers(run)):
        # The policy may have changed since the model was tested.
        assignments = replace(
            assignments, table=assignments.table.assign(decision=test.decisions(run.router.policy))
        )
    scope = choose_scope(assignments.scores.confusion.index, assignments.times)
    with st.spinner(_("Writing the report")):
        return review_report(assignments, scope), scope, meaning_name(meaning, run)


def on_workload(desk: Desk) -> tuple[Report, Scope, str]:
    scope = choose_scope(pd.Index(desk.routed["predicted"].unique()), desk.corpus.times[desk.routed.index])
    basis = _(
        "What the model suggested for each message that came to the desk, before any person's decision."
    )
    with st.spinner(_("Writing the report")):
        return workload_report(desk.corpus, desk.routed, basis, scope), scope, desk.column


desks = [desk for column in desk_columns(saved) if len((desk := Desk(saved, column)).routed)]
kinds = {"misroutes": _("Misrouted messages"), "workload": _("Suggested routing")}
report, scope, source = on_workload(desks[0]) if desks and open_view(kinds) == "workload" else on_misroutes()
period = f"{scope.since or ''}~{scope.until or ''}" if scope.is_dated else ""
subject = "_".join(filter(None, [report.title, source, period, "" if scope.masked else _("not masked")]))
if saved.invented:
    report = replace(report, title=f"{report.title} · {notice()}")
page = html_bytes(report)
with st.container(horizontal=True, vertical_alignment="center"):
    fresh_download(_("Download the web page"), lambda: page, ".html", subject, type="primary")
    fresh_download(_("Download the workbook"), lambda: excel_bytes(report), ".xlsx", subject)
    st.caption(_("The web page opens offline and prints on A4. The workbook also lists the messages."))
# The report escapes all text, and its own policy forbids scripts.
st.iframe(page.decode(), height=900)
