"""What each operation, and each method, makes of one message."""

from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.augment.augmenter import Augmenter
from govtext_core.augment.operations import OPERATIONS, Piece
from govtext_core.augment.settings import RATES, Augmentation
from govtext_core.charts.augmentation import marked_copy
from govtext_core.explore.overview import lengths
from govtext_core.explore.search import search
from govtext_core.i18n import UserError, _
from govtext_core.text.preparation import joined
from pages.views.augment.state import Lab, change_settings, setting
from pages.widgets.actions import action_button
from pages.widgets.text import section

_READABLE, _LONGEST = 160, 5000  # characters


def preview(lab: Lab) -> None:
    label, text = _choose_message(lab)
    seed, tda = st.session_state.setdefault("preview_seed", 0), lab.augmenter()
    legend = [Piece(_("inserted"), "inserted"), Piece(_("replaced"), "replaced")]
    legend += [Piece(_("swapped"), "swapped"), Piece(_("deleted"), "deleted")]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(_("Other copies"), on_click=_count, args=["preview_seed"], icon=":material/casino:")
        st.html(marked_copy(part for piece in legend for part in (piece, Piece("\u2003", "kept"))))

    section(_("TDA's four operations, each alone"))
    meanings = {
        "TI": _("Adds a synonym for this share of the topic terms that have one."),
        "TR": _("Replaces this share of the topic terms that have a synonym."),
        "RS": _("Swaps this share of the words, within a clause."),
        "IP": _("Puts a mark in this share of the gaps between words."),
    }
    for place, (code, rate) in zip(st.columns(4, border=True), RATES.items(), strict=True):
        with place:
            title = f"**{_(OPERATIONS[code])}** {code}"
            st.slider(title, 0.0, 1.0, step=0.01, format="percent", **setting(lab.saved, rate))
            st.caption(meanings[code])
            _show(tda.preview_alone(text, label, seed, rate))
    usual = {rate: getattr(Augmentation(), rate) for rate in RATES.values()}
    if lab.settings.model_copy(update=usual) != lab.settings:
        reset = partial(change_settings, lab.saved, **usual)
        action_button(_("Back to the usual rates"), reset, "usual_rates", lab.saved.id)

    section(_("The three methods"))
    methods = {
        "tda": _("All four operations above."),
        "eda": _("One of four, on any word: replace, insert, swap or delete."),
        "aeda": _("Punctuation only."),
    }
    for place, (method, meaning) in zip(st.columns(3, border=True), methods.items(), strict=True):
        with place:
            st.markdown(f"**{method.upper()}**")
            st.caption(meaning)
            _show(lab.augmenter(method).preview(text, label, seed))


def _choose_message(lab: Lab) -> tuple[str, str]:
    first, second, third = st.columns([2, 3, 1], vertical_alignment="bottom")
    with first:
        label, rows = lab.choose_class()
    rows = search(lab.corpus, rows, second.text_input(_("Find a training message"), icon=":material/search:"))
    third.button(_("Next message"), on_click=_count, args=["preview_row"], width="stretch")
    if rows.empty:
        raise UserError("No training message of this class has those words.")
    row = _telling_first(lab, label, rows)[st.session_state.get("preview_row", 0) % len(rows)]
    message = joined(lab.corpus.messages.loc[[row]])[0][:_LONGEST]
    text = st.text_area(
        _("The message: change it, or paste your own"), message, key=f"text_{lab.saved.id}_{row}"
    )
    if not text.strip():
        raise UserError("Type or paste a message to see its copies.")
    return label, text[:_LONGEST]


def _telling_first(lab: Lab, label: str, rows: pd.Index) -> pd.Index:
    """Put first the messages that are quick to read, and of those, ones in which TDA can replace a term."""
    rows = (lengths(lab.corpus).loc[rows] > _READABLE).sort_values(kind="stable").index
    # With the analyst's edits, the message would change under their eyes.
    unedited = Augmenter(lab.learned, lab.corpus.preparation, Augmentation())
    texts = joined(lab.corpus.messages.loc[rows[:30]])
    previews = (unedited.preview_alone(text[:_READABLE], label, 0, RATES["TR"]) for text in texts)
    telling = rows[:30][[len(pieces) > 1 for pieces in previews]]
    return telling.append(rows[~rows.isin(telling)])


def _count(name: str) -> None:
    st.session_state[name] = st.session_state.get(name, 0) + 1


def _show(pieces: list[Piece]) -> None:
    if all(piece.change == "kept" for piece in pieces):
        st.caption(f"*{_('It changes nothing in this message.')}*")
        return
    is_long = sum(len(piece.text) for piece in pieces) > 2 * _READABLE
    st.container(height=300 if is_long else "content", border=False).html(marked_copy(pieces))
