"""Learning curves."""

import altair as alt
import pandas as pd

from govtext_core.charts.palette import COLOURS
from govtext_core.i18n import _

Curves = list[dict[str, float]]


def curve_chart(lines: dict[str, tuple[Curves, str]], title: str, number: str) -> alt.Chart:
    """Each line has a name, a run's curves, and the figure to take from them."""
    points = [
        {"line": name, "epoch": point["epoch"], "value": point[figure]}
        for name, (curves, figure) in lines.items()
        for point in curves
        if figure in point
    ]
    return (
        alt.Chart(pd.DataFrame(points, columns=["line", "epoch", "value"]), height=320)
        .mark_line(point=True)
        .encode(
            x=alt.X("epoch:Q", title=_("Epoch")).axis(tickMinStep=1, format="d"),
            y=alt.Y("value:Q", title=title).scale(zero=False).axis(format=number),
            color=alt.Color("line:N", title=None)
            .scale(range=list(COLOURS))
            .legend(orient="bottom", labelLimit=300),
            tooltip=[alt.Tooltip("line:N", title=" "), alt.Tooltip("value:Q", title=title, format=number)],
        )
    )
