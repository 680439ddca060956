"""Topics over time, as a heat map, and the course of an incident."""

import altair as alt
import pandas as pd

from govtext_core.charts.axes import name_axis
from govtext_core.charts.palette import MAIN, WARNING
from govtext_core.i18n import _


def hours_chart(times: pd.Series) -> alt.Chart:
    """Draw how many of an incident's messages had come by each moment."""
    # As UTC, so that the browser's own time zone does not move them.
    moments = times.dropna().sort_values().dt.tz_localize("UTC")
    course = pd.DataFrame({"time": moments, "messages": range(1, len(moments) + 1)})
    form = "%H:%M" if moments.max() - moments.min() < pd.Timedelta(days=1) else "%m-%d"
    return (
        alt.Chart(course, height=190)
        .mark_line(interpolate="step-after", color=MAIN, point={"color": MAIN})
        .encode(
            x=alt.X("time:T", title=_("Messages so far"))
            .scale(type="utc")
            .axis(labelExpr=f"utcFormat(datum.value, '{form}')", tickCount=4, labelOverlap=True),
            y=alt.Y("messages:Q", title=None).axis(format="d", tickMinStep=1),
            tooltip=alt.value(None),
        )
    )


def topics_chart(topics: pd.Series, steps: pd.Series, shares: bool) -> alt.Chart:
    """Each message's topic and period (a category). A click selects `cell`, with its `topic` and `step`."""
    both = pd.DataFrame({"topic": topics, "step": steps.astype("str")}).dropna()
    cells = both.value_counts().rename("messages").reset_index()
    cells["share"] = cells["messages"] / cells.groupby("step")["messages"].transform("sum")
    figure, number = ("share:Q", ".0%") if shares else ("messages:Q", "d")
    axis = steps.cat.categories.tolist()
    cell = alt.selection_point(name="cell", fields=["topic", "step"], empty=False)
    return (
        alt.Chart(cells, height=alt.Step(32))
        .mark_rect(cursor="pointer", stroke=WARNING)
        .encode(
            x=alt.X("step:N", title=None)
            .scale(domain=axis)
            .axis(labelAngle=0, values=axis[:: len(axis) // 8 + 1]),
            y=alt.Y("topic:N", title=None)
            .scale(domain=both["topic"].value_counts().index.tolist(), paddingInner=0.12)
            .axis(**name_axis()),
            # One colour from faint to full reads the same way on a light page and a dark one.
            color=alt.Color(figure, title=None)
            .scale(range=["rgba(30,130,200,0.06)", "rgba(30,130,200,1)"], interpolate="rgb", zero=True)
            .legend(format=number, tickCount=4),
            strokeWidth=alt.condition(cell, alt.value(3), alt.value(0)),
            tooltip=[
                alt.Tooltip("topic:N", title=_("Topic")),
                alt.Tooltip("step:N", title=_("Time")),
                alt.Tooltip("messages:Q", title=_("Messages")),
                alt.Tooltip("share:Q", title=_("Share of the period"), format=".1%"),
            ],
        )
        .add_params(cell)
    )
