"""Whether a model's confidence can be trusted, and what its policy then does."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.metrics import Estimate, proportion
from govtext_core.routing.novelty import HEAD, USUAL
from govtext_core.routing.policy import HOLD, ROUTE, SHARE, Policy, ranking
from govtext_core.routing.router import Router
from govtext_core.text.preparation import joined

_BINS = 10
_POINTS = 200
_FEWEST = 20  # rows for a point of the curve


@dataclass(frozen=True, eq=False)
class Answers:
    """Messages whose right answers are known, as a policy sees them."""

    confidence: np.ndarray  # a column for the leader and one for the runner-up
    right: np.ndarray  # likewise
    familiar: np.ndarray

    def __len__(self) -> int:
        return len(self.right)

    @classmethod
    def on_validation_rows(cls, router: Router) -> Self:
        """A model keeps no text of these, so all of them pass as familiar."""
        probabilities, targets = router.held_out
        places = ranking(probabilities, 2)
        confidence = np.take_along_axis(probabilities, places, axis=1)
        return cls(confidence, places == targets[:, None], np.full(len(targets), USUAL))

    @classmethod
    def on_test_rows(cls, predictions: pd.DataFrame, familiar: pd.Series) -> Self:
        confidence = predictions[["confidence", "second_confidence"]]
        return cls(confidence.to_numpy(), right_places(predictions), familiar[predictions.index].to_numpy())

    def decisions(self, policy: Policy) -> np.ndarray:
        return policy.decide(self.confidence, self.familiar)

    def outcome(self, policy: Policy) -> pd.DataFrame:
        return outcome(self.decisions(policy), self.right)

    def coverage_curve(self) -> pd.DataFrame:
        """The `accuracy` of the most confident messages, by their `share` of all."""
        hits = np.cumsum(self.right[np.argsort(-self.confidence[:, 0], kind="stable"), 0])
        first = min(max(_FEWEST, len(self) // 20), len(self))
        counts = np.unique(np.linspace(first, len(self), _POINTS).astype(int))
        return pd.DataFrame({"share": counts / len(self), "accuracy": hits[counts - 1] / counts})

    def reliability(self) -> pd.DataFrame:
        """For each tenth of the scale: `messages`, their mean `confidence`, and how often they are right."""
        rows = pd.DataFrame({"confidence": self.confidence[:, 0], "right": self.right[:, 0]})
        bins = rows.groupby((rows["confidence"] * _BINS).astype(int).clip(upper=_BINS - 1)).agg(
            messages=("right", "size"), hits=("right", "sum"), confidence=("confidence", "mean")
        )
        estimates = map(proportion, bins.pop("hits"), bins["messages"])
        return bins.join(pd.DataFrame(estimates, bins.index, Estimate._fields))

    def calibration_error(self) -> float:
        """The expected calibration error: the mean gap between confidence and accuracy."""
        bins = self.reliability()
        return float((bins["confidence"] - bins["value"]).abs() @ bins["messages"] / len(self))


def right_places(predictions: pd.DataFrame) -> np.ndarray:
    return predictions[["predicted", "second"]].eq(predictions["label"], axis=0).to_numpy(bool)


def outcome(decisions: np.ndarray, places: np.ndarray) -> pd.DataFrame:
    """By decision: `messages`, their `share`, and how often right as `value`, with `low` and `high`.

    A shared message is right if either department is; a held one, if the suggestion would have been.
    """
    right = np.where(decisions == SHARE, places.any(axis=1), places[:, 0])
    rows = {}
    for decision in (ROUTE, SHARE, HOLD):
        count = int((decisions == decision).sum())
        accuracy = proportion(int(right[decisions == decision].sum()), count)._asdict() if count else {}
        rows[decision] = {"messages": count, "share": count / max(len(right), 1), **accuracy}
    return pd.DataFrame.from_dict(rows, "index").reindex(columns=["messages", "share", *Estimate._fields])


def familiarity_of(router: Router, corpus: Corpus, rows: pd.Index) -> pd.Series:
    """As the router finds it when it routes these rows. Only their openings need preparing."""
    messages, preparation = corpus.messages.loc[rows, ["title", "body"]], router.model.preparation
    openings = preparation.messages(messages.assign(body=messages["body"].str.slice(0, 4 * HEAD)))
    return pd.Series(router.familiarity.recognises(joined(openings), preparation.language), rows)
