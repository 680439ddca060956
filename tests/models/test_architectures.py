"""Each network against its paper's equations, written out plainly for one unpadded text."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from govtext_core import Augmentation, train
from govtext_core.models.neural.btcam import BtcamNetwork, BtcamSettings
from govtext_core.models.neural.hybrid import Hybrid, HybridNetwork, HybridSettings
from govtext_core.models.neural.layers import Bidirectional
from govtext_core.models.registry import model_settings
from govtext_core.text.preparation import Preparation
from govtext_core.training.plan import Plan
from govtext_core.training.studies import STUDIES, study_plans
from tests import samples
from tests.models.test_contract import quick_plan

TEXT, TITLE = torch.tensor([[3, 9, 4, 7, 7, 2, 8, 5, 6]]), torch.tensor([[4, 2, 9]])


def padded(ids):
    return functional.pad(ids, (0, 6))


def build(network, settings):
    torch.manual_seed(0)
    return network(nn.Embedding(10, settings.vector_size), 3, settings).eval()  # padding's vector is not zero


def bilstm(layer: Bidirectional, words):
    """torch's own bidirectional LSTM, with the layer's weights."""
    lstm = nn.LSTM(layer.forwards.input_size, layer.forwards.hidden_size, bidirectional=True)
    backwards = {f"{name}_reverse": weight for name, weight in layer.backwards.state_dict().items()}
    lstm.load_state_dict(layer.forwards.state_dict() | backwards)
    return lstm(words)[0]


def convolve(layer, values):
    return functional.conv1d(values.T, layer.weight, layer.bias, padding="same").T


@pytest.mark.parametrize("attention", ["scbam", "cbam", "se-spatial", "parallel", "none"])
def test_btcam(attention):
    network = build(BtcamNetwork, BtcamSettings(vector_size=12, hidden=8, attention=attention))
    x = network.embedding(TEXT[0])
    h = bilstm(network.context, x)
    g = torch.cat([x, h], dim=1).amax(dim=0)
    if block := network.attention:
        by_max, by_mean = block.channel(h.amax(dim=0)), block.channel(h.mean(dim=0))
        gated = {"cbam": by_max + by_mean, "se-spatial": by_mean}.get(attention, by_max).sigmoid() * h
        seen = h if attention == "parallel" else gated
        spatial = convolve(block.spatial, torch.stack([seen.mean(dim=1), seen.amax(dim=1)], dim=1)).sigmoid()
        assert block.spatial.kernel_size == (7,)
        g = torch.cat([(spatial * gated).amax(dim=0), g])
    torch.testing.assert_close(network([padded(TEXT)])[0], network.head(g))


@pytest.mark.parametrize("title_reader", ["cnn", "bilstm", "none"])
@pytest.mark.parametrize("body_reader", ["bilstm-cnn", "cnn", "bilstm"])
def test_hybrid(body_reader, title_reader):
    settings = HybridSettings(vector_size=12, hidden=8, body_reader=body_reader, title_reader=title_reader)
    network, parts = build(HybridNetwork, settings), []
    for reader, kind, ids, kernel in zip(
        network.readers, (body_reader, title_reader), (TEXT, TITLE), (3, 5), strict=False
    ):
        values = network.embedding(ids[0])
        values = values if kind == "cnn" else bilstm(reader.context, values)
        if kind == "bilstm":
            parts.append(torch.cat([values[-1, :8], values[0, 8:]]))
        else:
            assert reader.convolution.kernel_size == (kernel,)
            parts.append(convolve(reader.convolution, values).tanh().amax(dim=0))
    torch.testing.assert_close(network([padded(TEXT), padded(TITLE)])[0], network.head(torch.cat(parts)))


def test_padding_gets_no_gradient():
    network = build(BtcamNetwork, BtcamSettings(vector_size=12, hidden=8))
    network([padded(TEXT)]).sum().backward()
    assert not network.embedding.weight.grad[0].any() and network.embedding.weight.grad[3].any()


def test_without_a_title_the_first_sentence_is_one():
    model = Hybrid(model_settings("hybrid", "paper"), Preparation(language="zh"))
    body, title = model._passages("", "路灯坏了。请来修。")
    assert (title.text, title.max_words, body.max_words) == ("路灯坏了。", 10, 500)


def test_the_hybrid_as_published_reads_no_stop_word_or_punctuation():
    plan = quick_plan("hybrid", "paper", epochs=1)
    model = train(samples.corpus(5), plan).router.model
    assert (
        model._ids(samples.messages("我们的公交，司机！"))[0] == model._ids(samples.messages("公交司机"))[0]
    )


@pytest.mark.parametrize("study", STUDIES)
def test_every_row_of_a_papers_table_is_a_valid_plan(study):
    plans = study_plans(study, Plan(preset="paper"), Augmentation(), [0.5, 0.2], [0, 1])
    assert len({plan.model_dump_json() for plan in plans}) == 4 * len(STUDIES[study])
    assert np.all([plan.model_settings().epochs > 0 for plan in plans])
