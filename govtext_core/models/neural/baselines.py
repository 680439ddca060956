"""The networks that the papers compare themselves with."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from govtext_core.models.neural.btcam import BtcamSettings
from govtext_core.models.neural.layers import (
    AttentionPool,
    Bidirectional,
    Convolution,
    Embedded,
    last_states,
    max_pool,
    mean_pool,
)
from govtext_core.models.neural.network import Network
from govtext_core.models.neural.words import WordModel, WordSettings

_WIDTH = 128
_PAIR_BUCKETS = 50_021


class BaselineSettings(WordSettings, frozen=True):
    paper: ClassVar[dict[str, Any]] = BtcamSettings.paper  # they are that paper's baselines


class FastTextNetwork(Network):
    def __init__(self, embedding: nn.Embedding, classes: int, dropout: float) -> None:
        super().__init__(embedding, embedding.embedding_dim, classes, dropout)
        self.pairs = nn.Embedding(_PAIR_BUCKETS, embedding.embedding_dim, sparse=embedding.sparse)
        nn.init.zeros_(self.pairs.weight)

    def embed(self, fields: list[Tensor]) -> list[Embedded]:
        ids, ((words, mask),) = fields[0], super().embed(fields)
        previous = functional.pad(ids[:, :-1], (1, 0))
        return [Embedded(words + self.pairs((previous * 14_918_087 + ids) % _PAIR_BUCKETS), mask)]

    def features(self, inputs: list[Embedded]) -> Tensor:
        return mean_pool(*inputs[0])


class TextCnnNetwork(Network):
    def __init__(self, embedding: nn.Embedding, classes: int, dropout: float) -> None:
        super().__init__(embedding, 3 * _WIDTH, classes, dropout)
        self.filters = nn.ModuleList(Convolution(embedding.embedding_dim, _WIDTH, size) for size in (2, 3, 4))

    def features(self, inputs: list[Embedded]) -> Tensor:
        ((words, mask),) = inputs
        return torch.cat([max_pool(filters(words, mask), mask) for filters in self.filters], dim=-1).relu()


class TextRnnNetwork(Network):
    def __init__(self, embedding: nn.Embedding, classes: int, dropout: float) -> None:
        super().__init__(embedding, 2 * _WIDTH, classes, dropout)
        self.context = Bidirectional(embedding.embedding_dim, _WIDTH)

    def features(self, inputs: list[Embedded]) -> Tensor:
        return last_states(self.context(*inputs[0]), inputs[0].mask)


class BilstmAttentionNetwork(TextRnnNetwork):
    def __init__(self, embedding: nn.Embedding, classes: int, dropout: float) -> None:
        super().__init__(embedding, classes, dropout)
        self.attention = AttentionPool(2 * _WIDTH)

    def features(self, inputs: list[Embedded]) -> Tensor:
        return self.attention(self.context(*inputs[0]), inputs[0].mask)


class DpcnnNetwork(Network):
    """Region embedding, then blocks of two convolutions with a shortcut, halving the text between them."""

    def __init__(self, embedding: nn.Embedding, classes: int, dropout: float) -> None:
        super().__init__(embedding, _WIDTH, classes, dropout)
        self.region = Convolution(embedding.embedding_dim, _WIDTH, 3)
        self.firsts = nn.ModuleList(Convolution(_WIDTH, _WIDTH, 3) for _ in range(4))
        self.seconds = nn.ModuleList(Convolution(_WIDTH, _WIDTH, 3) for _ in range(4))

    def features(self, inputs: list[Embedded]) -> Tensor:
        values, mask = self.region(*inputs[0]), inputs[0].mask
        for first, second in zip(self.firsts, self.seconds, strict=True):
            values = values + second(first(values.relu(), mask).relu(), mask)
            floored = values.masked_fill(~mask.unsqueeze(-1), -1e4).transpose(1, 2)
            values, mask = functional.max_pool1d(floored, 3, 2, padding=1).transpose(1, 2), mask[:, ::2]
        return max_pool(values, mask)


class Baseline(WordModel[BaselineSettings]):
    settings_class = BaselineSettings
    architecture: ClassVar[type[FastTextNetwork | TextCnnNetwork | TextRnnNetwork | DpcnnNetwork]]

    def _network(self, embedding: nn.Embedding) -> Network:
        return self.architecture(embedding, len(self.classes_), self.settings.dropout)


class FastText(Baseline):
    architecture = FastTextNetwork
    words_per_second = 150_000


class TextCnn(Baseline):
    architecture = TextCnnNetwork


class TextRnn(Baseline):
    architecture = TextRnnNetwork


class BilstmAttention(Baseline):
    architecture = BilstmAttentionNetwork


class Dpcnn(Baseline):
    architecture = DpcnnNetwork
