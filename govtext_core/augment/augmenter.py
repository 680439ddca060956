"""Make changed copies of training messages."""

from functools import cache
from itertools import count

import numpy as np
import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.balance import copy_counts
from govtext_core.augment.drafts import Piece
from govtext_core.augment.layout import Cutter
from govtext_core.augment.operations import Copier
from govtext_core.augment.sample import draw_sample
from govtext_core.augment.settings import RATES, Augmentation, WordLists
from govtext_core.augment.synonyms import Origin, Synonyms, learn_synonyms
from govtext_core.augment.topics import Topics, fit_topics
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import Preparation

_COLUMNS = ["title", "body", "operations"]
_BATCH = 3000  # copies


class Learned(BaseModel, frozen=True):
    """The topics and synonyms of a corpus. Only `method` and `topics` affect them; TDA's serve all."""

    topics: Topics = Topics(classes={})
    synonyms: Synonyms = Synonyms()


class Augmenter:
    """Makes copies with what was learned. It is cheap, so a page builds another when a setting changes."""

    def __init__(self, learned: Learned, preparation: Preparation, settings: Augmentation) -> None:
        self.learned, self.preparation, self.settings = learned, preparation, settings
        self._own = _by_prepared_word(settings.own_synonyms)
        self._struck = _by_prepared_word(settings.struck_synonyms)
        self._terms = {label: set(terms) for label, terms in learned.topics.term_sets(settings).items()}
        self._all_terms = set().union(*self._terms.values())
        added = [term for terms in settings.added_terms.values() for term in terms]
        self._cutter = Cutter(preparation, [*added, *self._own])
        self._choices = cache(self._replacements)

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
        samples = draw_sample(train, preparation, seed, progress.part(0, 0.25))
        synonyms = learn_synonyms(samples, preparation, seed, progress.part(0.25, 0.75))
        topics = fit_topics(
            samples if settings.method == "tda" else [], settings.topics, seed, progress.part(0.75, 1)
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
        struck = {word, *normalise([*self._struck.get(word, ()), *self.settings.struck_terms.get(label, ())])}
        return {
            other: found[other]
            for other, prepared in zip(found, self.preparation.texts(list(found)), strict=True)
            if prepared not in struck and [prepared] == normalise([other])  # nothing in it is blanked
        }

    def preview(self, text: str, label: str, seed: int) -> list[Piece]:
        """One copy of a text, with its changes marked."""
        copier = self._copier([""], [text], [label], self.settings, np.random.default_rng(seed))
        drafts = (copier.drafts(np.array([0]), retries) for retries in count())
        return next(draft for draft in drafts if draft.texts() != [("", text)]).marked()

    def preview_alone(self, text: str, label: str, seed: int, rate: str) -> list[Piece]:
        """What the one TDA operation with this rate makes of a text. It may find nothing to change."""
        alone = self.settings.model_copy(update={other: 0 for other in RATES.values() if other != rate})
        copier = self._copier([""], [text], [label], alone, np.random.default_rng(seed))
        drafts = [copier.drafts(np.array([0]), retries) for retries in range(4)]
        return next((draft for draft in drafts if any(draft.summaries())), drafts[0]).marked()

    def extended(self, train: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Return the same rows, each with a synonym of one of its topic terms inserted, if it has one."""
        random, texts = np.random.default_rng(seed), []
        for start in range(0, len(train), _BATCH):
            batch = train.iloc[start : start + _BATCH]
            titles, bodies, labels = (batch[name].tolist() for name in ("title", "body", "label"))
            texts += self._copier(titles, bodies, labels, self.settings, random).extended().texts()
        return train.assign(**pd.DataFrame(texts, train.index, ["title", "body"], dtype=str))

    def copies(self, train: pd.DataFrame, seed: int, progress: Progress = SILENT) -> pd.DataFrame:
        """The copies alone: `source` (an index label of `train`), `title`, `body` and `operations`."""
        sources = np.arange(len(train)).repeat(copy_counts(train["label"], self.settings, seed))
        # Hashes, or every copy would be held twice. Two that collide cost only another draft.
        seen = set(map(hash, zip(train["title"], train["body"], strict=True)))
        random, batches = np.random.default_rng(seed), [pd.DataFrame(columns=_COLUMNS, dtype=str)]
        for start in range(0, len(sources), _BATCH):
            progress(N_("Making copies"), start / len(sources))
            rows, among = np.unique(sources[start : start + _BATCH], return_inverse=True)
            titles, bodies, labels = (train[name].iloc[rows].tolist() for name in ("title", "body", "label"))
            batches.append(
                _distinct(self._copier(titles, bodies, labels, self.settings, random), among, seen)
            )
        progress(N_("Making copies"), 1)
        copies = pd.concat(batches, ignore_index=True)
        copies.insert(0, "source", train.index.to_flat_index()[sources])
        return copies

    def _replacements(self, label: str, word: str) -> list[str]:
        replaceable = self.settings.method != "tda" or word in self._terms.get(label, ())
        return list(self.synonyms(word, label)) if replaceable else []

    def _copier(
        self,
        titles: list[str],
        bodies: list[str],
        labels: list[str],
        settings: Augmentation,
        random: np.random.Generator,
    ) -> Copier:
        layout = self._cutter.layout(titles, bodies)
        return Copier(layout, labels, self._choices, self.preparation.language, settings, random)


def _distinct(copier: Copier, sources: np.ndarray, seen: set[int]) -> pd.DataFrame:
    """A copy for each of `sources`, unlike any text whose hash is in `seen`, to which it is added."""
    made: dict[int, tuple[str, str, str]] = {}
    waiting, retries = list(range(len(sources))), 0
    while waiting:
        drafts = copier.drafts(sources[waiting], retries)
        for at, texts, summary in zip(waiting, drafts.texts(), drafts.summaries(), strict=True):
            if (key := hash(texts)) not in seen:
                seen.add(key)
                made[at] = *texts, summary
        waiting, retries = [at for at in waiting if at not in made], retries + 1
    return pd.DataFrame([made[at] for at in range(len(sources))], columns=_COLUMNS, dtype=str)


def augment(
    train: pd.DataFrame,
    preparation: Preparation,
    settings: Augmentation,
    seed: int,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Learn from `train`, and return only the copies: `source`, `title`, `body` and `operations`."""
    return sources_and_copies(train, preparation, settings, seed, progress)[1]


def sources_and_copies(
    train: pd.DataFrame,
    preparation: Preparation,
    settings: Augmentation,
    seed: int,
    progress: Progress = SILENT,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Like `augment`, but first return `train` as a model should learn it. TDA as published extends it."""
    extends = settings.method == "tda" and settings.published and len(train) > 0
    if not (extends or copy_counts(train["label"], settings, seed).any()):
        return train, Augmenter(Learned(), preparation, settings).copies(train, seed)
    augmenter = Augmenter.learn(train, preparation, settings, seed, progress.part(0, 0.6))
    sources = augmenter.extended(train, seed) if extends else train
    return sources, augmenter.copies(sources, seed, progress.part(0.6, 1))


def _by_prepared_word(lists: WordLists) -> dict[str, list[str]]:
    pairs = zip(normalise(list(lists)), lists.values(), strict=True)
    return {word.strip(): [other.strip() for other in others if other.strip()] for word, others in pairs}
