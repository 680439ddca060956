"""Where the messages that are worded most like a given one went. No model takes part."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import holders, kept_with_messages, ngram_counts, rarity, weighted
from govtext_core.explore.terms import some_rows

PRECEDENTS = 10
_MOST_SEARCHED = 20_000  # labelled messages; a larger corpus is sampled
_AT_ONCE = 500
_STOCK_SHARE, _FEWEST_STOCK = 0.1, 50  # an n-gram that more messages have belongs to a set phrase


def precedents(corpus: Corpus, rows: pd.Index) -> pd.DataFrame:
    """List the most similar labelled messages of each row, as `row`, `precedent` and `similarity`.

    `share` is a precedent's part of the similarity of all of its row's.
    """
    labelled = some_rows(corpus.table.index[(corpus.labels != "") & ~corpus.is_copy], _MOST_SEARCHED)
    # A correction changes no text, so the search that was made before it still holds.
    kept = _kept(corpus)
    if (search := kept.get("search")) is None or not search.rows.equals(labelled):
        search = kept["search"] = _Search.among(corpus, labelled)
    found = search.nearest(corpus, rows)
    return found.assign(share=found["similarity"] / found.groupby("row")["similarity"].transform("sum"))


@dataclass
class _Search:
    rows: pd.Index
    rarities: np.ndarray  # of each n-gram, and 0 for those of set phrases
    vectors: csr_array  # n-grams by rows
    found: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def among(cls, corpus: Corpus, rows: pd.Index) -> "_Search":
        counts = ngram_counts(corpus.preparation, corpus.messages.loc[rows])
        rarities = rarity(counts) * (holders(counts) <= max(_STOCK_SHARE * len(rows), _FEWEST_STOCK))
        return cls(rows, rarities, _vectors(counts, rarities).T.tocsr())

    def nearest(self, corpus: Corpus, rows: pd.Index) -> pd.DataFrame:
        searched, new = self.rows.to_numpy(), rows.difference(list(self.found))
        for first in range(0, len(new), _AT_ONCE):
            batch = new[first : first + _AT_ONCE]
            queries = _vectors(ngram_counts(corpus.preparation, corpus.messages.loc[batch]), self.rarities)
            products = queries @ self.vectors
            for row, (start, end) in zip(batch.tolist(), pairwise(products.indptr), strict=True):
                others = searched[products.indices[start:end]]
                similarity = products.data[start:end] * (others != row)
                best = np.flatnonzero(similarity)
                if len(best) > PRECEDENTS:
                    best = np.argpartition(-similarity, PRECEDENTS)[:PRECEDENTS]
                self.found[row] = others[best], similarity[best]
        lists, similarities = zip(*(self.found[row] for row in rows.tolist()), strict=True)
        columns = {"precedent": np.concatenate(lists), "similarity": np.concatenate(similarities)}
        return pd.DataFrame({"row": rows.repeat(list(map(len, lists)))} | columns)


def _vectors(counts: csr_array, rarities: np.ndarray) -> csr_array:
    counts.data *= rarities[counts.indices] > 0
    counts.eliminate_zeros()
    return weighted(counts, rarities)


@kept_with_messages
def _kept(corpus: Corpus) -> dict[str, _Search]:
    return {}
