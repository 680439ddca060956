"""Novelty detection: a model's confidence means little for a message unlike those that it learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from govtext_core.text.language import Language
from govtext_core.text.ngrams import BUCKETS, Characters, batches, count_ngrams

STRANGE, UNUSUAL, USUAL = 0.0, 0.5, 1.0
HEAD = 100  # characters that are looked at
_SAMPLE = 20_000
_FEWEST_LETTERS = 3  # different ones
_IMAGINED = 10  # unknown n-grams added to every message: a word or two is too little to go by


@dataclass(frozen=True)
class Novelty:
    known: np.ndarray  # for each bucket of n-grams: whether two training messages have it
    floor: float  # the share of known n-grams that nine training messages in ten reach

    @classmethod
    def learn(cls, texts: Sequence[str], language: Language) -> Self:
        counts = list(_ngrams(_heads(texts[:: len(texts) // _SAMPLE + 1]), language))
        messages = np.bincount(np.concatenate([chunk.indices for chunk in counts]), minlength=BUCKETS)
        # A training message has to find its n-grams in two others.
        shares = np.concatenate([_known_share(chunk, messages >= 3) for chunk in counts])
        return cls(messages >= 2, float(np.quantile(shares, 0.1)))

    def grades(self, texts: Sequence[str], language: Language) -> np.ndarray:
        """USUAL from the floor, UNUSUAL from half of it, and STRANGE below that or with hardly a letter.

        Wording alone cannot tell an off-topic text from a plain-spoken one, hence the middle grade.
        """
        heads = _heads(texts)
        shares = np.concatenate([[], *(_known_share(part, self.known) for part in _ngrams(heads, language))])
        # The first few characters nearly always settle it.
        shares *= [_has_letters(head[:8]) or _has_letters(head) for head in heads]
        return np.select([shares > self.floor, shares > self.floor / 2], [USUAL, UNUSUAL], STRANGE)


def _heads(texts: Sequence[str]) -> list[str]:
    return [text.lstrip()[:HEAD] for text in texts]


def _has_letters(text: str) -> bool:
    return sum(map(str.isalpha, set(text))) >= _FEWEST_LETTERS


def _ngrams(heads: Sequence[str], language: Language) -> Iterator[csr_array]:
    # Short n-grams tell words from noise, and long ones tell one subject's phrases from another's.
    sizes = [2, 3, 4] if language == "zh" else [4, 6]
    for at in batches(heads):
        yield count_ngrams(Characters.of(heads[at]), sizes, np.zeros(at.stop - at.start, dtype=np.uint32))


def _known_share(counts: csr_array, known: np.ndarray) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(known.take(counts.indices))])
    # A familiar word that is typed over and over counts once above the line, and many times below it.
    ngrams = np.maximum(np.diff(counts.indptr), counts.sum(axis=1) / 2)
    return np.diff(running[counts.indptr]) / (ngrams + _IMAGINED)
