"""What a GPU does differently, played through on a CPU."""

import numpy as np
import pytest
import torch
from torch import nn

from govtext_core import load_router, save_router, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.models.neural.examples import Examples
from govtext_core.pretrained import devices
from tests import samples
from tests.models.test_contract import quick_plan


@pytest.fixture(scope="module", params=["btcam", "cst-sca"])
def run(request):
    return train(samples.corpus(10), quick_plan(request.param, epochs=1))


def test_recurrent_weights_that_are_views_of_one_buffer_are_saved(run, tmp_path):
    layers = [layer for layer in run.router.model.network_.modules() if isinstance(layer, nn.RNNBase)]
    for layer in layers:  # as cuDNN lays them out
        buffer = nn.utils.parameters_to_vector(layer.parameters()).detach()
        nn.utils.vector_to_parameters(buffer, layer.parameters())
    assert len({weight.untyped_storage().data_ptr() for weight in layers[0].parameters()}) == 1
    save_router(run.router, tmp_path / "model")
    messages = run.corpus.messages
    loaded = load_router(tmp_path / "model", "cpu")
    np.testing.assert_allclose(loaded.predict_proba(messages), run.router.predict_proba(messages), atol=1e-5)


def test_predicting_and_explaining_make_do_with_little_memory(run):
    def refuse_large_batches(layer, inputs):
        assert torch.backends.cudnn.enabled  # the switch is the whole process's
        if len(inputs[0]) > 3:
            raise torch.OutOfMemoryError

    messages = run.corpus.messages
    roomy = run.router.route(messages)
    with run.router.model.network_.head.register_forward_pre_hook(refuse_large_batches):
        cramped = run.router.route(messages)
    assert cramped[["predicted", "keywords"]].equals(roomy[["predicted", "keywords"]])


@pytest.mark.parametrize(
    "name", ["btcam", "hybrid", "cst-sca", "fasttext", "textcnn", "bilstm-att", "textrnn", "dpcnn"]
)
def test_a_network_leaves_no_tensor_behind_and_never_looks_at_a_value(name):
    """The meta device has no values, and refuses tensors from the CPU as a card does."""
    run = train(samples.corpus(5), quick_plan(name, epochs=1))
    model = run.router.model
    examples = Examples.of(
        model._ids(run.corpus.preparation.messages(run.corpus.messages)), torch.device("meta")
    )
    network, batch = model.network_.to("meta").train(), next(examples.batches(4, few_shapes=True))
    for module in network.modules():
        module.sparse = False  # as on a card
    network(batch.fields).sum().backward()
    assert all(weight.grad.is_meta for weight in network.parameters() if weight.requires_grad)


def test_a_card_that_the_build_has_no_code_for_is_passed_over(monkeypatch):
    def no_kernel(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(devices, "_cuda_works", devices._cuda_works.__wrapped__)
    assert devices.torch_device().type != "cuda" and devices.hardware("cpu").idle_card


@pytest.mark.parametrize("name", ["btcam", "cst-sca"])
def test_a_name_that_one_message_repeats_is_not_saved(name, tmp_path):
    table = samples.table(10, "en")
    table.loc[0, "content"] += " Zorblatt, Zorblatt. Zorblatt!" * 4
    plan = quick_plan(name, epochs=1)
    plan = plan.model_copy(
        update={"splitting": plan.splitting.model_copy(update={"test_size": 0, "validation_size": 0})}
    )
    save_router(train(Corpus(table, samples.ROLES), plan).router, tmp_path / "model")
    words = "".join(file.read_text("utf-8") for file in (tmp_path / "model" / "model").glob("*.json"))
    assert "nursery" in words or "school" in words
    assert "zorb" not in words
