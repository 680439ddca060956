"""Background jobs on a page."""

from pathlib import Path

import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace import jobs
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks import Computation
from pages.widgets.context import fragment, workspace
from pages.widgets.text import duration, plain


def job_status(job: Job) -> None:
    """The progress of a job that is under way, or why it stopped; and the one button that suits."""
    if job.state in jobs.ACTIVE:
        doing = _(job.stage) if job.state == jobs.RUNNING and job.stage else _(job.state)
        left = _("about {time} left", time=duration(job.seconds_left)) if job.seconds_left else ""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.fraction, " · ".join(filter(None, [doing, left])))
            if st.button(_("Cancel"), key=f"cancel_{job.id}"):
                job.cancel()
        return
    if job.error:
        st.error(plain(job.error))
    elif job.state == jobs.INTERRUPTED:
        st.warning(_("This job was interrupted. Nothing that was finished is lost."))
    else:
        st.caption(_(job.state))
    if st.button(_("Start again"), key=f"restart_{job.id}", icon=":material/replay:"):
        job.restart()
        st.rerun()


def computed(task: Computation) -> Path | None:
    """The folder with the task's result. Until there is one: start the task, show its progress, give None."""
    if (folder := task.folder(workspace())).exists():
        return folder
    job = jobs.latest_job(workspace(), task)
    if job is None or job.state == jobs.DONE:  # done, but for the corpus as it was before
        job = jobs.submit(workspace(), task)
    if job.state in jobs.ACTIVE:
        _await(task)
    else:
        job_status(job)
    return None


@fragment(every=0.7)
def _await(task: Computation) -> None:
    job = jobs.latest_job(workspace(), task)
    if job is None or job.state not in jobs.ACTIVE:
        st.rerun()
    job_status(job)
