"""Messages as points on a map. Each trace's `customdata` holds its corpus rows."""

import html
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from govtext_core.charts.axes import text_width
from govtext_core.charts.palette import GREY, MAIN, WARNING
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.projection import densest_places

_HEIGHT = 560
_WIDTH = 760  # pixels that the points are taken to span, when names are kept apart
_MOST_IN_LEGEND = 24  # beyond that, too many classes share each colour for a legend to help
_HOVER_CHARACTERS = 1_000_000  # for all the points together, since the browser is sent every one


@dataclass(frozen=True)
class Colouring:
    values: pd.Series  # class names, shares or times. A row that has none is grey.
    rest: str = ""  # what the legend calls the grey points
    colours: dict[str, str] | None = None  # for classes
    named: bool = True  # whether classes are named on the map, besides in the legend


def map_chart(corpus: Corpus, places: pd.DataFrame, colouring: Colouring) -> go.Figure:
    values = colouring.values.reindex(places.index).dropna()
    hover = _hover(corpus, places.index)
    size = float(np.clip(420 / np.sqrt(len(places)), 2.5, 9))

    def trace(rows: pd.Index, name: str, notes: pd.Series | str, **marker: object) -> go.Scattergl:
        x, y = places.loc[rows].to_numpy(np.float32).T
        return go.Scattergl(
            x=x,
            y=y,
            customdata=rows.to_numpy(np.int32),
            hovertext=(notes + hover[rows]).to_numpy(object),
            hoverinfo="text",
            mode="markers",
            name=_escaped(name),
            showlegend=bool(name),
            marker={"size": size, "opacity": 0.8} | marker,
            unselected={"marker": {"opacity": 0.15}},
        )

    traces, names = [], []
    if len(grey := places.index.difference(values.index)):
        traces.append(trace(grey, colouring.rest, "", color=GREY, opacity=0.3).update(legendrank=2000))
    if colouring.colours:
        for name in values.value_counts().index:  # small classes are drawn last, on top
            rows = values.index[values == name]
            traces.append(trace(rows, name, f"<b>{_escaped(name)}</b><br>", color=colouring.colours[name]))
        if colouring.named and len(values):
            names = _names(places, values, colouring.colours)
    elif len(values):
        if values.dtype.kind == "f":  # the few doubtful points are drawn last, on top
            values = values.sort_values(ascending=False)
        traces.append(trace(values.index, "", _written(values).map("<b>{}</b><br>".format), **_scale(values)))
    hidden = {"visible": False}
    return go.Figure(traces).update_layout(
        height=_HEIGHT,
        margin={"l": 0, "r": 0, "t": 28, "b": 0},
        xaxis=hidden,
        yaxis=hidden,
        annotations=names,
        hovermode="closest",
        hoverlabel={"align": "left"},
        showlegend=len(traces) <= _MOST_IN_LEGEND,
        legend={"itemsizing": "constant"} if colouring.colours else {"orientation": "h"},
    )


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)


def _hover(corpus: Corpus, rows: pd.Index) -> pd.Series:
    """Write the title and the start of the body, in short lines: Plotly does not wrap them."""
    chinese = corpus.language == "zh"
    length = int(np.clip(_HOVER_CHARACTERS / len(rows), 20, 150)) * (1 if chinese else 3)
    line = re.compile(r".{1,28}" if chinese else r"\S.{0,58}(?:\s|$)|\S{60}")
    titles, bodies = (corpus.messages[column].loc[rows].tolist() for column in ("title", "body"))

    def shown(title: str, body: str) -> str:
        text = f"{title}\n{body[:length]}".strip()
        text = text if len(text) < length else f"{text[:length]}…"
        return _escaped("\n".join(line.findall(text))).replace("\n", "<br>")

    return pd.Series(list(map(shown, titles, bodies)), rows, dtype="str")


def _written(values: pd.Series) -> pd.Series:
    return values.dt.date.astype("str") if values.dtype.kind == "M" else values.map("{:.0%}".format)


def _scale(values: pd.Series) -> dict[str, object]:
    """The colours span the middle of the values, so that a few far ones do not flatten the rest."""
    ticks = values.quantile([0.02, 0.98], "nearest").reset_index(drop=True)
    ticks = pd.Series([ticks[0] + (ticks[1] - ticks[0]) * step for step in np.linspace(0, 1, 5)])

    def numbers(series: pd.Series) -> np.ndarray:
        spans = series - ticks[0]
        return (spans / pd.Timedelta(days=1) if values.dtype.kind == "M" else spans).to_numpy(np.float32)

    marks, texts = numbers(ticks).tolist(), _written(ticks).tolist()
    texts[0], texts[-1] = f"≤ {texts[0]}", texts[-1] if texts[-1] == "100%" else f"≥ {texts[-1]}"
    return {
        "color": numbers(values),
        "cmin": 0,
        "cmax": marks[-1] or 1,
        "colorscale": [[0, WARNING], [0.35, "#E6B800"], [0.7, "#44AA99"], [1, MAIN]],
        "colorbar": {"tickvals": marks, "ticktext": texts, "thickness": 12, "len": 0.6},
    }


def _names(places: pd.DataFrame, classes: pd.Series, colours: dict[str, str]) -> list[dict[str, object]]:
    """Name each class where it is densest, unless that would cover a larger class's name."""
    pixels = np.array([_WIDTH, _HEIGHT]) / np.ptp(places.to_numpy(), axis=0).clip(1e-6)
    font = 13 if classes.nunique() <= 20 else 10
    boxes: list[tuple[np.ndarray, np.ndarray]] = []
    names: list[dict[str, object]] = []
    for name, x, y in densest_places(places.loc[classes.index], classes).itertuples():
        width = font * text_width(name)
        centre, half = np.array([x, y]) * pixels, np.array([width + 10, font + 10]) / 2
        free = [
            shift
            for shift in np.array([[0, 1], [0, -1]])
            * (font + 4)  # beside the place, or it would hide a small class
            if not any((abs(centre + shift - other) < half + its).all() for other, its in boxes)
        ]
        if free:
            boxes.append((centre + free[0], half))
            names.append(
                {
                    "x": x,
                    "y": y,
                    "yshift": free[0][1],
                    "text": _escaped(name),
                    "showarrow": False,
                    "font": {"size": font, "color": "#222"},
                    "bgcolor": "rgba(255,255,255,0.85)",
                    "bordercolor": colours[name],
                }
            )
    return names
