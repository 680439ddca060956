"""Whether a message is written like those that a model learned from. If not, its confidence means nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from govtext_core.text.language import Language
from govtext_core.text.ngrams import BUCKETS, Characters, batches, count_ngrams

_HEAD = 100  # characters that are looked at
_SAMPLE = 20_000


@dataclass(frozen=True)
class Familiarity:
    known: np.ndarray  # for each bucket of n-grams: whether two training messages have it
    floor: float  # the share of known n-grams that a message must pass

    @classmethod
    def learn(cls, texts: Sequence[str], language: Language) -> Self:
        counts = list(_ngrams(texts[:: len(texts) // _SAMPLE + 1], language))
        messages = np.bincount(np.concatenate([chunk.indices for chunk in counts]), minlength=BUCKETS)
        # A training message has to find its n-grams in two others. The floor lies below 99% of them.
        shares = np.concatenate([_known_share(chunk, messages >= 3) for chunk in counts])
        return cls(messages >= 2, 0.85 * float(np.quantile(shares, 0.01)))

    def recognises(self, texts: Sequence[str], language: Language) -> np.ndarray:
        shares = np.concatenate(
            [[], *(_known_share(chunk, self.known) for chunk in _ngrams(texts, language))]
        )
        return (shares > self.floor) & np.array([any(map(str.isalpha, text)) for text in texts], dtype=bool)


def _ngrams(texts: Sequence[str], language: Language) -> Iterator[csr_array]:
    heads = [text.lstrip()[:_HEAD] for text in texts]
    for at in batches(heads):
        salts = np.zeros(at.stop - at.start, dtype=np.uint32)
        yield count_ngrams(Characters.of(heads[at]), [2 if language == "zh" else 4], salts)


def _known_share(counts: csr_array, known: np.ndarray) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(known.take(counts.indices))])
    return np.diff(running[counts.indptr]) / np.diff(counts.indptr).clip(1)
