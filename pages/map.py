import pandas as pd
import streamlit as st

from govtext_core.charts.message_map import Colouring
from govtext_core.charts.palette import WARNING
from govtext_core.explore.projection import MOST_POINTS, USUAL_POINTS, Method, sketch
from govtext_core.explore.search import search
from govtext_core.i18n import _
from govtext_core.workspace.tasks.maps import POINTS, Layout
from pages.views.map.colours import choose_colouring, colouring, narrowed
from pages.views.map.view import explore
from pages.widgets.context import current_run, need_corpus
from pages.widgets.controls import switch
from pages.widgets.jobs import computed
from pages.widgets.text import heading

heading(_("Map"), _("Which messages are alike? Each is a point, and like ones lie together."))
saved, run = need_corpus(), current_run()
corpus = saved.open()

methods: dict[Method, str] = {"tsne": "t-SNE", "umap": "UMAP"}
sources = {"wording": _("Wording")} | ({"model": _("The model's view")} if run else {})
with st.container(horizontal=True, gap="medium"):
    source = switch(
        _("Placed by"),
        sources,
        "placed",
        help=_("Wording needs no training. The model's view is the embeddings of the model in the sidebar."),
    )
    method = switch(
        _("Layout"),
        methods,
        "layout",
        help=_(
            "Two ways to flatten the map. In both, near means alike; sizes and long distances mean little."
        ),
    )
    colour = choose_colouring(saved, run)
    points = USUAL_POINTS
    if len(corpus) > USUAL_POINTS:
        counts = [USUAL_POINTS, min(len(corpus), MOST_POINTS)]
        points = switch(_("Points"), {count: f"{count:,}" for count in counts}, "points")
filters, status = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
query = filters.text_input(
    _("Find on the map"),
    placeholder=_("Words that a message holds"),
    width=280,
    key="words",
    bind="query-params",
).strip()
found = search(corpus, corpus.table.index, query) if query else None

with status:
    colours = colouring(colour, saved, run, points)  # the quicker job goes into the queue first
    run_id = run.id if run and source == "model" else None
    folder = computed(Layout(corpus_id=saved.id, method=method, points=points, run_id=run_id))
places = pd.read_parquet(folder / POINTS) if folder else sketch(corpus)

notes = []
if folder is None:
    notes.append(_("This is a first sketch (PCA of the wording) of {n:,} messages.", n=len(places)))
elif len(places) == points < len(corpus):
    notes.append(
        _(
            "A sample of {shown:,} of {n:,} messages, with the small classes kept.",
            shown=points,
            n=len(corpus),
        )
    )
if run and run.corpus_id == saved.id and (run_id or colour in ("prediction", "confidence")):
    tested = places.index.isin(run.predictions.index)
    if tested.any() and filters.toggle(_("Test messages only")):
        places = places[tested]
    else:
        notes.append(_("Messages that the model was trained on are included, and flatter it."))
if run and colour == "error":
    notes.append(
        _("Errors are shown for test messages only: those that the model was trained on would flatter it.")
    )
with filters:
    colours = narrowed(colours)
if found is not None:
    colours = Colouring(pd.Series(query, found), _("Other messages"), {query: WARNING}, named=False)
if notes:
    status.caption(" ".join(notes))
explore(corpus, places, colours, found)
