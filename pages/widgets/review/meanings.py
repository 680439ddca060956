"""The choice of what "misrouted" means, which the review and the reports share."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation import assignments
from govtext_core.evaluation.assignments import Assignments
from govtext_core.evaluation.diagnosis import diagnosed
from govtext_core.i18n import N_, _
from govtext_core.tables.roles import first_assigned_column
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import desk_columns
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.suspects import OutOfFold
from pages.widgets.context import ask_for_labels, point_to
from pages.widgets.controls import pick, pick_or_none, switch
from pages.widgets.jobs import computed

TEST, EVERY, FIRST, DESK = "test", "every", "first", "desk"
_NAMES = {
    TEST: N_("Model: test messages"),
    EVERY: N_("Model: every message"),
    FIRST: N_("First against final department"),
    DESK: N_("Suggestion against the desk"),
}
_first_assigned = lru_cache(maxsize=2)(lambda corpus: first_assigned_column(corpus.table, corpus.roles))


def choose_meaning(saved: SavedCorpus, run: SavedRun | None) -> tuple[str, Assignments]:
    """Offer the meanings, and diagnose the chosen one. If it is empty, end the page and say why."""
    names = {meaning: _(name) for meaning, name in _NAMES.items()}
    run = run if run and run.corpus_id == saved.id and run.accuracy is not None else None
    usual = TEST if run else FIRST if _first_assigned(saved.open()) else EVERY
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        meaning = switch(_("What counts as misrouted"), names, "meaning", usual)
        corpus = None if meaning == TEST else choose_labels(saved)
        first = _choose_first(saved, corpus) if corpus is not None and meaning == FIRST else None
    found = _on_test_rows(run) if corpus is None else _on_corpus(saved, corpus, meaning, first)
    if found.table.empty:
        if meaning == DESK:
            point_to("desk", _("Nobody has answered a suggestion at the desk yet."), _("Desk"))
        point_to("data", _("No message has both of the labels that are to be compared."), _("Load messages"))
    with st.spinner(_("Looking for the causes")):
        rows = int(pd.util.hash_pandas_object(found.table).sum())
        return meaning, _diagnosed(found, (id(found.corpus), found.basis, rows))


@st.cache_resource(show_spinner=False, max_entries=4)
def _diagnosed(_found: Assignments, identity: tuple[int, str, int]) -> Assignments:
    """Diagnose once for all clicks. A corpus is the same object until its next decision."""
    return diagnosed(_found)


def meaning_name(meaning: str, run: SavedRun | None) -> str:
    """Name what is compared, in a few words that tell one download from another."""
    return run.name if meaning == TEST and run else _(_NAMES[meaning])


def choose_labels(saved: SavedCorpus) -> Corpus:
    """Open the corpus under one of its label columns, with a choice if it has several."""
    columns = desk_columns(saved)
    if not columns:
        ask_for_labels()
    if len(columns) == 1:
        return saved.labelled_by(columns[0])
    return saved.labelled_by(pick(_("Label column"), columns, "column"))


def _choose_first(saved: SavedCorpus, corpus: Corpus) -> str | None:
    others = [name for name in desk_columns(saved) if name != corpus.roles.label and name in corpus.table]
    guess = _first_assigned(corpus)
    others = list(dict.fromkeys(filter(None, [guess, *others])))
    if not others:
        return None
    return pick_or_none(_("First assigned to"), others, "first", _("Choose a column"), guess)


def _on_test_rows(run: SavedRun | None) -> Assignments:
    if run is None:
        point_to("train", _("No model that was tested on this corpus is chosen."), _("Train"))
    return assignments.on_test_rows(run.corpus, run.predictions, run.name)


def _on_corpus(saved: SavedCorpus, corpus: Corpus, meaning: str, first: str | None) -> Assignments:
    if meaning == DESK:
        return assignments.at_the_desk(corpus, decisions.standing(saved, corpus.roles.label))
    if meaning == FIRST:
        if first is None:
            lack = _("This needs a column with the department that each message was first assigned to.")
            point_to("data", lack, _("Load messages"))
        return assignments.first_against_final(corpus, first)
    if (folder := computed(OutOfFold(corpus_id=saved.id, label=corpus.roles.label))) is None:
        st.stop()
    prompted = int((saved.scored_by(corpus.roles.label).labels != corpus.labels).sum())
    return assignments.on_every_row(corpus, OutOfFold.read(folder), prompted)
