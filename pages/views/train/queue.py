"""The training jobs of a corpus, kept up to date while any is under way."""

import streamlit as st

from govtext_core.charts.curves import Curves, curve_chart
from govtext_core.evaluation.metrics import written_share
from govtext_core.i18n import _
from govtext_core.training.findings import BY_WAY
from govtext_core.workspace import jobs
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.runs import SavedRun, list_runs
from govtext_core.workspace.tasks import TRAINING
from govtext_core.workspace.tasks.demo import DEMO
from pages.widgets.charts import show_chart
from pages.widgets.context import choose, fragment, workspace
from pages.widgets.jobs import job_status
from pages.widgets.review.scores import written_accuracy
from pages.widgets.text import duration, plain

_FINISHED_SHOWN = 4


def training_queue(corpus_id: str) -> None:
    active = [job.id for job in _jobs(corpus_id) if job.state in jobs.ACTIVE]
    fragment(every=0.7 if active else None)(_queue)(corpus_id, active)


def _jobs(corpus_id: str) -> list[Job]:
    """The newest first."""
    listed = [job for lane in (TRAINING, DEMO) for job in jobs.list_jobs(workspace(), lane)]
    return sorted((job for job in listed if job.row["corpus_id"] == corpus_id), key=lambda job: -job.id)


def _queue(corpus_id: str, were_active: list[int]) -> None:
    listed, runs = _jobs(corpus_id), {run.id: run for run in list_runs(workspace())}
    active = [job for job in listed if job.state in jobs.ACTIVE]
    if [job.id for job in active] != were_active:
        st.rerun()  # the whole page: there may be a new model to choose
    active.sort(key=lambda job: (job.row["lane"] == DEMO, job.id))
    finished = [
        job
        for job in listed
        if job.state not in jobs.ACTIVE and (job.state != jobs.DONE or job.result in runs)
    ]
    for job in active + finished[:_FINISHED_SHOWN]:
        with st.container(border=True, key=f"job_{job.id}"):
            st.markdown(f"**{plain(job.task.title)}**")
            if job.result:
                _result(runs[job.result])
                continue
            job_status(job)
            if job.state == jobs.RUNNING and job.curves:
                learning_curves(job.curves)


def _result(run: SavedRun) -> None:
    took = duration(run.record.seconds or 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        if run.record.accuracy is None:
            st.write(_("Trained in {time}, with no test.", time=took))
        else:
            st.write(
                _(
                    "Trained in {time}; {accuracy} right on the test messages.",
                    time=took,
                    accuracy=written_accuracy(run),
                )
            )
        if st.button(_("See the results"), key=f"review_{run.id}", icon=":material/arrow_forward:"):
            choose(run=run.id)
            st.switch_page("pages/review.py")
    if BY_WAY in run.record.findings and len(ways := run.findings[BY_WAY].iloc[1:]):
        st.caption(
            " ".join(
                _("{way}: {accuracy}.", way=_(way), accuracy=written_share(accuracy, count))
                for way, count, accuracy, *_rest in ways.itertuples(index=False)
            )
        )


def learning_curves(curves: Curves) -> None:
    losses = {_("Training"): (curves, "loss"), _("Validation"): (curves, "validation_loss")}
    left, right = st.columns(2)
    with left:
        show_chart(curve_chart(losses, _("Loss"), ".2f"))
    with right:
        show_chart(curve_chart({_("Validation"): (curves, "validation_accuracy")}, _("Accuracy"), ".1%"))
