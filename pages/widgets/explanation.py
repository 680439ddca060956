"""Why a model suggests what it does for one message."""

from html import escape

import pandas as pd
import streamlit as st

from govtext_core.charts.highlights import highlighted, mark
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.similar_cases import similar_messages
from govtext_core.i18n import _
from govtext_core.routing.policy import ranking
from govtext_core.routing.router import Router
from govtext_core.text.preparation import joined
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun
from pages.widgets.marking import aside
from pages.widgets.tables import show_messages
from pages.widgets.text import plain

_SIMILAR = 5


def explain_message(router: Router, message: pd.DataFrame, corpus: Corpus | None, key: str) -> None:
    """`message` is one row with `title` and `body`. Similar messages are looked for in `corpus`."""
    probabilities = router.predict_proba(message).round(4)  # as `Router.route` has them
    likeliest = {router.classes[at]: float(probabilities[0, at]) for at in ranking(probabilities, 3)[0]}
    with st.container(border=True):
        words, classes = st.columns([5, 2], gap="large")
        with words:
            _words(router, message, next(iter(likeliest)))
        with classes:
            for name, probability in likeliest.items():
                st.progress(probability, plain(f"{name} · {probability:.1%}"))
        if corpus is not None:
            show_similar(corpus, message, key)


def explain_at_desk(run: SavedRun, message: pd.DataFrame, desk: Desk, key: str) -> None:
    """The similar messages may come from another corpus than the desk's, and be invented when it is not."""
    source = find_corpus(run.workspace, run.corpus_id or desk.saved.id)
    with aside(source.name, source.invented):
        explain_message(run.router, message, desk.precedents(run), key)


def _words(router: Router, message: pd.DataFrame, suggested: str) -> None:
    text = highlighted(joined(message)[0], router.explain(message)[0], len(message["title"].iloc[0]))
    style = "white-space:pre-line;overflow-wrap:anywhere;line-height:1.8;max-height:20rem;overflow-y:auto"
    legend = _(
        "{blue} words speak for {name}, {orange} ones against it. The darker, the stronger.",
        blue=mark(_("Blue"), 0.6),
        orange=mark(_("orange"), -0.6),
        name=escape(suggested),
    )
    st.html(f'<div style="{style}">{text}</div><br><small style="opacity:.75">{legend}</small>')


def show_similar(corpus: Corpus, message: pd.DataFrame, key: str) -> None:
    past = (corpus.labels != "") & ~corpus.is_copy
    # A message of the corpus is not its own precedent.
    if (row := message.index[0]) in past.index and joined(corpus.messages.loc[[row]]) == joined(message):
        past[row] = False
    with st.spinner(_("Reading the messages")):
        similarity = similar_messages(corpus, message, 4 * _SIMILAR, among=past.index[past])
    found = corpus.messages.loc[similarity.index, ["title", "body"]].assign(label=corpus.labels)
    similarity = similarity[~found.duplicated()].head(_SIMILAR)
    if similarity.empty:
        st.caption(_("No past message is like this one."))
        return
    st.caption(_("The most similar past messages, and where they went"))
    rows = pd.DataFrame({_("Went to"): corpus.labels[similarity.index], _("Similarity"): similarity})
    show_messages(corpus, rows, f"{key}_similar", [_("Similarity")])
