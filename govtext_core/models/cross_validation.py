"""Cross-validation within the rows that a model may learn from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.splitting import folds, periods
from govtext_core.models.contract import HeldOut

ALL = -1  # the fold that holds no row out
_ENOUGH_HELD_OUT = 10_000  # further folds would improve neither a blend nor its calibration
_MOSTLY = 0.9


class Folds(NamedTuple):
    """The same rows and seed give the same folds, so different models' held-out rows line up."""

    messages: pd.DataFrame  # in random order
    targets: np.ndarray
    is_original: np.ndarray
    fold: np.ndarray
    numbers: Sequence[int]  # of the folds that are held out in turn

    @classmethod
    def of(
        cls, train: pd.DataFrame, validation: pd.DataFrame, classes: list[str], seed: int, count: int = 5
    ) -> Self:
        """Where messages have times, each fold is a period, and the first is the latest.

        A model in service has not seen the same day's messages, so one that is judged should not either.
        """
        messages = pd.concat([train, validation]).sample(frac=1, random_state=seed)
        targets, groups = pd.Index(classes).get_indexer(messages["label"]), messages["group"].to_numpy()
        fold = folds(targets, groups, max(count, 1), seed)
        if count > 1 and messages["time"].notna().mean() > _MOSTLY:
            by_period = periods(messages["time"], groups, count)
            # A file that was put together class by class has periods that say nothing about each other.
            if _learnable(targets, by_period) > _MOSTLY * _learnable(targets, fold):
                fold = by_period
        wanted = min(count, 1 + _ENOUGH_HELD_OUT * count // len(messages)) if count > 1 else 0
        return cls(messages, targets, ~messages["is_copy"].to_numpy(), fold, range(wanted))

    def covering(self, rows: pd.Index) -> Self:
        """Returns the same folds, of which just those are held out that have any of these rows."""
        return self._replace(numbers=np.unique(self.fold[self.messages.index.isin(rows)]).tolist())

    def learned(self, number: int) -> np.ndarray:
        return self.fold != number

    def held(self, number: int) -> np.ndarray:
        return (self.fold == number) & self.is_original

    @property
    def held_rows(self) -> np.ndarray:
        """The places in `messages` of the first fold's held-out rows, then the second's, and so on."""
        return np.concatenate([np.flatnonzero(self.held(number)) for number in (ALL, *self.numbers)])

    @property
    def held_targets(self) -> np.ndarray:
        return self.targets[self.held_rows]

    def held_out(self, probabilities: np.ndarray) -> HeldOut:
        """Names the rows of out-of-fold probabilities that come in the order of `held_rows`."""
        return HeldOut(probabilities, self.held_targets, self.messages.index[self.held_rows])


def _learnable(targets: np.ndarray, fold: np.ndarray) -> float:
    """Returns the share of rows whose class has a good part of its rows in other folds."""
    cells = targets * (fold.max() + 1) + fold
    return float(np.mean(np.bincount(cells)[cells] < 0.6 * np.bincount(targets)[targets]))
