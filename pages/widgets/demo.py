"""The demo's buttons, and the progress of its background work."""

from contextlib import suppress

import streamlit as st

from govtext_core.i18n import UserError, _
from govtext_core.workspace import jobs
from govtext_core.workspace.demo import (
    CITY,
    ENGLISH,
    SPANISH,
    delete_demo,
    demo_corpora,
    open_demo,
    resume_demo,
)
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks.demo import DEMO
from pages.widgets.actions import action_button, confirmed_button
from pages.widgets.context import choose, chosen, fragment, workspace
from pages.widgets.text import plain


def demo_buttons() -> None:
    present = demo_corpora(workspace())

    def show() -> None:
        choose(corpus=open_demo(workspace()).id, run=None)

    def delete() -> None:
        delete_demo(*present)
        st.cache_data.clear()
        if chosen("corpus") in {saved.id for saved in present}:
            choose(corpus=None, run=None)

    with st.container(horizontal=True):
        action_button(
            _("Open the demo"),
            show,
            "demo",
            "open",
            busy=_("Training the first model"),
            for_viewers=any(saved.name == CITY for saved in present),
            type="secondary" if present else "primary",
            icon=":material/play_arrow:",
        )
        tweets = {ENGLISH: _("English tweets"), SPANISH: _("Spanish tweets")}
        for saved in present:
            if saved.name in tweets:
                st.button(tweets[saved.name], on_click=choose, kwargs={"corpus": saved.id, "run": None})
        if present:
            names = ", ".join(saved.name for saved in present)
            warning = _("Its corpora and models are removed, with whatever was added to them.")
            confirmation, ids = _("Delete “{name}”", name=names), tuple(saved.id for saved in present)
            confirmed_button(
                _("Delete the demo"), warning, confirmation, delete, "demo", ids, icon=":material/delete:"
            )


@st.cache_resource(show_spinner=False)
def resume_once() -> None:
    """Once for each start of the app, so that a job that brings the worker down is not tried for ever."""
    opened = workspace().unrestricted  # outside, since a visitor who is refused must not use up the try
    with suppress(UserError):  # "Open the demo" will tell it
        resume_demo(opened)


def demo_progress(redraw: bool) -> None:
    """Show the demo's progress. With `redraw`, the page is drawn again as each job ends."""
    if waiting := _waiting():
        _progress(len(waiting), redraw)


def _waiting() -> list[Job]:
    return [job for job in reversed(jobs.list_jobs(workspace(), DEMO)) if job.state in jobs.ACTIVE]


@fragment(every=2)
def _progress(were_waiting: int, redraw: bool) -> None:
    waiting = _waiting()
    if not waiting or (redraw and len(waiting) != were_waiting):
        st.rerun()
    with st.container(border=True, gap="xsmall"):
        st.caption(_("The demo works on in the background; jobs left: {n}", n=len(waiting)))
        st.progress(waiting[0].fraction, plain(waiting[0].task.title))
