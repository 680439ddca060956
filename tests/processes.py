"""The background workers of a test's own workspace."""

import time
from contextlib import suppress
from pathlib import Path

import psutil


def kill_workers(folder):
    for process in psutil.process_iter(["cmdline"]):
        if {"govtext_core.workspace.worker", str(Path(folder).resolve())} <= set(
            process.info["cmdline"] or []
        ):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value
