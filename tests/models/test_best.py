import numpy as np
import pandas as pd

from govtext_core import Plan, Splitting, load_router, save_router, train
from govtext_core.models import best
from govtext_core.models.contract import softmax
from tests import samples


def test_a_blend_weighs_what_helps_and_drops_what_does_not():
    rng = np.random.default_rng(0)
    targets = rng.integers(3, size=1000)
    useful, also_useful, noise = (
        softmax(signal * np.eye(3)[targets] + rng.normal(size=(1000, 3))) for signal in (1, 1, 0)
    )
    weights = best._blend_weights([useful, also_useful, noise], targets)
    assert weights[2] == 0 and abs(weights[0] - weights[1]) < 0.2


def test_a_blend_is_an_ordinary_model(monkeypatch, tmp_path):
    monkeypatch.setattr(best, "NETWORKS", [("textcnn", {"epochs": 2, "vector_size": 16})])
    monkeypatch.setattr(best, "_blend_weights", lambda opinions, targets: np.array([0.5, 0.5]))
    run = train(samples.corpus(100), Plan(model="best", splitting=Splitting(validation_size=0.5)))
    assert [member.name for member in run.router.model.members_] == ["linear", "textcnn"]
    save_router(run.router, tmp_path / "model")
    messages = samples.corpus(4, seed=1).messages
    routed = load_router(tmp_path / "model").route(messages)
    pd.testing.assert_frame_equal(routed, run.router.route(messages))
    assert routed["predicted"].tolist() == messages["department"].tolist() and routed["keywords"].all()
    assert np.isfinite(run.router.embed(messages)).all()


def test_with_no_time_for_a_network_it_is_the_linear_model():
    corpus, splitting = samples.corpus(100), Splitting(validation_size=0.5)
    hurried = train(corpus, Plan(model="best", splitting=splitting, minutes=0.1))
    pd.testing.assert_frame_equal(hurried.predictions, train(corpus, Plan(splitting=splitting)).predictions)
