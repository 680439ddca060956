"""Which words may stand in for which: the analyst's list, a thesaurus, and neighbours among word vectors."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import BaseModel

from govtext_core.augment import lexicon
from govtext_core.augment.sample import ClassSample
from govtext_core.progress import Progress
from govtext_core.text.language import Language
from govtext_core.text.preparation import Preparation
from govtext_core.text.vectors import word_vectors

Origin = Literal["own", "list", "thesaurus", "neighbour"]

_WORDS = 5_000  # the commonest; rarer words have poor vectors
_FEWEST_USES = 8
_THESAURUS_RANK = 40  # a thesaurus entry must be this near in the corpus, or it is in another sense
_NEIGHBOUR_RANK = 3  # with no thesaurus behind them, each word must be this near to the other
_CONJUNCTIONS = frozenset("、 / 和 或 与 及 或者 还是 以及 and or to y o e ni".split())


class Synonyms(BaseModel, frozen=True):
    learned: dict[str, dict[str, Origin]] = {}  # by word, nearest first

    def of(self, word: str, language: Language) -> dict[str, Origin]:
        listed: dict[str, Origin] = dict.fromkeys(lexicon.listed_synonyms(language).get(word, ()), "list")
        return self.learned.get(word, {}) | listed


def learn_synonyms(
    samples: list[ClassSample], preparation: Preparation, seed: int, progress: Progress
) -> Synonyms:
    language = preparation.language
    messages = [words for sample in samples for words in sample.words]
    words, nearest = _nearest_words(messages, preparation, seed, progress)
    thesaurus = lexicon.thesaurus(words, language)
    tags = {word: lexicon.part_of_speech(word, language) for word in words}
    companions = Counter(_companions(messages, set(words)))

    def origin(word: str, other: str, rank: int) -> Origin | None:
        if other in thesaurus.get(word, ()):
            return "thesaurus"
        mutual = rank < _NEIGHBOUR_RANK and word in nearest[other][:_NEIGHBOUR_RANK]
        alike = tags[word] is not None and tags[word] == tags[other]
        apart = companions[word, other] + companions[other, word] == 0
        return "neighbour" if mutual and alike and apart else None

    learned: dict[str, dict[str, Origin]] = {}
    for word in words:
        for rank, other in enumerate(nearest[word]):
            if (found := origin(word, other, rank)) and not lexicon.are_opposed(word, other, language):
                learned.setdefault(word, {})[other] = found
    return Synonyms(learned=learned)


def _nearest_words(
    messages: list[list[str]], preparation: Preparation, seed: int, progress: Progress
) -> tuple[list[str], dict[str, list[str]]]:
    is_term = cache(preparation.is_term)
    sentences = [list(filter(is_term, words)) for words in messages]
    vocabulary, vectors = word_vectors(sentences, 48, seed, _FEWEST_USES, progress)
    usable = [at for at, w in enumerate(vocabulary) if not lexicon.is_negation(w, preparation.language)][
        :_WORDS
    ]
    words = [vocabulary[at] for at in usable]
    if len(words) < 10 * _THESAURUS_RANK:  # among so few, being near means nothing
        return [], {}
    vectors = vectors[usable] - vectors[usable].mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = {}
    for word, vector in zip(words, vectors, strict=True):
        distances = -(vectors @ vector)
        near = np.argpartition(distances, _THESAURUS_RANK)[: _THESAURUS_RANK + 1]
        nearest[word] = [words[at] for at in near[np.argsort(distances[near])][1:].tolist()]
    return words, nearest


def _companions(messages: list[list[str]], known: set[str]) -> Iterator[tuple[str, str]]:
    """Words written side by side or listed together. Their vectors are near, but they name different things."""
    for words in messages:
        for pair in pairwise(word for word in words if word not in _CONJUNCTIONS):
            if pair[0] in known and pair[1] in known:
                yield pair
