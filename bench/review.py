"""Measure suspect labels and the routing policy: python bench/review.py LABELLED_FILE [OFF_TOPIC_FILE ...]"""

import sys

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.corpus.splitting import Splitting
from govtext_core.evaluation.promise import calibration_error, decision_basis, policy_outcome, stored_answers
from govtext_core.evaluation.suspects import out_of_fold, suspects
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.training.plan import Plan
from govtext_core.training.run import train

SEEDS = range(5)
FLIPPED, FLAGGED = 0.05, 0.075


def flips_found(corpus: Corpus, seed: int) -> float:
    rng, (targets, classes) = np.random.default_rng(seed), pd.factorize(corpus.labels)
    flipped = rng.choice(len(corpus), round(FLIPPED * len(corpus)), replace=False)
    targets[flipped] = (targets[flipped] + rng.integers(1, len(classes), len(flipped))) % len(classes)
    noisy = Corpus(corpus.table.assign(**{str(corpus.roles.label): classes[targets]}), corpus.roles)
    flagged = suspects(noisy, out_of_fold(noisy)).index[: int(FLAGGED * len(corpus))]
    return float(np.isin(flipped, flagged).mean())


def policy_figures(corpus: Corpus, others: dict[str, pd.DataFrame], seed: int) -> dict[str, float]:
    run = train(corpus, Plan(seed=seed, splitting=Splitting(seed=seed)))
    test = stored_answers(run.predictions, decision_basis(run.router, corpus, run.predictions))
    figures = {"calibration error": calibration_error(test)}
    for promise in (0.95, 0.98):
        outcome = policy_outcome(test, run.router.promising(promise).policy)
        for decision in (ROUTE, SHARE):
            figures[f"{promise}: {decision}"] = outcome.at[decision, "share"]
            figures[f"{promise}: {decision}, right"] = outcome.at[decision, "value"]
    for name, messages in others.items():
        figures[f"held: {name}"] = (
            run.router.route(messages, with_keywords=False)["decision"] == HOLD
        ).mean()
    return figures


if __name__ == "__main__":
    labelled = read_corpus(sys.argv[1])
    off_topic = {path: read_corpus(path).messages for path in sys.argv[2:]}
    rows = [
        {"flips found": flips_found(labelled, seed), **policy_figures(labelled, off_topic, seed)}
        for seed in SEEDS
    ]
    print(pd.DataFrame(rows).agg(["mean", "min", "max"]).T.round(3).to_string())
