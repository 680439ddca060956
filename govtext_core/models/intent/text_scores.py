"""What the text itself says of each intent: the linear model's verdict, as one more input."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit

from govtext_core.models.intent.platt_scaling import fit_lines
from govtext_core.models.linear.model import SHARPNESS, Linear
from govtext_core.progress import Progress

_EDGE = 1e-9


@dataclass(frozen=True)
class TextScores:
    linear: Linear
    line: np.ndarray  # calibrates all classes alike, so the small ones borrow from the large

    @classmethod
    def learn(
        cls, linear: Linear, messages: pd.DataFrame, sample: pd.DataFrame, progress: Progress
    ) -> tuple[Self, np.ndarray]:
        """Also returns the log-odds of the sample, each row's from a model that never saw its group."""
        raw = _log_odds(
            linear.fit_and_cross_predict(messages, sorted(set(messages["label"])), sample, progress)
        )
        truth = linear.targets(sample)[:, None] == np.arange(raw.shape[1])
        [line] = fit_lines(raw.reshape(1, -1), truth.ravel(), np.ones(truth.size))
        scores = cls(linear, line if line[0] > 0 else np.array([1.0, 0.0]))
        return scores, scores.line[0] * raw + scores.line[1]

    def log_odds(self, messages: pd.DataFrame) -> np.ndarray:
        return self.line[0] * _log_odds(self.linear.predict_proba(messages)) + self.line[1]

    def character_weights(self, messages: pd.DataFrame, intent: int) -> list[np.ndarray]:
        """Returns what each character adds to this intent's log-odds."""
        classes = len(self.linear.classes_)
        weights = self.linear.character_weights(messages, np.full(len(messages), intent))
        return [self.line[0] * SHARPNESS * classes / (classes - 1) * own for own in weights]


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(chances.clip(_EDGE, 1 - _EDGE))
