"""Time, memory and tables."""

import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple

import psutil

GOVTEXT = ("-m", "govtext_core.cli")
failures: list[str] = []


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def attempt(name: str) -> Iterator[None]:
    """A failure is told, and costs only its own figure."""
    try:
        yield
    except Exception:
        traceback.print_exc(limit=-2)
        failures.append(name)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The quickest of the repeats."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def cost(process: subprocess.Popen, work: Callable[[], float]) -> Cost:
    """The seconds that `work` returns, and the most that the process and its workers held meanwhile."""
    root, peak, finished = psutil.Process(process.pid), 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        family = [root]
        for tick in count():
            with suppress(psutil.Error):
                if tick % 10 == 0:  # the search for children would itself slow the work
                    family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            if finished.wait(0.05):
                return

    threading.Thread(target=sample, daemon=True).start()
    try:
        return Cost(work(), peak / 2**20)
    finally:
        finished.set()


def python(*arguments: object) -> tuple[Cost, str]:
    """Run Python from start to end, and return what it printed too."""
    began, pipe, printed = time.perf_counter(), subprocess.PIPE, []
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=pipe, stderr=pipe, encoding="utf-8"
    )

    def finish() -> float:
        printed.extend(process.communicate())
        return time.perf_counter() - began

    measured = cost(process, finish)
    if process.returncode:
        raise RuntimeError(printed[1][-1000:])
    return measured, printed[0]


def heading(title: str, note: str, *columns: str) -> str:
    return f"\n### {title}\n\n{note}\n\n{row(*columns)}\n|{'---|' * len(columns)}"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def shown(duration: float) -> str:
    return f"{duration * 1000:.1f} ms" if duration < 0.05 else f"{duration:.{2 if duration < 10 else 1}f} s"
