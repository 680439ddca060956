"""The analyst's edits to the lists of terms and synonyms, as changes to the settings."""

from collections.abc import Iterable
from typing import Literal

from govtext_core.augment.augmenter import Augmenter
from govtext_core.augment.settings import Augmentation, WordLists

ListName = Literal["struck_terms", "added_terms", "own_synonyms", "struck_synonyms"]


def with_list(settings: Augmentation, name: ListName, key: str, words: Iterable[str]) -> Augmentation:
    """Replace the words listed under one class or word."""
    lists = getattr(settings, name) | {key: tuple(dict.fromkeys(filter(None, map(str.strip, words))))}
    return settings.model_copy(update={name: {key: words for key, words in lists.items() if words}})


def with_synonyms(augmenter: Augmenter, word: str, label: str, wanted: Iterable[str]) -> Augmentation:
    """Settings under which a term of this class has these synonyms and no others."""
    wanted, settings = [other.strip() for other in wanted], augmenter.settings
    unedited = settings.model_copy(update={"own_synonyms": {}, "struck_synonyms": {}})
    found = Augmenter(augmenter.learned, augmenter.preparation, unedited).synonyms(word, label)
    # The lists serve every class, and another class may be offered a word that this one is not.
    struck = [other for other in (*settings.struck_synonyms.get(word, ()), *found) if other not in wanted]
    settings = with_list(settings, "struck_synonyms", word, struck)
    return with_list(settings, "own_synonyms", word, [other for other in wanted if other not in found])


def with_classes(settings: Augmentation, moves: Iterable[tuple[str, str]]) -> Augmentation:
    """Edited terms follow their class from its old name to its new one."""
    moves = list(moves)

    def moved(lists: WordLists) -> WordLists:
        result = dict(lists)
        for old, new in moves:
            if new and old in lists:
                result[new] = tuple(dict.fromkeys((*result.get(new, ()), *lists[old])))
        return result

    return settings.model_copy(
        update={"struck_terms": moved(settings.struck_terms), "added_terms": moved(settings.added_terms)}
    )
