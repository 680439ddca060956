"""Two label columns against each other. A click on a cell selects `cell`, with its `down` and `across`."""

import altair as alt
import pandas as pd

from govtext_core.charts.axes import fit_level, name_axis
from govtext_core.charts.palette import GREY, INK, MAIN
from govtext_core.i18n import _


def cross_chart(counts: pd.DataFrame, as_shares: bool) -> alt.LayerChart:
    """Draw a cross-table, with shares of each row's messages."""
    down, across = counts.to_numpy().nonzero()
    messages = counts.to_numpy()[down, across]
    cells = pd.DataFrame({"down": counts.index[down], "across": counts.columns[across], "messages": messages})
    cells["share"] = messages / counts.to_numpy().sum(axis=1)[down]
    value = "share" if as_shares else "messages"
    cells["strength"] = 0.06 + 0.6 * cells[value] / cells[value].max()
    rows, columns = counts.index.tolist(), counts.columns.tolist()
    base = alt.Chart(cells).encode(
        x=alt.X("across:N", title=None)
        .scale(domain=columns)
        .axis(orient="top", labelAngle=0 if fit_level(columns) else -45, **name_axis()),
        y=alt.Y("down:N", title=None).scale(domain=rows).axis(**name_axis(len(rows) <= 20)),
        tooltip=[
            alt.Tooltip("down:N", title=_("Down")),
            alt.Tooltip("across:N", title=_("Across")),
            alt.Tooltip("messages:Q", title=_("Messages"), format=","),
            alt.Tooltip("share:Q", title=_("Share of the row"), format=".1%"),
        ],
    )
    cell = alt.selection_point(name="cell", fields=["down", "across"], empty=False)
    squares = base.mark_rect(cursor="pointer", color=MAIN, stroke=GREY).encode(
        fillOpacity=alt.FillOpacity("strength:Q", scale=None),
        strokeWidth=alt.condition(cell, alt.value(3), alt.value(0)),
    )
    layers = [squares.add_params(cell)]
    if len(columns) <= 20:
        number = alt.Text(f"{value}:Q", format=".0%" if as_shares else ",")
        layers.append(base.mark_text(cursor="pointer", color=alt.expr(INK)).encode(text=number))
    return alt.LayerChart(layer=layers).properties(height=alt.Step(34 if len(rows) <= 20 else 18))
