"""Messages as vectors of their terms and of pairs of neighbouring words.

The segmenter cuts a name that it does not know, such as an estate's, into pieces; a pair joins them again.
"""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import openings, shared_vectors
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.language import common_words
from govtext_core.text.normalising import code_points, normalise
from govtext_core.text.threads import in_threads

BATCH = 2000
_CHARACTERS = 400
_BITS = 24
_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse


class Reading(NamedTuple):
    """Some messages, and each use of a phrase in them."""

    texts: list[str]
    messages: np.ndarray  # of each use, its place in `texts`
    starts: np.ndarray  # in the texts laid end to end
    ends: np.ndarray
    hashes: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, rows: pd.Index) -> Self:
        preparation = corpus.preparation
        texts = openings(preparation, corpus.messages.loc[rows, ["title", "body"]], _CHARACTERS)
        pieces = np.fromiter(chain.from_iterable(map(preparation.segmenter.pieces, texts)), object)
        codes, words = pd.factorize(pieces)
        dull = common_words(corpus.language) | set(normalise(preparation.stop_words))
        # A lone character or a number is no term, but may be part of a name.
        is_part = np.array([word.isalnum() and word not in dull for word in words], dtype=bool)[codes]
        terms = np.flatnonzero(np.array([*map(preparation.is_term, words)], dtype=bool)[codes])
        reach = 1 if corpus.language == "zh" else 2  # across the blank
        pairs = np.flatnonzero(is_part[:-reach] & is_part[reach:])
        if reach == 2:
            pairs = pairs[(words == " ")[codes[pairs + 1]]]
        edges = np.append(0, np.fromiter(map(len, words), np.int64)[codes].cumsum())
        starts, ends = edges[np.append(terms, pairs)], edges[np.append(terms, pairs + reach) + 1]
        characters, offsets = code_points(texts)
        messages = np.arange(len(texts)).repeat(np.diff(offsets))
        whole = messages[starts] == messages[ends - 1]
        starts, ends = starts[whole], ends[whole]
        return cls(texts, messages[starts], starts, ends, _hashes(characters, starts, ends))

    def counts(self) -> csr_array:
        cells = self.messages.astype(np.int32), self.hashes
        return csr_array((np.ones(len(self.hashes), np.float32), cells), (len(self.texts), 2**_BITS))

    def phrases(self, uses: np.ndarray) -> list[str]:
        text = "".join(self.texts)
        return [text[start:end] for start, end in zip(self.starts[uses], self.ends[uses], strict=True)]


@dataclass(frozen=True)
class Phrases:
    rows: pd.Index  # every message but augmented copies
    vectors: csr_array
    hashes: np.ndarray  # of each column's phrase, ascending; the phrases themselves would fill the memory

    @classmethod
    def of(cls, corpus: Corpus, progress: Progress) -> Self:
        rows, counts = corpus.table.index[~corpus.is_copy], []
        batches = [rows[start : start + BATCH] for start in range(0, max(len(rows), 1), BATCH)]
        progress(N_("Reading the messages"))
        for batch in in_threads(lambda batch: Reading.of(corpus, batch).counts(), batches):
            counts.append(batch)
            progress(N_("Reading the messages"), len(counts) / len(batches))
        return cls(rows, *shared_vectors(vstack(counts, format="csr")))


def _hashes(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Of each stretch of characters, wherever it stands and however the segmenter has cut it."""

    def powers(base: int) -> np.ndarray:
        return np.full(len(characters), base, np.uint64).cumprod()

    sums = np.append(np.uint64(0), (characters * powers(_BASE)).cumsum())
    hashes = (sums[ends] - sums[starts]) * powers(pow(_BASE, -1, 2**64))[starts]
    return (pd.util.hash_array(hashes) >> (64 - _BITS)).astype(np.int32)
