"""From confidence to a decision: route a message, share it between two departments, or hold it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from govtext_core.i18n import N_
from govtext_core.routing.answers import AS_WRITTEN, Answers
from govtext_core.routing.novelty import STRANGE, USUAL

ROUTE, SHARE, HOLD = N_("route"), N_("share"), N_("hold")
NEVER = 2.0  # above every probability
_EVEN_ODDS = 0.5  # however good the model, a message that is probably wrong is not routed
_CLOSE = 0.5  # a runner-up is close from this fraction of the leader's probability
_CLEAR_PAIR = 0.8  # below this sum, a message is vague rather than the business of two departments
_SURE = 0.9
_Z = 1.28  # a promise is made with 90% confidence; with no margin, half of all promises would be broken
WORTHWHILE_SHARE = 0.05


class Policy(BaseModel, frozen=True):
    accuracy: float = Field(0.95, gt=0, le=1)  # promised for routed messages, and for one of a shared pair
    route_from: float = NEVER  # the leader's confidence
    route_from_by_class: dict[str, float] = {}  # for the destinations that need more
    share_from: float = NEVER  # the sum of the two highest
    unusual_from: float = _SURE  # what a message in unusual words needs
    with_clues: dict[int, "Policy"] = {}  # for messages that have clues, by `clue_codes`

    @classmethod
    def keeping(cls, accuracy: float, held_out: Mapping[str, Answers], classes: list[str]) -> Self:
        """Returns the lowest thresholds that keep the promise on the held-out rows, and for each destination.

        `held_out` has those rows in each way that they may arrive, and perhaps the latest on their own. Each
        combination of clues keeps the promise by itself, so any mix of them does.
        """
        policies = {}
        for code in sorted({0}.union(*(answers.clues.tolist() for answers in held_out.values()))):
            sets = [answers[answers.clues == code] for answers in held_out.values()]
            whole, *parts = sorted(sets, key=len, reverse=True)
            policies[code] = cls._keeping(accuracy, whole, parts, classes)
        return policies.pop(0).model_copy(update={"with_clues": policies})

    @classmethod
    def _keeping(cls, accuracy: float, answers: Answers, parts: list[Answers], classes: list[str]) -> Self:
        """`answers` must prove the promise. Their `parts` are too few for that, but can still refute it."""
        by_class = _by_destination(answers, accuracy).reindex(classes, fill_value=accuracy)
        eligible, *parts = (
            own[own.confidence[:, 0] >= by_class[own.predicted].to_numpy()] for own in (answers, *parts)
        )
        route_from = max(_EVEN_ODDS, _threshold(eligible.confidence[:, 0], eligible.right[:, 0], accuracy))
        for part in parts:
            route_from = _not_refuted_from(part, accuracy, route_from)
        route_from = max(route_from, by_class.min())  # changes no decision, and is the truer figure to show
        raised = by_class[by_class > route_from].to_dict()
        policy = cls(
            accuracy=accuracy,
            route_from=route_from,
            route_from_by_class=raised,
            unusual_from=max(accuracy, _SURE),
        )
        if len(classes) < 3 or not policy.routes:  # sharing between the only two would decide nothing
            return policy
        return policy.model_copy(update={"share_from": policy._sharing_threshold(answers)})

    def _sharing_threshold(self, answers: Answers) -> float:
        first, second = answers.confidence.T
        close = (
            (self.decisions(answers) != ROUTE) & (second >= _CLOSE * first) & (first + second >= _CLEAR_PAIR)
        )
        proven = _threshold((first + second)[close], answers.right[close].any(axis=1), self.accuracy)
        # Close cases are often too few to prove anything; a calibrated sum that reaches the promise will do.
        return min(proven, max(self.accuracy, _CLEAR_PAIR))

    @property
    def lowest_route_from(self) -> float:
        return min(policy.route_from for policy in (self, *self.with_clues.values()))

    @property
    def lowest_share_from(self) -> float:
        return min(policy.share_from for policy in (self, *self.with_clues.values()))

    @property
    def routes(self) -> bool:
        return self.lowest_route_from < NEVER

    @property
    def shares(self) -> bool:
        return self.lowest_share_from < NEVER

    def needed_for(self, destination: str) -> float:
        return self.route_from_by_class.get(destination, self.route_from)

    def decide(
        self, predicted: np.ndarray, confidence: np.ndarray, familiar: np.ndarray, clues: np.ndarray
    ) -> np.ndarray:
        """Returns a decision for each message. The arguments are as `Answers` has them."""
        first, second = confidence.T
        needed = list(map(self.needed_for, predicted.tolist()))
        doubted = (familiar == STRANGE) | ((familiar < USUAL) & (first < self.unusual_from))
        shared = (second >= _CLOSE * first) & (first + second >= self.share_from)
        decisions = np.select([doubted, first >= needed, shared], [HOLD, ROUTE, SHARE], HOLD)
        for code, policy in self.with_clues.items():
            if (rows := clues == code).any():
                decisions[rows] = policy.decide(
                    predicted[rows], confidence[rows], familiar[rows], clues[rows]
                )
        return decisions

    def decisions(self, answers: Answers) -> np.ndarray:
        return self.decide(answers.predicted, answers.confidence, answers.familiar, answers.clues)


class Offer(NamedTuple):
    accuracy: float
    share: float  # of the held-out messages, which it would route


def best_offer(below: float, held_out: Mapping[str, Answers], classes: list[str]) -> Offer | None:
    """Returns the highest promise below this one, in whole percent, under which a fair share is routed."""
    for percent in range(int(np.ceil(100 * below)) - 1, 49, -1):
        decisions = Policy.keeping(percent / 100, held_out, classes).decisions(held_out[AS_WRITTEN])
        if len(decisions) and (share := float(np.mean(decisions == ROUTE))) >= WORTHWHILE_SHARE:
            return Offer(percent / 100, share)
    return None


def _threshold(confidence: np.ndarray, right: np.ndarray, accuracy: float) -> float:
    """Returns the lowest confidence from which the rows are right significantly more often than promised."""
    ranked, surplus = _surplus(confidence, right, accuracy)
    return float(ranked[surplus > _Z].min(initial=NEVER))


def _not_refuted_from(answers: Answers, accuracy: float, lowest: float) -> float:
    """Returns `lowest`, or else the next confidence from which these rows are not significantly worse."""
    answers = answers[answers.confidence[:, 0] >= lowest]
    ranked, surplus = _surplus(answers.confidence[:, 0], answers.right[:, 0], accuracy)
    if not len(ranked) or surplus[-1] >= -_Z:
        return lowest
    return float(ranked[surplus >= 0].min(initial=NEVER))


def _surplus(confidence: np.ndarray, right: np.ndarray, accuracy: float) -> tuple[np.ndarray, np.ndarray]:
    """Returns each confidence, falling, and by how many standard errors the rows from it beat the promise."""
    order = np.argsort(-confidence)
    rows, ranked = np.arange(1, len(order) + 1), confidence[order]
    errors = np.sqrt(rows * accuracy * (1 - accuracy)).clip(1e-9)
    is_last_of_equals = np.diff(ranked, append=-1) < 0  # a threshold takes all of them or none
    return ranked[is_last_of_equals], ((np.cumsum(right[order]) - rows * accuracy) / errors)[
        is_last_of_equals
    ]


def _by_destination(answers: Answers, accuracy: float) -> pd.Series:
    """Returns the confidence that each destination needs for the promise to hold for it alone.

    Most have too few rows to prove that. So their mean confidence, which knows their record, must reach the
    promise, and the rows themselves must not refute it.
    """
    needed = {}
    for name, rows in pd.Series(answers.predicted).groupby(answers.predicted).indices.items():
        ranked = np.sort(answers.confidence[rows, 0])[::-1]
        reaching = np.cumsum(ranked) >= accuracy * np.arange(1, len(ranked) + 1)
        needed[name] = _not_refuted_from(
            answers[rows], accuracy, float(ranked[reaching].min(initial=accuracy))
        )
    return pd.Series(needed, dtype=float)
