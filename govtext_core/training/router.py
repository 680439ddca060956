"""Learns a whole router: the model, then its stacker and its confidence from the model's held-out rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.places import place_names
from govtext_core.models.contract import Model
from govtext_core.progress import Progress
from govtext_core.routing.answers import AS_WRITTEN, LATEST, WAYS, Answers, latest_fifth
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.routing.confidence import PLACES, ConfidenceModel, corrected_out_of_fold
from govtext_core.routing.keywords import find_stock_words
from govtext_core.routing.novelty import Novelty
from govtext_core.routing.policy import Policy
from govtext_core.routing.router import Router
from govtext_core.routing.stacking import Stacked
from govtext_core.routing.units import Units
from govtext_core.text.preparation import joined
from govtext_core.training.stacker import learn_stacker, subsets


class Rows(NamedTuple):
    """Prepared messages, as `Model.fit` takes them. None is a test row."""

    training: pd.DataFrame
    validation: pd.DataFrame
    unlabelled: pd.DataFrame


def learn_router(
    name: str, model: Model[Any], corpus: Corpus, rows: Rows, inputs: tuple[str, ...], progress: Progress
) -> Router:
    """Returns a router that holds every message until it is given a promise to keep."""
    originals = rows.training[~rows.training["is_copy"]]
    learned = pd.concat([originals, rows.validation])
    units = Units.of(learned["label"], place_names(corpus.place_columns.loc[learned.index]))
    training, validation = (
        own.assign(label=units.function_of(own["label"])) for own in (rows.training, rows.validation)
    )
    model.fit(training, validation, rows.unlabelled, progress.part(0, 0.85))

    temperature = fit_temperature(model.held_out_)
    held_out = model.held_out_._replace(probabilities=calibrate(model.held_out_.probabilities, temperature))
    stacker, ways = None, {AS_WRITTEN: Stacked.of_text_alone(held_out.probabilities)}
    if learned_stacker := learn_stacker(
        corpus,
        learned,
        rows.unlabelled,
        held_out,
        units,
        inputs,
        model.preparation,
        model.seed,
        progress.part(0.85, 1),
    ):
        stacker, evidence = learned_stacker
        ways = {WAYS[hidden]: evidence.stacked(stacker.weights, hidden) for hidden in subsets(stacker.clues)}

    targets = pd.Index(units.names).get_indexer(learned["label"][held_out.rows])
    confidence, answers = _learn_confidence(ways, targets, units.names)
    if len(latest := latest_fifth(learned["time"][held_out.rows].to_numpy())):
        answers[LATEST] = answers[AS_WRITTEN][latest]
    functions = pd.factorize(units.function_of(originals["label"]))[0]
    novelty = Novelty.learn(joined(originals), functions, model.preparation.language)
    return Router(
        name,
        model,
        units,
        corpus.roles,
        corpus.renamed,
        temperature,
        novelty,
        stacker,
        confidence,
        answers,
        Policy(),
        corpus.curation.urgent_words,
        find_stock_words(model.preparation, originals),
    )


def _learn_confidence(
    ways: dict[str, Stacked], targets: np.ndarray, classes: list[str]
) -> tuple[ConfidenceModel, dict[str, Answers]]:
    """Learns one confidence for all the ways in which the held-out messages may arrive, and answers them."""
    probabilities, flags, _ = map(np.concatenate, zip(*ways.values(), strict=True))
    repeated = np.tile(targets, len(ways))
    corrected = corrected_out_of_fold(
        probabilities, flags, repeated, np.tile(np.arange(len(targets)), len(ways))
    )
    answers = {}
    for way, own in zip(ways, np.split(corrected, len(ways)), strict=True):
        answers[way] = Answers.of(own, targets, classes, ways[way].clues)
        answers[way].confidence.round(PLACES, out=answers[way].confidence)
    return ConfidenceModel.learn(probabilities, flags, repeated), answers
