import streamlit as st

from govtext_core.evaluation.findings import findings
from govtext_core.i18n import _
from pages.views.review import views as review_views
from pages.widgets.context import current_run, need_corpus
from pages.widgets.controls import open_view
from pages.widgets.review.cases import Cases
from pages.widgets.review.meanings import TEST, choose_meaning
from pages.widgets.review.scores import headline
from pages.widgets.text import heading, plain

heading(_("Misroutes"), _("Which departments' messages go astray, and where to?"))
saved, run = need_corpus(), current_run()
meaning, assignments = choose_meaning(saved, run)
st.caption(plain(assignments.basis))

words, figures = st.columns([6, 5])
with words.container(border=True, height="stretch"):
    # A class can be too small to have had a single test message.
    review_views.bullets(
        findings(assignments.scores, assignments.corpus.labels.unique() if meaning == TEST else ())
    )
with figures:
    headline(assignments.scores)

views = {
    "matrix": (_("Confusion matrix"), review_views.matrix),
    "pairs": (_("Flows and pairs"), review_views.pairs),
    "department": (_("One department"), review_views.department),
    "breakdown": (_("Length, time and columns"), review_views.breakdown),
    "message": (_("Any message"), review_views.any_message),
}
view = open_view({view: name for view, (name, _draw) in views.items()})
cases = Cases(saved, assignments.corpus, run)
cases.offer_undo()
views[view][1](assignments, cases, f"{saved.id}_{meaning}_{assignments.corpus.roles.label}")
