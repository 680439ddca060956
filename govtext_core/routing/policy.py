"""From probabilities to a decision: route a message, share it between two departments, or hold it."""

from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut
from govtext_core.routing.novelty import STRANGE, USUAL

ROUTE, SHARE, HOLD = N_("route"), N_("share"), N_("hold")
_NEVER = 2.0  # above every probability
_EVEN_ODDS = 0.5  # however good the model, a message that is probably wrong is not routed
_CLOSE = 0.5  # a runner-up is close from this fraction of the leader's probability
_CLEAR_PAIR = 0.8  # below this sum, a message is vague rather than the business of two departments
SURE = 0.9  # what a message in unusual words needs
_Z = 1.28  # a promise is made with 90% confidence; with no margin, half of all promises would be broken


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
        route_from = max(_threshold(first, right[:, 0], accuracy), _EVEN_ODDS)
        close = (first < route_from) & (second >= _CLOSE * first) & (first + second >= _CLEAR_PAIR)
        share_from = _threshold((first + second)[close], right[close].any(axis=1), accuracy)
        # Close cases are often too few to prove anything; a calibrated sum that reaches the promise will do.
        share_from = min(share_from, max(accuracy, _CLEAR_PAIR))
        # With two classes, sharing a message between both would decide nothing.
        can_share = probabilities.shape[1] > 2 and route_from < _NEVER
        return cls(accuracy=accuracy, route_from=route_from, share_from=share_from if can_share else _NEVER)

    @property
    def routes(self) -> bool:
        return self.route_from < _NEVER

    @property
    def shares(self) -> bool:
        return self.share_from < _NEVER

    def decide(self, probabilities: np.ndarray, familiar: np.ndarray) -> np.ndarray:
        """`familiar` is from `Familiarity.recognises`. Each row's two highest probabilities are enough."""
        first, second = np.take_along_axis(probabilities, ranking(probabilities, 2), axis=1).T
        doubted = (familiar == STRANGE) | ((familiar < USUAL) & (first < SURE))
        shared = (second >= _CLOSE * first) & (first + second >= self.share_from)
        return np.select([doubted, first >= self.route_from, shared], [HOLD, ROUTE, SHARE], HOLD)


def ranking(probabilities: np.ndarray, count: int) -> np.ndarray:
    """The numbers of each message's likeliest classes, the best first."""
    return np.argsort(-probabilities, axis=1, kind="stable")[:, :count]


def _threshold(confidence: np.ndarray, right: np.ndarray, accuracy: float) -> float:
    """The lowest confidence from which the rows are right significantly more often than promised."""
    order = np.argsort(-confidence)
    rows, ranked = np.arange(1, len(order) + 1), confidence[order]
    needed = rows * accuracy + _Z * np.sqrt(rows * accuracy * (1 - accuracy))
    is_last_of_equals = np.diff(ranked, append=-1) < 0  # a threshold takes all of them or none
    kept = np.flatnonzero((np.cumsum(right[order]) > needed) & is_last_of_equals)
    return float(ranked[kept[-1]]) if len(kept) else _NEVER
