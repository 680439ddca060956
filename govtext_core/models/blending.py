"""Several opinions on the same held-out rows become one."""

from collections.abc import Sequence

import numpy as np

_ENOUGH = 10_000  # rows, for a handful of weights
_RESTRAINT = 2.0  # on every opinion but the first: it has to earn its weight
_LEAST_SHARE = 0.03  # below this, an opinion is not worth its size and its time in predicting


def blend_weights(opinions: Sequence[np.ndarray], targets: np.ndarray) -> np.ndarray:
    """Weights under which the sum of these scores makes the targets most likely.

    An opinion has a row for each target and a score for each class, such as a margin or a log-probability.
    The sum keeps the spread of the first opinion.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    if len(opinions) == 1 or not len(targets):
        return np.eye(len(opinions))[0]
    opinions, targets = [own[:_ENOUGH] for own in opinions], targets[:_ENOUGH]
    scores = np.array([own - own.mean(axis=1, keepdims=True) for own in opinions], dtype=np.float64)
    spreads = scores.std(axis=(1, 2)).clip(1e-9)
    scores /= spreads[:, None, None]
    is_right, others = targets[:, None] == np.arange(scores.shape[2]), np.arange(len(scores)) > 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(weights, scores, axes=1), axis=1)
        slope = np.tensordot(scores, np.exp(logs) - is_right, axes=2) + 2 * _RESTRAINT * weights * others
        return _RESTRAINT * np.square(weights[others]).sum() - logs[is_right].sum(), slope

    weights = minimize(loss, np.ones(len(scores)), jac=True, bounds=[(1e-3, 20)] * len(scores)).x
    weights[weights < _LEAST_SHARE * weights.sum()] = 0
    return weights / spreads * spreads[0] / np.tensordot(weights, scores, axes=1).std().clip(1e-9)
