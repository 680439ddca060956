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
from pages.widgets.actions import action_button
from pages.widgets.context import fragment, workspace
from pages.widgets.text import duration, plain

_QUICK_ROWS = 10_000


def job_status(job: Job, on_dismiss: Callable[[], object] = lambda: None) -> None:
    """Show the progress of a job that is under way, or why it stopped, with the buttons that suit."""

    def dismiss() -> None:
        job.dismiss()
        on_dismiss()

    if job.state in jobs.ACTIVE:
        doing = _(job.stage) if job.state == jobs.RUNNING and job.stage else _(job.state)
        left = _("about {time} left", time=duration(job.seconds_left)) if job.seconds_left else ""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.fraction, " · ".join(filter(None, [doing, left])))
            action_button(_("Cancel"), job.cancel, "job", (job.id, "cancel"))
        return
    _why_stopped(job)
    with st.container(horizontal=True):
        action_button(_("Start again"), job.restart, "job", (job.id, "restart"), icon=":material/replay:")
        action_button(_("Dismiss"), dismiss, "job", (job.id, "dismiss"), icon=":material/close:")


def _why_stopped(job: Job) -> None:
    if job.error:
        st.error(plain(job.error))
    elif job.state == jobs.INTERRUPTED:
        st.warning(_("This job was interrupted. Nothing that was finished is lost."))
    else:
        st.caption(_(job.state))


def computed(task: Computation) -> Path | None:
    """Return the folder with the task's result. Until there is one, start the task and show its progress."""
    if (folder := task.folder(workspace())).exists():
        return folder
    job = jobs.latest_job(workspace(), task)
    if job is None or job.state == jobs.DONE:  # done, but for the corpus as it was before
        job = jobs.submit(workspace(), task)
    if job.state in jobs.ACTIVE:
        _follow(lambda: jobs.latest_job(workspace(), task))
    else:
        _why_stopped(job)
        _start_button(task, _("Start again"), icon=":material/replay:")
    return None


def on_request(task: Computation, label: str, **options: Any) -> Path | None:
    """Like `computed`, but the task starts only when its button is pressed."""
    if not task.folder(workspace()).exists():
        job = jobs.latest_job(workspace(), task)
        if job is None or job.state in (jobs.DONE, jobs.CANCELLED):
            _start_button(task, label, **options)
            return None
    return computed(task)


def _start_button(task: Computation, label: str, **options: Any) -> None:
    def start() -> None:
        jobs.submit(workspace(), task)

    action_button(
        label,
        start,
        "job",
        (task.kind(), task.model_dump_json()),
        for_viewers=jobs.is_for_anyone(task),
        **options,
    )


def surveyed(task: Survey, saved: SavedCorpus) -> pd.DataFrame | None:
    """Return the survey's table. A small corpus is surveyed on the spot, since the worker may be busy."""
    if saved.rows <= _QUICK_ROWS:
        with st.spinner(_("Reading")):
            task.run(workspace(), SILENT)
    folder = computed(task)
    return pd.read_parquet(folder / TABLE) if folder else None


def watch(kind: type[Task], corpus_id: str) -> bool:
    """Show the corpus's latest job of this kind unless it ended as was wished. True while it is under way."""

    def latest() -> Job | None:
        listed, wanted = jobs.list_jobs(workspace(), kind.lane), (kind.kind(), corpus_id)
        return next((job for job in listed if (job.kind, job.row["corpus_id"]) == wanted), None)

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
