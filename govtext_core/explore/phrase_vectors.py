"""Messages as vectors of their terms and of pairs of neighbouring words.

The segmenter cuts a name that it does not know, such as an estate's, into pieces; a pair joins them again.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import holders, openings, shared_vectors
from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.language import common_words
from govtext_core.text.normalising import code_points, normalise
from govtext_core.text.preparation import Preparation
from govtext_core.text.threads import in_threads

BATCH = 2000
_CHARACTERS = 400
_STRETCHES = 9
_FEWEST_STOCK = 100  # messages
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
    def of(cls, preparation: Preparation, texts: list[str]) -> Self:
        pieces = np.fromiter(chain.from_iterable(map(preparation.segmenter.pieces, texts)), object)
        codes, words = pd.factorize(pieces)
        dull = common_words(preparation.language) | set(normalise(preparation.stop_words))
        # A lone character or a number is no term, but may be part of a name.
        is_part = np.array([word.isalnum() and word not in dull for word in words], dtype=bool)[codes]
        terms = np.flatnonzero(np.array([*map(preparation.is_term, words)], dtype=bool)[codes])
        reach = 1 if preparation.language == "zh" else 2  # across the blank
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
    texts: pd.Series  # prepared, by corpus row
    vectors: csr_array
    hashes: np.ndarray  # of each column's phrase, ascending; the phrases themselves would fill the memory

    @classmethod
    def of(cls, preparation: Preparation, texts: pd.Series, progress: Progress) -> Self:
        batches = [texts.iloc[at : at + BATCH].tolist() for at in range(0, max(len(texts), 1), BATCH)]
        counts = []
        progress(N_("Reading the messages"))
        for batch in in_threads(lambda batch: Reading.of(preparation, batch).counts(), batches):
            counts.append(batch)
            progress(N_("Reading the messages"), len(counts) / len(batches))
        return cls(texts, *shared_vectors(vstack(counts, format="csr")))

    @property
    def rows(self) -> pd.Index:
        return self.texts.index

    @cached_property
    def _usual_shares(self) -> np.ndarray:
        """For each column, the share of the messages that hold it in a typical stretch of the rows.

        It is the median of several stretches, so a phrase that one burst made common does not seem usual.
        """
        stretches = np.array_split(np.arange(len(self.texts)), min(_STRETCHES, len(self.texts) // 20 + 1))
        return np.median([holders(self.vectors[rows]) / max(len(rows), 1) for rows in stretches], axis=0)

    def is_stock(self, share: float) -> np.ndarray:
        """Mark the columns that over this share of the messages usually hold.

        In a small file a stock phrase cannot be told from the subject of one of its few groups.
        """
        return self._usual_shares > max(share, _FEWEST_STOCK / max(len(self.texts), 1))


def opening_texts(corpus: Corpus, wanted: pd.Series | bool = True) -> pd.Series:
    """Return the prepared opening of each wanted message, the earliest first. Augmented copies have none."""
    rows = corpus.times[~corpus.is_copy & wanted].sort_values(kind="stable").index
    texts = openings(corpus.preparation, corpus.messages.loc[rows, ["title", "body"]], _CHARACTERS)
    return pd.Series(texts, rows, dtype=object)


def _hashes(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Hash each stretch of characters alike, wherever it stands and however the segmenter has cut it."""

    def powers(base: int) -> np.ndarray:
        return np.full(len(characters), base, np.uint64).cumprod()

    sums = np.append(np.uint64(0), (characters * powers(_BASE)).cumsum())
    hashes = (sums[ends] - sums[starts]) * powers(pow(_BASE, -1, 2**64))[starts]
    return (pd.util.hash_array(hashes) >> (64 - _BITS)).astype(np.int32)
