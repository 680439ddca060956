"""A job that the visitor starts with a button, and that any visitor of the page sees under way."""

import streamlit as st

from govtext_core.workspace import jobs
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.tasks import Task
from pages.widgets.context import fragment, workspace
from pages.widgets.jobs import job_status


def watch(kind: type[Task], corpus_id: str) -> bool:
    """Show the corpus's latest job of this kind unless it ended as was wished. True while it is under way."""
    job = _latest(kind, corpus_id)
    if job and job.state in jobs.ACTIVE:
        _progress(kind, corpus_id)
        return True
    if job and job.state in (jobs.FAILED, jobs.INTERRUPTED):
        job_status(job)
    return False


def _latest(kind: type[Task], corpus_id: str) -> Job | None:
    listed = jobs.list_jobs(workspace(), kind.lane)
    return next(
        (job for job in listed if (job.row["kind"], job.row["corpus_id"]) == (kind.kind(), corpus_id)), None
    )


@fragment(every=0.7)
def _progress(kind: type[Task], corpus_id: str) -> None:
    job = _latest(kind, corpus_id)
    if job is None or job.state not in jobs.ACTIVE:
        st.rerun()
    job_status(job)
