"""Cross-validation within the rows that a model may learn from."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from govtext_core.corpus.splitting import folds

ALL = -1  # the fold that holds no row out
_ENOUGH_HELD_OUT = 10_000  # further folds would improve neither a blend nor its calibration


class Folds(NamedTuple):
    """The same rows and seed give the same folds, so different models' held-out rows line up."""

    messages: pd.DataFrame  # in random order
    targets: np.ndarray
    is_original: np.ndarray
    fold: np.ndarray
    numbers: range  # of the folds that are held out in turn

    @classmethod
    def of(
        cls, train: pd.DataFrame, validation: pd.DataFrame, classes: list[str], seed: int, count: int = 5
    ) -> Self:
        messages = pd.concat([train, validation]).sample(frac=1, random_state=seed)
        targets = pd.Index(classes).get_indexer(messages["label"])
        fold = folds(targets, messages["group"].to_numpy(), max(count, 1), seed)
        wanted = min(count, 1 + _ENOUGH_HELD_OUT * count // len(messages)) if count > 1 else 0
        return cls(messages, targets, ~messages["is_copy"].to_numpy(), fold, range(wanted))

    def learned(self, number: int) -> np.ndarray:
        return self.fold != number

    def held(self, number: int) -> np.ndarray:
        return (self.fold == number) & self.is_original

    @property
    def held_targets(self) -> np.ndarray:
        """Fold after fold."""
        return np.concatenate([self.targets[self.held(number)] for number in (ALL, *self.numbers)])
