"""Character n-grams and a linear machine. The title counts twice: within the text, and on its own."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from govtext_core.corpus.splitting import folds
from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, Settings, balanced_weights, softmax
from govtext_core.progress import Progress
from govtext_core.text.ngrams import BUCKETS, Characters, batches, bucket, count_ngrams
from govtext_core.text.preparation import joined

_TITLE_SALT = 0x2A5A5A  # moves the title's n-grams into buckets of their own
_MOST_FEATURES, _MOST_WEIGHTS = 300_000, 25_000_000
_ENOUGH_HELD_OUT = 10_000  # further folds would not improve the calibration
_SHARPNESS = 3.0  # turns margins into rough probabilities; the router calibrates them
_SKETCH = 256


class LinearSettings(Settings, frozen=True):
    cost: float = Field(1.0, gt=0, le=100, title=N_("Cost of a training error (C)"))
    title_weight: float = Field(0.5, ge=0, le=5, title=N_("Weight of the title on its own"))
    focus: float = Field(0.4, ge=0, le=2, title=N_("Stress on n-grams that belong to few classes"))
    balanced: bool = Field(True, title=N_("Weigh all classes equally"))
    epochs: int = Field(6, ge=1, le=1000, title=N_("Epochs"))
    folds: int = Field(5, ge=0, le=20, title=N_("Folds for calibration"))


class Machine(NamedTuple):
    scales: np.ndarray  # of each feature. Feature 0 stands for all unknown n-grams, and its scale is 0.
    weights: np.ndarray
    intercepts: np.ndarray


class Linear(Model[LinearSettings]):
    settings_class = LinearSettings

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        messages = pd.concat([train, validation]).sample(frac=1, random_state=self.seed)
        targets, is_original = self.targets(messages), ~messages["is_copy"].to_numpy()
        counts = self._learn_features(messages, progress.part(0, 0.4))
        fold = folds(targets, messages["group"].to_numpy(), max(self.settings.folds, 1), self.seed)
        wanted = min(self.settings.folds, 1 + _ENOUGH_HELD_OUT * self.settings.folds // len(messages))
        held_out_folds = range(wanted if self.settings.folds > 1 else 0)

        def machine(left_out: int) -> Machine:
            learn = fold != left_out
            return self._machine(counts, targets, learn, learn & is_original, progress.part(0.4, 1))

        def hold_out(number: int) -> tuple[np.ndarray, np.ndarray]:
            rows, fitted = (fold == number) & is_original, machine(number)
            scores = [self._scores(_of_messages(chunk, rows[at]), fitted) for at, chunk in counts]
            return softmax(_SHARPNESS * np.vstack(scores)), targets[rows]

        # Each machine holds its own weighted copy of the data, so a large corpus gets one at a time.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 1 + 200_000 // len(messages))) as pool:
            final = pool.submit(machine, -1)
            held_out = [(np.empty((0, len(self.classes_))), targets[:0]), *pool.map(hold_out, held_out_folds)]
        self.machine_ = final.result()
        return HeldOut(*map(np.concatenate, zip(*held_out, strict=True)))

    def _learn_features(self, messages: pd.DataFrame, progress: Progress) -> list[tuple[slice, csr_array]]:
        """Choose the n-gram sizes and the commonest buckets; return each batch's counts of them."""
        # In a long Chinese text, pairs of characters say enough, and triples only add noise.
        is_long = np.mean([len(body) for body in messages["body"].tolist()]) > 200
        self.sizes_ = [2, 3, 4, 5] if self.preparation.language != "zh" else [1, 2] if is_long else [1, 2, 3]
        counts, frequencies = [], np.zeros(BUCKETS, dtype=np.int64)
        for at, _, chunk in self._count(messages):
            progress(N_("Counting character n-grams"), at.start / len(messages))
            np.add.at(frequencies, chunk.indices, 1)
            counts.append((at, chunk))
        room = min(_MOST_FEATURES, _MOST_WEIGHTS // len(self.classes_))
        seen = frequencies[frequencies > 0]
        self.min_count_ = 1 + int(np.partition(seen, -room)[-room] if len(seen) > room else 0)
        self._know(np.flatnonzero(frequencies >= self.min_count_).astype(np.int32))
        return [(at, self._known(chunk)) for at, chunk in counts]

    def _machine(
        self,
        counts: list[tuple[slice, csr_array]],
        targets: np.ndarray,
        learn: np.ndarray,
        weigh: np.ndarray,
        progress: Progress,
    ) -> Machine:
        from govtext_core.models.svm import Chunk, fit_svm, messages_by_class  # numba is slow to import

        classes = len(self.classes_)
        originals = [Chunk(_paired(chunk), targets[at], np.flatnonzero(weigh[at])) for at, chunk in counts]
        scales = self._scales(messages_by_class(originals, classes), weigh.sum())
        chunks = [
            Chunk(_paired(self._weighted(chunk, scales)), targets[at], np.flatnonzero(learn[at]))
            for at, chunk in counts
        ]
        # With few classes each machine has many positive examples, and does better for more restraint.
        cost = self.settings.cost * min(1, 0.3 + classes / 10)
        emphasis = balanced_weights(targets[learn], classes) ** self.settings.balanced
        rng = np.random.default_rng(self.seed)

        def report(done: float) -> None:
            progress(N_("Training"), done)

        return Machine(scales, *fit_svm(chunks, cost * emphasis, cost, self.settings.epochs, rng, report))

    def _scales(self, by_class: np.ndarray, messages: int) -> np.ndarray:
        """Inverse document frequency, times how unevenly the classes use the n-gram (one less its entropy)."""
        frequencies, class_sizes = by_class @ np.ones(by_class.shape[1], np.float32), by_class.sum(axis=0) + 1
        rates = by_class * (class_sizes.sum() / class_sizes) + 5  # five sightings' worth of doubt
        totals = np.einsum("fk->f", rates)
        entropy = np.log(totals) - np.einsum("fk,fk->f", rates, np.log(rates)) / totals
        unevenness = (1 - entropy / np.log(len(class_sizes))).clip(1e-4)
        scales = (1 + np.log((1 + messages) / (1 + frequencies))) * unevenness**self.settings.focus
        scales[0] = 0
        return (scales * (frequencies >= self.min_count_)).astype(np.float32)

    def _count(self, messages: pd.DataFrame) -> Iterator[tuple[slice, Characters, csr_array]]:
        """Batches with two rows for each message: its whole text, then its title."""
        texts, titles = joined(messages), messages["title"].tolist()
        for at in batches(texts):
            characters = Characters.of(
                [text for pair in zip(texts[at], titles[at], strict=True) for text in pair]
            )
            salts = np.tile(np.array([0, _TITLE_SALT], dtype=np.uint32), at.stop - at.start)
            counts = count_ngrams(characters, self.sizes_, salts)
            counts.data = 1 + np.log(counts.data)
            yield at, characters, counts

    def _know(self, buckets: np.ndarray) -> None:
        self.buckets_ = buckets
        self._feature_of = np.zeros(BUCKETS, dtype=np.int32)
        self._feature_of[buckets] = np.arange(1, len(buckets) + 1)

    def _known(self, counts: csr_array) -> csr_array:
        counts.indices[:] = self._feature_of.take(counts.indices)
        return csr_array(
            (counts.data, counts.indices, counts.indptr), (counts.shape[0], len(self.buckets_) + 1)
        )

    def _row_factors(self, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """What brings a text to length one, and a title to its weight."""
        squares = np.add.reduceat(np.append(values * values, np.float32(0)), starts[:-1])
        lengths = np.tile(np.array([1, self.settings.title_weight], np.float32), len(squares) // 2)
        return lengths / np.sqrt(squares.clip(1e-12))

    def _weighted(self, counts: csr_array, scales: np.ndarray) -> csr_array:
        values = counts.data * scales.take(counts.indices)
        values *= np.repeat(self._row_factors(values, counts.indptr), np.diff(counts.indptr))
        return csr_array((values, counts.indices, counts.indptr), counts.shape)

    def _scores(self, counts: csr_array, machine: Machine) -> np.ndarray:
        return _paired(self._weighted(counts, machine.scales)) @ machine.weights + machine.intercepts

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        scores = [self._scores(self._known(counts), self.machine_) for *_, counts in self._count(messages)]
        return softmax(_SHARPNESS * np.vstack(scores))

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        """The class scores, and beside them a random projection of the n-grams, which keeps the subject."""
        scales, weights, _ = self.machine_
        rng = np.random.default_rng(0)
        signs, places = rng.choice([-1.0, 1.0], len(scales)), rng.integers(_SKETCH, size=len(scales))
        sketch = csr_array((signs, places, np.arange(len(scales) + 1)), (len(scales), _SKETCH), np.float32)
        features = (
            _paired(self._weighted(self._known(counts), scales)) for *_, counts in self._count(messages)
        )
        return np.vstack(
            [np.hstack([0.5 * (rows @ weights), (rows @ sketch).toarray()]) for rows in features]
        )

    def character_weights(self, messages: pd.DataFrame) -> list[np.ndarray]:
        """An n-gram's pull towards the predicted class is shared among its characters."""
        scales, weights, _ = self.machine_
        lengths = np.array([len(text) for text in joined(messages)])
        centres = weights.mean(axis=1)
        explanations = []
        for at, characters, counts in self._count(messages):
            counts = self._known(counts)
            message, is_title = np.divmod(characters.rows, 2)
            predicted = self._scores(counts, self.machine_).argmax(axis=1).take(message)
            shares = np.zeros(len(message), dtype=np.float32)
            for size, hashes, whole in characters.ngrams(self.sizes_):
                count = len(whole)
                features = self._feature_of.take(bucket(hashes) ^ is_title[:count] * _TITLE_SALT)
                pull = weights.take(features * weights.shape[1] + predicted[:count]) - centres.take(features)
                pull *= scales.take(features) * whole / size
                for offset in range(size):
                    shares[offset : offset + count] += pull
            factors = self._row_factors(counts.data * scales.take(counts.indices), counts.indptr)
            # Each text is laid out with the two spaces around it, which are cut off again.
            ends = np.cumsum(lengths[at] + 2)
            places = (ends - lengths[at] - 1).take(message) + characters.places
            laid_out = np.bincount(places, shares * factors.take(characters.rows), ends[-1])
            explanations += [text[1:-1] for text in np.split(laid_out, ends[:-1])]
        return explanations

    def save(self, folder: Path) -> None:
        arrays = {"sizes": np.array(self.sizes_), "buckets": self.buckets_, **self.machine_._asdict()}
        save_file(arrays, folder / "linear.safetensors")

    def load(self, folder: Path) -> None:
        arrays = load_file(folder / "linear.safetensors")
        self.sizes_ = arrays.pop("sizes").tolist()
        self._know(arrays.pop("buckets"))
        self.machine_ = Machine(**arrays)

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 1 + messages * (characters + 100) / 2e6


def _paired(counts: csr_array) -> csr_array:
    """One row for each message, of its two."""
    shape = counts.shape[0] // 2, counts.shape[1]
    return csr_array((counts.data, counts.indices, counts.indptr[::2].copy()), shape)


def _of_messages(counts: csr_array, chosen: np.ndarray) -> csr_array:
    return counts[np.flatnonzero(np.repeat(chosen, 2))]
