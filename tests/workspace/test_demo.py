"""What the demo leaves in a workspace. No worker is started, but for the slow test."""

import pytest

from govtext_core.corpus.corpus import read_corpus
from govtext_core.corpus.splitting import TRAIN, VALIDATION
from govtext_core.routing.policy import HOLD
from govtext_core.training.run import train
from govtext_core.workspace import demo, jobs
from govtext_core.workspace.corpora import SAMPLE, add_corpus, list_corpora
from govtext_core.workspace.decisions import LATER_EXPORT, history
from govtext_core.workspace.demo import (
    CITY,
    DEPARTMENT,
    delete_demo,
    demo_corpora,
    inbox,
    open_demo,
    resume_demo,
)
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import add_run, list_runs
from govtext_core.workspace.service import in_service
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import TRAINING
from govtext_core.workspace.tasks.demo import DEMO
from tests import samples
from tests.processes import eventually, kill_workers


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "wake", lambda workspace, lane: None)
    return Workspace(tmp_path / "workspace")


def test_the_desk_has_only_messages_that_the_model_never_learned(workspace):
    city = open_demo(workspace)
    run, desk = in_service(city, DEPARTMENT), Desk(city, DEPARTMENT)
    assert 0.8 <= run.record.accuracy <= 0.92
    assert not run.parts[desk.routed.index].isin([TRAIN, VALIDATION]).any()
    assert (desk.routed["decision"] != HOLD).mean() > 0.5
    assert len(desk.waiting(HOLD)) >= 5
    labelled = desk.corpus.labels[desk.corpus.labels != ""]
    assert labelled.equals(read_corpus(SAMPLE).labels[labelled.index])
    assert DEPARTMENT not in inbox(run).table and len(inbox(run)) == len(run.predictions)


def test_the_papers_models_wait_in_a_lane_of_their_own(workspace):
    open_demo(workspace)
    queued = {job.task.title for job in jobs.list_jobs(workspace, DEMO)}
    assert {"承办部门 · btcam", "承办部门 · hybrid", "留言意图 · intent", "情感倾向 · cst-sca"} <= queued
    assert jobs.list_jobs(workspace, TRAINING) == []


def test_opening_it_again_adds_nothing_and_needs_no_right_to_change(workspace):
    def contents():
        listed = list_corpora(workspace), list_runs(workspace), history(city), jobs.list_jobs(workspace, DEMO)
        return [*map(len, listed)]

    city = open_demo(workspace)
    jobs.list_jobs(workspace, DEMO)[0].cancel()
    before = contents()
    assert open_demo(workspace).id == open_demo(workspace.for_viewer()).id == city.id
    assert contents() == before


def test_an_interrupted_demo_is_finished_when_the_app_starts_again(workspace, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(demo, "append", stop)
        open_demo(workspace)
    resume_demo(workspace)
    city, listed = demo_corpora(workspace)[0], jobs.list_jobs(workspace, DEMO)
    assert len(list_runs(workspace)) == 1 and history(city)["row"].is_unique
    assert LATER_EXPORT in set(history(city)["reason"])
    workspace.write("UPDATE jobs SET state = ? WHERE id = ?", jobs.INTERRUPTED, listed[0].id)
    resume_demo(workspace)
    assert [job.state for job in jobs.list_jobs(workspace, DEMO)] == [jobs.QUEUED] * 10


def test_the_sample_of_an_earlier_release_becomes_the_demo(workspace):
    earlier = add_corpus(workspace, CITY, read_corpus(SAMPLE), invented=True)
    assert open_demo(workspace).id == earlier.id
    assert in_service(earlier, DEPARTMENT)


def test_deleting_it_leaves_everything_else(workspace):
    own = add_corpus(workspace, CITY, samples.corpus())
    run = add_run(workspace, own.id, "own", train(own.open()))
    open_demo(workspace)
    delete_demo(*demo_corpora(workspace))
    assert (list_corpora(workspace), list_runs(workspace)) == ([own], [run])
    assert jobs.list_jobs(workspace, DEMO) == []
    assert {folder.name for folder in workspace.folder.glob("*/*")} == {own.id, run.id}


@pytest.mark.slow
def test_every_background_job_ends_well(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    try:
        open_demo(workspace)
        eventually(lambda: all(job.state not in jobs.ACTIVE for job in jobs.list_jobs(workspace, DEMO)), 1800)
    finally:
        kill_workers(workspace.folder)
    assert {job.state for job in jobs.list_jobs(workspace, DEMO)} == {jobs.DONE}
    assert len(list_runs(workspace)) == 10
