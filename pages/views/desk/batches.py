"""The batches that were routed at the desk, as they are handed to the departments."""

from functools import partial

import pandas as pd
import streamlit as st

from govtext_core.corpus.label_heading import label_heading
from govtext_core.i18n import _
from govtext_core.routing.dispatch import department_sheets
from govtext_core.routing.router import beside
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import submit
from govtext_core.workspace.runs import SavedRun, list_runs
from govtext_core.workspace.tasks.desk import BatchRouting
from pages.views.desk.deciding import take_back_button
from pages.views.desk.message import adviser_name, open_message
from pages.widgets.actions import action_button
from pages.widgets.context import visitor, workspace
from pages.widgets.incidents import batch_incidents
from pages.widgets.jobs import watch
from pages.widgets.routed import answer_columns, decision_counts
from pages.widgets.tables import download_sheets, pick_message, with_numbers
from pages.widgets.text import plain, section


def start_routing(desk: Desk, run: SavedRun, name: str, rows: tuple[int, int] | None) -> None:
    task = BatchRouting(
        corpus_id=desk.saved.id, column=desk.column, run_id=run.id, name=name, who=visitor(), rows=rows
    )
    submit(workspace(), task)


def route_the_rest(desk: Desk, run: SavedRun) -> None:
    """Show the routing that is under way, or else offer to route what has no label."""
    if watch(BatchRouting, desk.saved.id) or not (count := len(desk.unrouted)):
        return
    action_button(
        _("Route the {n} messages that have no label", n=count),
        partial(start_routing, desk, run, desk.saved.name, None),
        "route",
        (desk.saved.id, desk.column, run.id),
        icon=":material/alt_route:",
    )


def routed_batch(desk: Desk, run: SavedRun, advisers: list[SavedRun]) -> None:
    route_the_rest(desk, run)
    if desk.routed.empty:
        return
    files = {batch.id: f"{batch.name} · {batch.when}" for batch in reversed(desk.batches) if batch.name}
    if len(files) < len(desk.batches):
        files[0] = _("Typed messages")
    section(_("Routed batches"))
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.selectbox(
            _("Routed batches"), files, format_func=files.__getitem__, label_visibility="collapsed", width=420
        )
        ids = [chosen] if chosen else [batch.id for batch in desk.batches if not batch.name]
        routed, corpus = desk.routed[desk.routed["batch"].isin(ids)], desk.corpus
        with st.spinner(_("Routing messages")):
            advice = {
                f"{adviser_name(one)} ({_('Suggested')})": desk.advice(routed.index, one) for one in advisers
            }
        table = beside(
            with_numbers(corpus, corpus.table.loc[routed.index]), pd.DataFrame(advice, routed.index)
        )
        subject = files[chosen].rpartition(" · ")[0] or files[chosen]
        download_sheets(
            _("One sheet a department"),
            lambda: department_sheets(table, routed, corpus.labels),
            subject=f"{subject} {_('by department')}",
            type="primary",
        )
    if set(routed["run_id"]) != {run.id}:
        models = [
            one.name for one in list_runs(workspace(), with_deleted=True) if one.id in set(routed["run_id"])
        ]
        st.caption(plain(_("These are the answers on arrival, from {name}.", name=", ".join(models) or "—")))
    decision_counts(routed)
    shown = answer_columns(routed, {label_heading(corpus): corpus.labels[routed.index], **advice})
    if (row := pick_message(corpus, shown, "batch", [_("Confidence")], subject)) is not None:
        with open_message(desk, row, run, advisers, "picked"):
            take_back_button(desk)
    if chosen:
        batch_incidents(desk.saved, routed.index)
