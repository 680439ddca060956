"""Tables for the analyst: the paper's own, every algorithm's g-mean, and the features that matter."""

import numpy as np
import pandas as pd
from scipy.special import expit

from govtext_core.i18n import N_
from govtext_core.models.intent.selection import Classifier, Outcome, Trials

TEXT = N_("The text itself")
_INTENT, _FEATURE, _INFLUENCE = N_("Intent"), N_("Feature"), N_("Influence")
_ROWS_A_SIDE = 100
_FEATURES_AN_INTENT = 8


def results(intents: list[str], outcomes: list[Outcome], targets: np.ndarray, trials: Trials) -> pd.DataFrame:
    """Returns means over the splits. An intent with no held-out message has no acc+ and no g."""
    rows = []
    for number, (intent, outcome) in enumerate(zip(intents, outcomes, strict=True)):
        truth = targets[trials.rows] == number
        right = pd.Series((outcome.held_out > 0) == truth, dtype=float)
        overall, own, others = (
            right.where(among).groupby(trials.splits).mean().mean()
            for among in (truth | ~truth, truth, ~truth)
        )
        rows.append(
            {
                _INTENT: intent,
                N_("N+"): np.mean(targets == number),
                N_("acc"): overall,
                N_("acc+"): own,
                N_("acc-"): others,
                N_("g"): np.sqrt(own * others),
                N_("Algorithm"): outcome.algorithm,
            }
        )
    return pd.DataFrame(rows).sort_values("N+", ascending=False, kind="stable", ignore_index=True).round(3)


def contest(intents: list[str], outcomes: list[Outcome]) -> pd.DataFrame:
    rows = [
        (intent, algorithm, g_mean)
        for intent, outcome in zip(intents, outcomes, strict=True)
        for algorithm, g_mean in sorted(outcome.g_means.items(), key=lambda pair: -pair[1])
    ]
    return pd.DataFrame(rows, columns=[_INTENT, N_("Algorithm"), N_("g")]).round(3)


def influence(classifier: Classifier, inputs: np.ndarray, wanted: np.ndarray, seed: int) -> np.ndarray:
    """How far the intent's probability moves, on average, when an input is shuffled among the messages."""
    rng = np.random.default_rng(seed)
    size = min(_ROWS_A_SIDE, wanted.sum(), (~wanted).sum())
    if not size:
        return np.zeros(inputs.shape[1])
    sample = np.vstack([inputs[rng.permutation(np.flatnonzero(side))[:size]] for side in (wanted, ~wanted)])
    shuffled = np.where(np.eye(inputs.shape[1], dtype=bool)[:, None], rng.permutation(sample), sample)
    chances = expit(classifier(shuffled.reshape(-1, inputs.shape[1]))).reshape(inputs.shape[1], -1)
    return np.abs(chances - expit(classifier(sample))).mean(axis=1)


def overall_influence(influences: pd.DataFrame) -> pd.DataFrame:
    """`influences` has a row for each intent, and a column for each feature that varies."""
    means = influences.mean().sort_values(ascending=False, kind="stable")
    return pd.DataFrame({_FEATURE: means.index, _INFLUENCE: means.to_numpy()}).round(3)


def influence_by_intent(influences: pd.DataFrame, features: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    rows = []
    for intent, of_intent in influences.iterrows():
        own, others = features[labels == intent].mean(), features[labels != intent].mean()
        for feature, value in of_intent[of_intent > 0].nlargest(_FEATURES_AN_INTENT).items():
            rows.append((intent, feature, value, own.get(feature, np.nan), others.get(feature, np.nan)))
    columns = [_INTENT, _FEATURE, _INFLUENCE, N_("Mean in this intent"), N_("Mean in the others")]
    return pd.DataFrame(rows, columns=columns).round(3)
