"""Named amounts as horizontal bars. A click on one selects `bar`, with its `name`."""

import altair as alt
import pandas as pd

from govtext_core.charts.axes import name_axis
from govtext_core.charts.palette import MAIN


def bar_chart(
    amounts: pd.Series, title: str, colours: dict[str, str] | None = None, number: str = ",.0f"
) -> alt.Chart:
    """Draw a bar for each amount, in the order given. `number` is a d3 format."""
    bars = pd.DataFrame({"name": amounts.index.astype("str"), "amount": amounts.to_numpy()})
    bars["colour"] = [(colours or {}).get(name, MAIN) for name in bars["name"]]
    is_roomy = len(bars) <= 25
    bar = alt.selection_point(name="bar", fields=["name"])
    return (
        alt.Chart(bars, height=alt.Step(28 if is_roomy else 16))
        .mark_bar(cursor="pointer", cornerRadiusEnd=3)
        .encode(
            x=alt.X("amount:Q", title=title).axis(
                format=number, tickCount=5, tickMinStep=1 if number == ",.0f" else 0
            ),
            y=alt.Y("name:N", sort=None, title=None).axis(**name_axis(is_roomy)),
            color=alt.Color("colour:N", scale=None),
            opacity=alt.condition(bar, alt.value(1), alt.value(0.4)),
            tooltip=[alt.Tooltip("name:N", title=" "), alt.Tooltip("amount:Q", title=title, format=number)],
        )
        .add_params(bar)
    )
