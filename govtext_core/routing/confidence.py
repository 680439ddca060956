"""The chance that a router's first answer is right, learned from held-out rows.

A calibrated probability says little where labels are noisy: some units' orders go elsewhere however plain
their wording. A logistic regression corrects it by the gap to the runner-up and by the unit's own record.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

PLACES = 4  # decimal places. The rounded figure is the one that is shown, stored and decided on.
_RESTRAINT = 2.0  # the ridge penalty on a weight
_UNIT_RESTRAINT = 3.0  # and on a unit's own record
_FOLDS, _STEPS = 5, 15
_EDGE = 1e-6


class ConfidenceModel(NamedTuple):
    weights: np.ndarray  # of `_features`
    records: np.ndarray  # how much oftener than expected each unit's answers are right, in log-odds

    @classmethod
    def learn(cls, probabilities: np.ndarray, flags: np.ndarray, targets: np.ndarray) -> Self:
        """`flags` has a column for each further fact about a message, such as that it is a follow-up."""
        leaders = probabilities.argmax(axis=1)
        return cls._fit(_features(probabilities, flags), leaders, leaders == targets, probabilities.shape[1])

    @classmethod
    def _fit(cls, features: np.ndarray, leaders: np.ndarray, right: np.ndarray, classes: int) -> Self:
        """Takes Newton steps, for the weights and the records in turn: far fewer than L-BFGS needs."""
        start = np.eye(1, features.shape[1])[0]  # the probability as it is
        weights, records = np.zeros_like(start), np.zeros(classes)  # from even odds, no step overshoots
        for _ in range(_STEPS):
            chances = expit(features @ weights + records[leaders])
            curvature = features.T * (chances * (1 - chances)) @ features + _RESTRAINT * np.eye(len(start))
            weights += np.linalg.solve(
                curvature, (right - chances) @ features - _RESTRAINT * (weights - start)
            )
            chances = expit(features @ weights + records[leaders])
            slopes = np.bincount(leaders, right - chances, classes) - _UNIT_RESTRAINT * records
            curvatures = np.bincount(leaders, chances * (1 - chances), classes) + _UNIT_RESTRAINT
            records += (slopes / curvatures).clip(-1, 1)
        return cls(weights, records)

    def _chances(self, features: np.ndarray, leaders: np.ndarray) -> np.ndarray:
        return expit(features @ self.weights + self.records[leaders])

    def corrected(self, probabilities: np.ndarray, flags: np.ndarray) -> np.ndarray:
        """Gives each leader its chance of being right. The other classes share the rest, in order."""
        chances = self._chances(_features(probabilities, flags), probabilities.argmax(axis=1))
        return _with_leader_at(chances, probabilities)


def corrected_out_of_fold(
    probabilities: np.ndarray, flags: np.ndarray, targets: np.ndarray, messages: np.ndarray
) -> np.ndarray:
    """Does what `corrected` does, where no row's own outcome has a say. Rows of one message stay together."""
    features, leaders = _features(probabilities, flags), probabilities.argmax(axis=1)
    right, chances = leaders == targets, np.empty(len(targets))
    for held in (messages % _FOLDS == fold for fold in range(_FOLDS)):
        model = ConfidenceModel._fit(features[~held], leaders[~held], right[~held], probabilities.shape[1])
        chances[held] = model._chances(features[held], leaders[held])
    return _with_leader_at(chances, probabilities)


def _features(probabilities: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Returns the leader's log-odds, its gap to the runner-up, and the flags."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].clip(_EDGE, 1 - _EDGE).T
    gap = np.log(first / second)
    return np.column_stack([logit(first), gap, np.sqrt(gap), np.ones(len(gap)), flags, flags * gap[:, None]])


def _with_leader_at(chances: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    leaders = np.arange(len(chances)), probabilities.argmax(axis=1)
    others = probabilities.clip(1e-300)
    others[leaders] = 0
    others /= others.sum(axis=1, keepdims=True)
    runner_up = others.max(axis=1, initial=0)
    chances = chances.clip(runner_up / (1 + runner_up) + _EDGE, 1 - _EDGE)  # the leader stays ahead
    others *= 1 - chances[:, None]
    others[leaders] = chances
    return others
