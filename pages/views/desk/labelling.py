"""Labelling from scratch: the messages that would teach a model the most, one after another."""

import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.summary import class_counts
from govtext_core.i18n import _
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import submit
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.desk import LabellingOrder
from govtext_core.workspace.tasks.training import Retraining
from pages.views.desk.deciding import take_back_button
from pages.views.desk.queues import next_message
from pages.widgets.actions import action_button
from pages.widgets.charts import show_chart
from pages.widgets.context import workspace
from pages.widgets.jobs import computed, watch

_ENOUGH_TO_TRAIN = 20


def labelling_queue(desk: Desk, run: SavedRun | None) -> None:
    work, tally = st.columns([5, 2], gap="large")
    with tally:
        _tally(desk, run)
    with work:
        order = LabellingOrder(corpus_id=desk.saved.id, column=desk.column, run_id=run.id if run else None)
        if (desk.corpus.labels != "").all():
            st.success(_("Every message has a label in this column."))
            take_back_button(desk, reopen=True)
        elif folder := computed(order):
            next_message(
                desk, "labelling", desk.undecided(LabellingOrder.read(folder)), run, [], labelling=True
            )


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
    action_button(
        _("Train on the labels so far"),
        lambda: submit(workspace(), Retraining.of(saved, desk.column, run)),
        "retrain",
        (saved.id, desk.column, run and run.id),
        disabled=is_busy or not is_ready,
        icon=":material/model_training:",
    )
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
