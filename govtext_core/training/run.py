"""The path from a corpus to a run. This is the one place that decides which rows a model sees."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from govtext_core.corpus.cleaning import UNLABELLED, left_out
from govtext_core.corpus.corpus import AUGMENTATION, SOURCE_ID, Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, VALIDATION, split
from govtext_core.i18n import N_, UserError
from govtext_core.models.registry import model_class
from govtext_core.progress import SILENT, Progress, Update
from govtext_core.routing.answers import AS_WRITTEN
from govtext_core.routing.router import Router
from govtext_core.tables.limits import MAX_CLASSES
from govtext_core.tables.roles import find_column
from govtext_core.text.preparation import Preparation
from govtext_core.training.findings import router_findings
from govtext_core.training.plan import Plan
from govtext_core.training.router import Rows, learn_router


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
    findings: dict[str, pd.DataFrame]  # tables for the analyst, by untranslated heading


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
    settings = plan.model_settings()
    check_labels(corpus)
    inputs = checked_inputs(corpus, plan.inputs)
    progress(N_("Finding near-duplicates and splitting"))
    parts = split(corpus, plan.splitting, progress.part(0, 0.02)) if parts is None else parts
    training = rows_to_learn(corpus, parts == TRAIN)
    if training["label"].nunique() < 2:
        raise UserError("The training rows hold fewer than two classes; add messages, or test on fewer.")
    preparation = corpus.preparation_from(training.index)
    if plan.augmentation:
        training = _augmented(training, preparation, plan, progress.part(0.02, 0.15))
    validation = rows_to_learn(corpus, (parts == VALIDATION) & corpus.labels.isin(training["label"].unique()))
    held_out_groups = corpus.groups[parts.isin([VALIDATION, TEST])]
    is_spare = (left_out(corpus) == UNLABELLED) & ~corpus.is_copy & ~corpus.groups.isin(held_out_groups)
    rows = Rows(*map(preparation.messages, (training, validation, rows_to_learn(corpus, is_spare))))
    model = model_class(plan.model)(settings, preparation, plan.seed, plan.device)
    learning = progress.part(0.15 if plan.augmentation else 0.02, 0.97)
    router = learn_router(plan.model, model, corpus, rows, inputs, learning).promising(plan.accuracy)
    is_test = parts == TEST
    tested = router.tested_each_way(corpus.messages[is_test], corpus.labels[is_test], progress.part(0.97, 1))
    findings = model.findings_ | router_findings(router, tested, corpus.known_times)
    return Run(corpus, plan, parts, router, tested[AS_WRITTEN], curves, time.monotonic() - began, findings)


def checked_inputs(corpus: Corpus, names: Sequence[str]) -> tuple[str, ...]:
    """Returns the columns with these names, as the table spells them."""
    inputs = tuple(dict.fromkeys(find_column(corpus.table, name) for name in names))
    for name in inputs:
        if name not in possible_inputs(corpus):
            raise UserError(
                "“{column}” cannot be an input: it is the text, the label or the number.", column=name
            )
    return inputs


def possible_inputs(corpus: Corpus) -> list[str]:
    roles = corpus.roles
    taken = {roles.title, roles.body, roles.label, roles.id, "title", "body", SOURCE_ID, AUGMENTATION}
    return [name for name in corpus.table if name not in taken]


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
    """Returns the chosen messages with the columns that `Model.fit` and `augment` expect."""
    messages = corpus.messages.drop(columns=[corpus.roles.label, SOURCE_ID, AUGMENTATION], errors="ignore")
    return messages.assign(
        label=corpus.labels, group=corpus.groups, time=corpus.known_times, is_copy=corpus.is_copy
    )[chosen]


def _augmented(
    training: pd.DataFrame, preparation: Preparation, plan: Plan, progress: Progress
) -> pd.DataFrame:
    """Returns the training rows and their copies. As published, TDA also extends the rows themselves."""
    from govtext_core.augment.augmenter import sources_and_copies

    assert plan.augmentation
    settings = plan.augmentation
    if plan.preset == "paper":
        settings = settings.model_copy(update={"published": True})
    sources, copies = sources_and_copies(
        training[~training["is_copy"]], preparation, settings, plan.seed, progress
    )
    texts = {column: copies[column].to_numpy() for column in ("title", "body")}
    given = pd.concat([sources, training[training["is_copy"]]]).loc[training.index]
    return pd.concat([given, sources.loc[copies["source"]].assign(**texts, is_copy=True)])
