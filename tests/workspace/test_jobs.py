"""Background jobs, with real worker processes."""

import psutil
import pytest

from govtext_core import Plan
from govtext_core.workspace import jobs
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import find_run, list_runs
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import TRAINING
from govtext_core.workspace.tasks.training import Training
from tests import samples
from tests.processes import eventually, kill_workers

ENDLESS = Plan(model="fasttext", settings={"epochs": 1000, "teaching": 50})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    yield add_corpus(workspace, "sample", samples.corpus())
    kill_workers(workspace.folder)


def submit(saved, name, plan, label="department"):
    return jobs.submit(saved.workspace, Training(corpus_id=saved.id, label=label, plan=plan, name=name))


def once(job, condition):
    return eventually(lambda: condition(now := jobs.latest_job(job.workspace, job.task)) and now)


def test_jobs_queue_show_progress_and_can_be_cancelled(saved):
    long, short = submit(saved, "long", ENDLESS), submit(saved, "short", Plan())
    assert submit(saved, "short", Plan()).id == short.id  # a double click queues one job
    running = once(long, lambda job: job.curves)
    assert 0 < running.fraction < 1 and running.seconds_left > 0
    assert jobs.latest_job(saved.workspace, short.task).state == jobs.QUEUED
    running.cancel()
    done = once(short, lambda job: job.state == jobs.DONE)
    assert jobs.latest_job(saved.workspace, long.task).state == jobs.CANCELLED
    assert find_run(saved.workspace, done.result).scores.accuracy.value > 0.9
    assert [run.name for run in list_runs(saved.workspace)] == ["short"]


def test_a_failure_is_told_in_a_sentence(saved):
    failed = once(submit(saved, "wrong", Plan(), "content"), lambda job: job.state == jobs.FAILED)
    assert "content" in str(failed.error)


def test_a_killed_job_says_so_and_starts_again(saved):
    job = once(submit(saved, "killed", ENDLESS), lambda job: job.state == jobs.RUNNING)
    kill_workers(saved.workspace.folder)
    again = once(job, lambda job: job.state == jobs.INTERRUPTED).restart()
    assert once(again, lambda job: job.state == jobs.RUNNING).id != job.id


def test_a_worker_gives_way_to_the_pages(saved):
    submit(saved, "polite", Plan())
    worker = psutil.Process(jobs._started[saved.workspace.folder, TRAINING].pid)
    low = psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else max(10, psutil.Process().nice())
    eventually(lambda: worker.nice() == low)
