"""One-against-the-rest support vector machines with squared hinge loss, by dual coordinate descent.

liblinear solves the same problem a class at a time. Here one pass over a message serves every class,
the data can come in batches, and work can be cancelled between them.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from scipy.sparse import csr_array

from govtext_core.i18n import N_
from govtext_core.progress import Progress

_INTERCEPT = 0.1  # the square of a constant feature


class Chunk(NamedTuple):
    features: csr_array
    targets: np.ndarray
    rows: np.ndarray  # those to learn from


class ChunksOnDemand(Sequence[Chunk]):
    """Makes each chunk when it is wanted, and then lets it go."""

    def __init__(self, make: Callable[[int], Chunk], count: int) -> None:
        self._make, self._numbers = make, range(count)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: Any) -> Any:
        return self._make(self._numbers[number])


def fit_svm(
    chunks: Sequence[Chunk],
    positive_costs: np.ndarray,
    cost: float,
    passes: int,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the weights (features, classes) and intercepts. The rows must be in random order."""
    classes = len(positive_costs)
    weights = np.zeros((chunks[0].features.shape[1], classes), dtype=np.float32)
    intercepts = np.zeros(classes, dtype=np.float32)
    duals: dict[int, np.ndarray] = {}
    order = np.concatenate([rng.permutation(len(chunks)) for _ in range(passes)])
    for step, number in enumerate(order):
        progress(N_("Training"), step / len(order))
        features, targets, rows = chunks[number]
        if number not in duals:
            duals[number] = np.zeros((len(targets), classes), dtype=np.float32)
        # Numba checks a signed index for being negative at each use.
        matrix = features.indptr, features.indices.astype(np.int32, copy=False).view(np.uint32), features.data
        _descend(
            *matrix, targets, rng.permutation(rows), positive_costs, cost, duals[number], weights, intercepts
        )
    return weights, intercepts


def totals_by_class(chunks: Sequence[Chunk], classes: int, weighted: bool) -> np.ndarray:
    """Sums the values, or counts the messages, for each feature (rows) and class (columns)."""
    totals = np.zeros((chunks[0].features.shape[1], classes), dtype=np.float32)
    for features, targets, rows in chunks:
        _add_up(features.indptr, features.indices, features.data, weighted, targets, rows, totals)
    return totals


@numba.njit(cache=True, nogil=True)
def _add_up(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    weighted: bool,
    targets: np.ndarray,
    rows: np.ndarray,
    totals: np.ndarray,
) -> None:
    for row in rows:
        target = targets[row]
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            totals[np.uint32(columns[entry]), target] += values[entry] if weighted else np.float32(1)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    rows: np.ndarray,
    positive_costs: np.ndarray,
    cost: float,
    duals: np.ndarray,
    weights: np.ndarray,
    intercepts: np.ndarray,
) -> None:
    classes = len(intercepts)
    scores = np.empty(classes, dtype=np.float32)
    for row in rows:
        own_columns, own_values = (
            columns[starts[row] : starts[row + 1]],
            values[starts[row] : starts[row + 1]],
        )
        scores[:] = intercepts
        _add_scores(own_columns, own_values, weights, scores)
        square = _INTERCEPT
        for entry in range(len(own_values)):
            square += own_values[entry] * own_values[entry]
        for k in range(classes):
            sign, ridge = (1, 0.5 / positive_costs[k]) if k == targets[row] else (-1, 0.5 / cost)
            gradient = sign * scores[k] - 1 + ridge * duals[row, k]
            change = max(-gradient / (square + ridge), -duals[row, k])
            if change:
                duals[row, k] += change
                step = np.float32(sign * change)
                intercepts[k] += step * _INTERCEPT
                for entry in range(len(own_values)):
                    weights[own_columns[entry], k] += step * own_values[entry]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _add_scores(columns: np.ndarray, values: np.ndarray, weights: np.ndarray, scores: np.ndarray) -> None:
    """Adds four features at a time, so that the processor waits for their weights together."""
    rest = len(columns) % 4
    for at in range(rest):
        for k in range(len(scores)):
            scores[k] += values[at] * weights[columns[at], k]
    for at in range(rest, len(columns), 4):
        a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
        w, x, y, z = values[at], values[at + 1], values[at + 2], values[at + 3]
        for k in range(len(scores)):
            scores[k] += w * weights[a, k] + x * weights[b, k] + y * weights[c, k] + z * weights[d, k]
