"""The path from a corpus to a run. This is the one place that decides which rows a model sees."""

import time
from dataclasses import dataclass, replace

import pandas as pd

from govtext_core.corpus.cleaning import UNLABELLED, left_out
from govtext_core.corpus.corpus import AUGMENTATION, SOURCE_ID, Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, VALIDATION, split
from govtext_core.i18n import N_, UserError
from govtext_core.models.registry import model_class
from govtext_core.progress import SILENT, Progress, Update
from govtext_core.routing.router import Router
from govtext_core.tables.limits import MAX_CLASSES
from govtext_core.training.plan import Plan


@dataclass(frozen=True, eq=False)
class Run:
    """Its tables share the corpus's index."""

    corpus: Corpus
    plan: Plan
    parts: pd.Series
    router: Router
    predictions: pd.DataFrame  # from `Router.tested`, for the test rows
    curves: list[dict[str, float]]
    seconds: float


def train(
    corpus: Corpus, plan: Plan | None = None, progress: Progress = SILENT, parts: pd.Series | None = None
) -> Run:
    """Split (unless given `parts`), augment the training rows, fit, calibrate, and test."""
    plan, began, curves = plan or Plan(), time.monotonic(), []
    listener = progress.listener

    def record(update: Update) -> None:
        if update.point:
            curves.append(update.point)
        listener(update)

    progress = replace(progress, listener=record).within(plan.seconds_to_learn)
    model = model_class(plan.model)(plan.model_settings(), corpus.preparation, plan.seed, plan.device)
    check_labels(corpus)
    progress(N_("Finding near-duplicates and splitting"))
    parts = split(corpus, plan.splitting, progress.part(0, 0.02)) if parts is None else parts
    training = rows_to_learn(corpus, parts == TRAIN)
    if training["label"].nunique() < 2:
        raise UserError("The training rows hold fewer than two classes; add messages, or test on fewer.")
    if plan.augmentation:
        training = pd.concat([training, _copies(corpus, training, plan, progress.part(0.02, 0.15))])
    validation = rows_to_learn(corpus, (parts == VALIDATION) & corpus.labels.isin(training["label"].unique()))
    held_out_groups = corpus.groups[parts.isin([VALIDATION, TEST])]
    is_spare = (left_out(corpus) == UNLABELLED) & ~corpus.is_copy & ~corpus.groups.isin(held_out_groups)
    training, validation, unlabelled = map(
        model.preparation.messages, (training, validation, rows_to_learn(corpus, is_spare))
    )
    model.fit(training, validation, unlabelled, progress.part(0.15 if plan.augmentation else 0.02, 0.97))
    router = Router.around(plan.model, model, corpus, training, plan.accuracy)
    is_test = parts == TEST
    predictions = router.tested(corpus.messages[is_test], corpus.labels[is_test], progress.part(0.97, 1))
    return Run(corpus, plan, parts, router, predictions, curves, time.monotonic() - began)


def check_labels(corpus: Corpus) -> None:
    if corpus.roles.label is None:
        raise UserError("No label column was found; name the one that holds the right answers.")
    labels = corpus.labels[left_out(corpus) == ""]
    classes, column = labels.nunique(), corpus.roles.label
    if classes < 2:
        raise UserError(
            "At least two classes with text are needed; {column} has {n}.", column=column, n=classes
        )
    if corpus.digests[labels.index].nunique() == 1:
        raise UserError("All the messages have the same text; check the body column.")
    if classes > MAX_CLASSES:
        raise UserError(
            "{column} has {n} classes; the limit is {limit}.", column=column, n=classes, limit=MAX_CLASSES
        )
    if classes == len(labels) > 10:
        raise UserError("Every message has a different value in {column}, so it is no label.", column=column)


def rows_to_learn(corpus: Corpus, chosen: pd.Series) -> pd.DataFrame:
    """The chosen messages with the columns that `Model.fit` and `augment` expect."""
    messages = corpus.messages.drop(columns=[corpus.roles.label, SOURCE_ID, AUGMENTATION], errors="ignore")
    return messages.assign(label=corpus.labels, group=corpus.groups, is_copy=corpus.is_copy)[chosen]


def _copies(corpus: Corpus, training: pd.DataFrame, plan: Plan, progress: Progress) -> pd.DataFrame:
    from govtext_core.augment.augmenter import augment

    assert plan.augmentation
    originals = training[~training["is_copy"]]
    copies = augment(originals, corpus.preparation, plan.augmentation, plan.seed, progress)
    texts = {column: copies[column].to_numpy() for column in ("title", "body")}
    return originals.loc[copies["source"]].assign(**texts, is_copy=True)
