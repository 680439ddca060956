"""A linear model over character n-grams: a support vector machine, blended with naive Bayes and centroids.

The title counts twice: within the text, and on its own.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from govtext_core.i18n import N_
from govtext_core.models.blending import blend_weights
from govtext_core.models.contract import HeldOut, Model, Settings, balanced_weights, softmax
from govtext_core.models.cross_validation import ALL, Folds
from govtext_core.models.linear.features import Counted, NgramFeatures, per_message
from govtext_core.progress import Progress
from govtext_core.text.ngrams import Characters
from govtext_core.text.threads import MOST_THREADS, in_threads

if TYPE_CHECKING:
    from govtext_core.models.linear.svm import Chunk

_MOST_FEATURES, _MOST_WEIGHTS = 300_000, 25_000_000
SHARPNESS = 3.0  # turns margins into rough probabilities; the router calibrates them
_IMAGINED = 5  # sightings of an n-gram in every class that are imagined before the real ones
_SMOOTHING = 0.03  # of naive Bayes
_SKETCH = 256
_SHORT_BODY = 200  # characters
_UNEVEN = 8  # times the median class's size, from which the largest makes balancing a risk
_FEW_EXAMPLES = 20
_MOST_KEPT = 100_000_000  # counts of which each fold may keep a weighted copy


class LinearSettings(Settings, frozen=True):
    cost: float = Field(1.0, gt=0, le=100, title=N_("Cost of a training error (C)"))
    title_weight: float = Field(0.5, ge=0, le=5, title=N_("Weight of the title on its own"))
    focus: float = Field(0.4, ge=0, le=2, title=N_("Stress on n-grams that belong to few classes"))
    balanced: bool = Field(True, title=N_("Weigh all classes equally, as far as that helps"))
    epochs: int = Field(6, ge=1, le=1000, title=N_("Epochs"))
    folds: int = Field(5, ge=0, le=20, title=N_("Folds for calibration"))


class LinearScorer(NamedTuple):
    scales: np.ndarray  # of each feature
    weights: np.ndarray
    intercepts: np.ndarray

    def scores(self, features: csr_array) -> np.ndarray:
        return features @ self.weights + self.intercepts

    def probabilities(self, features: csr_array) -> np.ndarray:
        return softmax(SHARPNESS * self.scores(features))


class Linear(Model[LinearSettings]):
    settings_class = LinearSettings
    threads = MOST_THREADS

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        return self._fit_folds(
            Folds.of(train, validation, self.classes_, self.seed, self.settings.folds), progress
        )

    def fit_folds(self, folds: Folds, classes: list[str], progress: Progress) -> Self:
        """Does what `fit` does, on folds of the caller's choosing."""
        self.classes_ = classes
        self.held_out_ = self._fit_folds(folds, progress)
        return self

    def fit_and_cross_predict(
        self, messages: pd.DataFrame, classes: list[str], asked: pd.DataFrame, progress: Progress
    ) -> np.ndarray:
        """Learns from the messages, and returns probabilities for `asked`: out of fold for any among them."""
        folds = Folds.of(messages, messages.iloc[:0], classes, self.seed).covering(asked.index)
        held_out = self.fit_folds(folds, classes, progress).held_out_
        places, probabilities = held_out.rows.get_indexer(asked.index), np.empty((len(asked), len(classes)))
        probabilities[places >= 0] = held_out.probabilities[places[places >= 0]]
        probabilities[places < 0] = self.predict_proba(asked[places < 0])
        return probabilities

    def _fit_folds(self, folds: Folds, progress: Progress) -> HeldOut:
        sizes = np.bincount(folds.targets[folds.is_original], minlength=len(self.classes_))
        self._is_uneven = sizes.max() > _UNEVEN * np.median(sizes)
        self._has_long_tail = self._is_uneven and np.median(sizes) < _FEW_EXAMPLES
        room = min(_MOST_FEATURES, _MOST_WEIGHTS // len(self.classes_))
        self.features_ = NgramFeatures(self._sizes(folds.messages), self.settings.title_weight, self._lay_out)
        counted, least = self.features_.learn(folds.messages, room, progress.part(0, 0.4))
        self._least = max(least, 2) if self._has_long_tail else least  # or one message would define a class

        def without(number: int) -> tuple[list[LinearScorer], np.ndarray]:
            scorers, chunks = self._scorers(counted, folds, number, progress.part(0.4, 1))
            if number == ALL:
                return scorers, np.empty((len(scorers), 0, len(self.classes_)), np.float32)
            held, pairs = folds.held(number), zip(counted, chunks, strict=True)
            batches = (chunk.features[np.flatnonzero(held[at])] for (at, _), chunk in pairs)
            return [], np.hstack([[scorer.scores(rows) for scorer in scorers] for rows in batches])

        (scorers, *_), by_fold = zip(*in_threads(without, [ALL, *folds.numbers]), strict=True)
        return self._blend(scorers, np.concatenate(by_fold, axis=1), folds)

    def _blend(self, scorers: list[LinearScorer], out_of_fold: np.ndarray, folds: Folds) -> HeldOut:
        """The scorers see the same features, so their blend is one scorer, and as quick."""
        # Small classes may need a lift, having shown only some of their wording, or the opposite, if their
        # labels are noisy. A held-out row must not count towards the size of its own class.
        lifts = {
            number: _lift(folds.targets[folds.learned(number)], len(self.classes_))
            for number in (ALL, *folds.numbers)
        }
        held_lifts = np.vstack(
            [np.tile(lift, (folds.held(number).sum(), 1)) for number, lift in lifts.items()]
        )
        machines = len(self._balancings(folds))
        start = [1 / machines] * machines + [0] * (len(scorers) + 1 - machines)
        *shares, lifted = blend_weights([*out_of_fold, held_lifts], folds.held_targets, start).astype(
            np.float32
        )
        weights = sum(share * scorer.weights for share, scorer in zip(shares, scorers, strict=True))
        # This changes no probability, and makes a weight say how far an n-gram favours a class over the rest.
        weights -= np.einsum("fk->f", weights)[:, None] / len(self.classes_)
        intercepts = np.dot(shares, [scorer.intercepts for scorer in scorers]) + lifted * lifts[ALL]
        self.scorer_ = LinearScorer(scorers[0].scales, weights, intercepts.astype(np.float32))
        blended = np.tensordot(shares, out_of_fold, axes=1) + lifted * held_lifts
        return folds.held_out(softmax(SHARPNESS * blended))

    def _sizes(self, messages: pd.DataFrame) -> list[int]:
        if self.preparation.language != "zh":
            return [2, 3, 4, 5]
        # Triples add only noise in a long text, and where most classes have too few examples to repeat one.
        return [1, 2, 3] if is_short(messages) and not self._has_long_tail else [1, 2]

    def _balancings(self, folds: Folds) -> list[float]:
        """Returns how far each machine balances the classes, from 0 to 1. Held-out rows weigh them."""
        if not self.settings.balanced:
            return [0]
        if not self._is_uneven:
            return [1]
        return [0, 1] if folds.numbers else [0.3]  # about what those rows choose on real hotlines

    def _lay_out(self, texts: Sequence[str]) -> Characters:
        return Characters.of(texts)

    def _scorers(
        self, counted: list[Counted], folds: Folds, number: int, progress: Progress
    ) -> tuple[list[LinearScorer], Sequence["Chunk"]]:
        """Returns the scorers that learn without this fold, and every batch's features under their scales."""
        from govtext_core.models.linear.svm import (  # numba is slow to import
            Chunk,
            ChunksOnDemand,
            totals_by_class,
        )

        classes, targets, learn = len(self.classes_), folds.targets, folds.learned(number)
        weigh = learn & folds.is_original
        seen = [Chunk(per_message(counts), targets[at], np.flatnonzero(weigh[at])) for at, counts in counted]
        by_class = totals_by_class(seen, classes, weighted=False)
        scales = self._scales(by_class, weigh.sum())

        def chunk(batch: int) -> Chunk:
            at, counts = counted[batch]
            return Chunk(self.features_.weigh(counts, scales), targets[at], np.flatnonzero(learn[at]))

        chunks: Sequence[Chunk] = ChunksOnDemand(chunk, len(counted))
        if sum(counts.nnz for _, counts in counted) <= _MOST_KEPT:
            chunks = list(chunks)
        equalising = balanced_weights(targets[learn], classes)
        # The later passes change little, and a fold's machine is only consulted.
        passes = self.settings.epochs if number == ALL else (self.settings.epochs + 1) // 2
        scorers = [
            LinearScorer(scales, *self._separate(chunks, by_class, equalising**balancing, passes, progress))
            for balancing in self._balancings(folds)
        ]
        if folds.numbers:  # only held-out rows can say how much the simpler two are worth
            masses = totals_by_class(chunks, classes, weighted=True)
            sizes = np.bincount(targets[learn], minlength=classes).clip(1).astype(np.float32)
            scorers += [
                LinearScorer(scales, *_bayes(masses)),
                LinearScorer(scales, *_centroids(masses / sizes)),
            ]
        return scorers, chunks

    def _separate(
        self,
        chunks: Sequence["Chunk"],
        by_class: np.ndarray,
        emphasis: np.ndarray,
        passes: int,
        progress: Progress,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the support vector machine's weights and intercepts."""
        from govtext_core.models.linear.svm import fit_svm

        # With few classes each machine has many positive examples, and does better for more restraint.
        cost = self.settings.cost * min(1, 0.3 + len(self.classes_) / 10)
        rng = np.random.default_rng(self.seed)
        return fit_svm(chunks, cost * emphasis, cost, passes, rng, progress)

    def _scales(self, by_class: np.ndarray, messages: int) -> np.ndarray:
        """Returns each n-gram's inverse document frequency, times how unevenly the classes use it."""
        # einsum is several times faster than sum along so short an axis.
        frequencies = np.einsum("fk->f", by_class)
        scales = 1 + np.log((1 + int(messages)) / (1 + frequencies)).clip(0)
        if self.preparation.language != "zh":  # there, one rare word makes a dozen rare n-grams
            scales = np.sqrt(scales)
        if not self._has_long_tail:  # there, any n-gram of a tiny class seems to belong to it
            scales *= _unevenness(by_class) ** self.settings.focus
        scales[0] = 0  # unknown n-grams
        return scales * (frequencies >= self._least)

    def _features(self, messages: pd.DataFrame) -> Iterator[csr_array]:
        batches = self.features_.count(messages)
        return (self.features_.weigh(batch.counts, self.scorer_.scales) for batch in batches)

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return np.vstack([self.scorer_.probabilities(rows) for rows in self._features(messages)])

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        """Returns the class scores beside a random projection of the n-grams, which keeps the subject."""
        weights, rng = self.scorer_.weights, np.random.default_rng(0)
        signs, places = rng.choice([-1.0, 1.0], len(weights)), rng.integers(_SKETCH, size=len(weights))
        sketch = csr_array((signs, places, np.arange(len(weights) + 1)), (len(weights), _SKETCH), np.float32)
        parts = ([0.5 * (rows @ weights), (rows @ sketch).toarray()] for rows in self._features(messages))
        return np.vstack([np.hstack(part) for part in parts])

    def character_weights(self, messages: pd.DataFrame, classes: np.ndarray) -> list[np.ndarray]:
        return self.features_.spread(messages, self.scorer_.scales, self.scorer_.weights, classes)

    def predict_and_weigh(self, messages: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
        scales, weights, _ = self.scorer_
        probabilities, shares = np.empty((len(messages), len(self.classes_))), []
        for batch in self.features_.count(messages):
            probabilities[batch.at] = self.scorer_.probabilities(self.features_.weigh(batch.counts, scales))
            shares += self.features_.trace(batch, scales, weights, probabilities[batch.at].argmax(axis=1))
        return probabilities, shares

    def save(self, folder: Path) -> None:
        features = {"sizes": np.array(self.features_.sizes), "buckets": self.features_.buckets}
        save_file(features | self.scorer_._asdict(), folder / "linear.safetensors")

    def load(self, folder: Path) -> None:
        arrays = load_file(folder / "linear.safetensors")
        self.features_ = NgramFeatures(
            arrays.pop("sizes").tolist(), self.settings.title_weight, self._lay_out
        )
        self.features_.keep(arrays.pop("buckets"))
        self.scorer_ = LinearScorer(**arrays)

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 2 + messages * (characters + 100) / 2e6


def is_short(messages: pd.DataFrame) -> bool:
    return bool(np.mean([len(body) for body in messages["body"].tolist()]) <= _SHORT_BODY)


def _lift(targets: np.ndarray, classes: int) -> np.ndarray:
    lift = -np.log(np.bincount(targets, minlength=classes) + np.float32(0.5), dtype=np.float32)
    return lift - lift.mean()


def _unevenness(by_class: np.ndarray) -> np.ndarray:
    """Returns one less the entropy of each n-gram's rates in the classes."""
    class_sizes = np.einsum("fk->k", by_class) + 1
    rates = by_class * (class_sizes.sum() / class_sizes) + _IMAGINED
    totals = np.einsum("fk->f", rates)
    entropy = np.log(totals) - np.einsum("fk,fk->f", rates, np.log(rates)) / totals
    return (1 - entropy / np.float32(np.log(len(class_sizes)))).clip(1e-4)


def _bayes(masses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fits naive Bayes, with all classes at one size. It helps where classes are many or texts short."""
    sizes = np.einsum("fk->k", masses).clip(1e-9)
    return np.log(masses * (sizes.mean() / sizes) + _SMOOTHING), np.zeros_like(sizes)


def _centroids(means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scores how far a message lies from the middle towards each class's mean."""
    middle = np.einsum("fk->f", means) / means.shape[1]
    directions = means - middle[:, None]
    return directions, -middle @ directions
