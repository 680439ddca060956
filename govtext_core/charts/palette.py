"""One colour for each class, the same in every chart of a corpus."""

from collections.abc import Iterable
from itertools import cycle

# Okabe and Ito's colours, then some of Paul Tol's: both sets were chosen for colour-blind readers.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#999933", "#882255", "#44AA99", "#6A5ACD", "#DDCC77", "#888888"),
)
MAIN, WARNING = COLOURS[0], COLOURS[5]


def class_colours(classes: Iterable[str]) -> dict[str, str]:
    """Pass all the corpus's classes, even for a chart of a few."""
    return dict(zip(sorted(set(classes) - {""}), cycle(COLOURS)))
