"""Which terms a corpus uses alike."""

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.preparation import Preparation

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TERMS = 5_000  # the commonest
_USES_FOR_A_VECTOR = 8
_USES_FOR_CONTEXTS = 15
_WINDOW, _DIMENSIONS = 4, 64
_NEAREST = 40
_CONJUNCTIONS = {"、", "/", "和", "或", "与", "及", "或者", "还是", "and", "or", "to", "y", "o", "e", "u"}

Ranks = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Neighbours:
    by_vector: Ranks  # each term's nearest by word vectors, with their ranks from 0
    by_context: Ranks  # its nearest by the words just before and after it
    companions: set[tuple[str, str]]  # written side by side or listed together, so not the same thing

    def are_companions(self, one: str, other: str) -> bool:
        return (one, other) in self.companions or (other, one) in self.companions


def mutual_rank(ranks: Ranks, one: str, other: str) -> float:
    """The worse of the two words' ranks among each other's neighbours."""
    return max(ranks.get(one, {}).get(other, np.inf), ranks.get(other, {}).get(one, np.inf))


def find_neighbours(
    messages: list[list[str]], preparation: Preparation, seed: int, progress: Progress
) -> Neighbours:
    progress(N_("Learning word vectors"))
    # `text` is all the messages as numbers of `words`, with a bar after each.
    text, words = pd.factorize(np.fromiter(chain.from_iterable((*one, "|") for one in messages), object))
    uses, is_word = np.bincount(text), np.array([word[-1].isalpha() for word in words], dtype=bool)
    known = np.argsort(-uses, kind="stable")
    known = known[(is_word & (uses >= _USES_FOR_A_VECTOR))[known]]
    rows = np.flatnonzero([preparation.is_term(word) for word in words[known]])[:_TERMS]
    if len(rows) < 100:  # among so few, being near means nothing
        return Neighbours({}, {}, set())
    terms, places = known[rows], pd.Index(known).get_indexer(text)
    vectors = _vectors(places, np.cumsum(~is_word[text]), seed)[rows]
    is_common = uses[terms] >= _USES_FOR_CONTEXTS
    return Neighbours(
        _ranks(words[terms], vectors - vectors.mean(axis=0), progress.part(0.6, 0.8)),
        _ranks(words[terms[is_common]], _contexts(places)[rows[is_common]], progress.part(0.8, 1)),
        _companions(text, words, terms),
    )


def _vectors(places: np.ndarray, clauses: np.ndarray, seed: int) -> np.ndarray:
    """The matrix that word2vec factorises by steps (Levy and Goldberg, 2014), factorised at once.

    On a corpus of this size that is ten times quicker, and ranks more of the thesaurus's pairs as near.
    Windows stop at punctuation, which favours words of like use over words of like subject.
    """
    from sklearn.utils.extmath import randomized_svd

    places, clauses, size = places[places >= 0], clauses[places >= 0], places.max() + 1
    near: csr_array = sum(
        _pairs(places, gap, clauses[:-gap] == clauses[gap:], size) / gap for gap in range(1, _WINDOW + 1)
    )
    counts = (near + near.T).tocoo()
    totals = counts.sum(axis=1)
    shares = totals**0.75 / (totals**0.75).sum()
    counts.data = np.log(counts.data / (totals[counts.row] * shares[counts.col])).clip(min=0)
    directions, strengths, _ = randomized_svd(counts.tocsr(), _DIMENSIONS, n_iter=3, random_state=seed)
    return directions * np.sqrt(strengths)


def _contexts(places: np.ndarray) -> "csr_array":
    """A row for each word: how strongly each word precedes it, then how strongly each follows (PPMI)."""
    from scipy.sparse import hstack

    follows = _pairs(places, 1, (places[:-1] >= 0) & (places[1:] >= 0), places.max() + 1)
    counts = hstack([follows.T, follows]).tocoo()
    expected = counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / counts.sum()
    counts.data = np.log(counts.data / expected).clip(min=0) * np.log1p(counts.data)
    return counts.tocsr()


def _pairs(places: np.ndarray, gap: int, counted: np.ndarray, size: int) -> "csr_array":
    """How often each word (row) stands so many places before each other."""
    from scipy.sparse import csr_array

    cells = places[:-gap][counted], places[gap:][counted]
    return csr_array((np.ones(len(cells[0]), np.float32), cells), (size, size))


def _ranks(words: np.ndarray, vectors: "np.ndarray | csr_array", progress: Progress) -> Ranks:
    from sklearn.metrics.pairwise import cosine_similarity

    count, ranks = min(len(words) // 25, _NEAREST), {}
    for start in range(0, len(words), 1000):
        progress(N_("Finding synonyms"), start / len(words))
        for at, row in enumerate(cosine_similarity(vectors[start : start + 1000], vectors), start):
            row[at] = -1
            near = np.argpartition(-row, count)[:count]
            near = near[np.argsort(-row[near], kind="stable")]
            ranks[words[at]] = dict(zip(words[near[row[near] > 0]].tolist(), range(count), strict=False))
    return ranks


def _companions(text: np.ndarray, words: np.ndarray, terms: np.ndarray) -> set[tuple[str, str]]:
    text = text[~pd.Index(words, dtype=object).isin(_CONJUNCTIONS)[text]]
    is_term = np.isin(text, terms)
    at = np.flatnonzero(is_term[:-1] & is_term[1:])
    return set(zip(words[text[at]].tolist(), words[text[at + 1]].tolist(), strict=True))
