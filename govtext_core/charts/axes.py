"""An axis of names, none of which is cut short."""

from collections.abc import Iterable
from typing import Any

import altair as alt

_WIDEST = 480  # pixels
_IS_LONG = "length(datum.label) > 14 && test(regexp('^[^ ]*[\u4e00-\u9fff][^ ]*$'), datum.label)"
_HALF = "ceil(length(datum.label) / 2)"


def name_axis(two_lines: bool = False) -> dict[str, Any]:
    """Give the arguments for `axis`. Where a row has room for `two_lines`, a long Chinese name takes them."""
    axis: dict[str, Any] = {"labelLimit": _WIDEST, "maxExtent": _WIDEST + 20, "ticks": False}
    axis |= {"labelOverlap": False, "labelFlush": False}
    if two_lines:
        halves = f"[slice(datum.label, 0, {_HALF}), slice(datum.label, {_HALF})]"
        axis["labelExpr"] = f"{_IS_LONG} ? {halves} : datum.label"
        axis["labelOffset"] = alt.expr(f"{_IS_LONG} ? -6 : 0")
        axis["labelLineHeight"] = 12
    return axis


def text_width(text: str) -> float:
    """Estimate a text's width, in multiples of the font's size."""
    return sum(1 if letter > "\u2e7f" else 0.55 for letter in text)


def fit_level(names: Iterable[str]) -> bool:
    """Tell whether these can stand side by side, unslanted, along a chart on a small screen."""
    widths = [text_width(name) + 0.5 for name in names]
    return len(widths) * max(widths) <= 56
