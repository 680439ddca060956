"""The demo's buttons, and the progress of its background work."""

import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace import jobs
from govtext_core.workspace.demo import ENGLISH, SPANISH, delete_demo, demo_corpora, open_demo
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks.demo import DEMO
from pages.widgets.context import choose, fragment, workspace
from pages.widgets.text import plain


def demo_buttons() -> None:
    present = demo_corpora(workspace())
    with st.container(horizontal=True):
        if st.button(
            _("Open the demo"), type="secondary" if present else "primary", icon=":material/play_arrow:"
        ):
            with st.spinner(_("Training the first model")):
                choose(corpus=open_demo(workspace()).id, run=None)
            st.rerun()
        tweets = {ENGLISH: _("English tweets"), SPANISH: _("Spanish tweets")}
        for saved in present:
            if saved.name in tweets:
                st.button(tweets[saved.name], on_click=choose, kwargs={"corpus": saved.id, "run": None})
        if present:
            with st.popover(_("Delete the demo"), icon=":material/delete:"):
                st.write(_("Its corpora and models are removed, with whatever was added to them."))
                if st.button(_("Delete"), type="primary"):
                    delete_demo(*present)
                    st.cache_data.clear()
                    st.rerun()


def demo_progress(redraw: bool) -> None:
    """With `redraw`, the page is drawn again as each job ends: it lists the models."""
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
