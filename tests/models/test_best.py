import itertools
import shutil
import time

import numpy as np
import pandas as pd
import pytest

from govtext_core import Augmentation, Plan, load_router, save_router, train
from govtext_core.models.blending import blend_weights, member_weights
from govtext_core.models.encoders import frozen
from govtext_core.models.ensemble import best
from govtext_core.progress import Progress
from tests import samples


@pytest.fixture
def equal_weights(monkeypatch):
    """The sample is so easy that no member but the first would earn a weight."""
    monkeypatch.setattr(best, "member_weights", lambda opinions, targets: np.ones(len(opinions)))


def members(run):
    return {member.name: member.model for member in run.router.model.members_}


def test_weights_are_tried_on_the_classes_that_they_favour():
    """The second scores are inverted among the likely classes, but huge for some that are never right."""
    rng = np.random.default_rng(0)
    targets = rng.integers(20, size=1500)
    first = 1.5 * np.eye(200)[targets] + rng.normal(size=(1500, 200)) - 10 * (np.arange(200) >= 30)
    second = -np.eye(200)[targets] + rng.normal(size=(1500, 200)) - 100 * (np.arange(200) >= 100)
    blended = np.tensordot(blend_weights([first, second], targets, [1, 0]), [first, second], axes=1)
    assert (blended.argmax(axis=1) == targets).mean() >= (first.argmax(axis=1) == targets).mean()


def test_a_blend_weighs_what_helps_whatever_its_scale_and_drops_what_does_not():
    rng = np.random.default_rng(0)
    targets = rng.integers(3, size=2000)
    useful, also_useful, harmful = (
        signal * np.eye(3)[targets] + rng.normal(size=(2000, 3)) for signal in (1, 1, -0.1)
    )
    weights = member_weights([useful, 50 * also_useful, harmful], targets)
    assert weights[2] == 0 and weights[0] == pytest.approx(50 * weights[1], rel=0.2)


@pytest.mark.parametrize("on_gpu", [False, True])
def test_a_blend_is_an_ordinary_model(equal_weights, monkeypatch, folder, tmp_path, on_gpu):
    monkeypatch.setattr(best.Best, "_on_gpu", lambda model: on_gpu)  # for the plan only
    run = train(samples.corpus(50), Plan(model="best", settings={"encoder": str(folder)}, device="cpu"))
    assert list(members(run)) == ["linear", "factored", "words", "nbsvm", "frozen", *["encoder"] * on_gpu]
    save_router(run.router, tmp_path / "model")
    shutil.rmtree(folder)
    assert not any(b"private" in file.read_bytes() for file in (tmp_path / "model").rglob("*.json"))
    messages = samples.corpus(4, seed=1).messages
    routed = load_router(tmp_path / "model", "cpu").route(messages)
    pd.testing.assert_frame_equal(routed, run.router.route(messages))
    assert routed["predicted"].tolist() == messages["department"].tolist() and routed["keywords"].all()
    assert np.isfinite(run.router.embed(messages)).all()


def test_every_member_is_judged_on_the_same_unseen_originals(equal_weights, folder):
    corpus = samples.corpus(50)
    plan = Plan(
        model="best", settings={"encoder": str(folder)}, augmentation=Augmentation(method="aeda", copies=2)
    )
    run = train(corpus, plan)
    targets = run.router.model.held_out_.targets
    assert len(targets) == (run.parts != "test").sum()
    for model in members(run).values():
        assert np.array_equal(model.held_out_.targets, targets)
        assert (model.held_out_.probabilities.argmax(axis=1) == targets).mean() > 0.8
    test = corpus.preparation.messages(corpus.messages[run.parts == "test"])
    alone = members(run)["frozen"].predict_proba(test).argmax(axis=1)
    assert (np.array(run.router.classes)[alone] == run.predictions["label"]).mean() > 0.8


def test_a_slow_machine_gets_fewer_layers(equal_weights, monkeypatch, folder):
    ticks = itertools.chain([0, 2000], itertools.repeat(0))  # the first trial takes 2,000 seconds
    monkeypatch.setattr(frozen, "time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    run = train(samples.corpus(50), Plan(model="best", settings={"encoder": str(folder)}))
    assert members(run)["frozen"].settings.layers == 1


def test_a_member_that_runs_out_of_time_is_left_out(equal_weights, monkeypatch):
    clock, lost = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(lost))

    def listener(update):
        if update.fraction > 0.5 and not lost:  # within the third member
            lost.append(3600)

    assert list(members(train(samples.corpus(50), Plan(model="best"), Progress(listener)))) == [
        "linear",
        "factored",
    ]


def test_with_no_time_for_more_it_is_the_linear_model():
    corpus = samples.corpus(100)
    hurried = train(corpus, Plan(model="best", minutes=0.001))
    pd.testing.assert_frame_equal(hurried.predictions, train(corpus).predictions)
