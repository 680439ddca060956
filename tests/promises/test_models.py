"""A model holds no personal number, and loading one runs nothing."""

import hashlib
import json
import pickle
from pathlib import Path

import pytest

from govtext_core import Plan, UserError, load_router, save_router, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.pretrained.hub import fetch
from tests import samples

# Each piece is a word of its own once the text is cut, so none may reach a vocabulary.
NUMBERS = [
    "99010119900307451X",
    "139 8642 7531",
    "0999-8536417",
    "１３９８６４２７５３１",
    "henhouse@example.org",
]
PIECES = ["990101", "307451", "8642", "7531", "8536417", "８６４２", "henhouse"]


@pytest.mark.parametrize("model", ["linear", "fasttext", "encoder", "intent"])
def test_no_id_or_phone_number_reaches_a_vocabulary(model, tmp_path):
    table = samples.table(10)
    table.loc[::3, "content"] += "，联系" + "，".join(NUMBERS)
    table.loc[::3, "subject"] += NUMBERS[0]
    plan = Plan(model=model, settings={"epochs": 1} if model in ("fasttext", "encoder") else {}, device="cpu")
    save_router(train(Corpus(table, samples.ROLES), plan).router, tmp_path)
    words = [text for file in tmp_path.rglob("*.json") for text in texts_in(json.loads(file.read_bytes()))]
    assert "交通运输" in words and not [word for word in words if any(piece in word for piece in PIECES)]


def texts_in(value):
    """But for the digests, which hold digits by chance."""
    if isinstance(value, dict):
        return texts_in([pair for pair in value.items() if pair[0] != "digests"])
    if isinstance(value, list | tuple):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def replace_file(folder, name, content):
    """With its digest, as another program that writes this format would."""
    (folder / name).write_bytes(content)
    manifest = json.loads((folder / "router.json").read_bytes())
    manifest["digests"][name] = hashlib.sha256(content).hexdigest()
    (folder / "router.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("name", ["router.safetensors", "model/linear.safetensors"])
def test_weights_that_are_a_pickle_are_told_to_be_damaged_and_never_run(tmp_path, name):
    save_router(train(samples.corpus(5)).router, tmp_path / "model")
    replace_file(tmp_path / "model", name, pickle.dumps(Touches(tmp_path / "ran")))
    with pytest.raises(UserError, match="damaged"):
        load_router(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


def test_an_encoder_that_brings_its_own_code_is_read_without_it(tmp_path):
    from transformers import BertConfig, BertModel

    folder, vocabulary = tmp_path / "bert", ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *"公交学校污水"]
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    own_code = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    BertModel(BertConfig(vocab_size=len(vocabulary), auto_map=own_code, **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"auto_map": {"AutoTokenizer": ["own.T"] * 2}}))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    plan = Plan(model="encoder", settings={"encoder": str(folder), "epochs": 1}, device="cpu")
    save_router(train(samples.corpus(5), plan).router, tmp_path / "model")
    assert len(load_router(tmp_path / "model").classes) == 3 and not (tmp_path / "ran").exists()


def test_weights_in_a_bin_file_are_read_as_tensors_and_nothing_else(tmp_path):
    import torch
    from transformers import BertConfig, BertForMaskedLM

    from govtext_core.models.encoders.transformer import PretrainedEncoder, read_config

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    weights = BertForMaskedLM(config := BertConfig(vocab_size=10, **sizes)).state_dict()
    config.save_pretrained(tmp_path)

    def read():
        return PretrainedEncoder.read(fetch(str(tmp_path)), "bert", read_config(tmp_path, "bert"))

    for as_zip in (True, False):  # the older Chinese encoders were saved before torch wrote zips
        torch.save(weights, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=as_zip)
        name = "encoder.layer.0.output.dense.weight"
        assert read().model.state_dict()[name].equal(weights[f"bert.{name}"])
    torch.save(weights | {"more": Touches(tmp_path / "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="damaged"):
        read()
    assert not (tmp_path / "ran").exists()
