import streamlit as st

from govtext_core.i18n import _
from govtext_core.workspace.runs import list_runs
from pages.views.compare.comparison import Rivals
from pages.views.compare.studies import findings, over_seeds, queue_study
from pages.widgets.context import current_run, need_corpus, point_to, workspace
from pages.widgets.controls import linked_several, open_view, pick
from pages.widgets.text import distinct, heading

MOST_AT_FIRST = 16

heading(_("Compare"), _("Which model is best on the same test messages, and is the difference real?"))
saved = need_corpus()
tested = [run for run in list_runs(workspace()) if run.corpus_id == saved.id and run.accuracy is not None]
if not tested:
    if saved.roles.label:
        queue_study(saved)
    point_to("train", _("No model has been tested on this corpus yet."), _("Train"))

in_sidebar = current_run()
lead = next((run for run in tested if run == in_sidebar), tested[0])
with st.container(horizontal=True):
    columns = list(dict.fromkeys(run.record.roles.label for run in reversed(tested)))
    column = pick(_("Label column"), columns, "column", lead.record.roles.label)
    own = {run.id: run for run in tested if run.record.roles.label == column}
    names = distinct({run.id: run.name for run in own.values()})
    splitting = own.get(lead.id, next(iter(own.values()))).record.plan.splitting
    alike = [run.id for run in own.values() if run.record.plan.splitting == splitting]
    picked = st.multiselect(
        _("Models"),
        names,
        format_func=names.__getitem__,
        placeholder=_("Choose models"),
        wrap=True,
        **linked_several(f"models.{column}", names, alike[:MOST_AT_FIRST]),
    )
if not picked:
    st.info(_("Choose the models to compare."))
    st.stop()

rivals = Rivals.of({names[run_id]: own[run_id] for run_id in picked})
rivals.leaderboard()
over_seeds(tested)
views = {
    "pair": (_("Two models"), rivals.pair),
    "classes": (_("F1 by class"), rivals.by_class),
    "curves": (_("Learning curves"), rivals.curves),
    "findings": (_("A model's own findings"), lambda: findings(rivals.runs)),
}
views[open_view({view: title for view, (title, _draw) in views.items()})][1]()
if saved.roles.label:
    queue_study(saved)
