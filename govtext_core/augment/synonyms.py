"""Which words may stand in for which: a short list, a thesaurus, and neighbours among word vectors."""

from typing import Literal

from pydantic import BaseModel

from govtext_core.augment import lexicon
from govtext_core.augment.neighbours import Neighbours, find_neighbours, mutual_rank
from govtext_core.augment.sample import ClassSample
from govtext_core.progress import Progress
from govtext_core.text.language import Language
from govtext_core.text.preparation import Preparation

Origin = Literal["own", "list", "thesaurus", "neighbour"]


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
    neighbours = find_neighbours(messages, preparation, seed, progress)
    thesaurus = lexicon.thesaurus(neighbours.by_vector, language)
    learned: dict[str, dict[str, Origin]] = {}
    for word, nearest in neighbours.by_vector.items():
        listed = set(thesaurus.get(word, ()))
        for other, rank in nearest.items():
            in_thesaurus = other in listed and _in_the_same_sense(word, other, neighbours)
            alike = in_thesaurus or (rank < 3 and _used_alike(word, other, neighbours, language))
            if (
                alike
                and not lexicon.are_opposed(word, other, language)
                and not _narrows(word, other, language)
            ):
                learned.setdefault(word, {})[other] = "thesaurus" if in_thesaurus else "neighbour"
    return Synonyms(learned=learned)


def _narrows(one: str, other: str, language: Language) -> bool:
    """Whether either word means only some of the other: 民办教师 of 教师, or 该校 of 学校."""
    return language == "zh" and any(
        (narrow.endswith(wide) and len(narrow) > len(wide) + 1)
        or (narrow[0] in "该本此贵我" and narrow[1:] == wide[-1] and narrow[0] != wide[0])
        for narrow, wide in ((one, other), (other, one))
    )


def _in_the_same_sense(one: str, other: str, neighbours: Neighbours) -> bool:
    """A thesaurus lists every sense. Two of its words share the one in use only if they are near here."""
    if set(one) & set(other):  # a shared character is evidence too
        return True
    return (
        mutual_rank(neighbours.by_vector, one, other) < 5
        or mutual_rank(neighbours.by_context, one, other) < 5
    )


def _used_alike(one: str, other: str, neighbours: Neighbours, language: Language) -> bool:
    """Most neighbours are only related (doctor, nurse), so with no thesaurus behind them the bar is high."""
    if language == "zh" and not (set(one) <= set(other) or set(other) <= set(one)):
        return False  # only a word and its longer form: 医保, 医疗保险
    rank = max(mutual_rank(by, one, other) for by in (neighbours.by_vector, neighbours.by_context))
    if rank >= (3 if language == "zh" else 2) or neighbours.are_companions(one, other):
        return False
    tag = lexicon.part_of_speech(one, language)
    return tag is not None and tag == lexicon.part_of_speech(other, language)
