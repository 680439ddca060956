"""Does augmentation help? One model, trained on one split with no augmentation and with each method."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import get_args

import pandas as pd

from govtext_core.augment.balance import copy_counts
from govtext_core.augment.settings import Augmentation, Method
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, UNUSED, Splitting, split
from govtext_core.evaluation.comparison import Gain, paired_gain
from govtext_core.evaluation.metrics import Scores
from govtext_core.i18n import UserError
from govtext_core.models.registry import model_class
from govtext_core.progress import SILENT, Progress
from govtext_core.training.plan import Plan
from govtext_core.training.run import check_labels, train

NONE, METHODS = "none", get_args(Method)
_SMALL = 0.8  # of the mean size of a class


@dataclass(frozen=True, eq=False)
class Trial:
    # For each scored row: `label`, whether its class is `small`, and each method's answer.
    predictions: pd.DataFrame
    seconds: dict[str, float]  # to augment, train and predict

    @cached_property
    def small_classes(self) -> list[str]:
        return sorted(self.predictions.loc[self.predictions["small"], "label"].unique())

    def right(self, method: str, small: bool = False) -> pd.Series:
        rows = self.predictions[self.predictions["small"]] if small else self.predictions
        return rows[method] == rows["label"]

    def gain(self, method: str, small: bool = False) -> Gain:
        return paired_gain(self.right(NONE, small).to_numpy(), self.right(method, small).to_numpy())

    def macro_f1(self, method: str) -> float:
        return Scores.of(self.predictions["label"], self.predictions[method]).per_class["f1"].mean()

    def clear_changes(self, sign: int, small: bool = False) -> list[str]:
        """List the methods whose gain (sign 1) or loss (-1) is more than chance would explain."""
        gains = {method: self.gain(method, small) for method in METHODS}
        return [method for method, gain in gains.items() if gain.is_real and gain.value * sign > 0]

    def changed(self, method: str, small: bool = False) -> pd.DataFrame:
        """Return the rows that the method `mended`, then those that it spoiled."""
        now, before = self.right(method, small), self.right(NONE, small)
        rows = self.predictions.loc[now.index[now != before], ["label", NONE, method]]
        return rows.assign(mended=now[now != before]).sort_values("mended", ascending=False, kind="stable")


def trial_parts(corpus: Corpus) -> pd.Series:
    """Split the rows outside the usual split's test, since choosing a method must not use that up."""
    usual = Splitting()
    tested = corpus.groups[split(corpus, usual) == TEST]
    parts = split(corpus, Splitting(test_size=usual.test_size * (2 - usual.test_size)))
    return parts.mask(corpus.groups.isin(tested) | corpus.is_copy, UNUSED)


def run_trial(corpus: Corpus, plan: Plan, progress: Progress = SILENT) -> Trial:
    """Train with each method and with none. `plan.augmentation` gives the rates, lists and copies."""
    check_labels(corpus)
    settings, parts = plan.augmentation or Augmentation(), trial_parts(corpus)
    labels = corpus.labels[parts == TRAIN]
    if not (parts == TEST).any():
        raise UserError("There are too few messages to keep some apart for a comparison.")
    if not copy_counts(labels, settings, plan.seed).any():
        raise UserError(
            "The classes are level already, so no copies would be made; choose a number of copies."
        )
    # Loaded first, or the method that needs a library first would seem slow.
    model_class(plan.model)
    import_module("gensim.models")
    sizes = labels.value_counts()
    predictions = corpus.labels[parts == TEST].to_frame("label")
    predictions["small"] = predictions["label"].isin(sizes.index[sizes < _SMALL * sizes.mean()])
    seconds = {}
    for at, method in enumerate((NONE, *METHODS)):
        augmentation = None if method == NONE else settings.model_copy(update={"method": method})
        part = progress.part(at / (1 + len(METHODS)), (at + 1) / (1 + len(METHODS)))
        run = train(corpus, plan.model_copy(update={"augmentation": augmentation}), part, parts)
        predictions[method], seconds[method] = run.predictions["predicted"], run.seconds
    return Trial(predictions, seconds)
