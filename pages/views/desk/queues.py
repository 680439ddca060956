"""One message after another: those that the model held, or those that would teach it the most."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.summary import class_counts
from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import submit
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.service import in_service, runs_of
from govtext_core.workspace.tasks.desk import LabellingOrder
from govtext_core.workspace.tasks.training import Retraining
from pages.views.desk.batches import route_the_rest
from pages.views.desk.deciding import decision_keys, outcome
from pages.views.desk.session import sitting
from pages.views.desk.suggestion import suggestion
from pages.widgets.charts import show_chart
from pages.widgets.context import workspace
from pages.widgets.controls import switch
from pages.widgets.explanation import explain_at_desk
from pages.widgets.jobs import computed, watch
from pages.widgets.tables import show_message
from pages.widgets.text import plain

_ENOUGH_TO_TRAIN = 20
_LABELLING = "labelling"


def held_queue(desk: Desk, run: SavedRun, advisers: list[SavedRun]) -> None:
    route_the_rest(desk, run)
    names = {HOLD: _("Held"), SHARE: _("Shared"), ROUTE: _("Routed, to check")}
    with (bar := _bar()):
        decision = switch(_("Decision"), names, "queue", label_visibility="collapsed")
        waiting = desk.waiting(decision)
        st.markdown(_("{n} waiting", n=len(waiting)), width="content")
    if not _next_message(desk, decision, waiting, run, advisers, bar):
        st.page_link(
            "pages/service.py",
            label=_("Next: retrain with these decisions"),
            icon=":material/arrow_forward:",
            query_params={"column": desk.column},
        )


def labelling_queue(desk: Desk) -> None:
    """The newest model chooses the messages, whether it is in service or not."""
    saved, labels = desk.saved, desk.corpus.labels
    run = next(iter(runs_of(saved, desk.column)), None) or in_service(saved, desk.column)
    work, tally = st.columns([5, 2], gap="large")
    with tally:
        _tally(desk, run)
    with work:
        if (labels != "").all():
            st.success(_("Every message has a label in this column."))
            outcome(desk, reopen=True)
        elif folder := computed(
            LabellingOrder(corpus_id=saved.id, column=desk.column, run_id=run.id if run else None)
        ):
            _next_message(desk, _LABELLING, desk.undecided(LabellingOrder.read(folder)), run, [], _bar())


def _bar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center")


def _next_message(
    desk: Desk,
    queue: str,
    rows: pd.Index,
    run: SavedRun | None,
    advisers: list[SavedRun],
    bar: DeltaGenerator,
) -> bool:
    """False if nothing is waiting."""
    row, labelling = sitting(desk).message(queue, rows), queue == _LABELLING
    with bar:
        if row is not None:
            st.button(_("Skip"), key=f"skip_{row}", shortcut="S", on_click=sitting(desk).skip, args=(row,))
        with st.container():
            outcome(desk, reopen=True)
    if row is None:
        st.success(_("Nothing is waiting."))
        return False
    if label := desk.corpus.labels[row]:
        st.info(plain(_("This message has been given to {name}. Skip it if you agree.", name=label)))
    message = desk.corpus.messages.loc[[row]]
    said = desk.suggestion(row, run)
    # Above the text, so that the buttons stay in one place whatever its length.
    if said is not None and not labelling:
        suggestion(said.iloc[0], message, advisers)
    decision_keys(desk, row, run, labelling)
    with st.container(key="open_message"):
        if run and not labelling:
            explain_at_desk(run, message, desk, "queue")
        else:
            with st.container(border=True):
                show_message(desk.corpus, row)
    return True


def _tally(desk: Desk, run: SavedRun | None) -> None:
    saved, counts = desk.saved, class_counts(desk.corpus)
    st.markdown(_("{n} of {rows} labelled", n=int((desk.corpus.labels != "").sum()), rows=saved.rows))
    if run:
        st.caption(
            _("First come the messages that the newest model is least sure of. Train again now and then.")
        )
    else:
        st.caption(
            _("First comes a typical message of each subject. From {n} labels on, train.", n=_ENOUGH_TO_TRAIN)
        )
    is_busy = watch(Retraining, saved.id)
    is_ready = counts.sum() >= _ENOUGH_TO_TRAIN and len(counts) > 1
    if st.button(
        _("Train on the labels so far"), disabled=is_busy or not is_ready, icon=":material/model_training:"
    ):
        submit(workspace(), Retraining.of(saved, desk.column, run))
        st.rerun()
    if run and run.corpus_id == saved.id and len(run.predictions):
        accuracy = run.scores.accuracy
        st.caption(
            _(
                "The newest model is right on {share:.0%} of {n} test messages ({low:.0%} to {high:.0%}).",
                share=accuracy.value,
                n=run.scores.rows,
                low=accuracy.low,
                high=accuracy.high,
            )
        )
    if len(counts):
        show_chart(bar_chart(counts.head(20), _("Messages"), class_colours(counts.index)))
