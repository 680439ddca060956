"""Temperature scaling: one number that makes a model's confidence match its accuracy."""

import numpy as np

from govtext_core.models.contract import HeldOut, softmax

_PRIOR_ROWS = 2  # a pull towards no change, so that a handful of right answers do not mean certainty


def calibrate(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    return softmax(np.log(probabilities.clip(1e-300)) / temperature)


def fit_temperature(held_out: HeldOut) -> float:
    """Returns the temperature under which the held-out labels are most likely."""
    from scipy.optimize import minimize_scalar

    probabilities, targets, _ = held_out

    def loss(log_temperature: float) -> float:
        right = calibrate(probabilities, np.exp(log_temperature))[np.arange(len(targets)), targets]
        return _PRIOR_ROWS * log_temperature**2 - np.log(right.clip(1e-12)).sum()

    return float(np.exp(minimize_scalar(loss, bounds=(-3, 3), options={"xatol": 1e-3}).x))
