"""For one intent: try the algorithms on held-out messages, and keep the one with the best g-mean."""

from typing import NamedTuple, Self

import numpy as np

from govtext_core.corpus.splitting import folds
from govtext_core.i18n import N_
from govtext_core.models.intent.platt_scaling import even_weights, fit_lines
from govtext_core.models.intent.scorers import Scorer, linear, score
from govtext_core.progress import Progress

TEXT_ALONE = N_("The text alone")
_QUARTERS = 4


class Classifier(NamedTuple):
    """Gives the log-odds of its intent, as if that were as common as all the others together."""

    scorer: Scorer
    line: np.ndarray  # slope and intercept, from the scorer's scale to log-odds

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self.line[0] * score(self.scorer, inputs) + self.line[1]


class Trials(NamedTuple):
    """75/25 splits that keep groups whole. Each array has an entry for every row that a split holds out."""

    rows: np.ndarray
    splits: np.ndarray
    outer_folds: np.ndarray  # a row is judged by the algorithm that the other folds choose

    @classmethod
    def draw(cls, targets: np.ndarray, groups: np.ndarray, count: int, independent: bool, seed: int) -> Self:
        """The quarters of one deal, which never overlap, or else a quarter from each of several deals."""
        held_out = [
            np.flatnonzero(folds(targets, groups, _QUARTERS, seed + split * independent) == split)
            for split in range(count)
        ]
        rows = np.concatenate(held_out)
        splits = np.repeat(np.arange(count), list(map(len, held_out)))
        return cls(rows, splits, folds(targets, groups, 5, seed + count)[rows])


class Outcome(NamedTuple):
    algorithm: str
    classifier: Classifier
    held_out: np.ndarray  # log-odds for the rows of the trials, which had no say in what judged them
    g_means: dict[str, float]  # of each algorithm that was tried


class Rules(NamedTuple):
    has_text: bool  # as the last input: log-odds that are already calibrated
    tolerance: float  # in standard errors
    seed: int

    @property
    def fewest(self) -> int:
        """Held-out messages of an intent below which a choice would be a draw of lots."""
        return 20 if self.has_text else 8


def select(
    inputs: np.ndarray, wanted: np.ndarray, trials: Trials, rules: Rules, progress: Progress
) -> Outcome:
    from govtext_core.models.intent.algorithms import ALGORITHMS, LOGISTIC, Algorithm  # they load sklearn

    algorithms = dict(ALGORITHMS)
    if rules.has_text:
        text_alone = Algorithm(lambda *_: linear(np.eye(inputs.shape[1])[-1]), 2, 0)
        algorithms = {TEXT_ALONE: text_alone} | algorithms
    truth = wanted[trials.rows]
    is_contest = min(truth.sum(), (~truth).sum()) >= rules.fewest
    scores: dict[str, np.ndarray] = {}
    for name in algorithms if is_contest else [TEXT_ALONE if rules.has_text else LOGISTIC]:
        if scores and progress.seconds_left < 0:
            break
        scores[name] = np.empty(len(truth))
        for split in np.unique(trials.splits):
            progress(N_("Choosing a classifier for each intent"), (len(scores) - 1) / len(algorithms))
            at = trials.splits == split
            learn = np.delete(np.arange(len(inputs)), trials.rows[at])
            scorer = algorithms[name].fit(inputs[learn], wanted[learn], rules.seed)
            scores[name][at] = score(scorer, inputs[trials.rows[at]])

    table = np.stack(list(scores.values()))
    # Whatever runs unopposed gives log-odds as it is.
    best, lines, held_out = 0, np.array([[1.0, 0.0]]), table[0].copy()
    if len(scores) > 1:
        best, lines = _choose(table, truth, rules)
        for outer in np.unique(trials.outer_folds):
            at = trials.outer_folds == outer
            choice, fitted = _choose(table[:, ~at], truth[~at], rules)
            held_out[at] = fitted[choice, 0] * table[choice, at] + fitted[choice, 1]
    name = list(scores)[best]
    classifier = Classifier(algorithms[name].fit(inputs, wanted, rules.seed), lines[best])
    g_means = np.sqrt(np.prod(_recalls(lines[:, :1] * table + lines[:, 1:], truth), axis=0))
    return Outcome(name, classifier, held_out, dict(zip(scores, g_means.tolist(), strict=True)))


def _choose(scores: np.ndarray, truth: np.ndarray, rules: Rules) -> tuple[int, np.ndarray]:
    """Of the algorithms that the best g-mean does not clearly beat, the one with the truest probabilities."""
    sides = np.bincount(truth, minlength=2).clip(1)
    lines = fit_lines(scores, truth, even_weights(truth))
    if rules.has_text:
        lines[0] = 1, 0
    log_odds = lines[:, :1] * scores + lines[:, 1:]
    recalls = _recalls(log_odds, truth)
    g_means = np.sqrt(recalls.prod(axis=0))
    steadied = (recalls[:, g_means.argmax()] * sides + 1) / (sides + 2)
    error = np.sqrt((steadied * (1 - steadied) / sides).sum()) / 2
    # At the intent's real frequency, since a false alarm takes a message from another intent.
    real = log_odds + np.log(sides[1] / sides[0])
    losses = np.logaddexp(0, np.where(truth, -real, real)).sum(axis=1)
    return int(np.where(g_means >= g_means.max() - rules.tolerance * error, losses, np.inf).argmin()), lines


def _recalls(log_odds: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Returns the recall of the other messages, and then of the intent's."""
    right = (log_odds > 0) == truth
    return np.stack([right[:, side].sum(axis=1) / max(side.sum(), 1) for side in (~truth, truth)])
