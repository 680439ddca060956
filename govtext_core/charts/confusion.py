"""The confusion matrix. A click on a cell selects `cell`, with its `label` and `predicted`."""

from typing import Literal, cast

import altair as alt
import numpy as np
import pandas as pd

from govtext_core.charts.axes import fit_level, name_axis
from govtext_core.charts.palette import GREY, INK, MAIN, WARNING
from govtext_core.i18n import _

Shares = Literal["counts", "rows", "columns"]


def confusion_chart(
    confusion: pd.DataFrame,
    shares: Shares,
    label_title: str,
    predicted_title: str,
    only: pd.Index | None = None,
) -> alt.LayerChart:
    """With `only` some classes drawn, shares are still of all the messages."""
    counts, classes = confusion.to_numpy(), (confusion.index if only is None else only).tolist()
    drawn = confusion.index.isin(classes)
    label, predicted = (counts * np.outer(drawn, drawn)).nonzero()
    messages = counts[label, predicted]
    totals = {"counts": 1, "rows": counts.sum(axis=1)[label], "columns": counts.sum(axis=0)[predicted]}
    value, right = messages / totals[shares], label == predicted
    # Errors have their own scale: beside the diagonal's numbers they would all look blank.
    strongest = np.where(right, value[right].max(initial=0), value[~right].max(initial=0))
    cells = pd.DataFrame(
        {
            "label": confusion.index[label],
            "predicted": confusion.columns[predicted],
            "messages": messages,
            "value": value,
            "colour": np.where(right, MAIN, WARNING),
            "strength": 0.12 + 0.6 * value / strongest,
        }
    )
    roomy, number = len(classes) <= 20, "d" if shares == "counts" else ".1%"
    font = 12 if roomy else 10
    scale = alt.Scale(domain=classes)
    base = alt.Chart(cells).encode(
        x=alt.X("predicted:N", scale=scale, title=predicted_title).axis(
            orient="top",
            labelAngle=0 if fit_level(classes) else -45 if roomy else -90,
            labelFontSize=font,
            **name_axis(),
        ),
        y=alt.Y("label:N", scale=scale, title=label_title).axis(labelFontSize=font, **name_axis(roomy)),
        tooltip=[
            alt.Tooltip("label:N", title=label_title),
            alt.Tooltip("predicted:N", title=predicted_title),
            alt.Tooltip("messages:Q", title=_("Messages")),
        ],
    )
    cell = alt.selection_point(name="cell", fields=["label", "predicted"], empty=False, toggle=False)
    squares = base.mark_rect(cursor="pointer", stroke=GREY).encode(
        color=alt.Color("colour:N", scale=None),
        fillOpacity=alt.FillOpacity("strength:Q", scale=None),
        strokeWidth=alt.condition(cell, alt.value(3), alt.value(0)),
    )
    layers = [squares.add_params(cell)]
    if roomy:
        ink = base.mark_text(cursor="pointer", fontSize=12, color=alt.expr(INK)).encode(
            text=alt.Text("value:Q", format=number)
        )
        layers.append(ink)
    return cast(alt.LayerChart, alt.layer(*layers)).properties(height=alt.Step(32 if roomy else 13))
