"""The messages that are worded most like a given one. No model is needed."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array, vstack

from govtext_core.corpus.corpus import Corpus
from govtext_core.text.ngrams import BUCKETS, Characters, batches, count_ngrams
from govtext_core.text.preparation import Preparation


@dataclass(frozen=True)
class _Index:
    rarity: np.ndarray  # of each n-gram
    vectors: csc_array  # stored by n-gram, so that a query reads only those that it has


_indexes: WeakKeyDictionary[Corpus, _Index] = WeakKeyDictionary()


def similar_messages(
    corpus: Corpus, message: pd.DataFrame, count: int = 5, among: pd.Index | None = None
) -> pd.Series:
    """Similarity from 0 to 1 by corpus row, the best first. Rows with nothing in common are left out.

    `message` is one row with `title` and `body`. A row of the corpus finds itself, unless `among` omits it.
    """
    if corpus not in _indexes:
        _indexes[corpus] = _index(corpus)
    index = _indexes[corpus]
    query = _weighted(_counts(corpus.preparation, message), index.rarity)
    similarity = pd.Series(index.vectors[:, query.indices] @ query.data, corpus.table.index, dtype=float)
    if among is not None:
        similarity = similarity.loc[among]
    return similarity[similarity > 0].nlargest(count).clip(upper=1)


def _index(corpus: Corpus) -> _Index:
    counts = _counts(corpus.preparation, corpus.messages)
    rarity = np.log((len(corpus) + 2) / (np.bincount(counts.indices, minlength=BUCKETS) + 1), dtype="float32")
    return _Index(rarity, _weighted(counts, rarity).tocsc())


def _counts(preparation: Preparation, messages: pd.DataFrame) -> csr_array:
    """Character n-grams of the title, counted twice, and of the body's opening, where the matter is named."""
    size, opening = (2, 200) if preparation.language == "zh" else (4, 400)
    pairs = zip(messages["title"].tolist(), messages["body"].tolist(), strict=True)
    texts = preparation.texts([f"{title} {title} {body[:opening]} " for title, body in pairs])
    parts = [
        count_ngrams(Characters.of(texts[batch]), [size], np.zeros(len(texts[batch]), dtype=np.uint32))
        for batch in batches(texts)
    ]
    return vstack(parts, format="csr")


def _weighted(counts: csr_array, rarity: np.ndarray) -> csr_array:
    """TF-IDF rows of length one, made in place."""
    from sklearn.preprocessing import normalize

    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return normalize(counts, copy=False)
