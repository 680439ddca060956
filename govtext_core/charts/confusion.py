"""The confusion matrix. A click on a cell selects `cell`, with its `label` and `predicted`."""

from typing import Any, Literal, cast

import altair as alt
import numpy as np
import pandas as pd

from govtext_core.charts.axes import fit_level, name_axis, text_width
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
    """Draw the matrix, or `only` some classes in that order. Shares are still of all the messages."""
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
    roomy, number = len(classes) <= 20, "d" if shares == "counts" else ".0%"
    has_numbers, font = len(classes) <= 32, 12 if len(classes) <= 48 else 10
    scale = alt.Scale(domain=classes)
    # Lines between the cells lead the eye from a cell to its two names.
    guides: dict[str, Any] = {
        "grid": True,
        "tickBand": "extent",
        "gridColor": GREY,
        "gridOpacity": 0.25,
        "labelFontSize": font,
    }
    base = alt.Chart(cells).encode(
        x=alt.X("predicted:N", scale=scale, title=predicted_title).axis(
            orient="top", **guides, **name_axis() | _column_names(classes, font)
        ),
        y=alt.Y("label:N", scale=scale, title=label_title).axis(**guides, **name_axis(roomy)),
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
    if has_numbers:
        ink = base.mark_text(cursor="pointer", fontSize=12 if roomy else 10, color=alt.expr(INK))
        layers.append(ink.encode(text=alt.Text("value:Q", format=number)))
    step = 32 if roomy else 22 if has_numbers else font + 4
    return cast(alt.LayerChart, alt.layer(*layers)).properties(height=alt.Step(step))


def _column_names(classes: list[str], font: int) -> dict[str, Any]:
    """Lay the columns' names level if they fit. If not, Chinese ones run downwards, and others are turned."""
    if fit_level(classes):
        return {"labelAngle": 0}
    if text_width("".join(classes)) < 0.9 * len("".join(classes)):
        return {"labelAngle": -45 if len(classes) <= 20 else -90}
    # A line for each character. Unseen ones go first, so that every name ends at its column.
    lines = max(map(len, classes))
    return {
        "labelAngle": 0,
        "labelExpr": f"split(pad(datum.label, {lines}, '\u200b', 'left'), '')",
        "labelBaseline": "top",
        "labelLineHeight": font + 1,
        "labelPadding": lines * (font + 1) + 4,
    }
