"""One message, typed or pasted."""

import secrets
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.tables.roles import Roles
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.deciding import take_back_button
from pages.views.desk.message import open_message, precedents, suggestion
from pages.widgets.actions import action_button
from pages.widgets.context import visitor
from pages.widgets.explanation import show_reading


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
    said = run.route(message, desk.corpus if desk else None).iloc[0]
    suggestion(said, message, advisers, desk)
    with st.container(border=True):
        show_reading(run, message, said)
    if desk:

        def keep() -> None:
            row = desk.keep_typed(cells, run, visitor(), submission.token)
            submission.kept_as[desk.saved.id, desk.saved.revision] = row

        target = desk.saved.id, submission.token
        action_button(_("Keep it in the corpus, and decide"), keep, "decide", target, icon=":material/add:")
        precedents(desk, run, message, "typed")
