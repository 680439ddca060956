import streamlit as st

from govtext_core.evaluation.findings import total
from govtext_core.i18n import _
from pages.views.review import views as review_views
from pages.views.review.causes import why
from pages.views.review.matrix import matrix
from pages.widgets.context import current_run, need_corpus
from pages.widgets.controls import open_view
from pages.widgets.review.cases import Cases
from pages.widgets.review.meanings import TEST, choose_meaning
from pages.widgets.review.scores import accuracy_line
from pages.widgets.text import heading, plain

heading(_("Misroutes"), _("Which departments' messages go astray, and why?"))
saved, run = need_corpus(), current_run()
meaning, assignments = choose_meaning(saved, run)
with st.container(gap=None):
    st.markdown(f"**{total(assignments.scores)}** &ensp;{accuracy_line(assignments.scores)}")
    st.caption(plain(assignments.basis))

views = {
    "causes": (_("Why it went astray"), why),
    "matrix": (_("Confusion matrix"), matrix),
    "pairs": (_("Flows and pairs"), review_views.pairs),
    "department": (_("One department"), review_views.department),
    "breakdown": (_("Length, time and columns"), review_views.breakdown),
    "message": (_("Any message"), review_views.any_message),
}
view = open_view({view: name for view, (name, _draw) in views.items()})
cases = Cases(saved, assignments.corpus, run if meaning == TEST else None, assignments)
cases.offer_undo()
views[view][1](assignments, cases, f"{saved.id}_{meaning}_{assignments.corpus.roles.label}")
