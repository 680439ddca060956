"""The map itself, and the messages that are picked on it."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from govtext_core.charts.bars import bar_chart
from govtext_core.charts.message_map import Colouring, map_chart
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.search import holding
from govtext_core.explore.similar_cases import similar_messages
from govtext_core.explore.terms import distinctive_terms
from govtext_core.i18n import _
from pages.widgets.charts import clicked, show_figure
from pages.widgets.context import fragment
from pages.widgets.controls import switch
from pages.widgets.tables import (
    facts,
    show_message,
    show_messages,
)
from pages.widgets.text import section

_NEIGHBOURS = 10
_TOOLS = ("zoomIn2d", "zoomOut2d", "resetScale2d")


def explore(corpus: Corpus, places: pd.DataFrame, colouring: Colouring, found: pd.Index | None) -> None:
    """Draw the map in fragments, so that a lasso or a click in a table does not build the figure again."""
    _map(corpus, map_chart(corpus, places, colouring), found)


@fragment()
def _map(corpus: Corpus, figure: go.Figure, found: pd.Index | None) -> None:
    # Streamlit takes no clicks while the lasso is in hand.
    tools = {"lasso": _("Lasso"), "pan": _("Click and drag")}
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = switch(_("Mouse"), tools, "mouse", label_visibility="collapsed")
        st.caption(
            _("Point at a message to read it, or draw around some to list them.")
            if tool == "lasso"
            else _("Click a message for its nearest ones; drag to move, and scroll to zoom.")
        )
    figure.layout.dragmode = tool
    event = show_figure(figure, _TOOLS, tool == "pan", key="map", on_select="rerun")
    rows_of = [trace.customdata for trace in figure.data]
    picked = pd.Index(
        [rows_of[point["curve_number"]][point["point_index"]] for point in event.selection.points]
    )
    if len(picked):
        _messages(corpus, picked.astype(int).sort_values())
    elif found is not None and len(found):
        _messages(corpus, found)
    elif found is not None:
        st.info(_("No message holds these words."))


@fragment()
def _messages(corpus: Corpus, rows: pd.Index) -> None:
    if len(rows) == 1:
        with st.container(border=True):
            show_message(corpus, rows[0])
        _neighbours(corpus, rows[0])
        return
    section(_("{n:,} messages picked", n=len(rows)))
    terms, messages = st.columns([1, 3])
    with terms:
        st.caption(_("Terms that set them apart. Click one to see its messages."))
        with st.spinner(_("Reading the messages")):
            weights = distinctive_terms(corpus, rows, count=12)
        # With the rows in its key, a new lasso does not inherit the old one's term.
        key = f"map_terms_{hash(rows.to_numpy().tobytes())}"
        if len(weights) and (term := clicked(bar_chart(weights, "", number=".2f"), key)):
            rows = holding(corpus, rows, term, whole_words=True)
    with messages:
        row = show_messages(corpus, facts(corpus, rows), "map_messages")
    if row is not None:
        _neighbours(corpus, row)


def _neighbours(corpus: Corpus, row: int) -> None:
    section(_("Nearest messages"))
    with st.spinner(_("Reading the messages")):
        similar = similar_messages(corpus, corpus.messages.loc[[row]], _NEIGHBOURS + 1)
    similar = similar.drop(row, errors="ignore").head(_NEIGHBOURS)
    st.caption(_("By wording, from the whole corpus."))
    table = facts(corpus, similar.index)
    table.insert(0, _("Similarity"), similar)
    show_messages(corpus, table, "nearest_messages", [_("Similarity")])
