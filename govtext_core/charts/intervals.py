"""Shares with their confidence intervals."""

import altair as alt
import pandas as pd

from govtext_core.charts.axes import name_axis
from govtext_core.charts.palette import MAIN
from govtext_core.evaluation.metrics import Estimate


def interval_chart(estimates: dict[str, Estimate], title: str) -> alt.LayerChart:
    rows = pd.DataFrame([{"name": name, **estimate._asdict()} for name, estimate in estimates.items()])
    base = alt.Chart(rows).encode(
        y=alt.Y("name:N", sort=None, title=None).axis(**name_axis()),
        tooltip=[alt.Tooltip("name:N", title=" "), alt.Tooltip("value:Q", title=title, format=".1%")],
    )
    low = alt.X("low:Q", title=title).scale(zero=False).axis(format=".1~%", tickCount=8)
    lines = base.mark_rule(color=MAIN, strokeWidth=2).encode(x=low, x2="high:Q")
    points = base.mark_circle(color=MAIN, size=110, opacity=1).encode(x="value:Q")
    return alt.LayerChart(layer=[lines, points], height=alt.Step(30))
