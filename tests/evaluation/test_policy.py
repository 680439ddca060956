import random

import numpy as np
import pytest

from govtext_core.evaluation.promise import (
    by_destination,
    calibration_error,
    coverage_curve,
    decision_basis,
    policy_outcome,
    stored_answers,
)
from govtext_core.models.contract import HeldOut, softmax
from govtext_core.routing.answers import AS_WRITTEN, LATEST, Answers
from govtext_core.routing.calibration import calibrate, fit_temperature
from govtext_core.routing.confidence import ConfidenceModel
from govtext_core.routing.novelty import STRANGE, UNUSUAL, USUAL
from govtext_core.routing.policy import HOLD, ROUTE, SHARE, Policy
from tests import samples

CLASSES = list("abcde")


def calibrated(rows, seed, classes=5):
    """Each answer is drawn from its own probabilities."""
    rng = np.random.default_rng(seed)
    probabilities = softmax(4 * rng.normal(size=(rows, classes)))
    return HeldOut(probabilities, rng.multinomial(1, probabilities).argmax(axis=1))


def overconfident(rows, seed):
    honest = calibrated(rows, seed)
    return honest._replace(probabilities=calibrate(honest.probabilities, 0.3))


def answers(held_out):
    return Answers.of(held_out.probabilities, held_out.targets, CLASSES)


def keeping(accuracy, held_out, **more):
    classes = CLASSES[: held_out.probabilities.shape[1]]
    return Policy.keeping(accuracy, {AS_WRITTEN: answers(held_out), **more}, classes)


def with_noise(held_out, leader, share, seed=0):
    """Of the messages that seem to be the leader's, so many went to the next class."""
    rng, targets = np.random.default_rng(seed), held_out.targets.copy()
    targets[(held_out.probabilities.argmax(axis=1) == leader) & (rng.random(len(targets)) < share)] = (
        leader + 1
    )
    return held_out._replace(targets=targets)


def test_thresholds_keep_the_promise_on_new_messages_nearly_always():
    new = answers(calibrated(20_000, seed=99))
    outcomes = [policy_outcome(new, keeping(0.95, calibrated(1000, seed))) for seed in range(20)]
    assert sum(outcome.at[ROUTE, "value"] >= 0.95 for outcome in outcomes) >= 16
    most = coverage_curve(new).query("accuracy >= 0.95")["share"].max()
    assert np.mean([outcome.at[ROUTE, "share"] for outcome in outcomes]) > 0.8 * most
    assert np.mean([outcome.at[SHARE, "value"] for outcome in outcomes]) >= 0.95


def test_a_higher_accuracy_covers_less():
    held_out = calibrated(3000, seed=0)
    shares = [
        policy_outcome(answers(held_out), keeping(a, held_out)).at[ROUTE, "share"] for a in (0.9, 0.98, 1)
    ]
    assert shares[0] > shares[1] > shares[2] == 0


def test_a_destination_cannot_hide_its_errors_behind_the_others():
    held_out, new = (with_noise(calibrated(5000, seed), 0, 0.15) for seed in (0, 1))
    record = by_destination(answers(new), keeping(0.9, held_out))
    assert set(record.index) >= set("bcde") and (record["high"] >= 0.9).all()
    assert record["messages"].get("a", 0) < 0.1 * record["messages"]["b"]


def test_a_promise_must_hold_for_the_latest_messages():
    held_out, worse = calibrated(3000, seed=0), answers(overconfident(600, seed=1))
    assert policy_outcome(worse, keeping(0.95, held_out)).at[ROUTE, "value"] < 0.9
    assert policy_outcome(worse, keeping(0.95, held_out, **{LATEST: worse})).at[ROUTE, "value"] >= 0.94


def test_messages_with_and_without_a_clue_each_get_their_own_thresholds():
    held_out, without = calibrated(3000, seed=0), answers(overconfident(3000, seed=1))
    with_clue = Answers.of(held_out.probabilities, held_out.targets, CLASSES, clues=1)
    policy = Policy.keeping(0.95, {AS_WRITTEN: with_clue, "without": without}, CLASSES)
    assert policy_outcome(without, policy).at[ROUTE, "value"] >= 0.95
    assert (
        policy.decisions(with_clue).tolist() == keeping(0.95, held_out).decisions(answers(held_out)).tolist()
    )


def test_confidence_learns_a_units_record():
    held_out, new = (with_noise(calibrated(4000, seed), 0, 0.4) for seed in (0, 1))
    no_flags = np.empty((4000, 0))
    corrected = ConfidenceModel.learn(held_out.probabilities, no_flags, held_out.targets).corrected(
        new.probabilities, no_flags
    )
    np.testing.assert_allclose(corrected.sum(axis=1), 1)
    assert np.array_equal(corrected.argmax(axis=1), new.probabilities.argmax(axis=1))
    before, after = (
        coverage_curve(answers(own)).query("accuracy >= 0.95")["share"].to_numpy().max(initial=0)
        for own in (new, new._replace(probabilities=corrected))
    )
    assert after > before + 0.3


@pytest.mark.parametrize("rows", [0, 10])
def test_a_few_lucky_rows_promise_nothing(rows):
    policy = keeping(0.95, HeldOut(np.tile([0.99, 0.01, 0], (rows, 1)), np.zeros(rows, dtype=int)))
    assert not policy.routes
    assert not policy.shares


def test_equal_confidences_are_judged_together():
    targets = np.array([0] * 100 + [1] * 50)
    assert not keeping(0.95, HeldOut(np.tile([0.9, 0.1], (150, 1)), targets)).routes


def test_two_classes_are_never_shared():
    assert not keeping(0.95, calibrated(1000, 0, classes=2)).shares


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
    assert policy.decide(
        np.array(["a"]), -np.sort(-np.array([probabilities]))[:, :2], np.array([familiar]), np.zeros(1)
    ).tolist() == [decision]


def test_calibration_mends_an_overconfident_model():
    honest = calibrated(5000, seed=1)
    boastful = honest._replace(probabilities=calibrate(honest.probabilities, 0.3))
    mended = honest._replace(probabilities=calibrate(boastful.probabilities, fit_temperature(boastful)))
    assert calibration_error(answers(boastful)) > 0.1
    assert calibration_error(answers(mended)) < 0.02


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
    tested = stored_answers(predictions, decision_basis(router, demo_run.corpus, predictions))
    routed = router.route(demo_run.corpus.messages.loc[predictions.index], with_keywords=False)
    assert router.policy.decisions(tested).tolist() == routed["decision"].tolist()
    right = (routed["predicted"] == predictions["label"])[routed["decision"] == ROUTE]
    assert policy_outcome(tested, router.policy).at[ROUTE, "value"] == pytest.approx(right.mean())
