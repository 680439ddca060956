"""Runs side by side, on the test messages that they have in common."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, betainc, betaincinv

_TAIL = 0.025  # on either side of the interval


class Gain(NamedTuple):
    value: float
    low: float
    high: float
    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value < 2 * _TAIL


def paired_gain(right_a: np.ndarray, right_b: np.ndarray) -> Gain:
    """Compare B's accuracy with A's on the same rows, by McNemar's exact test.

    The 95% interval is Fay and Lumbard's, which excludes zero exactly when that test finds a difference.
    """
    right_a, right_b = np.asarray(right_a, dtype=bool), np.asarray(right_b, dtype=bool)
    wins, losses, rows = int((right_b & ~right_a).sum()), int((right_a & ~right_b).sum()), len(right_a)
    p_value = min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
    low, high = _lower_limit(wins, losses, rows), -_lower_limit(losses, wins, rows)
    return Gain((wins - losses) / max(rows, 1), low, high, p_value)


def _lower_limit(wins: int, losses: int, rows: int) -> float:
    """The gain is the share of rows on which the two differ, times B's lead among those rows.

    Each factor has a beta confidence distribution, and the limit is a quantile of their product.
    """
    from scipy.optimize import brentq

    differing, quantiles = wins + losses, np.linspace(0, 1, 1001)[1::2]
    # The share is taken from whichever side makes the product smaller.
    if wins and betainc(wins, losses + 1, 0.5) < _TAIL:
        shares, bounds = betaincinv(differing, rows - differing + 1, quantiles), (0, 1)
    elif differing < rows:
        shares, bounds = betaincinv(differing + 1, rows - differing, quantiles), (-1, 0)
    else:
        shares, bounds = np.ones(1), (-1, 0)
    if not wins:
        return -float(np.quantile(shares, 1 - _TAIL))

    def chance_below(gain: float) -> float:
        return betainc(wins, losses + 1, np.clip((1 + gain / shares) / 2, 0, 1)).mean()

    return brentq(lambda gain: chance_below(gain) - _TAIL, *bounds)


def on_common_rows(predictions: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Return each run's predictions for the rows that all were tested on."""
    rows = reduce(pd.Index.intersection, (table.index for table in predictions))
    return [table.loc[rows] for table in predictions]
