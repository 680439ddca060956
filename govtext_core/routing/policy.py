"""From probabilities to a decision: route a message, share it between two departments, or hold it."""

from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut

ROUTE, SHARE, HOLD = N_("route"), N_("share"), N_("hold")
_NEVER = 2.0  # above every probability
_EVEN_ODDS = 0.5  # however good the model, a message that is probably wrong is not routed
_CLOSE = 0.5  # a runner-up is close from this fraction of the leader's probability


class Policy(BaseModel, frozen=True):
    accuracy: float = Field(0.95, gt=0, le=1)  # promised for routed messages, and for one of a shared pair
    route_from: float = _NEVER  # the leader's probability
    share_from: float = _NEVER  # the sum of the two highest

    @classmethod
    def keeping(cls, accuracy: float, held_out: HeldOut) -> Self:
        """The lowest thresholds that keep the promise on calibrated held-out rows."""
        probabilities, targets = held_out
        places = ranking(probabilities, 2)
        first, second = np.take_along_axis(probabilities, places, axis=1).T
        right = places == targets[:, None]
        route_from = _threshold(first, right[:, 0], accuracy)
        close = (first < route_from) & (second >= _CLOSE * first)
        # With two classes, sharing a message between both would decide nothing.
        can_share = probabilities.shape[1] > 2
        share_from = _threshold((first + second)[close], right[close].any(axis=1), accuracy)
        return cls(accuracy=accuracy, route_from=route_from, share_from=share_from if can_share else _NEVER)

    def decide(self, probabilities: np.ndarray, familiar: np.ndarray) -> np.ndarray:
        first, second = np.take_along_axis(probabilities, ranking(probabilities, 2), axis=1).T
        shared = (second >= _CLOSE * first) & (first + second >= self.share_from)
        return np.select([~familiar, first >= self.route_from, shared], [HOLD, ROUTE, SHARE], HOLD)


def ranking(probabilities: np.ndarray, count: int) -> np.ndarray:
    """The numbers of each message's likeliest classes, the best first."""
    return np.argsort(-probabilities, axis=1, kind="stable")[:, :count]


def _threshold(confidence: np.ndarray, right: np.ndarray, accuracy: float) -> float:
    order = np.argsort(-confidence)
    # Half an error is added, so that a few lucky rows promise nothing.
    kept = np.flatnonzero(np.cumsum(right[order]) >= accuracy * (np.arange(len(order)) + 1.5))
    return max(float(confidence[order[kept[-1]]]), _EVEN_ODDS) if len(kept) else _NEVER
