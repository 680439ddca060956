"""Batches, threads and shared counts change no answer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from govtext_core import Plan, Splitting, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import split
from govtext_core.models.linear import model as linear
from govtext_core.progress import Progress
from govtext_core.routing import router as routing
from govtext_core.routing.keywords import keywords
from govtext_core.routing.storage import load_router, save_router
from govtext_core.text.preparation import Preparation
from tests import samples


@pytest.fixture(scope="module")
def router():
    return train(samples.corpus()).router


def test_a_message_is_routed_alike_in_any_company(router, monkeypatch):
    messages = pd.concat(
        [samples.corpus(4, seed=1).messages, samples.messages("", "。", "学校")], ignore_index=True
    )
    together = router.route(messages)
    assert router.route(messages, with_keywords=False).equals(
        together.drop(columns=["keywords", "urgent_words"])
    )
    monkeypatch.setattr(routing, "_BATCH", 1)
    assert router.route(messages).equals(together)


@pytest.mark.parametrize("name", ["linear", "nbsvm", "factored"])
def test_a_corpus_too_large_to_keep_weighted_gives_the_same_model(name, monkeypatch):
    kept = train(samples.corpus(), Plan(model=name)).router.model
    monkeypatch.setattr(linear, "_MOST_KEPT", 0)
    remade = train(samples.corpus(), Plan(model=name)).router.model
    np.testing.assert_array_equal(remade.scorer_.weights, kept.scorer_.weights)
    np.testing.assert_array_equal(remade.held_out_.probabilities, kept.held_out_.probabilities)


def test_keywords_are_the_strongest_terms_each_once_and_as_written():
    weights = {"BUS": 9, "the": 20, "fare": 5, "bus": 1, "taxi": 4, "2020": 30, "noise": -3, "metro": 2}
    bodies = ["the BUS fare, bus noise 2020", "", "noise", "metro;" * 5 + "taxi!fare"]
    preparation = Preparation(language="en")
    shares = [np.zeros(len(body)) for body in bodies]
    for body, share in zip(bodies, shares, strict=True):
        for start, _ in preparation.segmenter.spans(body):
            share[start] = next(
                (weight for word, weight in weights.items() if body.startswith(word, start)), 0
            )
    found = keywords(preparation, preparation.messages(samples.messages(*bodies)), shares)
    assert found == ["BUS fare", "", "", "fare taxi metro"]


def test_stock_words_are_no_keywords_but_one_class_s_own_are(tmp_path):
    table = samples.table()
    is_transport = table["department"] == "交通运输"
    table["content"] = "市民来电，" + table["content"].mask(is_transport, "市民，公交，" + table["content"])
    save_router(train(Corpus(table, samples.ROLES)).router, tmp_path / "model")
    router, message = load_router(tmp_path / "model"), samples.messages("市民来电，市民，公交")
    assert "市民" in replace(router, stock_words=()).route(message)["keywords"][0]
    assert router.route(message)["keywords"][0] == "公交"


def test_splitting_shows_its_progress():
    updates = []
    parts = split(samples.corpus(), Splitting(), Progress(updates.append))
    fractions = [update.fraction for update in updates]
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == 1
    assert parts.equals(split(samples.corpus(), Splitting()))
