"""The analyst's edits to the lists of terms and synonyms, as changes to the settings."""

from collections.abc import Sequence
from typing import Literal

from govtext_core.augment.augmenter import Augmenter
from govtext_core.augment.settings import Augmentation, WordLists
from govtext_core.corpus.class_names import labels_before_renaming
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.curating import edited_list, phrase_list

TermList = Literal["struck_terms", "added_terms"]


def with_terms(
    settings: Augmentation,
    name: TermList,
    corpus: Corpus,
    label: str,
    seen: Sequence[str],
    wanted: Sequence[str],
) -> Augmentation:
    """Change a class's list in the stored `settings` as someone did who saw `seen` and left `wanted`.

    The change is kept under each class of the file that `label` stands for (see `Augmentation.renamed`).
    """
    names = dict.fromkeys([*labels_before_renaming(corpus).unique(), *getattr(settings, name)])
    for in_the_file in names:
        if corpus.renamed.get(in_the_file, in_the_file) == label:
            settings = _edited(settings, name, in_the_file, seen, wanted)
    return settings


def with_synonyms(
    settings: Augmentation, augmenter: Augmenter, word: str, label: str, wanted: Sequence[str]
) -> Augmentation:
    """Change the stored `settings` as someone did who saw `augmenter`'s synonyms, and left `wanted`."""
    seen, wanted = augmenter.synonyms(word, label), phrase_list(wanted)
    removed = [other for other in seen if other not in wanted]
    added = [other for other in wanted if other not in seen]
    unedited = augmenter.settings.model_copy(update={"own_synonyms": {}, "struck_synonyms": {}})
    found = Augmenter(augmenter.learned, augmenter.preparation, unedited).synonyms(word, label)
    settings = _edited(settings, "struck_synonyms", word, added, [one for one in removed if one in found])
    return _edited(settings, "own_synonyms", word, removed, [one for one in added if one not in found])


def _edited(
    settings: Augmentation, name: str, key: str, seen: Sequence[str], wanted: Sequence[str]
) -> Augmentation:
    lists: WordLists = getattr(settings, name)
    lists = lists | {key: edited_list(lists.get(key, ()), seen, wanted)}
    return settings.model_copy(update={name: {key: words for key, words in lists.items() if words}})
