"""The messages that are worded most like a given one. No model is needed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import kept_with_messages, ngram_counts, rarity, weighted


@dataclass(frozen=True)
class _Index:
    rarities: np.ndarray  # of each n-gram
    vectors: csc_array  # stored by n-gram, so that a query reads only those that it has


@kept_with_messages
def _index(corpus: Corpus) -> _Index:
    counts = ngram_counts(corpus.preparation, corpus.messages)
    rarities = rarity(counts)
    return _Index(rarities, weighted(counts, rarities).tocsc())


def similar_messages(
    corpus: Corpus, message: pd.DataFrame, count: int = 5, among: pd.Index | None = None
) -> pd.Series:
    """Similarity from 0 to 1 by corpus row, the best first. Rows with nothing in common are left out.

    `message` is one row with `title` and `body`. A row of the corpus finds itself, unless `among` omits it.
    """
    index = _index(corpus)
    query = weighted(ngram_counts(corpus.preparation, message), index.rarities)
    similarity = pd.Series(index.vectors[:, query.indices] @ query.data, corpus.table.index, dtype=float)
    if among is not None:
        similarity = similarity.loc[among]
    return similarity[similarity > 0].nlargest(count).clip(upper=1)
