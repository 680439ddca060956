"""torch, umap, gensim and transformers take seconds to load, so they load only where they are used."""

import subprocess
import sys

import pytest

from govtext_core.paths import ROOT
from govtext_core.training.run import train
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import FOLDER_VARIABLE, Workspace
from tests import samples

HEAVY = {"torch", "umap", "gensim", "transformers"}
EVERY_PAGE = f"""
import os, pathlib, sys
os.environ["{FOLDER_VARIABLE}"] = sys.argv[1]
from streamlit.testing.v1 import AppTest
from govtext_core.workspace import jobs
jobs.wake = lambda workspace, lane: None
app = AppTest.from_file(os.path.abspath("app.py"), default_timeout=120).run()
for page in pathlib.Path("pages").glob("[!_]*.py"):
    assert not app.switch_page(page.as_posix()).run().exception, page
"""
PLAIN_JOBS = """
import sys
from govtext_core import Plan
from govtext_core.progress import SILENT
from govtext_core.workspace import worker
from govtext_core.workspace.tasks import hotspots, lab, maps, suspects, training
corpus = {"corpus_id": sys.argv[2]}
for task in (
    training.Training(**corpus, label="department", plan=Plan(), name=""),
    suspects.OutOfFold(**corpus, label="department"),
    hotspots.HotSpots(**corpus),
    maps.Layout(**corpus, method="tsne", points=20),
    lab.CorpusSynonyms(**corpus),
):
    task.run(worker.Workspace(sys.argv[1]), SILENT)
"""


@pytest.mark.parametrize("script", [EVERY_PAGE, PLAIN_JOBS], ids=["pages", "jobs"])
def test_work_that_needs_no_heavy_library_loads_none(script, tmp_path):
    saved = add_corpus(Workspace(tmp_path), "sample", samples.corpus())
    add_run(saved.workspace, saved.id, "linear", train(saved.open()))
    command = [sys.executable, "-c", f"{script}\nprint(*sys.modules)", tmp_path, saved.id]
    assert not HEAVY & set(subprocess.check_output(command, text=True, cwd=ROOT).split())
