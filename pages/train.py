from functools import partial

import streamlit as st

from govtext_core.i18n import UserError, _
from govtext_core.training.run import check_labels
from govtext_core.workspace.desk import desk_columns
from govtext_core.workspace.jobs import submit, wake
from govtext_core.workspace.tasks import TRAINING
from govtext_core.workspace.tasks.training import Training
from pages.views.train.queue import training_queue
from pages.widgets.actions import act_now, action_button
from pages.widgets.context import need_labels, workspace
from pages.widgets.controls import pick
from pages.widgets.plan import choose_model, choose_plan, forecast
from pages.widgets.text import heading

_PRESSED = "training_wanted"


def start(training: Training) -> None:
    check_labels(corpus)
    submit(workspace(), training)


heading(_("Train"), _("What should the model learn? It is tested on messages that it has never seen."))
saved = need_labels()
wake(workspace(), TRAINING)

form, queue = st.columns(2, gap="large")
with queue:
    training_queue(saved.id)
with form:
    label = pick(_("Label column"), desk_columns(saved), "column")
    corpus = saved.labelled_by(label)
    model = choose_model()
    action = st.container()
try:
    plan = choose_plan(model, corpus, action)
    with action:
        forecast([plan], corpus)
except UserError:
    st.session_state.pop(_PRESSED, None)  # or training would start by itself once the setting is mended
    raise
with action:
    # A press may come with a value that was just typed, so the job is made from the next drawing of the form.
    press = partial(st.session_state.update, {_PRESSED: saved.id})
    action_button(_("Start training"), press, "train", saved.id, type="primary", icon=":material/play_arrow:")
if st.session_state.pop(_PRESSED, None) == saved.id:
    act_now(partial(start, Training.named(saved, label, plan)))
