"""Predictions for every labelled message by a model that never saw it, and the labels that they doubt."""

from dataclasses import replace

import numpy as np
import pandas as pd

from govtext_core.corpus.cleaning import DUPLICATE, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import folds
from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import HeldOut
from govtext_core.models.linear.model import Linear, LinearSettings
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.text.threads import in_threads
from govtext_core.training.run import check_labels, rows_to_learn

_FOLDS = 5
_INNER_FOLDS, _SMALL = 3, 5000  # below this many rows, blending and the lift of small classes are worth it
_CALIBRATION_ROWS = 20_000
_ROWS_AT_ONCE = 150_000  # folds are learned side by side while the memory allows


def out_of_fold(corpus: Corpus, progress: Progress = SILENT, seed: int = 0) -> pd.DataFrame:
    """Give each row `predicted`, its `confidence`, and `belief`, the probability of the file's label.

    The linear model learns from four fifths and predicts the rest, five times. Near-duplicates share a
    fold, or a wrong label that was entered twice would vouch for itself.
    """
    check_labels(corpus)
    progress(N_("Finding near-duplicates and splitting"))
    reasons = left_out(corpus)
    chosen = reasons.isin(["", DUPLICATE]) & (corpus.labels != "") & ~corpus.is_copy
    messages = corpus.preparation.messages(rows_to_learn(corpus, chosen))
    targets, classes = pd.factorize(messages["label"], sort=True)
    fold = folds(targets, messages["group"].to_numpy(), _FOLDS, seed)
    probabilities = np.zeros((len(messages), len(classes)), dtype=np.float32)

    def predict(number: int) -> None:
        training = messages[(fold != number) & (reasons[chosen] == "")]
        if training["label"].nunique() < 2:
            raise UserError("There are too few different labelled messages to check one against the others.")
        model = Linear(
            LinearSettings.model_validate({"folds": _INNER_FOLDS if len(messages) < _SMALL else 0}),
            corpus.preparation,
            seed,
        )
        model.fit(training, training.iloc[:0], None, progress.part(number / _FOLDS, (number + 1) / _FOLDS))
        cells = np.ix_(fold == number, classes.get_indexer(model.classes_))
        probabilities[cells] = model.predict_proba(messages[fold == number])

    list(in_threads(predict, range(_FOLDS), 1 + _ROWS_AT_ONCE // len(messages)))
    # A class that lies wholly in one fold is unknown to that fold's model, which is no ground for doubt.
    is_known = probabilities[np.arange(len(targets)), targets] > 0
    sample = np.flatnonzero(is_known)[:: len(targets) // _CALIBRATION_ROWS + 1]
    temperature = fit_temperature(HeldOut(probabilities[sample].astype(float), targets[sample]))
    for block in np.array_split(probabilities, 20):  # in place: a million rows would be copied thrice
        block[:] = calibrate(block.astype(float), temperature)
    original = classes.get_indexer(replace(corpus, corrections={}).labels[chosen])
    belief = np.where(is_known & (original >= 0), probabilities[np.arange(len(original)), original], np.nan)
    columns = {"predicted": classes[probabilities.argmax(axis=1)], "confidence": probabilities.max(axis=1)}
    return pd.DataFrame(columns | {"belief": belief}, messages.index)


def suspects(corpus: Corpus, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `out_of_fold` at odds with an unchecked `label`, the least likely first."""
    rows = predictions.assign(label=corpus.labels).drop(list(corpus.corrections), errors="ignore")
    return rows[rows["predicted"] != rows["label"]].dropna().sort_values("belief", kind="stable")
