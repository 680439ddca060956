"""How many messages fall in each band, as columns. A click on one selects `bar`, with its `name`."""

import altair as alt
import pandas as pd

from govtext_core.charts.palette import MAIN
from govtext_core.i18n import _


def column_chart(bands: pd.Series, title: str, colour: str = MAIN) -> alt.Chart:
    """Draw the number of messages in each band. `bands` is categorical, with a value for each message."""
    counts = bands.value_counts(sort=False)
    columns = pd.DataFrame({"name": counts.index.astype("str"), "amount": counts.to_numpy()})
    bar = alt.selection_point(name="bar", fields=["name"])
    return (
        alt.Chart(columns, height=260)
        .mark_bar(cursor="pointer", color=colour)
        .encode(
            x=alt.X("name:N", sort=None, title=title).axis(
                labelAngle=0, labelOverlap=True, labelSeparation=6
            ),
            y=alt.Y("amount:Q", title=None).axis(format=",.0f", tickMinStep=1),
            opacity=alt.condition(bar, alt.value(1), alt.value(0.4)),
            tooltip=[
                alt.Tooltip("name:N", title=" "),
                alt.Tooltip("amount:Q", title=_("Messages"), format=","),
            ],
        )
        .add_params(bar)
    )
