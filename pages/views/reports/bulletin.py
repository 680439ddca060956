"""The bulletin of a week, a month or any other period."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any

import streamlit as st
from pydantic import Field

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.facets import facets_of
from govtext_core.explore.group_edits import Kind, edited
from govtext_core.explore.groups import Groups
from govtext_core.explore.periods import Period
from govtext_core.i18n import _
from govtext_core.reports.bulletin.reply_times import DEADLINE
from govtext_core.reports.bulletin.word import word_bytes
from govtext_core.reports.bulletin.writing import bulletin_report
from govtext_core.reports.document import Scope
from govtext_core.reports.formats import excel_bytes, html_bytes
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.group_edits import stored_edits
from govtext_core.workspace.tasks import Computation
from govtext_core.workspace.tasks.hotspots import HotSpots, Incidents
from pages.widgets.controls import linked_value, switch
from pages.widgets.jobs import computed
from pages.widgets.marking import notice
from pages.widgets.review.fresh_download import fresh_download

_DAYS = date(1900, 1, 1), date(2199, 12, 31)  # a day outside the field's range would never reach the page
_Deadline = Annotated[int, Field(ge=0, le=365)]


def bulletin(saved: SavedCorpus) -> None:
    corpus = saved.open()
    facets = facets_of(corpus)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        scope, deadline = _choose_dates(corpus), DEADLINE
        if facets.replied:
            label = _("Deadline in working days")
            deadline = st.number_input(
                label, 0, 365, width=190, **linked_value("deadline", DEADLINE, _Deadline)
            )
    tasks: dict[Kind, Computation] = {
        "incidents": Incidents(corpus_id=saved.id),
        "matters": HotSpots(corpus_id=saved.id),
    }
    found = {}
    for kind, task in tasks.items():
        if not (folder := computed(task)):
            return
        found[kind] = edited(Groups.load(folder), stored_edits(saved, kind).values())
    column = facets.unit or saved.roles.label
    desk = ((one := Desk(saved, column)).corpus, one.routed) if column else None
    with st.spinner(_("Writing the report")):
        report = bulletin_report(corpus, found, scope, deadline, desk)
    subject = report.title
    if saved.invented:
        report = replace(report, title=f"{report.title} · {notice()}")
    page = html_bytes(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        fresh_download(
            _("Download the Word document"), lambda: word_bytes(report), ".docx", subject, type="primary"
        )
        fresh_download(_("Download the web page"), lambda: page, ".html", subject)
        fresh_download(_("Download the workbook"), lambda: excel_bytes(report), ".xlsx", subject)
        st.caption(_("What you hide, rename or merge on the Hot spots page applies here too."))
    # The report escapes all text, and its own policy forbids scripts.
    st.iframe(page.decode(), height=900)


def _choose_dates(corpus: Corpus) -> Scope:
    """Offer the latest month and week that the file covers whole, all of it, or any days."""
    if (covered := Period.covered(corpus.times)) is None:
        return Scope()
    latest = {"month": covered.latest("M"), "week": covered.latest("W")}
    latest = {name: period for name, period in latest.items() if period and period.holds(corpus.times).any()}
    names = {"month": _("Latest whole month"), "week": _("Latest whole week")}
    names = {name: names[name] for name in latest} | {"all": _("Whole file"), "other": _("Other days")}
    chosen = switch(_("Period"), names, "span")
    if period := latest.get(chosen):
        return Scope(since=period.first.date(), until=period.last.date())
    if chosen == "all":
        return Scope()
    options: dict[str, Any] = {"format": "YYYY-MM-DD", "width": 160, "bind": "query-params"}
    return Scope(
        since=st.date_input(_("First day"), None, *_DAYS, key="since", **options),
        until=st.date_input(_("Last day"), None, *_DAYS, key="until", **options),
    )
