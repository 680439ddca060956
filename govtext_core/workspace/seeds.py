"""Runs that differ only in their seed, summed up. They were tested on different rows, so are not paired."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from govtext_core.corpus.splitting import TRAIN
from govtext_core.training.studies import title_without_seed
from govtext_core.workspace.runs import SavedRun


def means_over_seeds(runs: Iterable[SavedRun]) -> pd.DataFrame:
    """Return `label`, `model`, `classes`, and the `size`, `mean` and `std` of today's accuracies.

    Of runs with one seed the first counts. Those that learned other classes are never averaged together.
    """
    rows = [
        {
            "label": run.record.roles.label,
            "model": title_without_seed(run.record.plan),
            "classes": _classes_learned(run),
            "edits": str(sorted(run.record.curation.renamed_in(run.record.roles.label).items())),
            "seed": run.record.plan.seed,
            "accuracy": run.accuracy,
        }
        for run in runs
    ]
    keys = ["label", "model", "classes", "edits"]
    accuracies = pd.DataFrame(rows).drop_duplicates([*keys, "seed"]).groupby(keys)["accuracy"]
    means = accuracies.agg(["size", "mean", "std"]).sort_values("mean", ascending=False)
    return means.reset_index().drop(columns="edits")


def _classes_learned(run: SavedRun) -> int:
    """Count them from the corpus, since loading a network to ask it is slow."""
    labels = replace(run.corpus, curation=run.record.curation).labels[run.parts.index[run.parts == TRAIN]]
    return labels[labels != ""].nunique()
