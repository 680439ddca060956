"""What every model can do. Its tables come from `Preparation.messages`.

They have `title`, `body`, `original` and the user's other columns. Those given to `fit` also have `label`,
`group` (shared by near-duplicates, and by a message and its copies), `time` and `is_copy`.
"""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel

from govtext_core.i18n import UserError
from govtext_core.pretrained import Device
from govtext_core.progress import SILENT, Progress
from govtext_core.text.preparation import Preparation, joined

Preset = Literal["tuned", "paper"]


class Settings(BaseModel, frozen=True, extra="forbid"):
    """The defaults are the `tuned` preset. The fields draw the form, the flags and the saved JSON."""

    paper: ClassVar[dict[str, Any]] = {}  # where the published settings differ from the defaults


class Span(NamedTuple):
    """A word of `joined(messages)`, and how far it speaks for a class (or against it)."""

    start: int
    end: int
    weight: float


class HeldOut(NamedTuple):
    """Predictions for messages that were not learned from: calibration and thresholds rest on them."""

    probabilities: np.ndarray
    targets: np.ndarray
    rows: pd.Index = pd.Index([])  # the messages' own, in the table that `fit` was given


S = TypeVar("S", bound=Settings)


class Model(ABC, Generic[S]):
    settings_class: ClassVar[type[Settings]]
    threads: ClassVar[int] = 1  # batches that it may be given at once; torch uses every core by itself
    classes_: list[str]
    held_out_: HeldOut

    def __init__(self, settings: S, preparation: Preparation, seed: int = 0, device: Device = "auto") -> None:
        self.settings = settings
        self.preparation = preparation
        self.seed = seed
        self.device = device
        self.findings_: dict[str, pd.DataFrame] = {}  # tables for the analyst, by untranslated heading

    def fit(
        self,
        train: pd.DataFrame,
        validation: pd.DataFrame,
        unlabelled: pd.DataFrame | None = None,
        progress: Progress = SILENT,
    ) -> Self:
        """Learns from `train`. `validation` may be empty, and holds only classes that `train` has."""
        self.classes_ = sorted(set(train["label"]))
        held_out = self._fit(
            train, validation, train.iloc[:0] if unlabelled is None else unlabelled, progress
        )
        if held_out is None:
            held_out = HeldOut(self.predict_proba(validation), self.targets(validation), validation.index)
        self.held_out_ = held_out
        return self

    def targets(self, messages: pd.DataFrame) -> np.ndarray:
        return pd.Index(self.classes_).get_indexer(messages["label"])

    def predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        """Returns a row for each message and a column for each of `classes_`."""
        return self._predict_proba(messages) if len(messages) else np.empty((0, len(self.classes_)))

    def predict_and_weigh(self, messages: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
        """Returns `predict_proba`, and `character_weights` for the likeliest classes, sharing the work."""
        probabilities = self.predict_proba(messages)
        classes = probabilities.argmax(axis=1)
        return probabilities, self.character_weights(messages, classes) if len(messages) else []

    def explain(self, messages: pd.DataFrame, classes: np.ndarray) -> list[list[Span]]:
        """Returns the words that bear on each message's given class, the strongest in favour first."""
        explanations = []
        for text, weights in zip(joined(messages), self.character_weights(messages, classes), strict=True):
            totals = np.concatenate([[0], np.cumsum(weights)]).tolist()
            spans = [
                Span(*at, totals[at[1]] - totals[at[0]]) for at in self.preparation.segmenter.spans(text)
            ]
            explanations.append(
                sorted((span for span in spans if span.weight), key=lambda span: -span.weight)
            )
        return explanations

    @abstractmethod
    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut | None:
        """Learn. A model that ends up learning from the validation rows returns its own held-out rows."""

    @abstractmethod
    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray: ...

    @abstractmethod
    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        """Returns a dense vector for each message: how the model sees it."""

    @abstractmethod
    def character_weights(self, messages: pd.DataFrame, classes: np.ndarray) -> list[np.ndarray]:
        """Returns, for each text of `joined(messages)`, every character's share in its given class."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was learned into an empty folder: no pickle, and no message."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote. The settings and `classes_` are already in place."""

    @classmethod
    @abstractmethod
    def seconds(cls, settings: S, messages: int, characters: float, on_gpu: bool) -> float:
        """Estimates how long `fit` takes on so many messages of this mean length, on two cores."""


def damaged(name: str) -> UserError:
    return UserError("The model is damaged: {name} is missing or has changed. Copy it again.", name=name)


def balanced_weights(targets: np.ndarray, classes: int) -> np.ndarray:
    """Returns a weight for each class that gives all classes the same total."""
    return (len(targets) / classes / np.bincount(targets, minlength=classes).clip(1)).astype(np.float32)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Works in double precision, so that calibration can still tell very small probabilities apart."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(axis=1, keepdims=True)
