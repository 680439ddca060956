"""One message, typed or pasted."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.tables.roles import Roles
from govtext_core.workspace.appending import append_typed
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.deciding import decision_keys, outcome
from pages.views.desk.suggestion import suggestion
from pages.widgets.context import visitor
from pages.widgets.explanation import explain_at_desk, explain_message


def typed_message(desk: Desk | None, run: SavedRun, advisers: list[SavedRun]) -> None:
    has_title = (desk.saved if desk else run.record).roles.title is not None
    with st.form("typed", border=False):
        title = st.text_input(_("Title"), key="typed_title") if has_title else ""
        body = st.text_area(_("Body"), key="typed_body", height=130)
        st.form_submit_button(_("Suggest a department"), type="primary", icon=":material/alt_route:")
    typed = Corpus(pd.DataFrame({"title": [title], "body": [body]}), Roles(title="title", body="body"))
    if not any(typed.messages.iloc[0]):
        return
    identity = desk and (desk.saved.id, desk.column), title, body
    kept, row = st.session_state.get("typed_kept", (None, -1))
    message = typed.messages.set_axis([row if kept == identity else -1])
    suggestion(run.router.route(message).iloc[0], message, advisers)
    if desk and kept == identity:
        decision_keys(desk, row, run)
        outcome(desk)
    elif desk and st.button(_("Keep it in the corpus, and decide"), icon=":material/add:"):
        st.session_state["typed_kept"] = identity, _keep(desk, run, title, body)
        st.rerun()
    if desk:
        explain_at_desk(run, message, desk, "typed")
    else:
        explain_message(run.router, message, None, "typed")


def _keep(desk: Desk, run: SavedRun, title: str, body: str) -> int:
    roles = desk.saved.roles
    cells = {column: cell for column, cell in {roles.title: title, roles.body: body}.items() if column}
    appended = append_typed(desk.saved, cells, visitor())
    Desk(appended.saved, desk.column).route(run, pd.Index(appended.added), "", visitor())
    return appended.added[0]
