"""How well predictions match labels. Every figure is a function of the confusion matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from govtext_core.corpus.cleaning import EMPTY, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.router import Router

_RESAMPLES = 1000
_Z = 1.96  # for 95% intervals


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def proportion(hits: int, count: int) -> Estimate:
    """With Wilson's interval, which stays honest for few rows and for no errors."""
    if not count:
        return Estimate(0.0, 0.0, 1.0)
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * (hits * (count - hits) / count + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return Estimate(hits / count, max(centre - half, 0.0), min(centre + half, 1.0))


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: pd.DataFrame  # a row for each label and a column for each prediction, the commonest first

    @classmethod
    def of(cls, labels: pd.Series, predicted: pd.Series) -> "Scores":
        if labels.empty:
            raise UserError("There are no labelled messages to score.")
        classes = pd.Index(sorted({*labels.unique(), *predicted.unique()}))
        cells = classes.get_indexer(labels) * len(classes) + classes.get_indexer(predicted)
        counts = np.bincount(cells, minlength=len(classes) ** 2).reshape(len(classes), -1)
        order = np.argsort(-counts.sum(axis=1), kind="stable")
        return cls(pd.DataFrame(counts, classes, classes).iloc[order, order])

    @property
    def rows(self) -> int:
        return int(self.confusion.to_numpy().sum())

    @cached_property
    def accuracy(self) -> Estimate:
        return proportion(int(np.trace(self.confusion)), self.rows)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        hits, support, chosen = (
            np.diag(self.confusion),
            self.confusion.sum(axis=1),
            self.confusion.sum(axis=0),
        )
        shares = {"precision": hits / chosen, "recall": hits / support, "f1": 2 * hits / (support + chosen)}
        return pd.DataFrame(shares).fillna(0.0).assign(support=support)

    @cached_property
    def macro_f1(self) -> Estimate:
        f1, support, chosen = self._resampled
        return _interval(self.per_class["f1"].mean(), f1.sum(axis=1) / (support + chosen > 0).sum(axis=1))

    @cached_property
    def weighted_f1(self) -> Estimate:
        f1, support, _ = self._resampled
        value = self.per_class["f1"] @ self.per_class["support"] / self.rows
        return _interval(value, (f1 * support).sum(axis=1) / self.rows)

    @cached_property
    def _resampled(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The bootstrap: drawing the matrix's cells is the same as drawing rows, at any number of rows."""
        counts = self.confusion.to_numpy()
        label, predicted = counts.nonzero()
        draws = np.random.default_rng(0).multinomial(
            self.rows, counts[label, predicted] / self.rows, _RESAMPLES
        )
        hits, support, chosen = np.zeros((3, len(counts), _RESAMPLES))
        np.add.at(support, label, draws.T)
        np.add.at(chosen, predicted, draws.T)
        hits[label[label == predicted]] = draws.T[label == predicted]
        return (2 * hits / (support + chosen).clip(1)).T, support.T, chosen.T

    @property
    def headline(self) -> dict[str, Estimate]:
        """By untranslated name."""
        return {
            N_("Accuracy"): self.accuracy,
            N_("Macro-F1"): self.macro_f1,
            N_("Weighted F1"): self.weighted_f1,
        }

    def as_json(self) -> dict[str, Any]:
        estimates = {"accuracy": self.accuracy, "macro_f1": self.macro_f1, "weighted_f1": self.weighted_f1}
        return {
            "rows": self.rows,
            **{name: estimate.value for name, estimate in estimates.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
            "per_class": self.per_class.to_dict("index"),
            "classes": self.confusion.index.tolist(),
            "confusion": self.confusion.to_numpy().tolist(),
        }


def _interval(value: float, resampled: np.ndarray) -> Estimate:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def labelled_predictions(router: Router, corpus: Corpus, progress: Progress = SILENT) -> pd.DataFrame:
    """Like a run's predictions, for every labelled message of a file. Augmented copies are left out."""
    labels = router.known_labels(corpus)
    scored = (labels != "") & (left_out(corpus) != EMPTY) & ~corpus.is_copy
    return router.tested(corpus.messages[scored], labels[scored], progress)


def evaluate(router: Router, corpus: Corpus, progress: Progress = SILENT) -> Scores:
    """A label that the router has never seen counts as an error."""
    predictions = labelled_predictions(router, corpus, progress)
    return Scores.of(predictions["label"], predictions["predicted"])
