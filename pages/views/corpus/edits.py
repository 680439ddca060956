"""The analyst's edits to a corpus. They are kept beside the file's cells, so each can be undone."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from govtext_core.augment.edits import with_classes
from govtext_core.corpus.corpus import Curation
from govtext_core.corpus.curating import phrase_list, with_names, word_list
from govtext_core.corpus.summary import class_counts
from govtext_core.explore.phrases import GIVEAWAY, STOCK
from govtext_core.explore.search import holding
from govtext_core.i18n import _
from govtext_core.text.preparation import joined
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.tasks.survey import Phrases
from pages.widgets.context import guarded
from pages.widgets.controls import stored
from pages.widgets.jobs import surveyed
from pages.widgets.tables import listed, show_table
from pages.widgets.text import plain, section


def phrases(saved: SavedCorpus) -> None:
    def strip(chosen: Iterable[str]) -> None:
        saved.set_curation(saved.curation.model_copy(update={"stripped": phrase_list(chosen)}))

    stripped = saved.curation.stripped
    st.multiselect(
        _("Stripped phrases"),
        stripped,
        accept_new_options=True,
        placeholder=_("Pick phrases below, or type one"),
        select_all=False,
        **stored(f"stripped_{saved.id}", list(stripped), strip),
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
                label = _("Strip the ticked phrases")
                st.button(
                    label,
                    f"strip_{kind}",
                    on_click=guarded(strip),
                    args=[[*stripped, *chosen]],
                    disabled=not chosen,
                )
    if picked:
        corpus = saved.open()
        listed(corpus, holding(corpus, corpus.table.index, picked[-1]), "messages", picked[-1])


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


def edit_classes(saved: SavedCorpus) -> None:
    sizes, renamed = class_counts(saved.open(curation=Curation())), saved.open().renamed
    now = {name: renamed.get(name, name) for name in sizes.index}

    def rename(names: dict[str, str]) -> None:
        column = str(saved.roles.label)
        curation = with_names(saved.curation, column, names, sizes.index)
        moves = [(now[name], curation.renamed[column].get(name, name)) for name in names]
        saved.set_augmentation(with_classes(saved.augmentation, moves))
        saved.set_curation(curation)
        st.rerun()

    st.caption(
        _(
            "Give one class a new name, or several the same name to merge them. Classes that are set aside "
            "are neither learned nor tested. The file is not changed."
        )
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        key = f"{saved.id}_{hash(str(renamed))}"  # after an edit, the controls start empty
        picked = st.multiselect(
            _("Classes in the file"), sizes.index, key=f"picked_{key}", placeholder="", select_all=False
        )
        names = sorted(set(now.values()) - {""})
        new = st.selectbox(
            _("New name"),
            names,
            None,
            key=f"name_{key}",
            accept_new_options=True,
            placeholder=_("Type a name, or pick a class to merge into"),
        )
        with st.container(horizontal=True):
            if st.button(_("Rename or merge"), type="primary", disabled=not (picked and (new or "").strip())):
                rename(dict.fromkeys(picked, new or ""))
            if st.button(_("Set aside"), disabled=not picked):
                rename(dict.fromkeys(picked, ""))
            if st.button(_("As in the file"), disabled=not any(name in renamed for name in picked)):
                rename({name: name for name in picked})
        st.caption(_("{before} classes in the file; {after} now.", before=len(sizes), after=len(names)))
    with right:
        shown = [
            f"({_('Set aside')})" if not new else "" if new == name else new for name, new in now.items()
        ]
        table = {_("Classes in the file"): sizes.index, _("Messages"): sizes.to_numpy(), _("New name"): shown}
        show_table(pd.DataFrame(table), "classes")


def edit_words(saved: SavedCorpus) -> None:
    curation, corpus = saved.curation, saved.open()
    with st.form(f"words_{saved.id}", border=False):
        left, right = st.columns(2, gap="large")
        dictionary = left.text_area(_("Dictionary"), "\n".join(curation.dictionary), height=200)
        left.caption(_("Names that must never be split, one a line. The class names are in it already."))
        stop_words = right.text_area(_("Stop words"), "\n".join(curation.stop_words), height=200)
        right.caption(
            _("Words that are never taken for terms, one a line. The commonest are left out already.")
        )
        if st.form_submit_button(_("Save the lists"), type="primary"):
            lists = {"dictionary": word_list(dictionary), "stop_words": word_list(stop_words)}
            saved.set_curation(curation.model_copy(update=lists))
            st.rerun()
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
