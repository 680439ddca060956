from dataclasses import replace

import streamlit as st

from govtext_core.i18n import _
from govtext_core.reports.document import Scope
from govtext_core.reports.formats import excel_bytes, html_bytes
from govtext_core.reports.review import review_report
from pages.widgets.context import current_run, need_corpus
from pages.widgets.meanings import TEST, choose_meaning
from pages.widgets.promise import tested_answers
from pages.widgets.tables import download
from pages.widgets.text import heading

heading(_("Reports"), _("What should a department, or your superiors, be shown?"))
saved, run = need_corpus(), current_run()
meaning, routings = choose_meaning(saved, run)
if meaning == TEST and run and (test := tested_answers(run)):
    # The policy may have changed since the model was tested.
    routings = replace(routings, table=routings.table.assign(decision=test.decisions(run.router.policy)))

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    classes = sorted(routings.scores.confusion.index)
    department = st.selectbox(_("Department"), classes, None, placeholder=_("All departments"), width=260)
    since = until = None
    if routings.times.notna().any():
        first, last = routings.times.min().date(), routings.times.max().date()
        limits = {"min_value": first.replace(month=1, day=1), "max_value": last.replace(month=12, day=31)}
        since = st.date_input(_("First day"), first, **limits, format="YYYY-MM-DD", width=150)
        until = st.date_input(_("Last day"), last, **limits, format="YYYY-MM-DD", width=150)
        if (since, until) == (first, last):  # with no range, messages that have no time are counted too
            since = until = None
    masked = st.toggle(_("Mask phone, ID and card numbers and e-mail addresses"), True)

with st.spinner(_("Writing the report")):
    report = review_report(routings, Scope(department, since, until, masked))
    page = html_bytes(report)
name = "_".join(str(part) for part in (saved.name, department, since, until, _("report")) if part)
with st.container(horizontal=True, vertical_alignment="center"):
    download(_("Download the web page"), lambda: page, f"{name}.html", type="primary")
    download(_("Download the workbook"), lambda: excel_bytes(report), f"{name}.xlsx")
    st.caption(
        _("The web page opens offline and prints on A4. The workbook also lists every misrouted message.")
    )
# The report escapes all text, and its own policy forbids scripts.
st.iframe(page.decode(), height=900)
