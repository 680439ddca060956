"""Which label column the desk works on, and which models speak."""

import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import INTENTS, SENTIMENTS, begin_column, desk_columns
from govtext_core.workspace.runs import SavedRun, serving_ids
from govtext_core.workspace.service import answering_model
from pages.widgets.actions import action_button
from pages.widgets.context import current_run, runs_for, view_choices
from pages.widgets.controls import pick
from pages.widgets.text import distinct


def choose_column(saved: SavedCorpus) -> str | None:
    """Draw the choice of a label column. Return None if there is none, and no chosen model names one."""
    run, columns = current_run(), desk_columns(saved)
    learned = run.record.roles.label if run else None
    if learned and learned not in (*columns, saved.roles.title, saved.roles.body):
        columns.insert(len(columns) if saved.roles.label else 0, learned)
    if not columns:
        return None
    with_model = (column for column in columns if answering_model(saved, column, run))
    return pick(_("Label column"), columns, "column", next(with_model, None))


def new_column_form(saved: SavedCorpus, place: str) -> None:
    """Draw the form that begins a label column. `place` tells it from another on the same page."""
    sets = {
        "intent": (_("Intent"), _("The nine intents"), INTENTS),
        "sentiment": (_("Sentiment"), _("Three sentiments"), SENTIMENTS),
        "own": (_("Department"), _("My own classes"), ()),
    }
    kind = st.radio(
        _("Start from"), sets, format_func=lambda kind: sets[kind][1], horizontal=True, key=f"start_{place}"
    )
    title, _caption, starting = sets[kind]
    name_key, classes_key = f"column_name_{title}_{place}", f"column_classes_{title}_{place}"
    st.text_input(_("Name of the column"), title, key=name_key)
    names = [_(label) for label in starting]
    st.multiselect(
        _("Classes: more can be added while labelling"),
        names,
        names,
        key=classes_key,
        accept_new_options=True,
        placeholder=_("Type a name and press Enter"),
        wrap=True,
    )

    def begin() -> None:
        state = st.session_state
        view_choices().update(column=begin_column(saved, state[name_key], state[classes_key]), view="label")
        state["columns_begun"] = state.get("columns_begun", 0) + 1

    action_button(_("Begin labelling"), begin, "column", (saved.id, kind, place), type="primary")


def choose_advisers(saved: SavedCorpus | None, run: SavedRun) -> list[SavedRun]:
    """Draw the choice of models for other columns, such as intent. At first, those in service are chosen."""
    runs = {one.id: one for one in runs_for(saved) if one.record.roles.label != run.record.roles.label}
    if not runs:
        return []
    serving = serving_ids(run.workspace).items()
    usual = [
        run_id
        for (corpus_id, _column), run_id in serving
        if saved and corpus_id == saved.id and run_id in runs
    ]
    names = distinct({run_id: one.name for run_id, one in runs.items()})
    ids = st.popover(_("Other models"), icon=":material/tune:").multiselect(
        _("Intent and sentiment models"),
        runs,
        usual,
        format_func=names.__getitem__,
        placeholder=_("None"),
        key=f"advisers_{run.record.roles.label}_{usual}",
        width=360,
        wrap=True,
        persist_state="session",
    )
    return [runs[run_id] for run_id in ids if run_id in runs]
