"""Make changed copies of training messages."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count
from random import Random

import numpy as np
import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.balance import copy_counts
from govtext_core.augment.layout import Cutter
from govtext_core.augment.operations import Copier, Draft, Piece
from govtext_core.augment.sample import draw_sample
from govtext_core.augment.settings import RATES, Augmentation, WordLists
from govtext_core.augment.synonyms import Origin, Synonyms, learn_synonyms
from govtext_core.augment.topics import Topics, fit_topics
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation

_COLUMNS = ["source", "title", "body", "operations"]


class Learned(BaseModel, frozen=True):
    """The slow part. Of the settings, it depends on `method` and `topics` alone; TDA's serves all methods."""

    topics: Topics = Topics(classes={})
    synonyms: Synonyms = Synonyms()


class Augmenter:
    """Cheap to build, so a page keeps `learned` and builds another when a rate or a list is edited."""

    def __init__(self, learned: Learned, preparation: Preparation, settings: Augmentation) -> None:
        self.learned, self.preparation, self.settings = learned, preparation, settings
        self._own = _by_prepared_word(settings.own_synonyms)
        self._struck = _by_prepared_word(settings.struck_synonyms)
        self._terms = {label: set(terms) for label, terms in learned.topics.term_sets(settings).items()}
        self._all_terms = set().union(*self._terms.values())
        added = [term for terms in settings.added_terms.values() for term in terms]
        self._cutter = Cutter(preparation, [*added, *self._own])
        self._choices: Callable[[str], Callable[[str], list[str]]] = cache(
            lambda label: cache(partial(self._replacements, label))
        )

    @classmethod
    def learn(
        cls,
        train: pd.DataFrame,
        preparation: Preparation,
        settings: Augmentation,
        seed: int,
        progress: Progress = SILENT,
    ) -> "Augmenter":
        if settings.method == "aeda":
            return cls(Learned(), preparation, settings)
        samples = draw_sample(train, preparation, seed, progress.part(0, 0.1))
        synonyms = learn_synonyms(samples, preparation, seed, progress.part(0.1, 0.8))
        topics = fit_topics(
            samples if settings.method == "tda" else [], settings.topics, seed, progress.part(0.8, 1)
        )
        learned = Learned(topics=topics, synonyms=synonyms)
        return cls(learned, preparation, settings)

    def synonyms(self, word: str, label: str) -> dict[str, Origin]:
        """What may stand in for a prepared word in this class, and where each came from."""
        found = self.learned.synonyms.of(word, self.preparation.language)
        if self.settings.method == "tda":  # another class's term would pull the copy towards that class
            ours = self._terms.get(label, set())
            found = {other: found[other] for other in found if other in ours or other not in self._all_terms}
        own: dict[str, Origin] = dict.fromkeys(self._own.get(word, ()), "own")
        found |= own
        if not found:
            return {}
        struck = {word, *normalise(self._struck.get(word, ()))}
        return {
            other: found[other]
            for other, prepared in zip(found, self.preparation.texts(list(found)), strict=True)
            if prepared not in struck and [prepared] == normalise([other])  # nothing in it is blanked
        }

    def preview(self, text: str, label: str, seed: int) -> list[Piece]:
        """One copy of a text, with its changes marked."""
        return next(self._drafts("", text, label, Random(seed), {("", text)}))[0].marked()

    def preview_alone(self, text: str, label: str, seed: int, rate: str) -> list[Piece]:
        """What the one TDA operation with this rate makes of a text. It may find nothing to change."""
        alone = self.settings.model_copy(update={other: 0 for other in RATES.values() if other != rate})
        layout, language = self._cutter.layout("", text), self.preparation.language
        copier = Copier(layout, self._choices(label), language, alone, Random(seed))
        drafts = [copier.draft(insistence) for insistence in range(4)]
        return next((draft for draft in drafts if draft.operations), drafts[0]).marked()

    def copies(self, train: pd.DataFrame, seed: int, progress: Progress = SILENT) -> pd.DataFrame:
        """The copies alone: `source` (an index label of `train`), `title`, `body` and `operations`."""
        wanted = copy_counts(train["label"], self.settings, seed)
        titles, bodies, labels = (train[name].tolist() for name in ("title", "body", "label"))
        seen, random, total = set(zip(titles, bodies, strict=True)), Random(seed), wanted.sum()
        rows: list[tuple[str, str, str]] = []
        for at in np.flatnonzero(wanted).tolist():
            drafts = self._drafts(titles[at], bodies[at], labels[at], random, seen)
            for _ in range(wanted[at]):
                if len(rows) % 500 == 0:
                    progress(N_("Making copies"), len(rows) / total)
                draft, texts = next(drafts)
                rows.append((*texts, draft.summary()))
        copies = pd.DataFrame(rows, columns=_COLUMNS[1:], dtype=str)
        return copies.assign(source=train.index.to_flat_index().repeat(wanted))[_COLUMNS]

    def _replacements(self, label: str, word: str) -> list[str]:
        replaceable = self.settings.method != "tda" or word in self._terms.get(label, ())
        return list(self.synonyms(word, label)) if replaceable else []

    def _drafts(
        self, title: str, body: str, label: str, random: Random, seen: set[tuple[str, str]]
    ) -> Iterator[tuple[Draft, tuple[str, str]]]:
        """Copies without end, each unlike any text in `seen`, to which it is added."""
        layout = self._cutter.layout(title, body)
        copier = Copier(layout, self._choices(label), self.preparation.language, self.settings, random)
        while True:
            for rejected in count():
                draft = copier.draft(rejected)
                if (texts := draft.texts()) not in seen:
                    break
            seen.add(texts)
            yield draft, texts


def augment(
    train: pd.DataFrame,
    preparation: Preparation,
    settings: Augmentation,
    seed: int,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Learn from `train`, and return only the copies: `source`, `title`, `body` and `operations`."""
    if not copy_counts(train["label"], settings, seed).any():
        return Augmenter(Learned(), preparation, settings).copies(train, seed)
    augmenter = Augmenter.learn(train, preparation, settings, seed, progress.part(0, 0.7))
    return augmenter.copies(train, seed, progress.part(0.7, 1))


def _by_prepared_word(lists: WordLists) -> dict[str, list[str]]:
    pairs = zip(normalise(list(lists)), lists.values(), strict=True)
    return {word.strip(): [other.strip() for other in others if other.strip()] for word, others in pairs}
