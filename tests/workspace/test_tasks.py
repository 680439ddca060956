"""Tasks' stored names, who may stop a job, and the cache of results. No worker is started."""

import os

import pytest

from govtext_core import Plan, UserError
from govtext_core.progress import SILENT
from govtext_core.workspace import cache, jobs
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import TRAINING, VIEWS, _kinds
from govtext_core.workspace.tasks.survey import Repeats
from govtext_core.workspace.tasks.training import Training
from tests import samples

# Workspaces hold these, so a name may be added but never changed.
STORED_NAMES = """
AugmentationTrial ClassTerms ClassTopics Coherences Copies CorpusSynonyms DemoTraining HotSpots
Incidents LabResults LabellingOrder Layout OutOfFold Phrases Predictions Repeats Retraining Routing
Topics Training Transcription Trial"""


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "wake", lambda workspace, lane: None)
    return add_corpus(Workspace(tmp_path / "workspace"), "sample", samples.corpus(3))


def test_a_job_that_was_stored_with_its_module_still_opens(saved):
    assert set(STORED_NAMES.split()) <= set(_kinds())
    task = Training.named(saved, "department", Plan())
    job = jobs.submit(saved.workspace, task)
    saved.workspace.write("UPDATE jobs SET kind = 'training.Training'")
    assert jobs.list_jobs(saved.workspace, TRAINING)[0].task == task
    assert jobs.submit(saved.workspace, task).id == job.id


def test_a_viewer_stops_no_job_and_an_ended_one_is_started_again_once(saved):
    job = jobs.submit(saved.workspace, Repeats(corpus_id=saved.id))
    with pytest.raises(UserError, match="not change"):
        jobs.list_jobs(saved.workspace.for_viewer(), VIEWS)[0].cancel()
    job.cancel()
    job.restart().cancel()
    with pytest.raises(UserError, match="meanwhile"):
        job.restart()
    jobs.list_jobs(saved.workspace, VIEWS)[0].dismiss()
    assert jobs.list_jobs(saved.workspace, VIEWS) == []


def test_other_code_has_other_results_and_the_least_used_are_pruned(saved, monkeypatch):
    monkeypatch.setattr(cache, "MOST_RESULTS", 2)
    workspace, tasks = saved.workspace, [Repeats(corpus_id=saved.id, version=name) for name in "abcd"]
    for second, task in enumerate(tasks[:2]):
        task.run(workspace, SILENT)
        os.utime(task.folder(workspace), (second, second))
    tasks[0].folder(workspace)  # looking is using
    tasks[2].run(workspace, SILENT)
    assert [task.folder(workspace).exists() for task in tasks] == [True, False, True, False]
    monkeypatch.setattr(cache, "MOST_BYTES", 0)
    tasks[3].run(workspace, SILENT)
    assert list(tasks[3].folder(workspace).parent.iterdir()) == [tasks[3].folder(workspace)]
