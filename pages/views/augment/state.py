"""What the views of the augmentation lab work with."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.augment.augmenter import Augmenter, Learned
from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.lab import ClassTopics, CorpusSynonyms
from pages.widgets.actions import saving
from pages.widgets.controls import pick
from pages.widgets.jobs import computed


@dataclass(frozen=True)
class Lab:
    saved: SavedCorpus
    corpus: Corpus
    labels: pd.Series  # of the training rows
    learned: Learned

    @property
    def settings(self) -> Augmentation:
        return self.saved.augmentation

    def augmenter(self, method: str = "tda") -> Augmenter:
        return Augmenter(
            self.learned, self.corpus.preparation, self.settings.model_copy(update={"method": method})
        )

    def choose_class(self) -> tuple[str, pd.Index]:
        """Return the chosen class with its training rows. The choice holds from one view to the next."""
        label = pick(_("Class"), self.labels.value_counts().index, "class")
        return label, self.labels.index[self.labels == label]


def open_lab(saved: SavedCorpus, with_synonyms: bool) -> Lab | None:
    """Return the lab, or None while it is learning. Synonyms take long, so only some views wait for them."""
    if not (folder := computed(ClassTopics(corpus_id=saved.id, count=saved.augmentation.topics))):
        return None
    learned = Learned(topics=ClassTopics.topics(folder))
    if with_synonyms:
        if not (found := computed(CorpusSynonyms(corpus_id=saved.id))):
            return None
        learned = Learned(topics=learned.topics, synonyms=CorpusSynonyms.read(found))
    return Lab(saved, saved.open(), ClassTopics.labels(folder), learned)


def change_settings(saved: SavedCorpus, **values: object) -> None:
    saved.change_augmentation(lambda settings: settings.model_copy(update=values))


def setting(saved: SavedCorpus, name: str) -> dict[str, Any]:
    """Return the arguments for the control of one setting."""
    shown = getattr(saved.augmentation, name)
    return saving(f"{name}_{saved.id}", shown, lambda value: change_settings(saved, **{name: value}))


def choose_copies(saved: SavedCorpus) -> None:
    def save(copies: int) -> None:
        change_settings(saved, copies=copies or None)

    names = {0: _("Until the classes are level")}
    names |= {n: _("{n} of each message", n=n) for n in (1, 2, 3, 4, 6, 8)}
    options = saving(f"copies_{saved.id}", saved.augmentation.copies or 0, save)
    st.selectbox(_("Copies"), names, format_func=names.__getitem__, width=280, **options)
