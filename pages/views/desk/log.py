"""Every decision, and the way to take one back."""

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace import decisions
from govtext_core.workspace.decisions import LATER_EXPORT
from govtext_core.workspace.demo import REPLAYED
from govtext_core.workspace.desk import Desk
from pages.widgets.context import guarded, visitor
from pages.widgets.tables import show_table


def decision_log(desk: Desk) -> None:
    log = decisions.history(desk.saved, desk.column).iloc[::-1].reset_index(drop=True)
    if log.empty:
        st.info(_("No decision has been made in this column yet."))
        return
    st.caption(_("The log only grows, and the file's own labels stay. Tick entries to take them back."))
    stands = log["id"].isin(decisions.standing(desk.saved, desk.column)["id"])
    is_undo, is_undone = log["undoes"].notna(), log["id"].isin(log["undoes"].dropna())
    state = pd.Series(_("superseded"), log.index).mask(stands, _("stands")).mask(is_undone, _("taken back"))
    state[is_undo] = log.loc[is_undo, "undoes"].map(lambda entry: _("takes back entry {n}", n=int(entry)))
    corpus, rows = desk.corpus, log["row"]
    messages = corpus.messages.loc[rows, ["title", "body"]]
    table = {
        _("Entry"): log["id"],
        _("Time"): log["when"],
        _("By"): log["who"],
        _("Label"): log["label"],
        _("Suggested"): log["suggested"],
        _("In the file"): corpus.text(desk.column)[rows].array,
        _("State"): state,
        _("Reason"): log["reason"].replace({reason: _(reason) for reason in (LATER_EXPORT, REPLAYED)}),
        _("Message"): messages["title"].where(messages["title"] != "", messages["body"].str[:80]).array,
    }
    if corpus.roles.id:
        table[_("Number")] = corpus.ids[rows].array
    event = show_table(
        pd.DataFrame(table),
        "decisions",
        version=len(log),
        on_select="rerun",
        selection_mode="multi-row",
        column_config={_("State"): st.column_config.TextColumn(width=140)},
    )
    picked = log.loc[~is_undo & ~is_undone & log.index.isin(event.selection.rows), "id"].tolist()
    st.button(
        _("Take back the ticked entries"),
        icon=":material/undo:",
        disabled=not picked,
        on_click=guarded(decisions.undo),
        args=(desk.saved, picked, visitor()),
    )
