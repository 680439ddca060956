"""The messages that are worded most like a given one. No model is needed."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import ngram_counts, rarity, weighted

# On a real hotline, where the model was unsure, four of five that agreed were mostly right; three were not.
_VOTERS, _AGREEING = 5, 4
_MOST_UNINDEXED = 500  # rows that were added since an index was made, and are read for each query


@dataclass(frozen=True, eq=False)
class _Index:
    reading: tuple[object, ...]  # what, besides the texts, decides the vectors
    digests: np.ndarray  # of the rows that it covers
    rarities: np.ndarray  # of each n-gram
    vectors: csc_array  # stored by n-gram, so that a query reads only those that it has


_indexes: deque[_Index] = deque(maxlen=2)


def similar_messages(
    corpus: Corpus, message: pd.DataFrame, count: int = 5, among: pd.Index | None = None
) -> pd.Series:
    """Return similarities from 0 to 1 by corpus row, the best first, for rows with anything in common.

    `message` is one row with `title` and `body`. A row of the corpus finds itself, unless `among` omits it.
    """
    index = _index(corpus)
    query = weighted(ngram_counts(corpus.preparation, message), index.rarities)
    vectors = [index.vectors]
    if len(added := corpus.messages.iloc[len(index.digests) :]):
        vectors.append(weighted(ngram_counts(corpus.preparation, added), index.rarities))
    products = np.concatenate([part[:, query.indices] @ query.data for part in vectors])
    similarity = pd.Series(products, corpus.table.index, dtype=float)
    if among is not None:
        similarity = similarity.loc[among]
    return similarity[similarity > 0].nlargest(count).clip(upper=1)


def similar_cases(corpus: Corpus, message: pd.DataFrame, count: int = 20) -> pd.Series:
    """Like `similar_messages`, among the labelled originals. A message of the corpus is not its own case."""
    past, row, texts = (corpus.labels != "") & ~corpus.is_copy, message.index[0], ["title", "body"]
    if row in past.index and corpus.messages.loc[row, texts].equals(message.loc[row, texts]):
        past[row] = False
    return similar_messages(corpus, message, count, among=past.index[past])


def agreed_label(corpus: Corpus, cases: pd.Series) -> str | None:
    """Return the label that nearly all of the nearest `similar_cases` have, if there is one."""
    votes = corpus.labels[cases.index[:_VOTERS]].value_counts()
    return str(votes.index[0]) if len(votes) and votes.iloc[0] >= _AGREEING else None


def _index(corpus: Corpus) -> _Index:
    """Find an index of this corpus, or of all but its last few rows, or else make one."""
    preparation, digests = corpus.preparation, corpus.digests.to_numpy()
    reading = preparation.language, preparation.stripped, preparation.cuts_requests
    for index in list(_indexes):
        known = len(index.digests)
        is_recent = len(digests) - known <= min(_MOST_UNINDEXED, known // 20)
        if is_recent and index.reading == reading and np.array_equal(index.digests, digests[:known]):
            return index
    counts = ngram_counts(corpus.preparation, corpus.messages)
    rarities = rarity(counts)
    _indexes.append(index := _Index(reading, digests, rarities, weighted(counts, rarities).tocsc()))
    return index
