"""The analyst's edits to a corpus's wording. They are kept beside the file's cells, so each can be undone."""

from collections.abc import Iterable
from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Curation
from govtext_core.corpus.curating import with_words, word_list
from govtext_core.explore.phrases import GIVEAWAY, STOCK, request_addressees
from govtext_core.explore.search import holding
from govtext_core.i18n import _
from govtext_core.text.preparation import joined
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.survey import Phrases
from pages.widgets.actions import action_button, may_change, saving
from pages.widgets.jobs import surveyed
from pages.widgets.tables import listed, show_table
from pages.widgets.text import plain, section


def phrases(saved: SavedCorpus) -> None:
    def strip(seen: Iterable[str], wanted: Iterable[str]) -> None:
        saved.change_curation(lambda now: with_words(now, "stripped", seen, wanted))

    if saved.open().preparation.cuts_requests:
        _tell_of_requests(request_addressees(saved.open()))
    stripped = saved.curation.stripped
    st.multiselect(
        _("Stripped phrases"),
        stripped,
        accept_new_options=True,
        placeholder=_("Pick phrases below, or type one"),
        select_all=False,
        **saving(f"stripped_{saved.id}", list(stripped), partial(strip, stripped)),
    )
    st.caption(
        _("A model trained from now on never sees these, in training or in use. The file is not changed.")
    )
    if (found := surveyed(Phrases(corpus_id=saved.id), saved)) is None:
        return
    kinds = {STOCK: (_("Stock phrases"), _("Wording that recurs in many messages, whatever their class."))}
    if saved.roles.label:
        kinds[GIVEAWAY] = (
            _("Text that gives the label away"),
            _("Strip it if it was added after routing: new messages will lack it. Keep what citizens wrote."),
        )
    picked = []
    for place, (kind, (title, meaning)) in zip(
        st.columns(len(kinds), gap="large"), kinds.items(), strict=True
    ):
        with place:
            section(title)
            st.caption(meaning)
            chosen = _pick_phrases(found[found["kind"] == kind], kind)
            if chosen is not None:
                picked += chosen
                label, target = _("Strip the ticked phrases"), (saved.id, kind, tuple(chosen))
                action_button(label, partial(strip, [], chosen), "strip", target, disabled=not chosen)
    if picked:
        corpus = saved.open()
        listed(corpus, holding(corpus, corpus.table.index, picked[-1]), "messages", picked[-1])


def _tell_of_requests(shares: pd.Series) -> None:
    sentence = _(
        "{share:.0%} of the messages close with an operator's request, most often to {names}. There is no "
        "need to strip it: models read it apart from the text, and are tested with and without it.",
        share=shares.sum(),
        names=_(", ").join(shares.index[:3]),
    )
    st.info(plain(sentence))


def _pick_phrases(found: pd.DataFrame, kind: str) -> list[str] | None:
    if found.empty:
        st.success(_("None was found."))
        return None
    names = {"phrase": _("Phrase"), "share": _("Share of the messages")}
    if kind == GIVEAWAY:
        names |= {"label": _("Class"), "purity": _("In that class")}
    table = found[list(names)].rename(columns=names)
    percent = [names[column] for column in ("share", "purity") if column in names]
    # Another list must not inherit this one's ticks.
    version = hash(tuple(found["phrase"]))
    rows = show_table(
        table, kind, percent, version, on_select="rerun", selection_mode="multi-row"
    ).selection.rows
    return found["phrase"].iloc[rows].tolist()


def edit_words(saved: SavedCorpus) -> None:
    curation, corpus = saved.curation, saved.open()
    # With the lists in their keys, the boxes show a colleague's words as soon as those are saved.
    seen = {"dictionary": curation.dictionary, "stop_words": curation.stop_words}
    keys = {name: f"{name}_{saved.id}_{hash(words)}" for name, words in seen.items()}

    def with_typed(now: Curation) -> Curation:
        for name, key in keys.items():
            now = with_words(now, name, seen[name], word_list(st.session_state[key]))
        return now

    def box(label: str, name: str) -> None:
        st.text_area(label, "\n".join(seen[name]), height=200, key=keys[name], disabled=not may_change())

    with st.form(f"words_{saved.id}", border=False):
        left, right = st.columns(2, gap="large")
        with left:
            box(_("Dictionary"), "dictionary")
            st.caption(_("Names that must never be split, one a line. The class names are in it already."))
        with right:
            box(_("Stop words"), "stop_words")
            st.caption(
                _("Words that are never taken for terms, one a line. The commonest are left out already.")
            )
        save = partial(saved.change_curation, with_typed)
        action_button(_("Save the lists"), save, "words", tuple(keys.values()), in_form=True, type="primary")
    st.caption(
        _(
            "Saved: {words} in the dictionary, {stops} stop words.",
            words=len(curation.dictionary),
            stops=len(curation.stop_words),
        )
    )
    section(_("How a text is cut"))
    example = joined(corpus.messages.head(1))[0][:80]
    [text] = corpus.preparation.texts([st.text_input(_("Try any text"), example, key=f"cut_{saved.id}")])
    words, is_term = corpus.preparation.segmenter.words(text), corpus.preparation.is_term
    st.markdown(" / ".join(f"**{plain(word)}**" if is_term(word) else plain(word) for word in words))
    st.caption(_("Terms are in bold."))
