import pytest
import torch

from tests import samples


@pytest.fixture
def folder(tmp_path):
    """A pretrained encoder in form, whose padding is not id 0."""
    from transformers import BertConfig, BertModel

    folder = tmp_path / "private" / "tiny-bert"
    letters = sorted(set("".join(samples.TOPICS["zh"].values())) - {" "})
    vocabulary = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *letters]
    config = BertConfig(
        vocab_size=len(vocabulary), pad_token_id=1, max_position_embeddings=40, **samples.TINY_ENCODER
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary), "utf-8")
    return folder
