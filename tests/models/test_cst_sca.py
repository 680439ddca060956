"""cst-sca against its paper's equations, and what it shares with the encoder baseline."""

import json
import math
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

from govtext_core.i18n import UserError
from govtext_core.models.encoders.cst_sca import CstScaNetwork, CstScaSettings, weighted_loss
from govtext_core.models.encoders.sentiment_knowledge import SentimentKnowledge
from govtext_core.models.encoders.sentiment_pretraining import Guesser, pretrain, puzzle
from govtext_core.models.encoders.transformer import FAMILIES, Encoder, SmallEncoder, positions
from govtext_core.models.neural.examples import Examples
from govtext_core.pretrained import hub
from govtext_core.pretrained.tokens import Tokens
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.storage import load_router, save_router
from govtext_core.text.preparation import Preparation
from govtext_core.training.plan import Plan
from govtext_core.training.run import train
from tests import samples

REVIEWS = 8 * [
    "房间很干净,走廊宽敞",
    "非常满意,大厅宽敞",
    "态度恶劣,设施破旧",
    "服务不满意,家具破旧",
    "环境不错,颜色很红",
    "太失望了,颜色很红",
]


def network(channels="both"):
    torch.manual_seed(0)
    return CstScaNetwork(SmallEncoder(20, 8, 1), 3, CstScaSettings(hidden=8, channels=channels)).eval()


def attended(attention, values):
    """Equations 6 to 9."""
    inner, _, outer = attention.score
    scores = torch.tanh(values @ inner.weight.T + inner.bias) @ outer.weight[0]
    return scores.softmax(dim=0) @ values


def test_positions_are_sines_and_cosines():
    expected = [wave(3 / 10_000 ** (2 * i / 8)) for i in range(4) for wave in (math.sin, math.cos)]
    np.testing.assert_allclose(positions(5, 8, "cpu")[3], expected, atol=1e-6)


@torch.no_grad()
def test_the_two_channels_follow_the_equations():
    model = network()
    spatial, temporal = model.channels
    temporal.shares.copy_(torch.tensor([0.3, 1.7]))
    temporal.offset.normal_()
    states = torch.randn(6, 8)

    def feature(convolution, kernel, at):
        window = torch.nn.functional.pad(states, (0, 0, kernel // 2, kernel))[at : at + kernel]
        return ((convolution.weight * window.T).sum(dim=(1, 2)) + convolution.bias).relu()

    kernels = list(zip(spatial.convolutions, (2, 3, 4), strict=True))
    maps = torch.stack([torch.cat([feature(*kernel, at) for kernel in kernels]) for at in range(6)])
    pooled = torch.stack([maps[at : at + 2].amax(dim=0) for at in range(6)])
    forwards = temporal.recurrence.forwards(states)[0]
    backwards = temporal.recurrence.backwards(states.flip(0))[0].flip(0)
    summed = 0.3 * forwards + 1.7 * backwards + temporal.offset
    expected = torch.cat([attended(spatial.attention, pooled), attended(temporal.attention, summed)])

    padded = torch.cat([states, 9 * torch.randn(3, 8)])
    torch.testing.assert_close(model.pool(padded[None], torch.arange(9)[None] < 6)[0], expected)


@pytest.mark.parametrize(
    ("channels", "layers"),
    [("both", "Convolution GRU"), ("none", ""), ("cnn", "Convolution"), ("bigru", "GRU"), ("bilstm", "LSTM")],
)
def test_each_comparison_has_its_own_channels(channels, layers):
    settings = {"channels": channels, "epochs": 1, "teaching": 0, "vector_size": 16, "hidden": 8}
    run = train(samples.corpus(6), Plan(model="cst-sca", settings=settings, device="cpu"))
    kinds = {type(module).__name__ for module in run.router.model.network_.modules()}
    assert kinds & {"Convolution", "GRU", "LSTM"} == set(layers.split())
    assert ("AttentionPool" in kinds) == bool(layers)
    assert len(run.curves) == 1  # pre-training adds no point
    assert len(run.router.model.findings_) == 2


@pytest.mark.parametrize("focus", [0, 0.5, 2])
def test_the_loss_is_weighted_cross_entropy_with_a_focal_term(focus):
    logits = torch.tensor([[2.0, 0, -1], [0.5, 1, 3]])
    labels, weights = [0, 1], torch.tensor([0.5, 4, 1])
    plain = -logits[[0, 1], labels] + logits.exp().sum(dim=1).log()  # equation 11
    expected = (0.6 * weights[labels] * (1 - (-plain).exp()) ** focus * plain).mean()
    torch.testing.assert_close(weighted_loss(logits, torch.eye(3)[labels], weights, focus), expected)


def test_the_loss_rests_where_the_model_agrees_with_its_teacher():
    logits = torch.tensor([[1.0, 0, -1], [200, 0, 0]], requires_grad=True)
    weighted_loss(logits, logits.detach().softmax(dim=1), torch.tensor([0.5, 4, 1]), 0.5).backward()
    torch.testing.assert_close(logits.grad, torch.zeros(2, 3))


def test_words_take_the_polarity_of_the_seeds_beside_them():
    knowledge = SentimentKnowledge(REVIEWS, Preparation(language="zh"))
    assert {word: score > 0 for word, score in knowledge.scores.items()} == {"宽敞": True, "破旧": False}
    words, pairs = knowledge.findings().values()
    assert words.set_index("Sentiment word").loc["破旧", ["Polarity", "Occurrences"]].tolist() == ["−", 16]
    assert {("设施", "破旧", "−", 8), ("服务", "不满意", "−", 8)} <= set(pairs.itertuples(index=False))


@pytest.mark.parametrize(
    ("language", "praise", "blame", "mined"),
    [
        ("en", "great staff, spacious rooms", "it was not good, noisy rooms", {"spacious": 1, "noisy": 0}),
        ("es", "excelente, un hotel tranquilo", "horrible, un hotel ruidoso", {"tranquilo": 1, "ruidoso": 0}),
    ],
)
def test_mining_in_other_languages(language, praise, blame, mined):
    knowledge = SentimentKnowledge(6 * [praise, blame, ""], Preparation(language=language))
    assert {word: score > 0 for word, score in knowledge.scores.items()} == mined


def test_pretraining_masks_sentiment_and_learns_all_three_objectives(monkeypatch):
    texts = [*REVIEWS, ""]
    tokens, rng = Tokens.learn(texts), np.random.default_rng(0)
    mentions = SentimentKnowledge(texts, Preparation(language="zh")).mentions
    cut = list(tokens.cut(texts, 32))
    puzzles = [puzzle(*own, tokens.mask, rng) for own in zip(cut, mentions, strict=True)]

    def letters(ids):
        return {tokens.tokenizer.id_to_token(number - 1) for number in ids}

    pleased = puzzles[1]
    assert letters(pleased.ids) == {"[CLS]", "非", "常", ",", "[MASK]", "[SEP]"}
    assert (letters(pleased.answers), pleased.polarities) == (set("满意"), [2, 2])
    assert letters(pleased.pair_answers) == set("大厅宽敞")

    losses, forward = [], Guesser.forward
    monkeypatch.setattr(Guesser, "forward", lambda *inputs: losses.append(forward(*inputs)) or losses[-1])
    torch.manual_seed(0)
    encoder = SmallEncoder(len(tokens), 32, 1)
    before = encoder.layers[0].linear2.weight.clone()
    pretrain(encoder, 30 * puzzles, CstScaSettings(learning_rate=0.01), rng, SILENT)
    assert (sum(losses[-12:]) < 0.7 * sum(losses[:12])).all()
    assert not torch.equal(encoder.layers[0].linear2.weight, before)


def test_a_long_text_keeps_its_head_and_its_tail():
    text = "甲乙丙" + "丁" * 5000 + "戊己庚"
    tokens = Tokens.learn(["甲乙丙丁戊己庚"])
    [(ids, spans), marks] = tokens.cut([text, "[MASK]"], 8)
    assert len(ids) == 8
    assert "".join(text[start:end] for start, end in spans) == "甲乙丙戊己庚"
    assert tokens.mask not in marks.ids


@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_every_family_of_encoder_reads_as_transformers_does(family):
    encoder = Encoder.described({"model_type": family, "vocab_size": 30, **samples.TINY_ENCODER}).eval()
    [ids] = Examples.of([[[6, 9, 4], [6, 7, 8, 9, 4]]], "cpu").fields
    states = encoder(encoder.tokens(ids), ids != 0)
    expected = encoder.model.float()(input_ids=ids[:1, :3].long() - 1).last_hidden_state
    torch.testing.assert_close(states[:1, :3], expected, atol=1e-4, rtol=0)


def fitted(encoder, model="cst-sca", progress=SILENT, **settings):
    plan = Plan(model=model, settings={"encoder": str(encoder), "epochs": 1} | settings, device="cpu")
    return train(samples.corpus(10), plan, progress).router


@pytest.mark.parametrize("model", ["cst-sca", "encoder"])
def test_a_saved_model_needs_no_source_and_names_no_path(folder, tmp_path, model):
    router = fitted(folder, model, layers=2, encoder_rate=1e-6)
    name = "encoder.layer.1.output.dense.weight"
    kept = router.model.network_.encoder.model.state_dict()
    assert 0 < (kept[name] - load_file(folder / "model.safetensors")[name]).abs().max() < 1e-5
    assert not any("layer.2" in name for name in kept)
    save_router(router, tmp_path / "saved")
    shutil.rmtree(folder)
    messages = samples.messages("公交司机" * 100, "学校老师", "")
    assert load_router(tmp_path / "saved").route(messages).equals(router.route(messages))
    assert not any(b"private" in path.read_bytes() for path in (tmp_path / "saved").rglob("*.*"))


def test_as_many_layers_are_kept_and_trained_as_fit_the_time(folder, monkeypatch):
    monkeypatch.setattr("govtext_core.models.encoders.encoder.speed", lambda on_gpu, threads: 100_000)
    monkeypatch.setattr("govtext_core.models.encoders.budget.cpu_has_bfloat16", lambda: False)
    used = [
        fitted(folder, "encoder", SILENT.within(seconds)).model.settings for seconds in (50, 330, math.inf)
    ]
    assert [(own.layers, own.trained_layers) for own in used] == [(1, 1), (3, 1), (3, 3)]
    monkeypatch.setattr("govtext_core.models.encoders.budget.cpu_has_bfloat16", lambda: True)
    assert fitted(folder, "encoder", SILENT.within(330)).model.settings.trained_layers > 1


@given(st.floats(0, 2e9), st.sampled_from([0, 2, 20]), st.sampled_from([0, 2, 20]), st.sampled_from([0, 3]))
def test_the_effort_fits_unless_it_is_the_least_and_what_is_set_holds(operations, layers, trained, epochs):
    settings = CstScaSettings(layers=layers, trained_layers=trained, epochs=epochs)
    workload, least = (settings.workload_within(own, epochs or 4, 12, 768) for own in (operations, 0))
    assert settings.operations(workload, 768) <= operations or workload == least
    assert 1 <= workload.trained_layers <= workload.layers <= 12
    assert epochs in (0, workload.epochs) and min(layers, 12) in (0, workload.layers)
    assert min(trained, workload.layers) in (0, workload.trained_layers)


def test_a_small_card_trains_fewer_layers():
    assert CstScaSettings().workload_within(math.inf, 2, 12, 768, memory=0.75) == (2, 12, 5)


@pytest.mark.parametrize("family", FAMILIES)
def test_only_the_top_layers_learn(family):
    encoder = Encoder.described({"model_type": family, "vocab_size": 30, **samples.TINY_ENCODER})
    encoder.train_only_top(2)
    [ids] = Examples.of([[[6, 7, 8, 9, 4]]], "cpu").fields
    encoder(encoder.tokens(ids), ids != 0).sum().backward()
    moved = [name for name, weight in encoder.named_parameters() if weight.grad is not None]
    assert {name.partition(".layer.")[2][:1] for name in moved} == {"1", "2"}


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("model.safetensors", None, "must hold config.json"),
        ("model.safetensors", "cut short", "damaged or incomplete"),
        ("vocab.txt", None, "no tokenizer"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "gpt2 cannot be the encoder"),
        ("config.json", "[", "damaged or incomplete"),
    ],
)
def test_a_faulty_folder_is_explained(folder, file, content, complaint):
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(UserError, match=complaint):
        fitted(folder)


def test_only_a_name_that_is_not_on_this_machine_needs_the_hub(folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert hub.pending_download("small") is hub.pending_download(str(folder)) is None
    for use in (hub.pending_download, hub.fetch):
        with pytest.raises(UserError, match="copy them to a folder"):
            use("example/not-here")
        for name in ("", "D:\\models\\bert", str(folder / "absent"), "a" * 500):
            with pytest.raises(UserError, match="neither a folder nor"):
                use(name)


def test_a_download_is_announced_and_then_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    name, updates = "sentence-transformers/all-MiniLM-L6-v2", []
    try:
        size = hub.pending_download(name)
        folder = hub.fetch(name, Progress(updates.append))
    except UserError:
        pytest.skip("the hub cannot be reached")
    assert size == sum(file.stat().st_size for file in folder.iterdir())
    assert updates[-1].fraction == 1
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert hub.pending_download(name) is None
    assert hub.fetch(name) == folder
