"""Novelty detection: a model's confidence means little for a message unlike those that it learned from.

Two things are asked of a message's opening: how much of its wording is known at all, and how near it comes to
any one class's subject. A hotel review passes the first among letters of complaint, but seldom the second.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from govtext_core.text.language import Language
from govtext_core.text.ngrams import BUCKETS, Characters, batches, count_ngrams

STRANGE, UNUSUAL, USUAL = 0.0, 0.5, 1.0
HEAD = 100  # characters that are looked at
_SAMPLE = 20_000
_FEWEST_LETTERS = 3  # different ones
_IMAGINED = 10  # unknown n-grams added to every message: a word or two is too little to go by
_UNUSUAL_SHARE = 0.1  # of training messages, by each measure
_CLASSES_AN_NGRAM = 3  # so that the cost does not grow with the number of classes


class Centroids(NamedTuple):
    """The classes' TF-IDF centroids, as a list of their weightiest entries."""

    buckets: np.ndarray
    classes: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, counts: csr_array, classes: np.ndarray) -> Self:
        buckets, owners = counts.indices.astype(np.int64), classes.repeat(np.diff(counts.indptr))
        rarity = np.log(len(classes) / np.bincount(buckets).clip(1))
        cells, messages = np.unique(owners * BUCKETS + buckets, return_counts=True)
        owners, buckets = np.divmod(cells, BUCKETS)
        weights = messages * rarity[buckets]
        weights *= rarity[buckets] / np.sqrt(np.bincount(owners, weights**2)).clip(1e-9)[owners]
        kept = np.flatnonzero(messages > 1)  # an entry of one message would be a trace of it
        kept = kept[np.lexsort((-weights[kept], buckets[kept]))]
        kept = kept[np.arange(len(kept)) - buckets[kept].searchsorted(buckets[kept]) < _CLASSES_AN_NGRAM]
        return cls(
            buckets[kept].astype(np.int32), owners[kept].astype(np.int32), weights[kept].astype(np.float32)
        )


@dataclass(frozen=True)
class Novelty:
    known: np.ndarray  # for each bucket of n-grams: whether two training messages have it
    floor: float  # the share of known n-grams that nine training messages in ten reach
    centroids: Centroids | None = None  # None in a model of format 1 or 2
    subject_floor: float = 0  # the nearness to a subject that nine in ten reach

    @classmethod
    def learn(cls, texts: Sequence[str], classes: np.ndarray, language: Language) -> Self:
        step = len(texts) // _SAMPLE + 1
        heads, classes = _heads(texts[::step]), classes[::step]
        counts = vstack(list(_ngrams(heads, _sizes(language)))).tocsr()
        messages = np.bincount(counts.indices, minlength=BUCKETS)
        shares = _known_share(counts, messages >= 3)  # a training message must find its n-grams in two others
        # The floor is measured on every fifth message, so those stay out of the centroids.
        measured = np.arange(len(heads)) % 5 == 0
        shortest = vstack(list(_ngrams(heads, _sizes(language)[:1]))).tocsr()
        centroids = Centroids.of(shortest[~measured], classes[~measured])
        nearness = shares[measured] * _nearness(counts[measured], _table(centroids))
        floors = (float(np.quantile(own, _UNUSUAL_SHARE)) for own in (shares, nearness))
        return cls(messages >= 2, next(floors), centroids, next(floors))

    def grades(self, texts: Sequence[str], language: Language) -> np.ndarray:
        """Returns USUAL from both floors, STRANGE below half the first or with hardly a letter, or UNUSUAL.

        Wording alone cannot tell an off-topic text from a plain-spoken one, hence the middle grade.
        """
        heads, shares, on_subject = _heads(texts), [np.empty(0)], [np.empty(0, dtype=bool)]
        for counts in _ngrams(heads, _sizes(language)):
            shares.append(_known_share(counts, self.known))
            on_subject.append(shares[-1] * self._nearness(counts) >= self.subject_floor)
        # The first few characters nearly always settle it.
        share = np.concatenate(shares) * [_has_letters(head[:8]) or _has_letters(head) for head in heads]
        is_usual = (share > self.floor) & np.concatenate(on_subject)
        return np.select([is_usual, share > self.floor / 2], [USUAL, UNUSUAL], STRANGE)

    def _nearness(self, counts: csr_array) -> np.ndarray | float:
        return 1 if self._table is None else _nearness(counts, self._table)

    @cached_property
    def _table(self) -> csr_array | None:
        return _table(self.centroids) if self.centroids else None


def _table(centroids: Centroids) -> csr_array:
    buckets, classes, weights = centroids
    return csr_array((weights, (buckets, classes)), (BUCKETS, classes.max(initial=0) + 1))


def _nearness(counts: csr_array, centroids: csr_array) -> np.ndarray:
    """Returns something like each message's cosine to the nearest centroid."""
    present = csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
    return (present @ centroids).toarray().max(axis=1) / np.sqrt(np.diff(counts.indptr) + _IMAGINED)


def _heads(texts: Sequence[str]) -> list[str]:
    return [text.lstrip()[:HEAD] for text in texts]


def _has_letters(text: str) -> bool:
    return sum(map(str.isalpha, set(text))) >= _FEWEST_LETTERS


def _sizes(language: Language) -> list[int]:
    """Short n-grams tell words from noise, and long ones tell one subject's phrases from another's."""
    return [2, 3, 4] if language == "zh" else [4, 6]


def _ngrams(heads: Sequence[str], sizes: list[int]) -> Iterator[csr_array]:
    for at in batches(heads):
        yield count_ngrams(Characters.of(heads[at]), sizes, np.zeros(at.stop - at.start, dtype=np.uint32))


def _known_share(counts: csr_array, known: np.ndarray) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(known.take(counts.indices))])
    # A familiar word that is typed over and over counts once above the line, and many times below it.
    ngrams = np.maximum(np.diff(counts.indptr), counts.sum(axis=1) / 2)
    return np.diff(running[counts.indptr]) / (ngrams + _IMAGINED)
