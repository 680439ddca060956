"""The two kinds of encoder: a little transformer that starts from nothing, and a pretrained one."""

import json
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from govtext_core.i18n import UserError
from govtext_core.pretrained.hub import reading
from govtext_core.pretrained.tokens import SHIFT

FAMILIES = (
    *("bert", "roberta", "xlm-roberta", "distilbert", "electra"),
    *("ernie", "camembert", "deberta-v2", "mpnet"),
)
# Keys that hold a path, or make transformers fetch code or read other files. So do those that begin with "_".
_UNWANTED = (
    "auto_map",
    "attn_implementation",
    "experts_implementation",
    "transformers_weights",
    "quantization_config",
)

Description = dict[str, Any]  # a pretrained encoder's config.json, or the small one's sizes


class TokenTable(nn.Module):
    rate_factor = 1.0

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.table = table

    def forward(self, ids: Tensor) -> Tensor:
        return self.table((ids - SHIFT).clamp(min=0)).float()


class Encoder(nn.Module):
    """`tokens` turns ids into vectors; called with those and their mask, it puts each in its context."""

    tokens: TokenTable
    width: int
    description: Description  # enough to make it again, without its weights

    @staticmethod
    def described(description: Description) -> "Encoder":
        if "model_type" not in description:
            return SmallEncoder(**description)
        from transformers import AutoModel

        return PretrainedEncoder(AutoModel.from_config(_config(description), trust_remote_code=False))


class SmallEncoder(Encoder):
    def __init__(self, vocabulary: int, width: int, layers: int) -> None:
        super().__init__()
        self.width, self.description = width, {"vocabulary": vocabulary, "width": width, "layers": layers}
        self.tokens = TokenTable(nn.Embedding(vocabulary, width))
        self.layers = nn.ModuleList(_resting_layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states = vectors + positions(vectors.shape[1], self.width, vectors.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        return self.norm(states)


def positions(count: int, width: int, device: torch.device) -> Tensor:
    """Sines and cosines of each position, in alternate dimensions (the cst-sca paper's equation 1)."""
    rates = 10_000 ** -(torch.arange(0, width, 2, device=device) / width)
    angles = torch.arange(count, device=device).unsqueeze(1) * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


def _resting_layer(width: int) -> nn.Module:
    """It begins by changing nothing, so the token vectors reach the classifier from the first step."""
    layer = nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0, batch_first=True, norm_first=True)
    nn.init.zeros_(layer.self_attn.out_proj.weight)
    nn.init.zeros_(layer.linear2.weight)
    return layer


class PretrainedEncoder(Encoder):
    rate_factor = 1.0
    is_wide = True  # so bfloat16 pays on a CPU; the narrow networks gain little, or lose

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.width = model.float(), model.config.hidden_size
        self.description = _tidy(model.config.to_dict())
        if hasattr(model, "pooler"):
            model.pooler = None
        # The table can outweigh all the layers, and a small corpus would move few of its rows.
        self.tokens = TokenTable(model.get_input_embeddings().requires_grad_(False).half())

    @classmethod
    def read(cls, folder: Path, name: str, config: Any) -> Self:
        """Read a pretrained encoder, with as many of its lower layers as `config` has."""
        from transformers import AutoModel

        with reading(name):
            model, report = AutoModel.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                weights_only=True,
                local_files_only=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
            if missing := [key for key in report["missing_keys"] if not key.startswith("pooler")]:
                raise KeyError(missing)  # transformers would fill them with random numbers
        return cls(model)

    def train_only_top(self, count: int) -> None:
        """If any layer is left as it is, time is short: dropout would slow a run too brief to need it."""
        stack = next(module for module in self.model.modules() if isinstance(module, nn.ModuleList))
        if count < len(stack):
            self.model.requires_grad_(False)
            stack[-count:].requires_grad_(True)
            for module in self.model.modules():
                if isinstance(module, nn.Dropout):
                    module.p = 0

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.layers(vectors, mask)[-1]

    def layers(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """The input of the first layer, and the output of each."""
        return self.model(
            inputs_embeds=vectors, attention_mask=mask.long(), output_hidden_states=True
        ).hidden_states


def read_config(folder: Path, name: str) -> Any:
    with reading(name):
        return _config(json.loads((folder / "config.json").read_bytes()))


def _config(description: Description) -> Any:
    from transformers import AutoConfig

    if (family := description.get("model_type")) not in FAMILIES:
        raise UserError(
            "A model of the kind {kind} cannot be the encoder; choose one of these kinds: {kinds}.",
            kind=family,
            kinds=", ".join(FAMILIES),
        )
    return AutoConfig.for_model(**_tidy(description))


def _tidy(description: Description) -> Description:
    return {
        key: value
        for key, value in description.items()
        if not key.startswith("_") and not key.endswith("path") and key not in _UNWANTED
    }
