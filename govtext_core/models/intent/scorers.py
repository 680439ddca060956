"""The four shapes that the trained classifiers take. A higher score speaks for the intent.

They are plain arrays, so a saved model holds no objects and outlives the scikit-learn that trained it.
"""

from typing import NamedTuple

import numpy as np

MAX_DEPTH = 24


class Quadratic(NamedTuple):
    """Quadratic discriminant analysis, and with no squares, logistic regression."""

    squares: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return ((inputs @ self.squares + self.weights) * inputs).sum(axis=1) + self.bias


class Kernel(NamedTuple):
    """A support vector machine, or the mean of a Gaussian process."""

    points: np.ndarray
    weights: np.ndarray
    gamma: np.ndarray
    bias: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return np.exp(-self.gamma * _squared_distances(inputs, self.points)) @ self.weights + self.bias


class Neighbours(NamedTuple):
    points: np.ndarray
    votes: np.ndarray
    how_many: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        distances, last = _squared_distances(inputs, self.points), self.how_many.item() - 1
        # Counts often tie. All points as near as the last neighbour vote, so that no order matters.
        near = distances <= np.partition(distances, last, axis=1)[:, [last]] + 1e-6
        return near @ self.votes / near.sum(axis=1)


class Forest(NamedTuple):
    """The nodes of one tree or several. A leaf is its own child."""

    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    values: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        inputs = inputs.astype(np.float32)  # as the trees saw them
        nodes, rows = np.tile(self.roots, (len(inputs), 1)), np.arange(len(inputs))[:, None]
        for _ in range(MAX_DEPTH):
            goes_right = inputs[rows, self.features[nodes]] > self.thresholds[nodes]
            nodes, before = self.children[nodes, goes_right.astype(np.intp)], nodes
            if np.array_equal(nodes, before):
                break
        return self.values[nodes].mean(axis=1)


Scorer = Quadratic | Kernel | Neighbours | Forest
SHAPES: dict[str, type[Scorer]] = {shape.__name__: shape for shape in (Quadratic, Kernel, Neighbours, Forest)}


def linear(weights: np.ndarray, bias: float = 0.0) -> Quadratic:
    return Quadratic(np.zeros((len(weights), len(weights))), weights, np.array([bias]))


def score(scorer: Scorer, inputs: np.ndarray) -> np.ndarray:
    """Scores in batches, which bound the table of distances."""
    return np.concatenate([scorer(batch) for batch in np.array_split(inputs, 1 + len(inputs) // 1000)])


def _squared_distances(inputs: np.ndarray, points: np.ndarray) -> np.ndarray:
    return inputs @ (-2 * points.T) + (points**2).sum(axis=1) + (inputs**2).sum(axis=1, keepdims=True)
