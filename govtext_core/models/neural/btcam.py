"""BTCAM: a BiLSTM, streamlined convolutional block attention (SCBAM) and an information fusion gate."""

from typing import Any, ClassVar, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from govtext_core.i18n import N_
from govtext_core.models.neural.layers import Bidirectional, Convolution, Embedded, max_pool, mean_pool
from govtext_core.models.neural.network import Network
from govtext_core.models.neural.words import WordModel, WordSettings

Attention = Literal["scbam", "none", "cbam", "se-spatial", "parallel"]


class BtcamSettings(WordSettings, frozen=True):
    hidden: int = Field(128, ge=8, le=1024, title=N_("LSTM units in each direction"))
    attention: Attention = Field("scbam", title=N_("Attention block"))

    paper: ClassVar[dict[str, Any]] = {
        "max_words": 32,
        "vector_size": 300,
        "vectors": "random",
        "epochs": 15,
        "batch_size": 32,
        "learning_rate": 1e-3,
        "decay": "none",
        "weight_decay": 0,
        "dropout": 0.7,
        "teaching": 0,
        "spell_rare_words": False,
        "vector_rate": 1,
    }


class BlockAttention(nn.Module):
    """A gate on each channel, then one on each position (the paper's equations 11 to 14)."""

    def __init__(self, width: int, kind: Attention) -> None:
        super().__init__()
        self.pools = {"cbam": (max_pool, mean_pool), "se-spatial": (mean_pool,)}.get(kind, (max_pool,))
        self.parallel = kind == "parallel"
        self.channel = nn.Sequential(nn.Linear(width, width // 8), nn.ReLU(), nn.Linear(width // 8, width))
        self.spatial = Convolution(2, 1, 7)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        channels = torch.stack([self.channel(pool(states, mask)) for pool in self.pools]).sum(dim=0)
        gated = states * channels.sigmoid().unsqueeze(1)
        seen = states if self.parallel else gated
        maps = torch.stack([seen.mean(dim=-1), seen.max(dim=-1).values], dim=-1)
        return gated * self.spatial(maps, mask).sigmoid()


class BtcamNetwork(Network):
    def __init__(self, embedding: nn.Embedding, classes: int, settings: BtcamSettings) -> None:
        width, attends = 2 * settings.hidden, settings.attention != "none"
        super().__init__(embedding, width * attends + settings.vector_size + width, classes, settings.dropout)
        self.context = Bidirectional(settings.vector_size, settings.hidden)
        self.attention = BlockAttention(width, settings.attention) if attends else None

    def features(self, inputs: list[Embedded]) -> Tensor:
        ((words, mask),) = inputs
        states = self.context(words, mask)
        attended = [self.attention(states, mask)] if self.attention else []
        # The fusion gate is the maximum over the words joined to their states (equations 15 and 16).
        return torch.cat([max_pool(values, mask) for values in (*attended, words, states)], dim=-1)


class Btcam(WordModel[BtcamSettings]):
    settings_class = BtcamSettings

    def _network(self, embedding: nn.Embedding) -> Network:
        return BtcamNetwork(embedding, len(self.classes_), self.settings)
