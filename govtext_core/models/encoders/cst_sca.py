"""CST_SCA: an encoder that knows sentiment, a CNN and a BiGRU channel with attention, and a weighted loss."""

import math
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from govtext_core.i18n import N_
from govtext_core.models.encoders.encoder import EncoderModel, EncoderNetwork, EncoderSettings
from govtext_core.models.encoders.sentiment_knowledge import SentimentKnowledge
from govtext_core.models.encoders.sentiment_pretraining import pretrain, puzzle
from govtext_core.models.encoders.transformer import Encoder
from govtext_core.models.neural.layers import (
    AttentionPool,
    Bidirectional,
    Convolution,
    last_states,
    max_pool,
    zero_padding,
)
from govtext_core.progress import Progress
from govtext_core.text.preparation import joined

KERNELS = (2, 3, 4)
BETA = 0.6  # the paper's weight for either class
_MOST_MINED = 30_000  # texts


class CstScaSettings(EncoderSettings, frozen=True):
    channels: Literal["both", "none", "cnn", "bigru", "bilstm"] = Field(
        "both", title=N_("Channels above the encoder")
    )
    lone_attention: bool = Field(True, title=N_("Attention also on a channel that stands alone"))
    hidden: int = Field(64, ge=8, le=1024, title=N_("Filters per kernel, and recurrent units"))
    pretraining: float = Field(0.1, ge=0, le=20, title=N_("Passes of sentiment pre-training (0: none)"))
    focus: float = Field(0.5, ge=0, le=5, title=N_("Stress on hard messages (focal exponent)"))

    paper: ClassVar[dict[str, Any]] = EncoderSettings.paper | {
        "lone_attention": False,
        "hidden": 128,
        "pretraining": 2,
        "focus": 2,
        "balanced": True,
    }

    def passes(self, epochs: int) -> float:
        return epochs + self.pretraining

    def weights_above(self, width: int) -> int:
        convolutions, gates = sum(KERNELS) * width, 2 * 3 * (width + self.hidden)
        return (convolutions + gates) * self.hidden * (self.channels != "none")


class SpatialChannel(nn.Module):
    """Equation 4 for each kernel, the maximum over each two neighbours, and attention (6 and 8)."""

    def __init__(self, width: int, filters: int, attends: bool) -> None:
        super().__init__()
        self.width = len(KERNELS) * filters
        self.convolutions = nn.ModuleList(Convolution(width, filters, kernel) for kernel in KERNELS)
        self.attention = AttentionPool(self.width, filters) if attends else None

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        maps = torch.cat([convolution(states, mask) for convolution in self.convolutions], dim=-1).relu()
        if self.attention is None:
            return max_pool(maps, mask)
        following = functional.pad(zero_padding(maps, mask)[:, 1:], (0, 0, 0, 1))
        return self.attention(maps.maximum(following), mask)


class TemporalChannel(nn.Module):
    """A learned sum of the two directions (equation 5), and attention (7 and 9)."""

    def __init__(self, width: int, hidden: int, cell: type[nn.LSTM | nn.GRU], attends: bool) -> None:
        super().__init__()
        self.width = hidden
        self.recurrence = Bidirectional(width, hidden, cell)
        self.shares, self.offset = nn.Parameter(torch.ones(2)), nn.Parameter(torch.zeros(hidden))
        self.attention = AttentionPool(hidden, hidden) if attends else None

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = self.recurrence(states, mask)
        forwards, backwards = (states if self.attention else last_states(states, mask)).chunk(2, dim=-1)
        summed = self.shares[0] * forwards + self.shares[1] * backwards + self.offset
        return self.attention(summed, mask) if self.attention else summed


class CstScaNetwork(EncoderNetwork):
    def __init__(self, encoder: Encoder, classes: int, settings: CstScaSettings) -> None:
        channels: list[SpatialChannel | TemporalChannel] = []
        attends = settings.lone_attention or settings.channels == "both"
        if settings.channels in ("both", "cnn"):
            channels.append(SpatialChannel(encoder.width, settings.hidden, attends))
        if settings.channels != "cnn":
            cell = nn.LSTM if settings.channels == "bilstm" else nn.GRU
            channels.append(TemporalChannel(encoder.width, settings.hidden, cell, attends))
        super().__init__(encoder, sum(channel.width for channel in channels), classes, settings.dropout)
        self.channels = nn.ModuleList(channels)

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([channel(states, mask) for channel in self.channels], dim=-1)  # equation 10


def weighted_loss(logits: Tensor, targets: Tensor, class_weights: Tensor, focus: float) -> Tensor:
    """Equation 11 with a focal term: for a sure label, β · weight · (1 − p)^focus · −log p.

    For a teacher's probabilities, 1 − p becomes the distance from them and −log p the divergence.
    """
    logarithms = logits.float().log_softmax(dim=1)
    divergence = functional.kl_div(logarithms, targets, reduction="none").sum(dim=1)
    distance = (logarithms.exp() - targets).abs().sum(dim=1) / 2
    weights = BETA * (targets * class_weights).sum(dim=1)
    return (weights * distance.clamp(min=1e-6) ** focus * divergence).mean()


class CstSca(EncoderModel[CstScaSettings]):
    settings_class = CstScaSettings

    def _network(self, encoder: Encoder) -> EncoderNetwork:
        if self.settings.channels == "none":
            return super()._network(encoder)
        return CstScaNetwork(encoder, len(self.classes_), self.settings)

    def _start(self, messages: pd.DataFrame, progress: Progress) -> None:
        super()._start(messages, progress.part(0, 0.2).within(progress.seconds_left / 2))
        progress(N_("Mining sentiment words"), 0.2)
        rng = np.random.default_rng(self.seed)
        texts = joined(messages.iloc[rng.permutation(len(messages))[:_MOST_MINED]])
        knowledge = SentimentKnowledge(texts, self.preparation)
        self.findings_ |= knowledge.findings()
        if count := math.ceil(self.settings.pretraining * len(texts)):
            # Less than a whole pass goes to the texts that hold a sentiment word.
            order = np.argsort([not mentions for mentions in knowledge.mentions], kind="stable")
            rows = np.resize(order, count)
            cut = self.tokens_.cut([texts[row] for row in rows], self.settings.max_tokens)
            puzzles = [
                puzzle(text, knowledge.mentions[row], self.tokens_.mask, rng)
                for row, text in zip(rows, cut, strict=True)
            ]
            pretrain(self.network_.encoder, puzzles, self.settings, rng, progress.part(0.2, 1))

    def _criterion(self, logits: Tensor, targets: Tensor, class_weights: Tensor) -> Tensor:
        return weighted_loss(logits, targets, class_weights, self.settings.focus)
