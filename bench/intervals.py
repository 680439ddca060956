"""Check by simulation how often macro-F1's 95% interval covers the truth: python bench/intervals.py"""

import numpy as np
import pandas as pd

from govtext_core.evaluation.metrics import Scores

# Classes, the exponent of their sizes by rank, and test rows.
CASES = [(7, 0.7, 60), (7, 0.7, 1250), (29, 1, 1700), (77, 0.2, 200), (190, 1.2, 700), (190, 1.2, 4000)]


def coverage(classes: int, skew: float, rows: int, tests: int) -> dict[str, float]:
    """Draw test sets from a known population, and give the share of intervals that cover each target."""
    rng = np.random.default_rng(0)
    shares, recall = 1 / np.arange(1, classes + 1) ** skew, np.linspace(0.8, 0.3, classes)
    errors = rng.dirichlet(np.full(classes, 0.3), classes) * (1 - recall[:, None])
    population = (errors + np.diag(recall)) * shares[:, None] / shares.sum()
    truth = np.mean(2 * np.diag(population) / (population.sum(axis=0) + population.sum(axis=1)))
    drawn = (rng.multinomial(rows, population.ravel()).reshape(classes, classes) for _ in range(tests))
    value, low, high = np.array([Scores(pd.DataFrame(counts)).macro_f1 for counts in drawn]).T
    targets = {"own estimate": value, "mean of such tests": value.mean(), "population": truth}
    return {name: float(((low < target) & (target < high)).mean()) for name, target in targets.items()}


if __name__ == "__main__":
    print(pd.DataFrame({case: coverage(*case, tests=1000) for case in CASES}).T.to_string())
