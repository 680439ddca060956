"""How far confidence can be trusted, and what accuracy it buys."""

from typing import Any

import altair as alt
import pandas as pd

from govtext_core.charts.palette import COLOURS, GREY, MAIN
from govtext_core.i18n import _

_GUIDE: dict[str, Any] = {"color": GREY, "strokeDash": [5, 4], "strokeWidth": 1.5}


def reliability_chart(bins: pd.DataFrame) -> alt.LayerChart:
    """`bins` is from `Answers.reliability`."""
    x = alt.X("confidence:Q", title=_("Confidence")).scale(domain=[0, 1]).axis(format=".0%")
    y = alt.Y("value:Q", title=_("Accuracy")).scale(domain=[0, 1]).axis(format=".0%")
    diagonal = alt.Chart(pd.DataFrame({"confidence": [0, 1], "value": [0, 1]})).mark_line(**_GUIDE)
    tooltip = [
        alt.Tooltip("confidence:Q", title=_("Confidence"), format=".1%"),
        alt.Tooltip("value:Q", title=_("Accuracy"), format=".1%"),
        alt.Tooltip("messages:Q", title=_("Messages")),
    ]
    base = alt.Chart(bins).encode(x=x, tooltip=tooltip)
    ranges = base.mark_rule(color=MAIN, opacity=0.5).encode(y="low:Q", y2="high:Q")
    points = base.mark_circle(color=MAIN, size=80, opacity=1).encode(y=y)
    return (diagonal.encode(x=x, y=y) + ranges + points).properties(height=370)


def coverage_chart(curves: dict[str, pd.DataFrame], promised: float) -> alt.LayerChart:
    """Each curve is from `Answers.coverage_curve`."""
    points = pd.concat([curve.assign(rows=name) for name, curve in curves.items()])
    x = alt.X("share:Q", title=_("Share routed, the most confident first")).axis(format=".0%")
    y = alt.Y("accuracy:Q", title=_("Accuracy")).scale(zero=False).axis(format=".1~%")
    colour = alt.Color("rows:N", title=None).scale(domain=list(curves), range=list(COLOURS))
    tooltip = [
        alt.Tooltip("share:Q", title=_("Share"), format=".1%"),
        alt.Tooltip("accuracy:Q", title=_("Accuracy"), format=".1%"),
    ]
    lines = alt.Chart(points).mark_line().encode(x, y, colour.legend(orient="bottom"), tooltip=tooltip)
    promise = alt.Chart(pd.DataFrame({"accuracy": [promised]})).mark_rule(**_GUIDE).encode(y=y)
    return (lines + promise).properties(height=370)
