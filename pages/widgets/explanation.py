"""Why a model suggests what it does for one message."""

from html import escape

import pandas as pd
import streamlit as st

from govtext_core.charts.highlights import highlighted, mark
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.similar_cases import similar_cases
from govtext_core.i18n import _
from govtext_core.routing.dispatch import likeliest_classes
from govtext_core.text.preparation import joined
from govtext_core.workspace.runs import SavedRun
from pages.widgets.tables import show_messages
from pages.widgets.text import plain

_SIMILAR = 5


def explain_message(run: SavedRun, message: pd.DataFrame, corpus: Corpus, key: str) -> None:
    """Show how the model reads `message`, one row of the corpus, and the most similar cases."""
    with st.container(border=True):
        show_reading(run, message, run.route(message, corpus, with_keywords=False).iloc[0], corpus)
        show_similar(corpus, message, key)


def show_reading(run: SavedRun, message: pd.DataFrame, said: pd.Series, corpus: Corpus | None) -> None:
    """Show the text with its deciding words marked, beside the likeliest classes of the answer `said`."""
    words, classes = st.columns([5, 2], gap="large")
    spans = run.explain(message, said["predicted"], corpus)
    text = highlighted(joined(message)[0], spans, len(message["title"].iloc[0]))
    legend = _(
        "{blue} words speak for {name}, {orange} ones against it. The darker, the stronger.",
        blue=mark(_("Blue"), 0.6),
        orange=mark(_("orange"), -0.6),
        name=escape(said["predicted"]),
    )
    words.html(f'<div class="marked-message">{text}</div><small style="opacity:.75">{legend}</small>')
    with classes.container(gap="xsmall"):
        for name, confidence in likeliest_classes(said).items():
            st.progress(confidence, plain(f"{name} · {confidence:.1%}"))


def show_similar(corpus: Corpus, message: pd.DataFrame, key: str) -> None:
    """List the most similar past messages, each wording once, and where they went."""
    with st.spinner(_("Reading the messages")):
        similarity = similar_cases(corpus, message, 4 * _SIMILAR)
    if similarity.empty:
        st.caption(_("No past message is like this one."))
        return
    found = corpus.messages.loc[similarity.index, ["title", "body"]].assign(label=corpus.labels)
    similarity = similarity[~found.duplicated()].head(_SIMILAR)
    st.caption(_("The most similar past messages, and where they went"))
    rows = pd.DataFrame({_("Went to"): corpus.labels[similarity.index], _("Similarity"): similarity})
    show_messages(corpus, rows, f"{key}_similar", [_("Similarity")], _("Similar messages"))
