import random

import numpy as np
import pytest

from govtext_core.evaluation.promise import Answers, familiarity_of
from govtext_core.models.contract import HeldOut, softmax
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.routing.novelty import STRANGE, UNUSUAL, USUAL
from govtext_core.routing.policy import HOLD, ROUTE, SHARE, Policy, ranking
from tests import samples


def calibrated(rows, seed, classes=5):
    """Each answer is drawn from its own probabilities."""
    rng = np.random.default_rng(seed)
    probabilities = softmax(4 * rng.normal(size=(rows, classes)))
    return HeldOut(probabilities, rng.multinomial(1, probabilities).argmax(axis=1))


def answers(held_out):
    places = ranking(held_out.probabilities, 2)
    confidence = np.take_along_axis(held_out.probabilities, places, axis=1)
    return Answers(confidence, places == held_out.targets[:, None], np.full(len(places), USUAL))


def test_thresholds_keep_the_promise_on_new_messages_nearly_always():
    new = answers(calibrated(20_000, seed=99))
    outcomes = [new.outcome(Policy.keeping(0.95, calibrated(1000, seed))) for seed in range(20)]
    assert sum(outcome.at[ROUTE, "value"] >= 0.95 for outcome in outcomes) >= 16
    most = new.coverage_curve().query("accuracy >= 0.95")["share"].max()
    assert np.mean([outcome.at[ROUTE, "share"] for outcome in outcomes]) > 0.8 * most
    assert np.mean([outcome.at[SHARE, "value"] for outcome in outcomes]) >= 0.95


def test_a_higher_accuracy_covers_less():
    held_out = calibrated(3000, seed=0)
    shares = [
        answers(held_out).outcome(Policy.keeping(a, held_out)).at[ROUTE, "share"] for a in (0.9, 0.98, 1)
    ]
    assert shares[0] > shares[1] > shares[2] == 0


@pytest.mark.parametrize("rows", [0, 10])
def test_a_few_lucky_rows_promise_nothing(rows):
    policy = Policy.keeping(0.95, HeldOut(np.tile([0.99, 0.01, 0], (rows, 1)), np.zeros(rows, dtype=int)))
    assert not policy.routes
    assert not policy.shares


def test_equal_confidences_are_judged_together():
    targets = np.array([0] * 100 + [1] * 50)
    assert not Policy.keeping(0.95, HeldOut(np.tile([0.9, 0.1], (150, 1)), targets)).routes


def test_two_classes_are_never_shared():
    assert not Policy.keeping(0.95, calibrated(1000, 0, classes=2)).shares


@pytest.mark.parametrize(
    ("probabilities", "familiar", "decision"),
    [
        ([0.1, 0.8, 0.1], USUAL, ROUTE),
        ([0.5, 0.45, 0.05], USUAL, SHARE),
        ([0.68, 0.3, 0.02], USUAL, HOLD),
        ([0.4, 0.3, 0.3], USUAL, HOLD),
        ([0.1, 0.8, 0.1], UNUSUAL, HOLD),
        ([0.5, 0.45, 0.05], UNUSUAL, HOLD),
        ([0.98, 0.01, 0.01], UNUSUAL, ROUTE),
        ([0.98, 0.01, 0.01], STRANGE, HOLD),
    ],
)
def test_each_message_gets_one_decision(probabilities, familiar, decision):
    policy = Policy(route_from=0.7, share_from=0.9)
    assert policy.decide(np.array([probabilities]), np.array([familiar])).tolist() == [decision]


def test_calibration_mends_an_overconfident_model():
    honest = calibrated(5000, seed=1)
    boastful = honest._replace(probabilities=calibrate(honest.probabilities, 0.3))
    mended = honest._replace(probabilities=calibrate(boastful.probabilities, fit_temperature(boastful)))
    assert answers(boastful).calibration_error() > 0.1
    assert answers(mended).calibration_error() < 0.02


def test_empty_nonsense_and_off_topic_text_is_held_even_under_a_lax_policy(demo_run):
    router, rng = demo_run.router.promising(0.7), random.Random(0)
    real = demo_run.corpus.messages.loc[demo_run.predictions.index]
    shuffled = ["".join(rng.sample(body, len(body))) for body in real["body"][:50]]
    nonsense = ["", "  ", "？？？", "13800000000", "asdf qwer", "学校", "学校" * 30, "公交车" * 30]
    off_topic = [
        "这部电影的结局太感人了，配乐也很好听",
        "红烧肉要先焯水再小火慢炖",
        "Who won the match last night?",
    ]
    routed = router.route(samples.messages(*nonsense, *off_topic, *shuffled), with_keywords=False)
    assert set(routed["decision"]) == {HOLD}
    assert (router.route(real, with_keywords=False)["decision"] == ROUTE).mean() > 0.7


def test_the_check_on_test_rows_decides_as_the_router_does(demo_run):
    router, predictions = demo_run.router.promising(0.85), demo_run.predictions
    tested = Answers.on_test_rows(predictions, familiarity_of(router, demo_run.corpus, predictions.index))
    routed = router.route(demo_run.corpus.messages.loc[predictions.index], with_keywords=False)
    assert tested.decisions(router.policy).tolist() == routed["decision"].tolist()
    right = (routed["predicted"] == predictions["label"])[routed["decision"] == ROUTE]
    assert tested.outcome(router.policy).at[ROUTE, "value"] == pytest.approx(right.mean())
