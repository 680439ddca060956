"""A linear machine over character n-grams. The title counts twice: within the text, and on its own."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from govtext_core.corpus.splitting import folds
from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, Settings, balanced_weights, softmax
from govtext_core.models.ngram_features import Counted, NgramFeatures, per_message
from govtext_core.progress import Progress
from govtext_core.text.threads import MOST_THREADS, in_threads

if TYPE_CHECKING:
    from govtext_core.models.svm import Chunk

_MOST_FEATURES, _MOST_WEIGHTS = 300_000, 25_000_000
_ENOUGH_HELD_OUT = 10_000  # further folds would not improve the calibration
SHARPNESS = 3.0  # turns margins into rough probabilities; the router calibrates them
_DOUBT = 5  # sightings of an n-gram in every class that are imagined before the real ones
_SKETCH = 256
_MOST_KEPT = 100_000_000  # counts of which each machine may keep a weighted copy


class LinearSettings(Settings, frozen=True):
    cost: float = Field(1.0, gt=0, le=100, title=N_("Cost of a training error (C)"))
    title_weight: float = Field(0.5, ge=0, le=5, title=N_("Weight of the title on its own"))
    focus: float = Field(0.4, ge=0, le=2, title=N_("Stress on n-grams that belong to few classes"))
    balanced: bool = Field(True, title=N_("Weigh all classes equally"))
    epochs: int = Field(6, ge=1, le=1000, title=N_("Epochs"))
    folds: int = Field(5, ge=0, le=20, title=N_("Folds for calibration"))


class Machine(NamedTuple):
    scales: np.ndarray  # of each feature
    weights: np.ndarray
    intercepts: np.ndarray

    def probabilities(self, features: csr_array) -> np.ndarray:
        return softmax(SHARPNESS * (features @ self.weights + self.intercepts))


class Linear(Model[LinearSettings]):
    settings_class = LinearSettings
    threads = MOST_THREADS

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        messages = pd.concat([train, validation]).sample(frac=1, random_state=self.seed)
        targets, is_original = self.targets(messages), ~messages["is_copy"].to_numpy()
        room, count = min(_MOST_FEATURES, _MOST_WEIGHTS // len(self.classes_)), self.settings.folds
        self.features_, counted, self._least = NgramFeatures.learn(
            messages, self.preparation.language, room, self.settings.title_weight, progress.part(0, 0.4)
        )
        fold = folds(targets, messages["group"].to_numpy(), max(count, 1), self.seed)
        wanted = min(count, 1 + _ENOUGH_HELD_OUT * count // len(messages)) if count > 1 else 0

        def without(number: int) -> tuple[Machine, HeldOut]:
            learn, held = fold != number, (fold == number) & is_original
            machine, chunks = self._machine(counted, targets, learn, is_original, progress.part(0.4, 1))
            opinions = [np.empty((0, len(self.classes_)))]
            for (at, _), chunk in zip(counted, chunks, strict=True) if held.any() else ():
                opinions.append(machine.probabilities(chunk.features[np.flatnonzero(held[at])]))
            return machine, HeldOut(np.vstack(opinions), targets[held])

        machines, held_out = zip(*in_threads(without, range(-1, wanted)), strict=True)
        self.machine_ = machines[0]  # no row is in fold -1
        return HeldOut(*map(np.concatenate, zip(*held_out, strict=True)))

    def _machine(
        self,
        counted: list[Counted],
        targets: np.ndarray,
        learn: np.ndarray,
        is_original: np.ndarray,
        progress: Progress,
    ) -> tuple[Machine, Sequence["Chunk"]]:
        """A machine fitted on the rows to `learn`, and every batch's features under its scales."""
        # numba is slow to import
        from govtext_core.models.svm import Chunk, ChunksOnDemand, fit_svm, messages_by_class

        classes, weigh = len(self.classes_), learn & is_original
        seen = [Chunk(per_message(counts), targets[at], np.flatnonzero(weigh[at])) for at, counts in counted]
        scales = self._scales(messages_by_class(seen, classes), weigh.sum())

        def chunk(number: int) -> Chunk:
            at, counts = counted[number]
            return Chunk(self.features_.weigh(counts, scales), targets[at], np.flatnonzero(learn[at]))

        chunks: Sequence[Chunk] = ChunksOnDemand(chunk, len(counted))
        if sum(counts.nnz for _, counts in counted) <= _MOST_KEPT:
            chunks = list(chunks)
        # With few classes each machine has many positive examples, and does better for more restraint.
        cost = self.settings.cost * min(1, 0.3 + classes / 10)
        emphasis = balanced_weights(targets[learn], classes) ** self.settings.balanced
        rng = np.random.default_rng(self.seed)
        weights, intercepts = fit_svm(chunks, cost * emphasis, cost, self.settings.epochs, rng, progress)
        # This changes no probability, and makes a weight say how far an n-gram favours a class over the rest.
        weights -= np.einsum("fk->f", weights)[:, None] / classes
        return Machine(scales, weights, intercepts), chunks

    def _scales(self, by_class: np.ndarray, messages: int) -> np.ndarray:
        """Inverse document frequency, times how unevenly the classes use the n-gram: one less its entropy."""
        # einsum is several times faster than sum along so short an axis.
        frequencies, class_sizes = np.einsum("fk->f", by_class), np.einsum("fk->k", by_class) + 1
        rates = by_class * (class_sizes.sum() / class_sizes) + _DOUBT
        totals = np.einsum("fk->f", rates)
        entropy = np.log(totals) - np.einsum("fk,fk->f", rates, np.log(rates)) / totals
        unevenness = (1 - entropy / np.float32(np.log(len(class_sizes)))).clip(1e-4)
        scales = (1 + np.log((1 + int(messages)) / (1 + frequencies))) * unevenness**self.settings.focus
        scales[0] = 0  # unknown n-grams
        return scales * (frequencies >= self._least)

    def _features(self, messages: pd.DataFrame) -> Iterator[csr_array]:
        batches = self.features_.count(messages)
        return (self.features_.weigh(batch.counts, self.machine_.scales) for batch in batches)

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return np.vstack([self.machine_.probabilities(rows) for rows in self._features(messages)])

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        """The class scores, and beside them a random projection of the n-grams, which keeps the subject."""
        weights, rng = self.machine_.weights, np.random.default_rng(0)
        signs, places = rng.choice([-1.0, 1.0], len(weights)), rng.integers(_SKETCH, size=len(weights))
        sketch = csr_array((signs, places, np.arange(len(weights) + 1)), (len(weights), _SKETCH), np.float32)
        parts = ([0.5 * (rows @ weights), (rows @ sketch).toarray()] for rows in self._features(messages))
        return np.vstack([np.hstack(part) for part in parts])

    def character_weights(self, messages: pd.DataFrame) -> list[np.ndarray]:
        return self.predict_and_weigh(messages)[1]

    def predict_and_weigh(self, messages: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
        scales, weights, _ = self.machine_
        probabilities, shares = np.empty((len(messages), len(self.classes_))), []
        for batch in self.features_.count(messages):
            probabilities[batch.at] = self.machine_.probabilities(self.features_.weigh(batch.counts, scales))
            shares += self.features_.trace(batch, scales, weights, probabilities[batch.at].argmax(axis=1))
        return probabilities, shares

    def save(self, folder: Path) -> None:
        features = {"sizes": np.array(self.features_.sizes), "buckets": self.features_.buckets}
        save_file(features | self.machine_._asdict(), folder / "linear.safetensors")

    def load(self, folder: Path) -> None:
        arrays = load_file(folder / "linear.safetensors")
        sizes, buckets = arrays.pop("sizes").tolist(), arrays.pop("buckets")
        self.features_ = NgramFeatures(sizes, buckets, self.settings.title_weight)
        self.machine_ = Machine(**arrays)

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 2 + messages * (characters + 100) / 2e6
