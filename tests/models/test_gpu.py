"""What only a GPU can show. `python -m bench.gpu` runs these, and then the benchmark."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from govtext_core import load_router, save_router, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_
from govtext_core.models.registry import MODELS
from govtext_core.pretrained.devices import hardware
from govtext_core.progress import Progress
from tests import samples
from tests.models.test_contract import quick_plan

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
NETWORKS = [name for name, entry in MODELS.items() if entry.uses_torch and name != "best"]


def on_gpu(name, **settings):
    return quick_plan(name, **settings).model_copy(update={"device": "cuda"})


def test_the_card_is_found():
    assert hardware().is_gpu and hardware().gigabytes > 1


@pytest.mark.parametrize("name", NETWORKS)
def test_a_model_from_the_gpu_gives_the_same_answers_on_a_cpu(name, tmp_path):
    run = train(samples.corpus(), on_gpu(name))
    assert next(run.router.model.network_.parameters()).is_cuda
    assert (run.predictions["label"] == run.predictions["predicted"]).mean() >= 0.85
    save_router(run.router, tmp_path / "model")
    messages, on_cpu = run.corpus.messages, load_router(tmp_path / "model", "cpu")
    np.testing.assert_allclose(on_cpu.predict_proba(messages), run.router.predict_proba(messages), atol=1e-3)
    on_card = load_router(tmp_path / "model", "cuda")
    with ThreadPoolExecutor(2) as visitors:
        explained = list(visitors.map(on_card.explain, [messages] * 2))
    strongest = [[spans[0][:2] for spans in own] for own in (*explained, on_cpu.explain(messages))]
    assert strongest[0] == strongest[1]
    assert np.mean(np.equal(strongest[0], strongest[2])) > 0.95


@pytest.mark.parametrize("name", ["btcam", "hybrid"])
def test_replayed_steps_train_the_same_network_as_plain_ones(name, monkeypatch):
    settings, replays = {"dropout": 0, "epochs": 2, "batch_size": 8}, []
    replay = torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: replays.append(replay(graph)))
    graphed = train(samples.corpus(), on_gpu(name, cuda_graphs=True, **settings))
    assert len(replays) > 10
    plain = train(samples.corpus(), on_gpu(name, **settings))
    np.testing.assert_allclose(
        *([point["loss"] for point in run.curves] for run in (graphed, plain)), rtol=0.03
    )


def test_a_card_with_little_memory_trains_and_predicts_in_pieces():
    table = samples.table(120)
    table["content"] *= 30
    corpus = Corpus(table, samples.ROLES)
    plan = on_gpu("btcam", batch_size=256, hidden=512, max_words=400, teaching=0, epochs=6)
    torch.cuda.empty_cache()
    failures = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(1 / hardware().gigabytes)
    try:
        run = train(corpus, plan)
        assert all(run.router.explain(corpus.messages))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
    assert run.curves[-1]["loss"] < run.curves[0]["loss"]


def test_a_pretrained_encoder_is_fine_tuned_and_blended_on_the_card(folder, tmp_path):
    corpus = samples.corpus(60)
    for name in ("cst-sca", "best"):
        run = train(corpus, on_gpu(name, encoder=str(folder)))
        save_router(run.router, tmp_path / name)
        on_cpu = load_router(tmp_path / name, "cpu").predict_proba(corpus.messages)
        np.testing.assert_allclose(on_cpu, run.router.predict_proba(corpus.messages), atol=1e-3)


@pytest.mark.parametrize("name", ["btcam", "hybrid", "cst-sca"])
def test_a_training_step_never_waits_for_the_gpu(name):
    steps = []

    def listener(update):
        if update.stage == N_("Training"):
            steps.append(update)
        torch.cuda.set_sync_debug_mode("error" if 3 <= len(steps) < 6 else "default")

    try:
        train(samples.corpus(), on_gpu(name, epochs=1, batch_size=4), Progress(listener))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert len(steps) > 6
