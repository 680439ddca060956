"""Real processes, killed at random moments or out of disk."""

import random
import subprocess
import sys
import time

import pytest

from govtext_core import load_router, read_corpus
from govtext_core.paths import ROOT
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.runs import list_runs
from govtext_core.workspace.store import Workspace
from tests import samples


def busy_day(folder, *limit):
    command = [sys.executable, "-m", "tests.workspace.busy_day", folder, *map(str, limit)]
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "ready\n", process.stderr.read()
    return process


def check_and_clear(folder, process):
    """Whatever the process said it had finished is there, and whatever is there is whole."""
    finished = [line.split() for line in process.stdout if line.endswith("\n")]
    workspace = Workspace(folder / "workspace")
    workspace.sweep()
    assert workspace.read("PRAGMA integrity_check")[0][0] == "ok"
    assert all(workspace.read(f"SELECT 1 FROM {table} WHERE id = ?", key) for table, key in finished)
    for run in list_runs(workspace):
        assert len(run.router.route(run.corpus.messages)) == len(run.parts) and run.scores.rows
        run.delete()
    for saved in list_corpora(workspace):
        assert saved.open().table.equals(samples.table()) and len(decisions.standing(saved)) in (0, 50)
        saved.delete()
    assert not list(workspace.folder.glob("*/*"))
    assert not (folder / "model").exists() or load_router(folder / "model")
    assert not (folder / "table.xlsx").exists() or len(read_corpus(folder / "table.xlsx")) == 120


@pytest.mark.parametrize("kills", [3, pytest.param(100, marks=pytest.mark.slow)])
def test_a_kill_loses_nothing_that_was_finished(tmp_path, kills):
    rng = random.Random(0)
    for _ in range(kills):
        with busy_day(tmp_path) as process:
            time.sleep(rng.uniform(0, 0.4))
            process.kill()
            process.wait()
            check_and_clear(tmp_path, process)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [2_000, 300_000])
def test_a_full_disk_is_told_and_loses_nothing(tmp_path, room):
    with busy_day(tmp_path, room) as process:
        (sentence,) = process.stderr.read().splitlines()
        assert "cannot be written" in sentence
        check_and_clear(tmp_path, process)
