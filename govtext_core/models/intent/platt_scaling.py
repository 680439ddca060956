"""From the scores of any classifier to log-odds."""

import numpy as np
from scipy.special import expit


def even_weights(wanted: np.ndarray) -> np.ndarray:
    """Each side weighs as much as the smaller has messages: that is how much evidence there is."""
    sizes = np.bincount(wanted, minlength=2).clip(1)
    return (sizes.min() / sizes)[wanted.astype(int)]


def fit_lines(scores: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Fits Platt scaling to each row of scores, by Newton's method. A slope is never negative."""
    sides = np.bincount(truth, minlength=2)
    aims = np.where(truth, (sides[1] + 1) / (sides[1] + 2), 1 / (sides[0] + 2))  # short of certainty
    design = np.stack([scores, np.ones_like(scores)], axis=1)
    lines, ridge = np.zeros((len(scores), 2, 1)), 1e-3
    for _ in range(25):
        chances = expit((design * lines).sum(axis=1, keepdims=True))
        gradient = (design * (weights * (chances - aims))).sum(axis=2, keepdims=True) + ridge * lines
        curvature = (design * (weights * chances * (1 - chances))) @ design.mT + ridge * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        lines -= step
        if np.abs(step).max() < 1e-3:
            break
    lines[lines[:, 0, 0] < 0] = 0
    return lines[:, :, 0]
