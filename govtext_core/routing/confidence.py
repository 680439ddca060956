"""The chance that a router's first answer is right, learned from held-out rows.

A calibrated probability says little where labels are noisy: some units' orders go elsewhere however plain
their wording. A logistic regression corrects it by the gap to the runner-up and by the unit's own record.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logit

PLACES = 4  # decimal places. The rounded figure is the one that is shown, stored and decided on.
_RESTRAINT = 1.0  # on a weight, in rows' worth of evidence
_UNIT_RESTRAINT = 1.5  # on a unit's own record
_FOLDS = 5
_EDGE = 1e-6


class ConfidenceModel(NamedTuple):
    weights: np.ndarray  # of `_features`
    records: np.ndarray  # how much oftener than expected each unit's answers are right, in log-odds

    @classmethod
    def learn(cls, probabilities: np.ndarray, flags: np.ndarray, targets: np.ndarray) -> Self:
        """`flags` has a column for each further fact about a message, such as that it is a follow-up."""
        return cls._fit(*_features(probabilities, flags), probabilities.argmax(axis=1) == targets)

    @classmethod
    def _fit(cls, features: np.ndarray, leaders: csr_array, right: np.ndarray) -> Self:
        from scipy.optimize import minimize

        width, signs = features.shape[1], np.where(right, 1, -1)
        restraints = np.repeat([_RESTRAINT, _UNIT_RESTRAINT], [width, leaders.shape[1]])
        start = np.eye(1, len(restraints))[0]  # the probability as it is

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            margins, moved = signs * (features @ values[:width] + leaders @ values[width:]), values - start
            slopes = -signs * expit(-margins)
            gradient = np.append(slopes @ features, slopes @ leaders) + 2 * restraints * moved
            return restraints @ moved**2 - log_expit(margins).sum(), gradient

        return cls(*np.split(minimize(loss, start, jac=True, method="L-BFGS-B").x, [width]))

    def corrected(self, probabilities: np.ndarray, flags: np.ndarray) -> np.ndarray:
        """Gives each leader its chance of being right. The other classes share the rest, in order."""
        features, leaders = _features(probabilities, flags)
        return _with_leader_at(expit(features @ self.weights + leaders @ self.records), probabilities)


def corrected_out_of_fold(
    probabilities: np.ndarray, flags: np.ndarray, targets: np.ndarray, messages: np.ndarray
) -> np.ndarray:
    """Does what `corrected` does, where no row's own outcome has a say. Rows of one message stay together."""
    (features, leaders), right = _features(probabilities, flags), probabilities.argmax(axis=1) == targets
    chances = np.empty(len(targets))
    for held in (messages % _FOLDS == fold for fold in range(_FOLDS)):
        weights, records = ConfidenceModel._fit(features[~held], leaders[~held], right[~held])
        chances[held] = expit(features[held] @ weights + leaders[held] @ records)
    return _with_leader_at(chances, probabilities)


def _features(probabilities: np.ndarray, flags: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """Returns the leader's log-odds, its gap to the runner-up and the flags; and which class leads."""
    rows = len(probabilities)
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].clip(_EDGE, 1 - _EDGE).T
    gap = np.log(first / second)
    features = np.column_stack([logit(first), gap, np.sqrt(gap), np.ones(rows), flags, flags * gap[:, None]])
    return features, csr_array(
        (np.ones(rows), probabilities.argmax(axis=1), np.arange(rows + 1)), probabilities.shape
    )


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
