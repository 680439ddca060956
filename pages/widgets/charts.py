"""Charts on a page. Each can be downloaded as a picture, which the browser makes."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import plotly.graph_objects as go
import streamlit as st

from govtext_core.charts.palette import GREY, INK
from govtext_core.i18n import _
from pages.widgets.marking import file_name, notice

Chart = alt.Chart | alt.LayerChart


def show_chart(chart: Chart, **options: Any) -> Any:
    """Draw a chart with its download button, and return what `st.altair_chart` does."""
    if text := notice():
        style = {"orient": "bottom", "anchor": "end", "fontSize": 10, "fontWeight": "normal", "offset": 10}
        chart = chart.properties(title={"text": text, "color": GREY} | style)
    ink = alt.expr(INK)  # Streamlit's grey is too faint for a projector
    chart = chart.configure_axis(labelColor=ink, titleColor=ink, titleFontSize=13)
    chart = chart.configure_axisY(labelFlush=False).configure_legend(labelColor=ink)
    padding = {"left": 2, "right": 4, "top": 4, "bottom": 8 if text else 26}  # room for the button
    return st.altair_chart(chart.properties(padding=padding), **options)


def selected(chart: Chart, key: str, selection: str) -> Any:
    """Draw a chart, and return what the visitor has selected in it."""
    return show_chart(chart, on_select="rerun", key=key, width="stretch").selection[selection]


def clicked(chart: Chart, key: str, field: str = "name") -> str | None:
    """Draw a chart that has a `bar` selection, and return the name of the bar that was clicked."""
    return next((bar.get(field) for bar in selected(chart, key, "bar")), None)


def show_figure(
    figure: go.Figure, tools: Iterable[str] = (), scroll_zoom: bool = False, **options: Any
) -> Any:
    """Draw a figure with these of Plotly's `tools`, and return what `st.plotly_chart` does."""
    words = {
        "Download plot as a PNG": _("Download the picture"),
        "Taking snapshot - this may take a few seconds": _("Download the picture"),
        "Snapshot succeeded": _("done"),
        "Zoom in": _("Zoom in"),
        "Zoom out": _("Zoom out"),
        "Reset axes": _("Whole map"),
    }
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtons": [["toImage", *tools]],
        "toImageButtonOptions": {"filename": file_name(), "scale": 2},
        "scrollZoom": scroll_zoom,
        "locale": "ours",
        "locales": {"ours": {"dictionary": words}},
    }
    if text := notice():
        font = {"size": 10, "color": GREY, "weight": "normal"}
        figure.update_layout(title={"text": text, "font": font, "x": 0.99, "y": 0.01, "xanchor": "right"})
    return st.plotly_chart(figure, config=config, **options)


def beside_classes(classes: Iterable[str]) -> list[int]:
    """Return the widths of two columns. The first, for a chart of these classes, grows for long names."""
    return [3, 2] if max(len(name.encode()) for name in classes) > 30 else [2, 3]


def scrolling(rows: int) -> Any:
    """Return a container for a chart with a row for each class, of which there may be a hundred."""
    return st.container(height=520 if rows > 18 else "content", border=False)
