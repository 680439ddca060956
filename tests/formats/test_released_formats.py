"""A workspace of each released format still opens. Never remake one: add another for a new format."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from govtext_core import load_router
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.runs import list_runs
from govtext_core.workspace.store import MIGRATIONS, Workspace


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_it_opens_whole_and_its_models_answer_as_they_did(version, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"workspace-{version}.zip"), tmp_path)
    (saved,) = list_corpora(workspace := Workspace(tmp_path))
    assert len(saved.open()) == 60 and saved.open().labels[0] == "新部门"
    runs = list_runs(workspace)
    assert {run.record.plan.model for run in runs} == {"linear", "btcam", "hybrid", "intent", "cst-sca"}
    for run in runs:
        routed = run.router.route(run.corpus.messages.loc[run.predictions.index])
        assert routed[["predicted", "decision"]].equals(run.predictions[["predicted", "decision"]])
        np.testing.assert_allclose(routed["confidence"], run.predictions["confidence"], atol=1e-3)


@pytest.mark.parametrize("name", ["best", "btcam"])
def test_models_of_format_2_answer_as_they_did(name, tmp_path):
    """A blend of every kind of member, and a network with subwords."""
    shutil.unpack_archive(Path(__file__).with_name("models-2.zip"), tmp_path)
    answers = pd.read_csv(tmp_path / "answers.csv")
    probabilities = load_router(tmp_path / name).model.predict_proba(answers[["title", "body"]])
    np.testing.assert_allclose(np.log(probabilities[:, 0]), answers[name], atol=1e-2)
