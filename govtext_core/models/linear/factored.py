"""A linear model whose weights are learned as a product: a vector for each n-gram, and one for each class.

Classes then share what they learn of an n-gram, which helps most where they are many and small.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from govtext_core.i18n import N_
from govtext_core.models.contract import softmax
from govtext_core.models.linear.model import SHARPNESS, Linear, LinearSettings
from govtext_core.progress import Progress

if TYPE_CHECKING:
    from govtext_core.models.linear.svm import Chunk

_BATCH = 64
_FEWEST_STEPS, _MOST_STEPS = 300, 10_000
_NGRAM_RATE, _CLASS_RATE = 0.03, 0.05  # Adagrad's, falling to nothing
_KEPT = 0.3  # of a message's n-grams in each step, so that no class rests on one of them


class Factored(Linear):
    def _separate(
        self,
        chunks: Sequence["Chunk"],
        by_class: np.ndarray,
        emphasis: np.ndarray,
        passes: int,
        progress: Progress,
    ) -> tuple[np.ndarray, np.ndarray]:
        rng, classes = np.random.default_rng(self.seed), len(self.classes_)
        width = min(32 + 2 * classes, 512)
        ngrams = np.zeros((len(by_class), width), np.float32)
        heads = rng.uniform(-1, 1, (width, classes)).astype(np.float32) / np.float32(width**0.5)
        ngram_squares, head_squares = np.full((len(ngrams), 1), 1e-10, np.float32), np.full_like(heads, 1e-10)
        # A large class starts ahead while learning and not afterwards, which favours the small ones.
        lead = -0.5 * np.log(emphasis)
        # A fold gets all the epochs too: a shorter run would be on another scale than the final one.
        steps = self.settings.epochs * sum(len(chunk.rows) for chunk in chunks) // _BATCH
        steps = min(max(steps, _FEWEST_STEPS), _MOST_STEPS)
        for step, (features, targets) in zip(range(steps), _batches(chunks, rng), strict=False):
            progress(N_("Training"), step / steps)
            used, rows = _thinned(features, rng)
            vectors, rate = ngrams[used], 1 - step / steps
            means = rows @ vectors
            errors = softmax(means @ heads + lead).astype(np.float32)
            errors[np.arange(len(targets)), targets] -= 1
            ngram_slopes, head_slopes = rows.T @ (errors @ heads.T), means.T @ errors
            ngram_squares[used, 0] += np.einsum("fw,fw->f", ngram_slopes, ngram_slopes) / width
            head_squares += head_slopes**2
            ngrams[used] = vectors - ngram_slopes * (rate * _NGRAM_RATE / np.sqrt(ngram_squares[used]))
            heads -= head_slopes * (rate * _CLASS_RATE / np.sqrt(head_squares))
        return ngrams @ (heads / np.float32(SHARPNESS)), np.zeros(classes, np.float32)

    @classmethod
    def seconds(cls, settings: LinearSettings, messages: int, characters: float, on_gpu: bool) -> float:
        return 4 * super().seconds(settings, messages, characters, on_gpu)


def _batches(chunks: Sequence["Chunk"], rng: np.random.Generator) -> Iterator[tuple[csr_array, np.ndarray]]:
    """Yields batches of features and targets, going round the rows for as long as it is asked."""
    for number in itertools.cycle(range(len(chunks))):
        features, targets, rows = chunks[number]
        for batch in np.array_split(rng.permutation(rows), math.ceil(len(rows) / _BATCH) or 1):
            yield features[batch], targets[batch]


def _thinned(features: csr_array, rng: np.random.Generator) -> tuple[np.ndarray, csr_array]:
    """Drop n-grams at random. Gives the columns that are still in use, and the rows over those alone."""
    features.data *= (rng.random(features.nnz, np.float32) < _KEPT) / np.float32(_KEPT)
    features.eliminate_zeros()
    used, columns = np.unique(features.indices, return_inverse=True)
    return used, csr_array((features.data, columns, features.indptr), (features.shape[0], len(used)))
