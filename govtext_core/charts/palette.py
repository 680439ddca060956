"""One colour for each class, the same in every chart of a corpus."""

from collections.abc import Iterable
from itertools import cycle

# Six of Okabe and Ito's colours, then six that stay as far apart under each kind of colour blindness.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#994433", "#DDBB77", "#9988FF", "#884477", "#6655CC", "#779955"),
)
MAIN, WARNING = COLOURS[0], COLOURS[5]
GREY = "#888888"  # no class's colour, and visible on a light page and a dark one
# For text in a chart, as a Vega expression. `currentColor` would be black in a downloaded picture.
INK = "luminance(background) < 0.5 ? '#fafafa' : '#31333f'"


def class_colours(classes: Iterable[str]) -> dict[str, str]:
    """Give each class its colour. Pass all the corpus's classes, even for a chart of a few."""
    return dict(zip(sorted(set(classes) - {""}), cycle(COLOURS)))
