"""Runs side by side, on the test messages that they have in common."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr


class Gain(NamedTuple):
    value: float
    low: float
    high: float
    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value < 0.05


def paired_gain(right_a: np.ndarray, right_b: np.ndarray) -> Gain:
    """B's accuracy less A's on the same rows, with Agresti and Min's interval and McNemar's exact test."""
    right_a, right_b = np.asarray(right_a, dtype=bool), np.asarray(right_b, dtype=bool)
    wins, losses, rows = int((right_b & ~right_a).sum()), int((right_a & ~right_b).sum()), len(right_a)
    centre = (wins - losses) / (rows + 2)
    half = 1.96 * (wins + losses + 1 - (wins - losses) * centre) ** 0.5 / (rows + 2)
    p_value = min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
    return Gain((wins - losses) / max(rows, 1), max(centre - half, -1), min(centre + half, 1), p_value)


def on_common_rows(predictions: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Each run's predictions for the rows that all were tested on, under the same label."""
    rows = reduce(pd.Index.intersection, (table.index for table in predictions))
    labels = pd.concat([table.loc[rows, "label"] for table in predictions], axis=1)
    return [table.loc[rows[labels.eq(labels.iloc[:, 0], axis=0).all(axis=1)]] for table in predictions]
