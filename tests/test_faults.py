"""Faults that are the computer's are told in a sentence, by the command line and by a worker alike."""

import errno
import sys
from importlib import import_module

import numpy as np
import pytest
import torch

import govtext_core
from govtext_core import Plan, cli
from govtext_core.faults import explain
from govtext_core.pretrained.hub import reading
from govtext_core.workspace import jobs, worker
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.training import Training
from tests import samples


def throw(fault, cause=None):
    raise fault from cause


FAULTS = {
    "NumPy": (lambda: np.empty(2**46), "computer ran out of memory"),
    "torch": (lambda: torch.empty(2**46), "computer ran out of memory"),
    "a card": (
        lambda: throw(torch.OutOfMemoryError("CUDA out of memory. Tried to")),
        "GPU ran out of memory",
    ),
    "a DLL": (lambda: import_module("needs_a_dll"), "no_such.dll"),
    "a wrapped one": (lambda: throw(RuntimeError(), ImportError("DLL load failed")), "Visual C++"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_of_the_computer_is_told(name, tmp_path, monkeypatch, capfd):
    (tmp_path / "needs_a_dll.py").write_text("import ctypes; ctypes.CDLL('no_such.dll')")
    monkeypatch.syspath_prepend(tmp_path)
    fail, words = FAULTS[name]

    def read_a_model(*arguments, **options):
        with reading("bert"):  # which must not blame the model's files
            fail()

    monkeypatch.setattr(govtext_core, "read_corpus", read_a_model)
    monkeypatch.setattr(sys, "argv", ["govtext", "inspect", "messages.csv"])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    (sentence,) = capfd.readouterr().err.splitlines()
    assert words in sentence

    monkeypatch.setattr(jobs, "wake", lambda workspace, lane: None)
    monkeypatch.setattr(Training, "run", read_a_model)
    saved = add_corpus(Workspace(tmp_path / "workspace"), "letters", samples.corpus(2))
    worker.work_on(job := jobs.submit(saved.workspace, Training.named(saved, "department", Plan())))
    assert str(jobs.latest_job(saved.workspace, job.task).error) == sentence


def test_a_refusal_names_its_file_and_a_bug_is_not_explained_away():
    assert "a.csv: No space" in str(explain(OSError(errno.ENOSPC, "No space left on device", "a.csv")))
    assert explain(RuntimeError("shapes differ")) is None
    assert explain(ValueError("A citizen wrote: CUDA out of memory")) is None
