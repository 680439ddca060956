"""Predictions for every labelled message by a model that never saw it, and the labels that they doubt."""

from dataclasses import replace

import numpy as np
import pandas as pd

from govtext_core.corpus.cleaning import DUPLICATE, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import HeldOut
from govtext_core.models.cross_validation import Folds
from govtext_core.models.linear.model import Linear, LinearSettings
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.training.run import check_labels, rows_to_learn

_FOLDS = 5
_CALIBRATION_ROWS = 20_000


def out_of_fold(corpus: Corpus, progress: Progress = SILENT, seed: int = 0) -> pd.DataFrame:
    """Give each row `predicted`, its `confidence`, and `belief`, the probability of the file's label.

    The linear model learns from four fifths and predicts the rest, five times. Near-duplicates share a
    fold, or a wrong label that was entered twice would vouch for itself.
    """
    check_labels(corpus)
    progress(N_("Finding near-duplicates and splitting"))
    chosen = left_out(corpus).isin(["", DUPLICATE]) & (corpus.labels != "") & ~corpus.is_copy
    # Without times the folds are dealt at random: a label is judged by all others, not only by other periods.
    messages = corpus.preparation.messages(rows_to_learn(corpus, chosen)).assign(time=pd.NaT)
    classes = pd.Index(sorted(messages["label"].unique()))
    folds = Folds.of(messages, messages.iloc[:0], list(classes), seed, _FOLDS).covering(messages.index)
    if any(len(np.unique(folds.targets[folds.learned(number)])) < 2 for number in folds.numbers):
        raise UserError("There are too few different labelled messages to check one against the others.")
    held_out = (
        Linear(LinearSettings(), corpus.preparation, seed).fit_folds(folds, list(classes), progress).held_out_
    )
    probabilities, targets, rows = (
        held_out.probabilities,
        folds.held_targets,
        folds.messages.index[folds.held_rows],
    )
    # A class that lies wholly in one fold is unknown to that fold's model, which is no ground for doubt.
    is_known = (pd.Series(folds.fold[folds.held_rows]).groupby(targets).transform("nunique") > 1).to_numpy()
    sample = np.flatnonzero(is_known)[:: len(targets) // _CALIBRATION_ROWS + 1]
    temperature = fit_temperature(HeldOut(probabilities[sample].astype(float), targets[sample]))
    for block in np.array_split(probabilities, 20):  # in place: a million rows would be copied thrice
        block[:] = calibrate(block.astype(float), temperature)
    original = classes.get_indexer(replace(corpus, corrections={}).labels[rows])
    belief = np.where(is_known & (original >= 0), probabilities[np.arange(len(original)), original], np.nan)
    columns = {"predicted": classes[probabilities.argmax(axis=1)], "confidence": probabilities.max(axis=1)}
    return pd.DataFrame(columns | {"belief": belief}, rows).sort_index()


def suspects(corpus: Corpus, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `out_of_fold` at odds with an unchecked `label`, the least likely first."""
    rows = predictions.assign(label=corpus.labels).drop(list(corpus.corrections), errors="ignore")
    return rows[rows["predicted"] != rows["label"]].dropna().sort_values("belief", kind="stable")
