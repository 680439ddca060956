"""One suite over every model in the registry."""

import numpy as np
import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import Splitting
from govtext_core.models.registry import MODELS, model_class, model_settings
from govtext_core.progress import Cancelled, Progress
from govtext_core.routing.storage import load_router, save_router
from govtext_core.text.preparation import joined
from govtext_core.training.plan import Plan
from govtext_core.training.run import train
from tests import samples

QUICK = {
    "epochs": 4,
    "batch_size": 16,
    "vector_size": 32,
    "hidden": 32,
    "learning_rate": 0.005,
    "teaching": 1,
}
PHONE = "13912345678"
ODD = samples.messages("", "😀😀", "公交", "公交司机" * 3000, "Hello, 世界")


def quick_plan(name, preset="tuned", **changes):
    fields = model_class(name).settings_class.model_fields
    settings = {setting: value for setting, value in QUICK.items() if setting in fields}
    if "encoder" in fields:
        settings.pop("learning_rate", None)
    return Plan(model=name, preset=preset, settings=settings | changes, device="cpu")


def corpus_with_phone_numbers():
    table = samples.table()
    table.loc[::3, "content"] += f"，电话{PHONE}"
    return Corpus(table, samples.ROLES)


@pytest.fixture(scope="module", params=MODELS)
def run(request):
    return train(corpus_with_phone_numbers(), quick_plan(request.param))


def test_it_learns(run):
    assert (run.predictions["label"] == run.predictions["predicted"]).mean() >= 0.85


def test_outputs_are_dense_and_finite_for_any_text(run):
    probabilities, vectors = run.router.predict_proba(ODD), run.router.embed(ODD)
    assert probabilities.shape == (len(ODD), 3)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert isinstance(vectors, np.ndarray) and len(vectors) == len(ODD) and np.isfinite(vectors).all()
    assert run.router.route(ODD)["decision"].tolist()[:2] == ["hold", "hold"]
    assert run.router.route(ODD.iloc[:0]).empty


def test_a_prediction_does_not_depend_on_its_batch_mates(run):
    messages = pd.concat([run.corpus.messages[["title", "body"]].head(4), ODD], ignore_index=True)
    alone = np.vstack([run.router.predict_proba(messages.iloc[[row]]) for row in messages.index])
    np.testing.assert_allclose(run.router.predict_proba(messages), alone, atol=1e-4)


def test_explanations_point_at_the_words_that_decide(run):
    messages = samples.corpus(8, seed=1).messages
    messages["body"] = "ＡＢ\n\t " + messages["body"]  # spans must fit the text as written
    topical = set(" ".join(samples.TOPICS["zh"].values()))
    pairs = zip(joined(messages), run.router.explain(messages), strict=True)
    strongest = [text[spans[0].start : spans[0].end] for text, spans in pairs]
    assert np.mean([set(word) <= topical for word in strongest]) >= 0.7


def test_removing_the_highlighted_words_moves_the_prediction_more_than_removing_others(run):
    messages = samples.messages(*joined(samples.corpus(8, seed=2).messages))
    before, explanations = run.router.predict_proba(messages), run.router.explain(messages)

    def drop_without(chosen):
        texts = [list(text) for text in messages["body"]]
        for text, spans in zip(texts, explanations, strict=True):
            for start, end, _ in spans[chosen]:
                text[start:end] = " " * (end - start)
        after = run.router.predict_proba(samples.messages(*map("".join, texts)))
        return np.log(before / after)[np.arange(len(before)), before.argmax(axis=1)].mean()

    assert drop_without(slice(3)) > 2 * max(drop_without(slice(4, 7)), drop_without(slice(-3, None)), 0)


def test_a_saved_model_gives_the_same_answers_and_holds_no_message(run, tmp_path):
    save_router(run.router, tmp_path / "model")
    messages = run.corpus.messages.head(20)
    pd.testing.assert_frame_equal(load_router(tmp_path / "model").route(messages), run.router.route(messages))
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {".json", ".safetensors", ".skops", ".txt"}
    content = b"".join(path.read_bytes() for path in files)
    assert not any(text.encode() in content for text in [PHONE, *messages["body"]])


def test_the_same_seed_gives_the_same_model(run):
    pd.testing.assert_frame_equal(train(run.corpus, run.plan).predictions, run.predictions)


@pytest.mark.parametrize("name", MODELS)
def test_the_paper_preset_trains_in_english_on_tiny_classes_without_titles(name):
    table = samples.table(6, "en")
    table.loc[0, "department"], table.loc[1:2, "department"] = "one", "two"
    corpus = Corpus(table, samples.ROLES.model_copy(update={"title": None}))
    plan = quick_plan(name, "paper").model_copy(
        update={"splitting": Splitting(test_size=0, validation_size=0)}
    )
    router = train(corpus, plan).router
    assert len(router.classes) == 5
    assert np.isfinite(router.predict_proba(corpus.messages)).all()
    assert model_class(name).seconds(model_settings(name), 5000, 200, False) > 0


@pytest.mark.parametrize("name", MODELS)
def test_training_can_be_cancelled_halfway(name):
    def listener(update):
        if 0.3 < update.fraction < 0.97:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(samples.corpus(10), quick_plan(name), Progress(listener))
