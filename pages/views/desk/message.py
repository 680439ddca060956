"""One message at the desk: its facts and its text, what the models say, and then the buttons."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.deciding import decision_keys
from pages.views.desk.urgent import mark_if_urgent
from pages.widgets.explanation import show_reading, show_similar
from pages.widgets.marking import aside
from pages.widgets.routed import MEANINGS
from pages.widgets.tables import numbered, show_message
from pages.widgets.text import plain

_HEIGHT = 216  # fixed, so that the buttons stay in one place whatever the length of the text


def open_message(
    desk: Desk, row: int, run: SavedRun | None, advisers: list[SavedRun], key: str, labelling: bool = False
) -> DeltaGenerator:
    """Show a stored message with everything that it takes to decide it. Return a row for further buttons."""
    message, facts = desk.corpus.messages.loc[[row]], desk.facts(pd.Index([row])).iloc[0]
    others = facts.drop(desk.corpus.roles.id or [], errors="ignore")
    parts = [f"**{plain(numbered(desk.corpus, row))}**", *map(plain, dict.fromkeys(others[others != ""]))]
    with st.container(key="open_message", gap="xsmall", border=True, height=_HEIGHT):
        st.markdown(" &ensp;·&ensp; ".join(parts))
        mark_if_urgent(desk.urgent_words[row])
        if run and not labelling:
            said = desk.suggestions(message.index, run).iloc[0]
            show_reading(run, message, said, desk.corpus)
        else:
            st.text("\n".join(filter(None, message.loc[row, ["title", "body"]])))
    if run and not labelling:
        suggestion(said, message, advisers, desk)
    decision_keys(desk, row, run, labelling)
    more_buttons = st.container(horizontal=True, vertical_alignment="center")
    if label := desk.corpus.labels[row]:
        st.info(plain(_("This message has been given to {name}.", name=label)))
    quoted_order(desk, message)
    if run and not labelling:
        _say_if_another_model_routed(desk, row, run)
        precedents(desk, run, message, key)
    return more_buttons


def suggestion(said: pd.Series, message: pd.DataFrame, advisers: list[SavedRun], desk: Desk | None) -> None:
    """Show one row of `Router.route`, beside the advisers' answers."""
    decision = said["decision"]
    department = f"{said['predicted']} + {said['second']}" if decision == SHARE else said["predicted"]
    colour = {ROUTE: "green", SHARE: "blue", HOLD: "orange"}[decision]
    facts = [
        (_("Suggested"), f"**{plain(department)}**"),
        (_("Confidence"), f"{said['confidence']:.1%}"),
        (_("Decision"), f":{colour}-badge[{_(decision)}]"),
        *((plain(adviser_name(run)), _advice(run, message, desk)) for run in advisers),
        (_("Keywords"), plain(said["keywords"]) or "—"),
    ]
    with st.container(horizontal=True, gap="medium", key="suggestion"):
        for name, value in facts:
            with st.container(width="content", gap=None):
                st.caption(name, help=_(MEANINGS[decision]) if name == _("Decision") else None)
                st.markdown(value)


def quoted_order(desk: Desk, message: pd.DataFrame) -> None:
    """If the message is a follow-up, offer the order that it quotes."""
    for row in desk.corpus.quoted_rows(message):
        title = _("It follows up {number}.", number=numbered(desk.corpus, row))
        if label := desk.corpus.labels[row]:
            title = _(
                "It follows up {number}, which went to {name}.", number=numbered(desk.corpus, row), name=label
            )
        with st.expander(plain(title), icon=":material/reply:"):
            show_message(desk.corpus, row)


def precedents(desk: Desk, run: SavedRun, message: pd.DataFrame, key: str) -> None:
    """Show the similar cases. They may come from another corpus, and be invented when the desk's is not."""
    source = find_corpus(run.workspace, run.corpus_id or desk.saved.id)
    with aside(source.name, source.invented):
        show_similar(desk.precedents(run), message, key)


def adviser_name(run: SavedRun) -> str:
    return run.record.roles.label or run.name


def _advice(run: SavedRun, message: pd.DataFrame, desk: Desk | None) -> str:
    corpus = desk.saved.labelled_by(run.record.roles.label) if desk else None
    said = run.route(message, corpus, with_keywords=False).iloc[0]
    return plain(f"{said['predicted']} · {said['confidence']:.0%}")


def _say_if_another_model_routed(desk: Desk, row: int, run: SavedRun) -> None:
    if (arrival := desk.suggestion(row, None)) is not None and arrival.at[row, "run_id"] != run.id:
        name, decision = arrival.at[row, "predicted"], _(arrival.at[row, "decision"])
        st.caption(
            plain(_("On arrival, an earlier model said: {name} ({decision}).", name=name, decision=decision))
        )
