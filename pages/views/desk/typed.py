"""One message, typed or pasted."""

import secrets
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.urgency import URGENT_WORDS
from govtext_core.i18n import _
from govtext_core.routing.clues import input_columns
from govtext_core.tables.roles import Roles
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.deciding import take_back_button
from pages.views.desk.message import open_message, precedents, quoted_order, suggestion
from pages.views.desk.urgent import mark_if_urgent
from pages.widgets.actions import action_button
from pages.widgets.context import visitor
from pages.widgets.explanation import show_reading
from pages.widgets.text import plain

_MOST_OFFERED = 500  # a column with more values, such as an address, is typed freely


@dataclass
class _Submission:
    """One press of the form's button. It can be kept once; the same words sent again are another message."""

    token: str = field(default_factory=secrets.token_hex)
    kept_as: dict[tuple[str, int], int] = field(default_factory=dict)  # the row, by corpus id and revision


def typed_message(desk: Desk | None, run: SavedRun, advisers: list[SavedRun]) -> None:
    roles = (desk.saved if desk else run.record).roles
    with st.form("typed", border=False):
        cells = {roles.title: st.text_input(_("Title"), key="typed_title")} if roles.title else {}
        cells[roles.body] = st.text_area(_("Body"), key="typed_body", height=130)
        cells |= _further_columns(desk, run)
        if st.form_submit_button(_("Suggest a department"), type="primary", icon=":material/alt_route:"):
            st.session_state.pop("typed_submission", None)
    message = Corpus(pd.DataFrame(cells, [-1]), Roles(title=roles.title, body=roles.body)).messages
    if not any(message.loc[-1, ["title", "body"]]):
        return
    submission = st.session_state.setdefault("typed_submission", _Submission())
    if desk and (row := submission.kept_as.get((desk.saved.id, desk.saved.revision))) is not None:
        with open_message(desk, row, run, advisers, "typed"):
            take_back_button(desk)
        return
    said = desk.answer(message, run) if desk else run.route(message, None).iloc[0]
    mark_if_urgent(said[URGENT_WORDS])
    suggestion(said, message, advisers, desk)
    with st.container(border=True):
        show_reading(run, message, said, desk.corpus if desk else None)
    if desk:

        def keep() -> None:
            row = desk.keep_typed(cells, run, visitor(), submission.token)
            submission.kept_as[desk.saved.id, desk.saved.revision] = row

        target = desk.saved.id, submission.token
        action_button(_("Keep it in the corpus, and decide"), keep, "decide", target, icon=":material/add:")
        quoted_order(desk, message)
        precedents(desk, run, message, "typed")


def _further_columns(desk: Desk | None, run: SavedRun) -> dict[str, str]:
    """Draw an optional box for each further column that the model reads."""
    inputs, cells = run.router.inputs, {}
    columns = input_columns(desk.corpus.table.columns, inputs) if desk else [None] * len(inputs)
    with st.container(horizontal=True):
        for name, column in zip(inputs, columns, strict=True):
            known = desk.corpus.text(column).value_counts().index.drop("", errors="ignore") if desk else []
            chosen = st.selectbox(
                plain(name),
                known[:_MOST_OFFERED],
                None,
                key=f"typed_column_{name}",
                placeholder=_("If known"),
                filter_mode="contains",
                accept_new_options=not 0 < len(known) <= _MOST_OFFERED,
            )
            cells[column or name] = chosen or ""
    return cells
