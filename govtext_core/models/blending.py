"""Weighs several sets of class scores for the same held-out rows, so that their sum is the best of them.

The weights minimise the generalised cross-entropy (Zhang and Sabuncu, 2018). The usual cross-entropy is ruled
by the rows that no score gets right, which on a real hotline are the mislabelled ones and those of rare
units. It buys them a little probability with wrong answers for the rest.
"""

from collections.abc import Sequence

import numpy as np

_ROBUSTNESS = 0.7  # the loss's q, as its authors chose it: 0 is the cross-entropy, and 1 the error rate
_ENOUGH_ROWS = 10_000  # for a handful of weights
_CANDIDATES = 24  # classes of each row that take part, which saves time where there are hundreds
_ROUNDS = 4  # of choosing candidates
_RESTRAINT = 1.0  # keeps the weights near their start until the rows speak against that
_SHARPNESS_RESTRAINT = 0.01  # or rows that are all right would ask for endless sharpness
_LEAST_SHARE = 0.03  # below this, a member is not worth its size and its time in predicting


def blend_weights(
    scores: Sequence[np.ndarray], targets: np.ndarray, start: Sequence[float], signed: bool = True
) -> np.ndarray:
    """Returns a weight for each of `scores`, such that the sum keeps the spread that it has under `start`.

    Each of `scores` has a row for each target and a column for each class: margins, log-probabilities, or one
    row that serves for all. `start` is the blend to fall back on where rows are few.
    """
    first = np.asarray(start, dtype=float)
    if len(scores) == 1 or not len(targets):
        return first
    rows = slice(None, None, (len(targets) - 1) // _ENOUGH_ROWS + 1)
    scores, targets = [own[rows] for own in np.broadcast_arrays(*scores)], targets[rows]
    count, nearness = min(_CANDIDATES, scores[0].shape[1]), _behind_leader(scores, first)
    for _ in range(_ROUNDS):
        classes = np.argpartition(nearness, -count, axis=1)[:, -count:]
        candidates = np.stack([np.take_along_axis(own, classes, 1) for own in scores], axis=-1, dtype=float)
        weights = _fitted(candidates, classes == targets[:, None], first, signed)
        # The weights may favour classes that they were not tried on. Those then become candidates too.
        behind = _behind_leader(scores, weights)
        if (classes == behind.argmax(axis=1)[:, None]).any(axis=1).mean() > 0.995:
            return weights
        nearness = np.maximum(nearness, behind)
    return first


def _behind_leader(scores: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    total = np.zeros(scores[0].shape, dtype=np.float32)
    for weight, own in zip(weights.tolist(), scores, strict=True):
        total += weight * own
    return total - total.max(axis=1, keepdims=True)


def _fitted(candidates: np.ndarray, is_right: np.ndarray, start: np.ndarray, signed: bool) -> np.ndarray:
    """`candidates` has an axis each for the rows, their likeliest classes, and the sets of scores."""
    from scipy.optimize import minimize
    from scipy.special import softmax

    centred = (candidates - candidates.mean(axis=1, keepdims=True)).reshape(-1, len(start))
    spreads, spread = centred.std(axis=0).clip(1e-6), max((centred @ start).std(), 1e-6)
    standard, first = centred / spreads, start * spreads / spread

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        sharpness, weights = values[0], values[1:]
        chances = softmax((standard @ weights).reshape(is_right.shape), axis=1)
        gains = (chances * is_right).sum(axis=1, keepdims=True) ** _ROBUSTNESS
        moved = weights - sharpness * first
        penalty = _RESTRAINT * moved @ moved + _SHARPNESS_RESTRAINT * sharpness**2
        sharpness_slope = 2 * _SHARPNESS_RESTRAINT * sharpness - 2 * _RESTRAINT * moved @ first
        slopes = (gains * (chances - is_right)).ravel() @ standard + 2 * _RESTRAINT * moved
        return penalty - gains.sum() / _ROBUSTNESS, np.append(sharpness_slope, slopes)

    bounds = [(0, None), *[(None if signed else 0, None)] * len(first)]
    weights = minimize(loss, np.append(2, 2 * first), jac=True, bounds=bounds, options={"ftol": 1e-7}).x[1:]
    if not signed:
        weights[weights < _LEAST_SHARE * weights.sum()] = 0
    fitted_spread = (standard @ weights).std()
    return weights / spreads * spread / fitted_spread if fitted_spread > 1e-3 else start


def member_weights(scores: Sequence[np.ndarray], targets: np.ndarray) -> np.ndarray:
    """Returns weights for whole models, where 0 leaves one out. Each but the first has to earn its weight."""
    return blend_weights(scores, targets, np.eye(len(scores))[0].tolist(), signed=False)
