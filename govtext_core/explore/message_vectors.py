"""Messages as sparse TF-IDF vectors, which need no labels and no model."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from govtext_core.corpus.corpus import Corpus
from govtext_core.text.ngrams import Characters, count_ngrams
from govtext_core.text.preparation import Preparation
from govtext_core.text.threads import in_threads

T = TypeVar("T")
_BATCH = 512  # texts, which `count_ngrams` has the bits to tell apart


def kept_with_messages(derive: Callable[[Corpus], T]) -> Callable[[Corpus], T]:
    """Keep the result in `corpus.derived`, which a corpus with corrected labels takes over."""

    @wraps(derive)
    def remembered(corpus: Corpus) -> T:
        if derive not in corpus.derived:
            corpus.derived[derive] = derive(corpus)
        return corpus.derived[derive]

    return remembered


def wording_vectors(preparation: Preparation, messages: pd.DataFrame) -> csr_array:
    """Return a vector of length one for each message, over the character n-grams that two or more hold."""
    return shared_vectors(ngram_counts(preparation, messages))[0]


def openings(preparation: Preparation, messages: pd.DataFrame, characters: int) -> list[str]:
    """Prepare each title, which counts twice, with the start of its body, where the matter is named."""
    pairs = zip(messages["title"].tolist(), messages["body"].tolist(), strict=True)
    return preparation.texts([f"{title}  {title}  {body[:characters]} " for title, body in pairs])


def ngram_counts(preparation: Preparation, messages: pd.DataFrame) -> csr_array:
    size, characters = (2, 200) if preparation.language == "zh" else (4, 400)

    def count(rows: slice) -> csr_array:
        texts = openings(preparation, messages.iloc[rows], characters)
        return count_ngrams(Characters.of(texts), [size], np.zeros(len(texts), dtype=np.uint32))

    batches = [slice(start, start + _BATCH) for start in range(0, len(messages), _BATCH)]
    return vstack([*in_threads(count, batches)], format="csr")


def holders(counts: csr_array) -> np.ndarray:
    """Count the rows that have each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def rarity(counts: csr_array) -> np.ndarray:
    return np.log((counts.shape[0] + 2) / (holders(counts) + 1), dtype=np.float32)


def weighted(counts: csr_array, rarities: np.ndarray) -> csr_array:
    """Weight the counts by TF-IDF and scale each row to length one, in place."""
    counts.data = (1 + np.log(counts.data)) * rarities[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts


def shared_vectors(counts: csr_array) -> tuple[csr_array, np.ndarray]:
    """Weight the columns that two rows or more have. Return them, and their numbers in `counts`."""
    columns = np.flatnonzero(holders(counts) > 1)
    shared = counts[:, columns]
    shared.sort_indices()
    return weighted(shared, rarity(shared)), columns
