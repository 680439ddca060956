"""Background jobs on a page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.progress import SILENT
from govtext_core.workspace import jobs
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks import Computation, Task
from govtext_core.workspace.tasks.survey import TABLE, Survey
from pages.widgets.context import fragment, workspace
from pages.widgets.text import duration, plain

_QUICK_ROWS = 10_000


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
        _follow(lambda: jobs.latest_job(workspace(), task))
    else:
        job_status(job)
    return None


def on_request(task: Computation, label: str, **options: Any) -> Path | None:
    """`computed`, but it starts only when its button is pressed."""
    if not task.folder(workspace()).exists():
        job, place = jobs.latest_job(workspace(), task), st.empty()
        if (job is None or job.state == jobs.DONE) and not place.button(label, **options):
            return None
        place.empty()
    return computed(task)


def surveyed(task: Survey, saved: SavedCorpus) -> pd.DataFrame | None:
    """A small corpus is surveyed on the spot: that is quicker than a worker, which may be busy."""
    if saved.rows <= _QUICK_ROWS:
        with st.spinner(_("Reading")):
            task.run(workspace(), SILENT)
    folder = computed(task)
    return pd.read_parquet(folder / TABLE) if folder else None


def watch(kind: type[Task], corpus_id: str) -> bool:
    """Show the corpus's latest job of this kind unless it ended as was wished. True while it is under way."""

    def latest() -> Job | None:
        listed, wanted = jobs.list_jobs(workspace(), kind.lane), (kind.kind(), corpus_id)
        return next((job for job in listed if (job.row["kind"], job.row["corpus_id"]) == wanted), None)

    job = latest()
    if job and job.state in jobs.ACTIVE:
        _follow(latest)
        return True
    if job and job.state in (jobs.FAILED, jobs.INTERRUPTED):
        job_status(job)
    return False


@fragment(every=0.7)
def _follow(find: Callable[[], Job | None]) -> None:
    job = find()
    if job is None or job.state not in jobs.ACTIVE:
        st.rerun()
    job_status(job)
