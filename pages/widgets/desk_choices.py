"""Which label column the desk works on, and which models speak."""

import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.desk import INTENTS, SENTIMENTS, begin_column, desk_columns
from govtext_core.workspace.runs import SavedRun
from govtext_core.workspace.service import in_service, promotions, runs_of
from pages.widgets.context import current_run, runs_for, view_choices
from pages.widgets.controls import pick
from pages.widgets.text import distinct


def choose_column(saved: SavedCorpus) -> str | None:
    """None if the corpus has no label column, and there is no model to name one."""
    run, columns = current_run(), desk_columns(saved)
    learned = run.record.roles.label if run else None
    if learned and learned not in (*columns, saved.roles.title, saved.roles.body):
        columns.insert(len(columns) if saved.roles.label else 0, learned)
    if not columns:
        return None
    with_model = (column for column in columns if model_for(saved, column))
    return pick(_("Label column"), columns, "column", next(with_model, None))


def model_for(saved: SavedCorpus, column: str) -> SavedRun | None:
    """The one in service. Until there is one: the sidebar's if it learned this column, or else the newest."""
    if serving := in_service(saved, column):
        return serving
    run = current_run()
    return run if run and run.record.roles.label == column else next(iter(runs_of(saved, column)), None)


def new_column_form(saved: SavedCorpus) -> None:
    sets = {
        "intent": (_("Intent"), _("The nine intents"), INTENTS),
        "sentiment": (_("Sentiment"), _("Three sentiments"), SENTIMENTS),
        "own": (_("Department"), _("My own classes"), ()),
    }
    kind = st.radio(_("Start from"), sets, format_func=lambda kind: sets[kind][1], horizontal=True)
    title, _caption, starting = sets[kind]
    name = st.text_input(_("Name of the column"), title, key=f"column_name_{title}")
    names = [_(label) for label in starting]
    classes = st.multiselect(
        _("Classes: more can be added while labelling"),
        names,
        names,
        accept_new_options=True,
        placeholder=_("Type a name and press Enter"),
        wrap=True,
    )
    if st.button(_("Begin labelling"), type="primary"):
        view_choices().update(column=begin_column(saved, name, classes), view="label")
        st.session_state["columns_begun"] = st.session_state.get("columns_begun", 0) + 1
        st.rerun()


def choose_advisers(saved: SavedCorpus | None, run: SavedRun) -> list[SavedRun]:
    """Models of other label columns, such as intent and sentiment. At first, those that are in service."""
    runs = {one.id: one for one in runs_for(saved) if one.record.roles.label != run.record.roles.label}
    if not runs:
        return []
    serving = {
        promotion.column: promotion.run.id for promotion in reversed(promotions(saved) if saved else [])
    }
    usual = [run_id for run_id in serving.values() if run_id in runs]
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
