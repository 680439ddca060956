"""Learning curves."""

import altair as alt
import pandas as pd

from govtext_core.charts.legends import legend_below
from govtext_core.charts.palette import COLOURS
from govtext_core.i18n import _

Curves = list[dict[str, float]]


def curve_chart(lines: dict[str, tuple[Curves, str]], title: str, number: str) -> alt.Chart:
    """Draw a line for each name in `lines`, from a run's curves and the figure to take from them."""
    points = [
        {"line": name, "epoch": point["epoch"], "value": point[figure]}
        for name, (curves, figure) in lines.items()
        for point in curves
        if figure in point
    ]
    legend, legend_height = legend_below(lines)
    return (
        alt.Chart(pd.DataFrame(points, columns=["line", "epoch", "value"]), height=300 + legend_height)
        .mark_line(point=True)
        .encode(
            x=alt.X("epoch:Q", title=_("Epoch")).axis(tickMinStep=1, format="d"),
            y=alt.Y("value:Q", title=title).scale(zero=False).axis(format=number),
            color=alt.Color("line:N", title=None, legend=legend).scale(range=list(COLOURS)),
            tooltip=[alt.Tooltip("line:N", title=" "), alt.Tooltip("value:Q", title=title, format=number)],
        )
    )
