"""Small linear models beside the main one. Each reads a place, a closing request or the inputs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from govtext_core.models.linear.model import Linear, LinearSettings
from govtext_core.progress import Progress
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.text.preparation import Preparation

_SETTINGS = LinearSettings.model_validate({"title_weight": 0.7})
_LEAST = 1e-6  # no single reader may rule an answer out


@dataclass(frozen=True, eq=False)
class Reader:
    """Its classes are numbers from 0, and it takes prepared messages."""

    model: Linear
    temperature: float

    @classmethod
    def learn(
        cls,
        examples: pd.DataFrame,
        classes: int,
        asked: pd.DataFrame,
        preparation: Preparation,
        seed: int,
        progress: Progress,
    ) -> tuple[Self, np.ndarray]:
        """Also returns `logs(asked)`, where a message that is among the examples is answered out of fold."""
        names = [str(number) for number in range(classes)]
        examples = examples.assign(label=examples["label"].astype("str"))
        model = Linear(_SETTINGS, preparation, seed)
        probabilities = model.fit_and_cross_predict(examples, names, asked, progress)
        reader = cls(model, fit_temperature(model.held_out_))
        return reader, reader._logs(probabilities)

    def logs(self, messages: pd.DataFrame) -> np.ndarray:
        """Returns the logarithms of calibrated probabilities."""
        return self._logs(self.model.predict_proba(messages))

    def _logs(self, probabilities: np.ndarray) -> np.ndarray:
        return np.log(calibrate(probabilities, self.temperature) + _LEAST).astype(np.float32)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self.model.save(folder)

    @classmethod
    def load(cls, folder: Path, temperature: float, preparation: Preparation) -> Self:
        model = Linear(_SETTINGS, preparation)
        model.load(folder)
        model.classes_ = [str(number) for number in range(len(model.scorer_.intercepts))]
        return cls(model, temperature)
