"""Real processes, with a fault whose text quotes a message: their logs say where it was, and no more."""

import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from govtext_core import Plan, save_router, train
from govtext_core.paths import ROOT
from govtext_core.workspace import jobs
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.training import Training
from tests import samples
from tests.browser.driving import free_port, listens
from tests.processes import eventually

SECRET = "the neighbour keeps chickens"
FAULTY = f"""
import functools, importlib, logging, runpy, sys, threading, warnings

def fail(*arguments, **options):
    raise ZeroDivisionError({SECRET!r})

def fail_in_every_way(*arguments, **options):
    warnings.warn({SECRET!r})
    logging.getLogger("library").error("It failed: %s", ValueError({SECRET!r}))
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    try:
        fail()
    except Exception as cause:
        raise LookupError({SECRET!r}) from cause

module, name = sys.argv.pop(1).split(":")
setattr(importlib.import_module(module), name, fail_in_every_way)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@contextmanager
def faulty(broken, *command, folder):
    """Run a module with one function broken, and afterwards check its log."""
    with (log := folder / "log").open("wb") as output:
        arguments = [sys.executable, "-u", "-c", FAULTY, broken, *map(str, command)]
        process = subprocess.Popen(arguments, cwd=ROOT, stdout=output, stderr=output)
    try:
        yield process
        eventually(lambda: b"LookupError" in log.read_bytes())
    finally:
        process.kill()
        process.wait()
    written = log.read_text("utf-8")
    assert "chickens" not in written
    for trace in ("fail_in_every_way", "UserWarning", "ValueError", "ZeroDivisionError"):
        assert trace in written


@pytest.mark.parametrize(
    "command",
    [
        "govtext_core app --no-browser --port={port}",
        "streamlit run app.py --server.headless=true --server.port={port}",
    ],
    ids=["govtext app", "streamlit run"],
)
def test_the_workbench(browser, tmp_path, monkeypatch, command):
    monkeypatch.setenv("GOVTEXT_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("GOVTEXT_APP_TOKEN", token := "0123456789abcdef")
    port, broken = free_port(), "govtext_core.workspace.corpora:list_corpora"
    with faulty(broken, *command.format(port=port).split(), folder=tmp_path), browser.new_page() as page:
        eventually(lambda: listens(port))
        page.goto(f"http://127.0.0.1:{port}/?token={token}")
        page.get_by_test_id("stException").wait_for(timeout=60_000)
        assert "chickens" not in page.content()


def test_the_http_service(tmp_path):
    """The fault is outside the service's own handler, so it is uvicorn that logs it."""
    save_router(train(samples.corpus(10)).router, tmp_path / "model")
    port, broken = free_port(), "fastapi.routing:serialize_response"
    with faulty(broken, "govtext_core", "serve", tmp_path / "model", f"--port={port}", folder=tmp_path):
        eventually(lambda: listens(port))
        answer = httpx.post(
            f"http://127.0.0.1:{port}/route", json={"body": SECRET}, trust_env=False, timeout=60
        )
        assert answer.status_code == 500 and "chickens" not in answer.text


def test_the_command_line(tmp_path):
    broken = "govtext_core.corpus.corpus:read_corpus"
    with faulty(broken, "govtext_core", "inspect", "messages.csv", folder=tmp_path) as process:
        assert process.wait() == 1


def test_a_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "wake", lambda workspace, lane: None)
    saved = add_corpus(Workspace(tmp_path / "workspace"), "letters", samples.corpus(10))
    task = jobs.submit(saved.workspace, Training.named(saved, "department", Plan())).task
    worker = "govtext_core.workspace.worker", saved.workspace.folder, task.lane
    with faulty("govtext_core.training.run:check_labels", *worker, folder=tmp_path):
        told = str(eventually(lambda: jobs.latest_job(saved.workspace, task).error))
        assert "LookupError" in told and "chickens" not in told
