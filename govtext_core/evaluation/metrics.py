"""How well predictions match labels. Every figure is a function of the confusion matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.answers import AS_WRITTEN
from govtext_core.routing.router import Router

ENOUGH = 20  # with fewer messages, a rate is uncertain by some twenty points
_Z = 1.96  # for 95% intervals


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def proportion(hits: int, count: int) -> Estimate:
    """Estimate a share with Wilson's interval, which stays honest for few rows and for no errors."""
    return _wilson(hits / count, count) if count else Estimate(0.0, 0.0, 1.0)


def written_share(share: float, count: int) -> str:
    """Write a share of `count` messages as a percentage or, if they are too few for one, as 3/4."""
    return f"{share:.1%}" if count >= ENOUGH else f"{round(share * count)}/{count}"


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
        return self._jackknife(lambda support, chosen: support + chosen > 0)

    @cached_property
    def weighted_f1(self) -> Estimate:
        return self._jackknife(lambda support, chosen: support)

    def _jackknife(self, weigh: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Estimate:
        """Estimate a weighted mean of the classes' F1 by leaving out one row at a time.

        A bootstrap would lose small classes from most of its draws, and so lie beside the estimate.
        """

        def sums(counts: np.ndarray) -> np.ndarray:
            hits, support, chosen = counts
            weights = weigh(support, chosen)
            return np.array([weights * 2 * hits / (support + chosen).clip(1), weights])

        matrix, rows = self.confusion.to_numpy(), self.rows
        counts = np.array([np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)])
        whole = sums(counts)
        total = whole.sum(axis=1, keepdims=True)
        value = float(total[0, 0] / total[1, 0])
        if rows == 1:
            return _wilson(value, rows)

        # All rows of a cell are alike, and leaving one out changes the counts of two classes at most.
        label, predicted = matrix.nonzero()
        is_hit = label == predicted
        left = total + sums(counts[:, label] - [is_hit, np.ones_like(label), is_hit]) - whole[:, label]
        left += ~is_hit * (sums(counts[:, predicted] - [[0], [0], [1]]) - whole[:, predicted])
        values, sizes = left[0] / left[1], matrix[label, predicted]
        mean = np.average(values, weights=sizes)
        variance = (rows - 1) * np.average((values - mean) ** 2, weights=sizes)

        # The interval is that of a share with this variance. Classes of a few rows pull the mean down, so it
        # is stretched to hold the interval of the figure that is corrected for that bias.
        effective_rows = value * (1 - value) / variance if variance > 1e-12 else rows
        corrected = float(np.clip(value - (rows - 1) * (mean - value), 0, 1))
        lower, upper = (_wilson(centre, effective_rows) for centre in sorted([value, corrected]))
        return Estimate(value, lower.low, upper.high)

    @property
    def headline(self) -> dict[str, Estimate]:
        """Give the three overall figures by their untranslated names."""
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


def _wilson(share: float, count: float) -> Estimate:
    centre = (share * count + _Z**2 / 2) / (count + _Z**2)
    half = _Z * (count * share * (1 - share) + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    # At 0 and 1 the formula is exact, but floating point is not.
    return Estimate(
        share, float(centre - half) if share > 0 else 0.0, float(centre + half) if share < 1 else 1.0
    )


def evaluate(router: Router, corpus: Corpus, progress: Progress = SILENT) -> Scores:
    """Score a router on a file's labelled messages. A label that it has never seen counts as an error."""
    predictions = router.tested_on(corpus, progress)[AS_WRITTEN]
    return Scores.of(predictions["label"], predictions["predicted"])
