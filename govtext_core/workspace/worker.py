"""The process that works through one lane's jobs, and leaves when it has been idle for a while."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from numbers import Integral

from filelock import Timeout

from govtext_core.faults import explain, keep_messages_out_of_logs, log_fault
from govtext_core.files import clear_unfinished
from govtext_core.i18n import UserError
from govtext_core.progress import Cancelled, Progress, Update
from govtext_core.workspace import jobs
from govtext_core.workspace.jobs import Job
from govtext_core.workspace.store import DATABASE, Workspace
from govtext_core.workspace.tasks import VIEWS

_IDLE_SECONDS = 600  # staying keeps torch imported and UMAP compiled for the next job
_TICK = 0.25
_GRACE_SECONDS = 3  # for a cancelled job to stop by itself


class Watch(threading.Thread):
    """Carries a job's progress to the database, and a request to cancel back."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.job, self.latest = job, Update("", 0)
        self.curves: list[dict[str, float]] = []
        self.finished, self.cancelled = threading.Event(), threading.Event()

    def listen(self, update: Update) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.latest = Update(update.stage, max(update.fraction, self.latest.fraction))
        if update.point:
            self.curves.append(update.point)

    def run(self) -> None:
        workspace, written = self.job.workspace, ("", 0.0, "[]")
        while not self.finished.wait(_TICK):
            # A write makes every page's reading wait for the disk, so only a visible change is written.
            news = self.latest.stage, self.latest.fraction, json.dumps(self.curves)
            if news[::2] != written[::2] or news[1] - written[1] >= 0.005:
                with suppress(UserError):  # a full disk is the job's to report
                    update = "UPDATE jobs SET stage = ?, fraction = ?, curves = ? WHERE id = ?"
                    workspace.write(update, *news, self.job.id)
                    written = news
            if not workspace.read("SELECT 1 FROM jobs WHERE id = ? AND state = ?", self.job.id, jobs.RUNNING):
                self.cancelled.set()
                if not self.finished.wait(_GRACE_SECONDS):  # it is deep in a library: start afresh
                    jobs.start_worker(workspace, self.job.row["lane"])
                    os._exit(0)


def work_on(job: Job) -> None:
    watch = Watch(job)
    watch.start()
    outcome: object = None
    try:
        state, outcome = jobs.DONE, job.task.run(job.workspace, Progress(watch.listen))
    except Cancelled:
        state = jobs.CANCELLED
    except Exception as fault:
        error = explain(fault) or _unexpected(fault)
        state, outcome = jobs.FAILED, (error.sentence, error.values)
    watch.finished.set()
    watch.join()
    # NumPy's numbers stay numbers, or a sentence that groups their digits could not be told.
    told = json.dumps(
        outcome, default=lambda value: int(value) if isinstance(value, Integral) else str(value)
    )
    job.workspace.write("UPDATE jobs SET state = ?, outcome = ? WHERE id = ?", state, told, job.id)
    job.workspace.sweep()  # the corpus may have been deleted meanwhile


def _unexpected(fault: Exception) -> UserError:
    log_fault(fault)
    return UserError(
        "An unexpected fault ({kind}); worker.log in the workspace says where.", kind=type(fault).__name__
    )


def serve(workspace: Workspace, lane: str) -> None:
    waiting = "SELECT min(id) FROM jobs WHERE lane = ? AND state = ?"
    claim = f"UPDATE jobs SET state = ?, started = ? WHERE id = ({waiting}) RETURNING *"
    with suppress(Timeout), jobs.lane_lock(workspace, lane).acquire(timeout=5):
        jobs.close_abandoned(workspace, lane)
        clear_unfinished(workspace.folder, recursive=True)  # the worker before may have been killed
        idle_since = time.monotonic()
        while time.monotonic() - idle_since < _IDLE_SECONDS and (workspace.folder / DATABASE).exists():
            if workspace.read(waiting, lane, jobs.QUEUED)[0][0] is None:
                time.sleep(_TICK)
                continue
            for row in workspace.write(claim, jobs.RUNNING, time.time(), lane, jobs.QUEUED):
                work_on(Job(workspace, row))
            idle_since = time.monotonic()


if __name__ == "__main__":
    keep_messages_out_of_logs()
    os.umask(0o077)
    if sys.platform != "win32":  # pages come first, then the charts that they wait for, then training
        os.nice(max((5 if sys.argv[2] == VIEWS else 10) - os.nice(0), 0))
    serve(Workspace(sys.argv[1]), sys.argv[2])
