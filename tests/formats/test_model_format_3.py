"""A router of format 3, with places, a closing request, an input and follow-ups, answers as it did."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from govtext_core import load_router


def test_it_answers_as_it_did(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("models-3.zip"), tmp_path)
    answers = pd.read_csv(tmp_path / "answers.csv", keep_default_na=False)
    routed = load_router(tmp_path / "linear").route(answers[["title", "body", "类别"]])
    for column in ("predicted", "decision"):
        assert routed[column].tolist() == answers[column].tolist()
    np.testing.assert_allclose(routed["confidence"], answers["confidence"], atol=1e-3)
