"""What only a GPU can show. `python -m bench.gpu` runs these, and then the benchmark."""

import numpy as np
import pytest
import torch

from govtext_core import load_router, save_router, train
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
    assert all(run.router.explain(messages.head(5)))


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
