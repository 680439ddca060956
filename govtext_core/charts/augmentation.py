"""The augmentation lab's figures."""

from collections.abc import Iterable
from html import escape

import altair as alt
import numpy as np
import pandas as pd

from govtext_core.augment.operations import Piece
from govtext_core.charts.axes import name_axis
from govtext_core.charts.legends import legend_below
from govtext_core.charts.palette import COLOURS, GREY, MAIN, WARNING
from govtext_core.evaluation.augmentation_trial import METHODS, Trial
from govtext_core.i18n import _

# Each change has its own line as well as its colour, for readers who cannot tell the colours apart.
_CHANGES = {
    "inserted": f"background:{COLOURS[2]}55;text-decoration:underline",
    "replaced": f"background:{COLOURS[1]}66;font-weight:600",
    "swapped": f"background:{COLOURS[4]}55;text-decoration:underline dotted",
    "deleted": f"background:{WARNING}33;text-decoration:line-through",
}


def marked_copy(pieces: Iterable[Piece]) -> str:
    """Write a copy as HTML. A replaced word stays, struck through, before the one that replaces it."""

    def marked(piece: Piece) -> str:
        if piece.change == "kept":
            return escape(piece.text)
        was = (
            f'<s style="opacity:.55">{escape(piece.was)}</s>'
            if piece.change == "replaced" and piece.was
            else ""
        )
        style = f"{_CHANGES[piece.change]};color:inherit;border-radius:3px"
        return f'{was}<mark class="{piece.change}" style="{style}">{escape(piece.text)}</mark>'

    return f'<div style="line-height:1.8;overflow-wrap:anywhere">{"".join(map(marked, pieces))}</div>'


def balance_chart(balance: pd.DataFrame, colours: dict[str, str]) -> alt.Chart:
    """Draw the result of `class_balance`. A click selects `bar`, with its `label`."""
    sizes = balance.assign(**{"0": balance["before"], "1": balance["after"] - balance["before"]})
    bars = sizes.melt(["label", "before", "after"], ["0", "1"], "order", "amount")
    bars["colour"] = bars["label"].map(colours)
    is_roomy = len(balance) <= 25
    bar = alt.selection_point(name="bar", fields=["label"])
    return (
        alt.Chart(bars, height=alt.Step(28 if is_roomy else 16))
        .mark_bar(cursor="pointer")
        .encode(
            x=alt.X("amount:Q", title=_("Messages")).axis(format=",.0f", tickMinStep=1),
            y=alt.Y("label:N", sort=None, title=None).axis(**name_axis(is_roomy)),
            color=alt.Color("colour:N", scale=None),
            fillOpacity=alt.FillOpacity("order:N", legend=None).scale(domain=["0", "1"], range=[1, 0.35]),
            order="order:N",
            opacity=alt.condition(bar, alt.value(1), alt.value(0.4)),
            tooltip=[
                alt.Tooltip("label:N", title=_("Class")),
                alt.Tooltip("before:Q", title=_("Before augmenting")),
                alt.Tooltip("after:Q", title=_("After augmenting")),
            ],
        )
        .add_params(bar)
    )


def copies_chart(points: pd.DataFrame, colours: dict[str, str]) -> alt.Chart:
    """Draw the result of `copy_map`. Dragging selects `area`, with ranges of `x` and `y`."""
    kinds, classes = [_("Originals"), _("Copies")], sorted(points["label"].unique())
    points = points.assign(kind=np.where(points["copy"] < 0, *kinds))
    is_copy = alt.datum["copy"] >= 0
    legend, legend_height = legend_below(classes) if len(classes) <= len(COLOURS) else (None, 0)
    return (
        alt.Chart(points, height=460 + legend_height)
        .mark_point(strokeWidth=1.2, opacity=0.7)
        .encode(
            x=alt.X("x:Q", axis=None).scale(zero=False, nice=False, padding=12),
            y=alt.Y("y:Q", axis=None).scale(zero=False, nice=False, padding=12),
            color=alt.Color("label:N", title=None, legend=legend).scale(
                domain=classes, range=[colours[label] for label in classes]
            ),
            shape=alt.Shape("kind:N", title=None)
            .scale(domain=kinds, range=["circle", "M-1,0H1M0,-1V1"])
            .legend(orient="top", symbolStrokeColor=GREY),
            size=alt.condition(is_copy, alt.value(30), alt.value(70)),
            tooltip=[alt.Tooltip("label:N", title=_("Class")), alt.Tooltip("text:N", title=_("Body"))],
        )
        .add_params(alt.selection_interval(name="area"))
    )


def coherence_chart(coherences: pd.DataFrame, label: str) -> alt.Chart:
    """Draw one class's coherence at each number of topics, beside the mean of all classes."""
    names = [_("This class"), _("All classes")]
    mean = coherences.groupby("topics", as_index=False)["coherence"].mean().assign(line=names[1])
    lines = pd.concat([coherences[coherences["label"] == label].assign(line=names[0]), mean])
    return (
        alt.Chart(lines.drop(columns="label"), height=320)
        .mark_line(point=True)
        .encode(
            x=alt.X("topics:O", title=_("Topics for each class")).axis(labelAngle=0),
            y=alt.Y("coherence:Q", title=_("Coherence")).scale(zero=False),
            color=alt.Color("line:N", title=None)
            .scale(domain=names, range=[MAIN, GREY])
            .legend(orient="top"),
            tooltip=[alt.Tooltip("coherence:Q", title=_("Coherence"), format=".3f")],
        )
    )


def gain_chart(trial: Trial, small: bool) -> alt.LayerChart:
    """Draw each method's gain with its interval. A click selects `bar`, with its `method`."""
    gains = {method: trial.gain(method, small) for method in METHODS}
    rows = pd.DataFrame(
        {"method": method, "name": method.upper(), "value": 100 * gain.value}
        | {"low": 100 * gain.low, "high": 100 * gain.high}
        | {"colour": GREY if not gain.is_real else MAIN if gain.value > 0 else WARNING}
        for method, gain in gains.items()
    )
    reach = 1.1 * rows[["low", "high"]].abs().to_numpy().max()
    title, scale = _("Gain in points of accuracy"), alt.Scale(domain=[-reach, reach])
    base = alt.Chart(rows).encode(
        y=alt.Y("name:N", sort=None, title=None),
        color=alt.Color("colour:N", scale=None),
        tooltip=[alt.Tooltip("value:Q", title=title, format="+.1f")],
    )
    bar = alt.selection_point(name="bar", fields=["method"])
    intervals = base.mark_bar(cursor="pointer", height=18, cornerRadius=9).encode(
        x=alt.X("low:Q", title=title, scale=scale),
        x2="high:Q",
        opacity=alt.condition(bar, alt.value(0.45), alt.value(0.2)),
    )
    points = base.mark_circle(cursor="pointer", size=130, opacity=1).encode(x="value:Q")
    zero = alt.Chart(rows.head(1)).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0))
    return alt.LayerChart(layer=[intervals.add_params(bar), points, zero]).properties(height=220)
