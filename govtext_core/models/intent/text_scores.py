"""What the text itself says of each intent: the linear model's verdict, as one more input."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit

from govtext_core.corpus.splitting import folds
from govtext_core.models.intent.platt_scaling import fit_lines
from govtext_core.models.linear.model import SHARPNESS, Linear, LinearSettings
from govtext_core.progress import Progress

SETTINGS = LinearSettings.model_validate({"folds": 0})
_FOLDS = 5
_DOUBT = 1e-9


@dataclass(frozen=True)
class Wording:
    linear: Linear
    line: np.ndarray  # calibrates all classes alike, so the small ones borrow from the large

    @classmethod
    def learn(
        cls, linear: Linear, messages: pd.DataFrame, sample: pd.DataFrame, progress: Progress
    ) -> tuple[Self, np.ndarray]:
        """Also returns the log-odds of the sample, each row's from a model that never saw its group."""
        seconds = Linear.seconds(SETTINGS, len(messages), sample["original"].str.len().mean(), False)
        # A small sample of a large corpus can be left out in halves, at little loss to the rest.
        needed = np.ceil(_FOLDS * len(sample) / len(messages))
        count = int(max(2, min(needed, progress.seconds_left / seconds / 3)))
        linear.fit(messages, messages.iloc[:0], progress=progress.part(0, 1 / (count + 1)))
        targets = linear.targets(sample)
        fold = folds(targets, sample["group"].to_numpy(), count, linear.seed)
        chances = np.full((len(sample), len(linear.classes_)), np.nan)
        for number in np.unique(fold):
            held_out = sample[fold == number]
            rest = messages[~messages["group"].isin(held_out["group"])]
            if rest["label"].nunique() > 1:
                other = Linear(SETTINGS, linear.preparation, linear.seed)
                step = progress.part((number + 1) / (count + 1), (number + 2) / (count + 1))
                other.fit(rest, rest.iloc[:0], progress=step)
                columns = pd.Index(linear.classes_).get_indexer(other.classes_)
                chances[np.ix_(fold == number, columns)] = other.predict_proba(held_out)
        known, truth = ~np.isnan(chances), targets[:, None] == np.arange(chances.shape[1])
        # A class that lay wholly in the fold is no likelier than the least likely of the others.
        least = np.where(known, chances, 1 / chances.shape[1]).min(axis=1, keepdims=True)
        raw = _log_odds(np.where(known, chances, least))
        [line] = fit_lines(raw[known][None], truth[known], np.ones(known.sum()))
        wording = cls(linear, line if line[0] > 0 else np.array([1.0, 0.0]))
        return wording, wording.line[0] * raw + wording.line[1]

    def log_odds(self, messages: pd.DataFrame) -> np.ndarray:
        return self.line[0] * _log_odds(self.linear.predict_proba(messages)) + self.line[1]

    def character_weights(self, messages: pd.DataFrame, intent: int) -> list[np.ndarray]:
        """What each character adds to this intent's log-odds."""
        classes = len(self.linear.classes_)
        pulls = self.linear.character_weights(messages, np.full(len(messages), intent))
        return [self.line[0] * SHARPNESS * classes / (classes - 1) * pull for pull in pulls]


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(chances.clip(_DOUBT, 1 - _DOUBT))
