"""Batches of text worked on side by side. NumPy, Numba and rjieba let go of the interpreter as they run."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Beyond this many, threads mostly wait for the interpreter.
MOST_THREADS = 4


def in_threads(work: Callable[[T], R], items: Sequence[T], most: int = MOST_THREADS) -> Iterator[R]:
    """Like `map`. When the caller stops, as on cancelling, the items that have not begun are dropped."""
    threads = min(most, len(items), os.cpu_count() or 1)
    if threads < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)
