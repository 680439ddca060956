"""Misroutes as a flow: from the class that a message belongs to, to the one it was sent to."""

from html import escape

import pandas as pd
import plotly.graph_objects as go

from govtext_core.charts.palette import GREY
from govtext_core.i18n import _


def flow_chart(
    pairs: pd.DataFrame, colours: dict[str, str], label_title: str, predicted_title: str
) -> go.Figure:
    """Draw some rows of `misroutes` as a Sankey diagram."""
    (sources, left), (targets, right) = pd.factorize(pairs["label"]), pd.factorize(pairs["predicted"])

    def tint(name: str, opacity: float) -> str:
        red, green, blue = bytes.fromhex(colours.get(name, GREY)[1:])
        return f"rgba({red},{green},{blue},{opacity})"

    count = f"{_('Messages')}: %{{value:,d}}<extra></extra>"
    flow = go.Sankey(
        arrangement="fixed",
        node={
            "label": [escape(name, quote=False) for name in (*left, *right)],
            "color": [tint(name, 1) for name in (*left, *right)],
            "line": {"width": 0},
            "thickness": 14,
            "pad": 14,
            "hovertemplate": f"%{{label}}<br>{count}",
        },
        link={
            "source": sources,
            "target": targets + len(left),
            "value": pairs["messages"],
            "color": [tint(name, 0.35) for name in pairs["label"]],
            "hovertemplate": f"%{{source.label}} → %{{target.label}}<br>{count}",
        },
        textfont={"size": 13, "shadow": "none"},
    )
    figure = go.Figure(flow)
    for edge, title in enumerate((label_title, predicted_title)):
        anchors = {"xanchor": ("left", "right")[edge], "yanchor": "bottom"}
        figure.add_annotation(text=f"<b>{title}</b>", x=edge, y=1.01, showarrow=False, **anchors)
    height = 150 + 30 * max(len(left), len(right))
    return figure.update_layout(height=height, margin={"l": 4, "r": 4, "t": 56, "b": 26})
