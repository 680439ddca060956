"""Messages as vectors of their terms and of pairs of neighbouring words.

The segmenter cuts a name that it does not know, such as an estate's, into pieces; a pair joins them again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from govtext_core.analysis.wording import openings, shared_vectors
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.language import common_words
from govtext_core.text.normalising import normalise

_CHARACTERS = 400
_BATCH = 2000


@dataclass(frozen=True)
class Phrases:
    rows: pd.Index  # every message but augmented copies
    vectors: csr_array
    hashes: np.ndarray  # of each column's phrase, ascending; the phrases themselves would fill the memory

    @classmethod
    def of(cls, corpus: Corpus, progress: Progress) -> Self:
        rows = corpus.table.index[~corpus.is_copy]
        held, counts = phrases_in(corpus, rows), [_hashed([])]
        for start in range(0, len(rows), _BATCH):
            progress(N_("Reading the messages"), start / len(rows))
            counts.append(_hashed(list(islice(held, _BATCH))))
        return cls(rows, *shared_vectors(vstack(counts, format="csr")))

    def columns(self, phrases: list[str]) -> np.ndarray:
        """For phrases that two messages or more hold."""
        return np.searchsorted(self.hashes, _hashed([[phrase] for phrase in phrases]).indices)


def texts_of(corpus: Corpus, rows: pd.Index) -> Iterator[str]:
    messages = corpus.messages[["title", "body"]]
    for start in range(0, len(rows), _BATCH):
        yield from openings(corpus.preparation, messages.loc[rows[start : start + _BATCH]], _CHARACTERS)


def phrases_in(corpus: Corpus, rows: pd.Index) -> Iterator[list[str]]:
    preparation = corpus.preparation
    glue = "" if corpus.language == "zh" else " "
    is_term = cache(preparation.is_term)
    dull = common_words(corpus.language) | set(normalise(preparation.stop_words))
    for text in texts_of(corpus, rows):
        words = [piece for piece in preparation.segmenter.pieces(text) if piece != glue]
        # A lone character or a number is no term, but may be part of a name.
        parts = [word if word.isalnum() and word not in dull else "" for word in words]
        pairs = [first + glue + second for first, second in pairwise(parts) if first and second]
        yield [*filter(is_term, words), *pairs]


def _hashed(phrases: list[list[str]]) -> csr_array:
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(2**24, input_type="string", dtype=np.float32, alternate_sign=False)
    return csr_array(hasher.transform([[], *phrases]))[1:]  # it refuses an empty list
