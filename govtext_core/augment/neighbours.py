"""Which terms a corpus uses alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from govtext_core.i18n import N_
from govtext_core.progress import Progress
from govtext_core.text.preparation import Preparation
from govtext_core.text.vectors import word_vectors

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TERMS = 5_000  # the commonest
_USES_FOR_A_VECTOR = 8
_USES_FOR_CONTEXTS = 15
_NEAREST = 40
_CONJUNCTIONS = {"、", "/", "和", "或", "与", "及", "或者", "还是", "and", "or", "to", "y", "o", "e", "u"}

Ranks = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Neighbours:
    by_vector: Ranks  # each term's nearest by word2vec, with their ranks from 0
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
    # Windows that stop at punctuation are quicker, and favour words of like use over words of like subject.
    runs = (groupby(words, key=lambda word: word[-1].isalpha()) for words in messages)
    clauses = [list(run) for message in runs for is_words, run in message if is_words]
    vocabulary, vectors = word_vectors(clauses, 48, seed, _USES_FOR_A_VECTOR, progress.part(0, 0.85))
    rows = [at for at, word in enumerate(vocabulary) if preparation.is_term(word)][:_TERMS]
    if len(rows) < 100:  # among so few, being near means nothing
        return Neighbours({}, {}, set())
    terms = [vocabulary[at] for at in rows]
    uses = Counter(word for words in messages for word in words)
    common = [at for at in rows if uses[vocabulary[at]] >= _USES_FOR_CONTEXTS]
    centred = vectors[rows] - vectors[rows].mean(axis=0)
    contexts = _contexts(messages, vocabulary)[common]
    return Neighbours(
        _ranks(terms, centred, progress.part(0.85, 0.9)),
        _ranks([vocabulary[at] for at in common], contexts, progress.part(0.9, 1)),
        set(_companions(messages, set(terms))),
    )


def _contexts(messages: list[list[str]], vocabulary: list[str]) -> "csr_array":
    """A row for each word: how strongly each word precedes it, then how strongly each follows (PPMI)."""
    from scipy.sparse import coo_array, hstack

    size, ids = len(vocabulary), {word: at for at, word in enumerate(vocabulary)}
    text = np.array([ids.get(word, size) for words in messages for word in (*words, "")])
    follows = coo_array((np.ones(len(text) - 1), (text[:-1], text[1:]))).tocsr()[:size, :size]
    counts = hstack([follows.T, follows]).tocoo()
    expected = counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / counts.sum()
    counts.data = np.log(counts.data / expected).clip(min=0) * np.log1p(counts.data)
    return counts.tocsr()


def _ranks(words: list[str], vectors: "np.ndarray | csr_array", progress: Progress) -> Ranks:
    from sklearn.metrics.pairwise import cosine_similarity

    count, ranks = min(len(words) // 25, _NEAREST), {}
    for start in range(0, len(words), 500):
        progress(N_("Finding synonyms"), start / len(words))
        similarities = cosine_similarity(vectors[start : start + 500], vectors)
        for at, row in enumerate(similarities, start):
            row[at] = -1
            near = np.argpartition(-row, count)[:count]
            in_order = near[np.argsort(-row[near], kind="stable")].tolist()
            ranks[words[at]] = {words[other]: rank for rank, other in enumerate(in_order) if row[other] > 0}
    return ranks


def _companions(messages: list[list[str]], terms: set[str]) -> Iterator[tuple[str, str]]:
    for words in messages:
        for one, other in pairwise(word for word in words if word not in _CONJUNCTIONS):
            if one in terms and other in terms:
                yield one, other
