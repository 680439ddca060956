"""How many copies to make. It needs no learning, so a page can show the outcome at once."""

import numpy as np
import pandas as pd

from govtext_core.augment.settings import MOST_COPIES_TO_LEVEL, Augmentation


def copy_counts(labels: pd.Series, settings: Augmentation, seed: int) -> np.ndarray:
    """How many copies each row gets."""
    if settings.copies is not None:
        return np.full(len(labels), settings.copies)
    classes = list(labels.groupby(labels.to_numpy()).indices.values())
    largest = max(map(len, classes), default=0)
    counts, random = np.zeros(len(labels), dtype=int), np.random.default_rng(seed)
    for rows in classes:
        each, left_over = divmod(largest - len(rows), len(rows))
        counts[rows] = each
        counts[random.choice(rows, left_over, replace=False)] += 1
    return counts.clip(max=MOST_COPIES_TO_LEVEL)


def class_balance(labels: pd.Series, settings: Augmentation) -> pd.DataFrame:
    """Each class's size `before` and `after` augmentation, largest first."""
    rows = pd.DataFrame(
        {"label": labels.to_numpy(), "before": 1, "after": 1 + copy_counts(labels, settings, 0)}
    )
    return rows.groupby("label", as_index=False).sum().sort_values("before", ascending=False, kind="stable")
