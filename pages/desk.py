import streamlit as st

from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.service import answering_model, labelling_model
from pages.views.desk.adding import load_batch
from pages.views.desk.batches import routed_batch
from pages.views.desk.labelling import labelling_queue
from pages.views.desk.log import decision_log
from pages.views.desk.queues import held_queue
from pages.views.desk.typed import typed_message
from pages.views.desk.urgent import edit_urgent_words
from pages.widgets.context import current_corpus, current_run, need_corpus, point_to
from pages.widgets.controls import open_view
from pages.widgets.desk_choices import choose_advisers, choose_column, new_column_form
from pages.widgets.routed import say_if_all_is_held
from pages.widgets.text import heading, name_model, plain

heading(_("Desk"), _("Where should this message go? The model suggests, and you decide."))
if current_corpus() is None and (run := current_run()):
    typed_message(None, run, choose_advisers(None, run))
saved = need_corpus()

with st.container(horizontal=True, vertical_alignment="bottom"):
    switcher = st.container(width="content", horizontal=True, vertical_alignment="bottom")
    column = choose_column(saved)
    desk = Desk(saved, column) if column else None
    run = answering_model(saved, column, current_run()) if column else None
    advisers = choose_advisers(saved, run) if run else []
    if desk:
        # A new key closes it.
        key = f"new_column_{st.session_state.get('columns_begun')}"
        with st.popover(_("New label column"), icon=":material/add:", key=key):
            new_column_form(saved, "popover")
        edit_urgent_words(desk)

views = {
    "type": _("Type a message"),
    "batch": _("Load a batch"),
    "queue": _("Queue"),
    "label": _("Label from scratch"),
    "log": _("Log"),
}
with switcher:
    view = open_view(
        views, "label" if run is None else "queue" if desk and len(desk.waiting(HOLD)) else "type"
    )
if desk and view == "label":
    run = labelling_model(saved, desk.column)
name_model(run)
if run and view not in ("label", "log"):
    if (shown := current_run()) and shown.id != run.id:
        st.caption(plain(_("Suggestions come from {name}.", name=run.name)))
    say_if_all_is_held(run.router)

if view == "batch":
    load_batch(saved, desk, run)
    if desk and run:
        routed_batch(desk, run, advisers)
elif desk is None:
    st.info(_("This corpus has no labels yet. Name a column, and label the most informative messages first."))
    new_column_form(saved, "page")
elif view == "label":
    labelling_queue(desk, run)
elif view == "log":
    decision_log(desk)
elif run is None:
    point_to(
        "train",
        _("No model has learned this column yet. Train one, or label some messages first."),
        _("Train"),
    )
elif view == "type":
    typed_message(desk, run, advisers)
else:
    held_queue(desk, run, advisers)
