from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace import service
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.jobs import submit, wake
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.tasks.desk import CandidateComparison
from govtext_core.workspace.tasks.training import Retraining
from pages.views.service.candidate import show_comparison
from pages.views.service.weeks import week_by_week
from pages.widgets.actions import action_button
from pages.widgets.context import (
    ask_for_labels,
    choose,
    current_run,
    need_corpus,
    point_to,
    visitor,
    workspace,
)
from pages.widgets.desk_choices import choose_column
from pages.widgets.jobs import computed, watch
from pages.widgets.tables import show_table
from pages.widgets.text import distinct, heading, name_model, plain, section

heading(_("Model in service"), _("Is it still doing well, and would a retrained one do better?"))
saved, sidebar_run = need_corpus(), current_run()
if (column := choose_column(saved)) is None:
    ask_for_labels()
desk, serving = Desk(saved, column), service.in_service(saved, column)
history = service.promotions(saved, column)
name_model(serving)


def promote_button(label: str, run: SavedRun, **options: Any) -> None:
    replacing = serving.id if serving else ""

    def promote() -> None:
        service.promote(saved, desk.column, run, visitor(), replacing)
        choose(run=None)  # the sidebar then follows the model in service

    action_button(plain(label), promote, "promote", (saved.id, column, run.id, replacing, label), **options)


def earlier_promotions() -> None:
    names = {
        one.run.id: _("{name} (deleted)", name=one.run.name) if one.run.deleted else one.run.name
        for one in history
    }
    rows = [{_("Time"): one.when, _("Model"): names[one.run.id], _("By"): one.who} for one in history]
    if rows:
        with st.expander(_("Earlier promotions")):
            show_table(pd.DataFrame(rows), "promotions", subject=_("Earlier promotions"))


if serving is None:
    brought = sidebar_run if sidebar_run and sidebar_run.corpus_id != saved.id else None
    if (first := service.answering_model(saved, column, sidebar_run) or brought) is None:
        earlier_promotions()
        point_to("train", _("There is no model here yet."), _("Train"))
    st.info(
        _("No model is in service for this column. The first one that routes a batch at the desk will be.")
    )
    promote_button(_("Put {name} in service", name=first.name), first, type="primary")
    earlier_promotions()
    st.stop()
promotion = next(one for one in history if one.run.id == serving.id)

with st.container(border=True, horizontal=True, vertical_alignment="center", key="serving"):
    with st.container(gap=None):
        st.markdown(f"**{plain(serving.name)}**")
        st.caption(plain(_("In service since {when}, by {who}.", when=promotion.when, who=promotion.who)))
    if earlier := service.predecessor(saved, column):
        promote_button(_("Go back to {name}", name=earlier.name), earlier, icon=":material/undo:")

section(_("Week by week"))
week_by_week(desk)

section(_("Retrain"))
wake(workspace(), Retraining.lane)
added, decided = service.news_for(saved, column, serving)
with st.container(horizontal=True, vertical_alignment="center"):
    start = st.container(width="content")
    st.caption(
        _(
            "Since it was trained: {added} new messages with a label, and {decided} new labels for older "
            "ones. Test messages stay test messages, and a share of the new ones joins them.",
            added=added,
            decided=decided,
        )
    )
if serving.corpus_id != saved.id:
    st.warning(
        _("This model learned from other messages. Retraining will use only the labels in this corpus.")
    )
is_busy, retraining = watch(Retraining, saved.id), partial(Retraining.of, saved, column, serving)
with start:
    action_button(
        _("Retrain"),
        lambda: submit(workspace(), retraining()),
        "retrain",
        (saved.id, column, serving.id),
        disabled=is_busy,
        icon=":material/model_training:",
    )

if candidates := {run.id: run for run in service.candidates(saved, column, sidebar_run)}:
    newest = next(iter(candidates.values()))
    names = distinct({run.id: run.name for run in candidates.values()})
    candidate_id = st.selectbox(
        _("Candidate"),
        candidates,
        0 if newest.created > serving.created else None,
        format_func=names.__getitem__,
        placeholder=_("Choose a model to compare"),
        width=520,
    )
    if candidate_id:
        comparison = CandidateComparison(
            corpus_id=saved.id, column=column, serving_id=serving.id, candidate_id=candidate_id
        )
        if folder := computed(comparison):
            if {serving.corpus_id, candidates[candidate_id].corpus_id} != {saved.id}:
                st.caption(
                    _("One model was trained elsewhere, so only messages that came to the desk are used.")
                )
            show_comparison(desk, *comparison.read(workspace(), folder))
            promote_button(_("Promote the candidate"), candidates[candidate_id], type="primary")

earlier_promotions()
