"""Misroutes by band and over time."""

import altair as alt
import pandas as pd

from govtext_core.charts.axes import fit_level, name_axis
from govtext_core.charts.palette import GREY, MAIN, WARNING
from govtext_core.i18n import _


def error_rate_chart(rates: pd.DataFrame, title: str) -> alt.LayerChart:
    """Draw `error_rates` with their intervals. A click on a bar selects `bar`, with its `name`."""
    bars = rates.reset_index(drop=True).assign(name=rates.index.astype("str"))
    band = alt.selection_point(name="bar", fields=["name"])
    base = alt.Chart(bars).encode(
        x=alt.X("name:N", sort=None, title=title).axis(
            labelAngle=0 if fit_level(bars["name"]) else -45, **name_axis()
        ),
        tooltip=[
            alt.Tooltip("name:N", title=" "),
            alt.Tooltip("messages:Q", title=_("Messages")),
            alt.Tooltip("astray:Q", title=_("Misrouted")),
            alt.Tooltip("value:Q", title=_("Share misrouted"), format=".1%"),
        ],
    )
    columns = base.mark_bar(color=WARNING, cursor="pointer").encode(
        y=alt.Y("value:Q", title=_("Share misrouted")).axis(format=".0%"),
        opacity=alt.condition(band, alt.value(0.7), alt.value(0.25)),
    )
    # A band of two messages has an interval of nearly 100%, which must not flatten the rest.
    top = min(1, max(1.6 * bars["value"].max(), bars["high"].median()))
    ranges = base.mark_rule(color=GREY, strokeWidth=1.5, clip=True).encode(
        y=alt.Y("low:Q").scale(domain=[0, top]), y2="high:Q"
    )
    return (columns.add_params(band) + ranges).properties(height=380)


def trend_chart(trend: pd.DataFrame) -> alt.Chart:
    names = {"lost": _("Lost"), "received": _("Wrongly received")}
    periods = trend.reset_index(drop=True).assign(period=trend.index.astype("str")).rename(columns=names)
    points = periods.melt(["period", "messages"], list(names.values()), "kind", "count")
    return (
        alt.Chart(points, height=340)
        .mark_bar()
        .encode(
            x=alt.X("period:N", sort=None, title=None).axis(
                labelAngle=0, labelOverlap=True, labelSeparation=12
            ),
            xOffset=alt.XOffset("kind:N", sort=list(names.values())),
            y=alt.Y("count:Q", title=_("Messages")).axis(tickMinStep=1, format="d"),
            color=alt.Color("kind:N", title=None)
            .scale(domain=list(names.values()), range=[WARNING, MAIN])
            .legend(orient="bottom"),
            tooltip=[
                alt.Tooltip("period:N", title=_("Time")),
                alt.Tooltip("kind:N", title=" "),
                alt.Tooltip("count:Q", title=_("Messages")),
                alt.Tooltip("messages:Q", title=_("Its own messages")),
            ],
        )
    )
