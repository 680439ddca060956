"""Groups of messages over time."""

import altair as alt
import pandas as pd

from govtext_core.charts.palette import MAIN
from govtext_core.i18n import _


def timeline_chart(steps: pd.Series, title: str) -> alt.Chart:
    """`steps` gives each message's period, as a category. A click selects `step`, with its `name`."""
    counts = steps.value_counts(sort=False)
    bars = pd.DataFrame({"name": counts.index.astype("str"), "messages": counts.to_numpy()})
    step = alt.selection_point(name="step", fields=["name"])
    return (
        alt.Chart(bars, height=200)
        .mark_bar(cursor="pointer", color=MAIN)
        .encode(
            x=_time_axis("name", bars["name"].tolist()),
            y=alt.Y("messages:Q", title=title).axis(tickMinStep=1, format="d"),
            opacity=alt.condition(step, alt.value(1), alt.value(0.4)),
            tooltip=[alt.Tooltip("name:N", title=_("Time")), alt.Tooltip("messages:Q", title=_("Messages"))],
        )
        .add_params(step)
    )


def topics_chart(topics: pd.Series, steps: pd.Series, shares: bool) -> alt.Chart:
    """A row for each topic, the largest first. A click selects `cell`, with its `topic` and `step`."""
    both = pd.DataFrame({"topic": topics, "step": steps.astype("str")}).dropna()
    cells = both.value_counts().rename("messages").reset_index()
    cells["share"] = cells["messages"] / cells.groupby("step")["messages"].transform("sum")
    figure, number = ("share:Q", ".0%") if shares else ("messages:Q", "d")
    cell = alt.selection_point(name="cell", fields=["topic", "step"], empty=False)
    return (
        alt.Chart(cells, height=alt.Step(32))
        .mark_rect(cursor="pointer", stroke="#D55E00")
        .encode(
            x=_time_axis("step", steps.cat.categories.tolist()),
            y=alt.Y("topic:N", title=None)
            .scale(domain=both["topic"].value_counts().index.tolist(), paddingInner=0.12)
            .axis(labelLimit=360, labelOverlap=False, ticks=False),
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


def _time_axis(field: str, steps: list[str]) -> alt.X:
    marked = steps[:: len(steps) // 10 + 1]
    return alt.X(f"{field}:N", title=None).scale(domain=steps).axis(labelAngle=0, values=marked)
