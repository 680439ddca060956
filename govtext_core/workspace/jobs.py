"""The queue of background jobs. Its state is in the database, so it outlives a page and the app."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from govtext_core.i18n import N_, UserError
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import VIEWS, Computation, Task

QUEUED, RUNNING, CANCELLING = N_("queued"), N_("running"), N_("cancelling")
DONE, FAILED, CANCELLED, INTERRUPTED = N_("done"), N_("failed"), N_("cancelled"), N_("interrupted")
ACTIVE = (QUEUED, RUNNING, CANCELLING)

_CORPUS = "SELECT 1 FROM corpora WHERE id = ?"
_INSERT = "INSERT INTO jobs (kind, task, corpus_id, lane, state) VALUES (?, ?, ?, ?, ?) RETURNING *"
_started: dict[tuple[Path, str], subprocess.Popen[bytes]] = {}


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    row: sqlite3.Row

    @property
    def id(self) -> int:
        return self.row["id"]

    @property
    def kind(self) -> str:
        return self.row["kind"].rpartition(".")[2]  # the first format put the module's name before it

    @property
    def task(self) -> Task:
        return Task.restore(self.kind, self.row["task"])

    def does(self, task: Task) -> bool:
        return self.kind == task.kind() and self.task.model_dump_json() == task.model_dump_json()

    @property
    def state(self) -> str:
        return self.row["state"]

    @property
    def stage(self) -> str:
        return self.row["stage"]

    @property
    def fraction(self) -> float:
        return self.row["fraction"]

    @property
    def curves(self) -> list[dict[str, float]]:
        return json.loads(self.row["curves"])

    @property
    def seconds_left(self) -> float | None:
        if self.state != RUNNING or self.fraction < 0.03:
            return None
        return (time.time() - self.row["started"]) * (1 - self.fraction) / self.fraction

    @property
    def result(self) -> str | None:
        return json.loads(self.row["outcome"]) if self.state == DONE else None

    @property
    def error(self) -> UserError | None:
        if self.state != FAILED:
            return None
        sentence, values = json.loads(self.row["outcome"])
        return UserError(sentence, **values)

    def cancel(self) -> None:
        self.workspace.write(
            "UPDATE jobs SET state = CASE state WHEN ? THEN ? WHEN ? THEN ? ELSE state END WHERE id = ?",
            *(QUEUED, CANCELLED, RUNNING, CANCELLING, self.id),
        )

    def dismiss(self) -> None:
        """Take a job that has ended off the list."""
        ended = "DELETE FROM jobs WHERE id = ? AND state NOT IN (?, ?, ?) RETURNING id"
        if not self.workspace.write(ended, self.id, *ACTIVE):
            raise UserError("That job has been started again or dismissed meanwhile.")

    def restart(self) -> "Job":
        self.dismiss()
        return submit(self.workspace, self.task)


def is_for_anyone(task: Task) -> bool:
    """A viewer may have a chart computed, but may not train or route."""
    return isinstance(task, Computation) and task.lane == VIEWS


def submit(workspace: Workspace, task: Task) -> Job:
    """Queue the task, unless the very same one is waiting or running."""
    with (workspace.unrestricted if is_for_anyone(task) else workspace).writing() as database:
        if task.corpus_id and not database.execute(_CORPUS, (task.corpus_id,)).fetchall():
            raise UserError("That corpus has been deleted.")
        waiting = database.execute("SELECT * FROM jobs WHERE state IN (?, ?)", (QUEUED, RUNNING))
        rows = [row for row in waiting.fetchall() if Job(workspace, row).does(task)]
        new = task.kind(), task.model_dump_json(), task.corpus_id, task.lane, QUEUED
        rows = rows or database.execute(_INSERT, new).fetchall()
    wake(workspace, task.lane)
    return Job(workspace, rows[0])


def list_jobs(workspace: Workspace, lane: str) -> list[Job]:
    """List a lane's jobs, the newest first. If work waits and the worker has died, start another."""
    if workspace.read("SELECT 1 FROM jobs WHERE lane = ? AND state IN (?, ?, ?)", lane, *ACTIVE):
        wake(workspace, lane)
    rows = workspace.read("SELECT * FROM jobs WHERE lane = ? ORDER BY id DESC LIMIT 200", lane)
    return [Job(workspace, row) for row in rows]


def latest_job(workspace: Workspace, task: Task) -> Job | None:
    return next((job for job in list_jobs(workspace, task.lane) if job.does(task)), None)


def lane_lock(workspace: Workspace, lane: str) -> FileLock:
    """A worker holds this while it lives; the system frees it however the worker ends."""
    return FileLock(workspace.folder / f"{lane}.lock")


def close_abandoned(workspace: Workspace, lane: str) -> None:
    """Mark the jobs of a dead worker as ended. Only the holder of the lane's lock may call this."""
    workspace.write(
        "UPDATE jobs SET state = CASE state WHEN ? THEN ? ELSE ? END WHERE lane = ? AND state IN (?, ?)",
        *(RUNNING, INTERRUPTED, CANCELLED, lane, RUNNING, CANCELLING),
    )


def wake(workspace: Workspace, lane: str) -> None:
    """Make sure that the lane has a worker. Called ahead of need, it hides the worker's start."""
    ours = _started.get((workspace.folder, lane))
    if ours and ours.poll() is None:
        return
    try:
        with lane_lock(workspace, lane).acquire(blocking=False):
            close_abandoned(workspace.unrestricted, lane)
    except Timeout:
        return
    _started[workspace.folder, lane] = start_worker(workspace, lane)


def start_worker(workspace: Workspace, lane: str) -> subprocess.Popen[bytes]:
    """Start a worker apart from this process and its console, so that it outlasts the app."""
    on_windows = "CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS"
    flags = sum(getattr(subprocess, name, 0) for name in on_windows)  # elsewhere it lowers its own priority
    with (workspace.folder / "worker.log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.worker", workspace.folder, lane],
            cwd=Path(__file__).parents[2],  # where this package is, even if it is not installed
            env=os.environ | {"OMP_WAIT_POLICY": "PASSIVE"},  # idle threads leave the cores to the pages
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )
