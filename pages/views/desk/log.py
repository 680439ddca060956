"""Every decision, and the way to take any of them back."""

import pandas as pd
import streamlit as st

from govtext_core.corpus.label_heading import label_heading
from govtext_core.i18n import _
from govtext_core.workspace import decisions
from govtext_core.workspace.decisions import CHECKED_IN_REVIEW, LATER_EXPORT
from govtext_core.workspace.demo import REPLAYED
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.opening import PROMPTED
from govtext_core.workspace.queues import containing
from pages.widgets.actions import action_button
from pages.widgets.context import visitor
from pages.widgets.controls import linked_value
from pages.widgets.tables import download_table, message_numbers, show_table

_A_PAGE = 500
_OUR_REASONS = (LATER_EXPORT, CHECKED_IN_REVIEW, REPLAYED, *PROMPTED)


def decision_log(desk: Desk) -> None:
    log = decisions.history(desk.saved, desk.column).iloc[::-1].reset_index(drop=True)
    if log.empty:
        st.info(_("No decision has been made in this column yet."))
        return
    st.caption(_("The log only grows, and the file's own labels stay. Tick entries to take them back."))
    can_be_undone = log["undoes"].isna() & ~log["id"].isin(log["undoes"].dropna())
    whole = _readable(desk, log, can_be_undone)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = _("A number, a name, a day or some words")
        words = st.text_input(_("Search"), placeholder=hint, width=360, **linked_value("words", ""))
        found = whole.loc[containing(whole, words)]
        st.markdown(_("{n:,} entries", n=len(found)), width="content")
        download_table(_("Download them all"), lambda: found)
    if found.empty:
        return
    place, pages = st.container(), -(-len(found) // _A_PAGE)
    page = st.pagination(pages, key=f"log_page_{desk.saved.id}_{desk.column}_{words}") if pages > 1 else 1
    shown = found.iloc[(page - 1) * _A_PAGE : page * _A_PAGE]
    # Ticks are kept by place, so they are dropped when a colleague's entry moves the rows down.
    with place:
        event = show_table(
            shown,
            "decisions",
            version=hash(tuple(log["id"][shown.index])),
            subject=_("Page {n}", n=page),
            on_select="rerun",
            selection_mode="multi-row",
            column_config={_("State"): st.column_config.TextColumn(width=140)},
        )
    ticked = shown.index[event.selection.rows]
    ids = tuple(log["id"][ticked[can_be_undone[ticked]]])
    action_button(
        _("Take back the ticked entries"),
        lambda: _("Taken back: {n}.", n=decisions.undo(desk.saved, ids, visitor())),
        "undo",
        ids,
        icon=":material/undo:",
        disabled=not ids,
    )


def _readable(desk: Desk, log: pd.DataFrame, can_be_undone: pd.Series) -> pd.DataFrame:
    """`log` has the newest entry first."""
    stands = ~log["row"][can_be_undone].duplicated()
    state = stands.map({True: _("stands"), False: _("superseded")}).reindex(
        log.index, fill_value=_("taken back")
    )
    undoing = log["undoes"].dropna()
    state[undoing.index] = [_("takes back entry {n}", n=int(entry)) for entry in undoing]
    corpus, rows = desk.corpus, log["row"]
    messages, numbers = corpus.messages.loc[rows, ["title", "body"]], message_numbers(corpus)
    columns = {
        _("Number") if corpus.roles.id else _("Row"): numbers[rows].array,
        _("Message"): messages["title"].where(messages["title"] != "", messages["body"].str[:80]).array,
        label_heading(corpus): log["label"],
        _("Suggested"): log["suggested"],
        _("In the file"): corpus.text(desk.column)[rows].array,
        _("State"): state,
        _("Time"): log["when"],
        _("By"): log["who"],
        _("Reason"): log["reason"].replace({reason: _(reason) for reason in _OUR_REASONS}),
        _("Log entry"): log["id"],
    }
    return pd.DataFrame(columns)
