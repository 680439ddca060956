"""The messages that wait for a person: one after another, or as a list in which many are confirmed."""

from collections.abc import Hashable

import pandas as pd
import streamlit as st

from govtext_core.corpus.urgency import URGENT_WORDS
from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.queues import ORDERS, Selection
from govtext_core.workspace.runs import SavedRun
from pages.views.desk.batches import route_the_rest
from pages.views.desk.deciding import position, take_back_button
from pages.views.desk.message import open_message
from pages.widgets.actions import action_button, may_change
from pages.widgets.context import visitor
from pages.widgets.controls import linked_value, pick, pick_or_none, switch
from pages.widgets.tables import show_table, with_numbers

_MOST_LISTED = 500


def held_queue(desk: Desk, run: SavedRun, advisers: list[SavedRun]) -> None:
    names = {HOLD: _("Held"), SHARE: _("Shared"), ROUTE: _("Routed, to check")}
    with st.container(horizontal=True, vertical_alignment="center"):
        decision = switch(_("Decision"), names, "queue", label_visibility="collapsed")
        layouts = {"one": _("One at a time"), "list": _("As a list")}
        layout = switch(_("View"), layouts, "layout", label_visibility="collapsed")
        with st.popover(_("Filter and sort"), icon=":material/filter_list:"):
            selection = _choose_selection(desk, run)
        waiting = desk.waiting(decision)
        rows = selection.of(desk, waiting, run)
        counted = _("{n} waiting", n=len(waiting))
        if selection.words or selection.suggested:
            counted = _("{n} waiting, of which {shown} pass the filter", n=len(waiting), shown=len(rows))
        st.markdown(counted, width="content")
        _count_urgent(desk, names)
        route_the_rest(desk, run)
    if layout == "list":
        _as_a_list(desk, rows[:_MOST_LISTED], run)
    else:
        next_message(desk, (decision, selection), rows, run, advisers)
    if waiting.empty:
        st.page_link(
            "pages/service.py",
            label=_("Next: retrain with these decisions"),
            icon=":material/arrow_forward:",
            query_params={"column": desk.column},
        )


def next_message(
    desk: Desk,
    queue: Hashable,
    rows: pd.Index,
    run: SavedRun | None,
    advisers: list[SavedRun],
    labelling: bool = False,
) -> None:
    """Open this visitor's message among `rows`. It stays open for as long as `queue` is the same."""
    row = position(desk).message(queue, rows, claim=may_change())
    if row is None:
        st.success(_("Nothing is waiting."))
        take_back_button(desk, reopen=True)
        return
    with open_message(desk, row, run, advisers, "queue", labelling):
        st.button(_("Skip"), key=f"skip_{row}", shortcut="S", on_click=position(desk).skip, args=(row,))
        with st.container():
            take_back_button(desk, reopen=True)


def _count_urgent(desk: Desk, names: dict[str, str]) -> None:
    """Count for every queue, since an urgent message may wait in one that is not open."""
    for decision, name in names.items():
        if urgent := int((desk.urgent_words[desk.waiting(decision)] != "").sum()):
            st.badge(f"{name} · {_('{n} urgent', n=urgent)}", color="red")


def _choose_selection(desk: Desk, run: SavedRun) -> Selection:
    hint = _("A number, a type, a place or some words")
    words = st.text_input(_("Search"), placeholder=hint, width=360, **linked_value("filter", ""))
    suggested = pick_or_none(_("Suggested"), desk.classes(run), "suggested", _("All departments"))
    order = pick(_("Order"), ORDERS, "order", format_func=lambda order: _(ORDERS[order]))
    return Selection(words.strip(), suggested, order)


def _as_a_list(desk: Desk, rows: pd.Index, run: SavedRun) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    ticked = _tick_messages(desk, rows, run) if len(rows) else rows
    if rows.empty:
        st.success(_("Nothing is waiting."))
    with bar:
        action_button(
            _("Confirm the {n} ticked suggestions", n=len(ticked)),
            lambda: desk.confirm(ticked, run, visitor()),
            "decide",
            (desk.saved.id, desk.saved.revision, desk.column, run.id, tuple(ticked)),
            type="primary",
            disabled=ticked.empty,
        )
        with st.container():
            take_back_button(desk)


def _tick_messages(desk: Desk, rows: pd.Index, run: SavedRun) -> pd.Index:
    with st.spinner(_("Routing messages")):
        said = desk.suggestions(rows, run)
    messages = desk.corpus.messages.loc[rows]
    columns = {
        _("Urgent words"): said[URGENT_WORDS],
        _("Suggested"): said["predicted"],
        _("Confidence"): said["confidence"],
        _("Message"): (messages["title"] + " " + messages["body"]).str.strip(),
    }
    event = show_table(
        with_numbers(desk.corpus, pd.DataFrame(columns).join(desk.facts(rows), rsuffix=" ")),
        "waiting",
        [_("Confidence")],
        version=hash((run.id, *rows)),  # ticks are kept by place, so other rows need a new table
        column_config={_("Message"): st.column_config.TextColumn(width="large")},
        height=520,
        on_select="rerun",
        selection_mode="multi-row",
    )
    if len(rows) == _MOST_LISTED:
        st.caption(_("The list shows {n} messages at a time.", n=_MOST_LISTED))
    return rows[event.selection.rows]
