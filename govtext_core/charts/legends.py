"""A legend for long names, which neither cuts them nor narrows its chart."""

import json
import re
from collections.abc import Collection

import altair as alt

from govtext_core.charts.axes import text_width

_WIDTH = 26  # in multiples of the font's size: half of a small screen
_LINE_HEIGHT = 17  # pixels


def legend_below(names: Collection[str]) -> tuple[alt.Legend, int]:
    """Return a legend for under a chart, and the pixels that the chart should grow by to make room."""
    wrapped = {name: _lines(name) for name in names}
    columns = max(int(_WIDTH // (max(map(text_width, names), default=0) + 2)), 1)
    legend = alt.Legend(
        orient="bottom",
        columns=columns,
        labelLimit=0,
        labelExpr=f"{json.dumps([*wrapped.values()])}[indexof({json.dumps([*wrapped])}, datum.value)]",
        symbolOpacity=1,
    )
    return legend, _LINE_HEIGHT * -(-sum(map(len, wrapped.values())) // columns)


def _lines(name: str) -> list[str]:
    """Break a name between words, or anywhere if it has no spaces."""
    lines = [""]
    for piece in re.findall(r"[!-~]{1,30} ?|.", name):
        if text_width(lines[-1] + piece) > _WIDTH:
            lines.append("")
        lines[-1] += piece
    return lines
