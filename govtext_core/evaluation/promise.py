"""Whether a model's confidence can be trusted, and what its policy then does."""

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.metrics import Estimate, proportion
from govtext_core.routing.answers import Answers, ranking
from govtext_core.routing.clues import clue_codes
from govtext_core.routing.novelty import HEAD
from govtext_core.routing.policy import HOLD, ROUTE, SHARE, Policy
from govtext_core.routing.router import Router
from govtext_core.text.preparation import joined

_CONFIDENCES = ["confidence", "second_confidence"]
_BINS = 10
_POINTS = 200
_FEWEST = 20  # rows for a point of the curve


def decision_basis(router: Router, corpus: Corpus, answered: pd.DataFrame) -> pd.DataFrame:
    """Returns all that any policy would decide on, for the rows of a table from `Router.tested`."""
    messages, preparation = corpus.messages.loc[answered.index], router.model.preparation
    openings = preparation.messages(messages.assign(body=messages["body"].str.slice(0, 4 * HEAD)))
    has_clue = {}
    if stacker := router.stacker:
        has_clue = {
            clue: np.array(stacker.clue_texts(clue, messages), dtype=object) != "" for clue in stacker.clues
        }
    basis = answered[["predicted", *_CONFIDENCES]].assign(
        familiar=router.novelty.grades(joined(openings), preparation.language),
        clues=clue_codes(has_clue, len(messages)),
    )
    if router.confidence is None:  # a model of format 1 or 2 decides on more places than are stored
        probabilities = router.predict_proba(messages)
        basis[_CONFIDENCES] = np.take_along_axis(probabilities, ranking(probabilities, 2), 1)
    return basis


def stored_answers(predictions: pd.DataFrame, basis: pd.DataFrame) -> Answers:
    """Returns tested messages as a policy sees them. `basis` is from `decision_basis`."""
    rows = basis.loc[predictions.index]
    return Answers(
        rows["predicted"].to_numpy(object),
        rows[_CONFIDENCES].to_numpy(),
        right_places(predictions),
        rows["familiar"].to_numpy(),
        rows["clues"].to_numpy(),
    )


def policy_outcome(answers: Answers, policy: Policy) -> pd.DataFrame:
    return outcome(policy.decisions(answers), answers.right)


def by_destination(answers: Answers, policy: Policy) -> pd.DataFrame:
    """Returns the `messages` routed to each destination, and how often rightly, with `low` and `high`."""
    routed = answers[policy.decisions(answers) == ROUTE]
    counts = pd.Series(routed.right[:, 0]).groupby(routed.predicted).agg(["sum", "size"])
    estimates = pd.DataFrame(map(proportion, counts["sum"], counts["size"]), counts.index, Estimate._fields)
    return estimates.assign(messages=counts["size"]).sort_values("messages", ascending=False, kind="stable")


def coverage_curve(answers: Answers) -> pd.DataFrame:
    """Returns the `accuracy` of the most confident messages, by their `share` of all."""
    hits = np.cumsum(answers.right[np.argsort(-answers.confidence[:, 0], kind="stable"), 0])
    first = min(max(_FEWEST, len(answers) // 20), len(answers))
    counts = np.unique(np.linspace(first, len(answers), _POINTS).astype(int))
    return pd.DataFrame({"share": counts / len(answers), "accuracy": hits[counts - 1] / counts})


def reliability(answers: Answers) -> pd.DataFrame:
    """Returns, for each tenth of the scale, `messages`, their mean `confidence` and the share right."""
    rows = pd.DataFrame({"confidence": answers.confidence[:, 0], "right": answers.right[:, 0]})
    bins = rows.groupby((rows["confidence"] * _BINS).astype(int).clip(upper=_BINS - 1)).agg(
        messages=("right", "size"), hits=("right", "sum"), confidence=("confidence", "mean")
    )
    estimates = map(proportion, bins.pop("hits"), bins["messages"])
    return bins.join(pd.DataFrame(estimates, bins.index, Estimate._fields))


def calibration_error(answers: Answers) -> float:
    """Returns the expected calibration error: the mean gap between confidence and accuracy."""
    bins = reliability(answers)
    return float((bins["confidence"] - bins["value"]).abs() @ bins["messages"] / len(answers))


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
