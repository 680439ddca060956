"""The linear model's view of a message: weighted character n-grams of its whole text, and of its title.

Counts have two rows for each message, the text's and then the title's, so that each is scaled on its own.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.ngrams import BUCKETS, Characters, batches, bucket, count_ngrams, numbering
from govtext_core.text.preparation import joined
from govtext_core.text.threads import in_threads

_TITLE_SALT = 0x2A5A5A  # moves the title's n-grams into buckets of their own


class Counted(NamedTuple):
    at: slice  # these messages' places
    counts: csr_array  # one plus the logarithm of each count


class Traceable(NamedTuple):
    """Messages whose n-grams have been counted, with what it takes to trace them back to characters."""

    at: slice
    counts: csr_array
    characters: Characters
    lengths: np.ndarray  # of the texts


class NgramFeatures:
    """Feature 0 stands for every n-gram outside `buckets`."""

    def __init__(
        self, sizes: list[int], title_weight: float, lay_out: Callable[[Sequence[str]], Characters]
    ) -> None:
        self.sizes, self.title_weight, self._lay_out = sizes, title_weight, lay_out

    def keep(self, buckets: np.ndarray) -> None:
        self.buckets, self._feature_of = buckets, numbering(buckets)

    def learn(self, messages: pd.DataFrame, room: int, progress: Progress) -> tuple[list[Counted], int]:
        """Keep at most `room` of the commonest n-grams. Gives the counts, and the rarest one's frequency."""
        counted, frequencies = [], np.zeros(BUCKETS, dtype=np.int64)
        texts, titles = joined(messages), messages["title"].tolist()

        def count(at: slice) -> Counted:
            return Counted(at, _count(self._characters(texts[at], titles[at]), self.sizes))

        for batch in in_threads(count, list(batches(texts))):
            progress(N_("Counting character n-grams"), batch.at.start / len(messages))
            counted.append(batch)
            np.add.at(frequencies, batch.counts.indices, 1)
        seen = frequencies[frequencies > 0]
        least = 1 + int(np.partition(seen, -room)[-room] if len(seen) > room else 0)
        self.keep(np.flatnonzero(frequencies >= least).astype(np.int32))
        return [Counted(at, self._known(counts)) for at, counts in counted], least

    def count(self, messages: pd.DataFrame) -> Iterator[Traceable]:
        texts, titles = joined(messages), messages["title"].tolist()
        for at in batches(texts):
            characters, lengths = self._characters(texts[at], titles[at]), np.array([*map(len, texts[at])])
            yield Traceable(at, self._known(_count(characters, self.sizes)), characters, lengths)

    def weigh(self, counts: csr_array, scales: np.ndarray) -> csr_array:
        """A row for each message: its scaled text at length one, beside its title at the title's weight."""
        values = counts.data * scales.take(counts.indices)
        values *= np.repeat(self._row_factors(values, counts.indptr), np.diff(counts.indptr))
        return per_message(csr_array((values, counts.indices, counts.indptr), counts.shape))

    def spread(
        self, messages: pd.DataFrame, scales: np.ndarray, weights: np.ndarray, classes: np.ndarray
    ) -> list[np.ndarray]:
        """Shares each n-gram's weight for its message's class among its characters."""
        batches = self.count(messages)
        return [text for batch in batches for text in self.trace(batch, scales, weights, classes[batch.at])]

    def trace(
        self, batch: Traceable, scales: np.ndarray, weights: np.ndarray, classes: np.ndarray
    ) -> list[np.ndarray]:
        """Does what `spread` does, for messages that have been counted."""
        _, counts, characters, lengths = batch
        run = np.diff(characters.starts)
        salts, chosen = _salts(len(run)).repeat(run), classes.astype(np.int32).repeat(2).repeat(run)
        shares = np.zeros(len(salts), dtype=np.float32)
        for size, hashes, whole in characters.ngrams(self.sizes):
            count = len(whole)
            features = self._feature_of.take(bucket(hashes) ^ salts[:count])
            contributions = weights.take(features * weights.shape[1] + chosen[:count]) * scales.take(features)
            contributions *= whole / np.float32(size)
            for offset in range(size):
                shares[offset : offset + count] += contributions
        shares *= self._row_factors(counts.data * scales.take(counts.indices), counts.indptr).repeat(run)
        # Each text is laid out with the two spaces around it, which are cut off again.
        ends = np.cumsum(lengths + 2)
        starts = ends - lengths - 1
        laid_out = np.bincount(starts.repeat(2).repeat(run) + characters.places, shares, ends[-1])
        return [laid_out[start : end - 1] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _characters(self, texts: list[str], titles: list[str]) -> Characters:
        return self._lay_out([text for pair in zip(texts, titles, strict=True) for text in pair])

    def _known(self, counts: csr_array) -> csr_array:
        counts.indices[:] = self._feature_of.take(counts.indices)
        return csr_array(
            (counts.data, counts.indices, counts.indptr), (counts.shape[0], len(self.buckets) + 1)
        )

    def _row_factors(self, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
        squares = np.add.reduceat(np.append(values * values, np.float32(0)), starts[:-1])
        lengths = np.tile(np.array([1, self.title_weight], np.float32), len(squares) // 2)
        return lengths / np.sqrt(squares.clip(1e-12))


def per_message(counts: csr_array) -> csr_array:
    shape = counts.shape[0] // 2, counts.shape[1]
    return csr_array((counts.data, counts.indices, counts.indptr[::2].copy()), shape)


def _salts(rows: int) -> np.ndarray:
    return np.tile(np.array([0, _TITLE_SALT], dtype=np.uint32), rows // 2)


def _count(characters: Characters, sizes: list[int]) -> csr_array:
    counts = count_ngrams(characters, sizes, _salts(len(characters.starts) - 1))
    counts.data = 1 + np.log(counts.data)
    return counts
