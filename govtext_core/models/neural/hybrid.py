"""The hybrid model: a CNN on the title, beside a BiLSTM followed by a CNN on the body."""

import re
from typing import Any, ClassVar, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from govtext_core.i18n import N_
from govtext_core.models.neural.layers import Bidirectional, Convolution, Embedded, last_states, max_pool
from govtext_core.models.neural.network import Network
from govtext_core.models.neural.words import Passage, WordModel, WordSettings

_SENTENCE_END = re.compile(r"[。!?]|\.\s|$")


class HybridSettings(WordSettings, frozen=True):
    title_words: int = Field(20, ge=1, le=500, title=N_("Words read from each title"))
    title_reader: Literal["cnn", "bilstm", "none"] = Field("cnn", title=N_("Network on the title"))
    body_reader: Literal["bilstm-cnn", "cnn", "bilstm"] = Field("bilstm-cnn", title=N_("Network on the body"))
    hidden: int = Field(64, ge=8, le=1024, title=N_("LSTM units in each direction"))
    filters: int = Field(192, ge=1, le=2048, title=N_("Convolution filters"))

    paper: ClassVar[dict[str, Any]] = {
        "max_words": 500,
        "title_words": 10,
        "vector_size": 400,
        "hidden": 128,
        "filters": 100,
        "drop_stop_words": True,
        "epochs": 25,
        "patience": 1,
        "batch_size": 64,
        "learning_rate": 1e-3,
        "decay": "none",
        "weight_decay": 0,
        "dropout": 0.25,
        "balanced": True,
        "teaching": 0,
        "spell_rare_words": False,
        "vector_rate": 1,
    }


class Reader(nn.Module):
    """A BiLSTM, a convolution with max pooling, or the one after the other."""

    def __init__(self, kind: str, kernel: int, settings: HybridSettings) -> None:
        super().__init__()
        self.context = Bidirectional(settings.vector_size, settings.hidden) if "bilstm" in kind else None
        width = 2 * settings.hidden if self.context else settings.vector_size
        self.convolution = Convolution(width, settings.filters, kernel) if "cnn" in kind else None
        self.width = settings.filters if self.convolution else width

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        if self.context:
            values = self.context(values, mask)
        if self.convolution:
            return max_pool(
                self.convolution(values, mask), mask
            ).tanh()  # tanh keeps order, so it can go last
        return last_states(values, mask)


class HybridNetwork(Network):
    def __init__(self, embedding: nn.Embedding, classes: int, settings: HybridSettings) -> None:
        readers = [Reader(settings.body_reader, 3, settings)]
        if settings.title_reader != "none":
            readers.append(Reader(settings.title_reader, 5, settings))
        super().__init__(embedding, sum(reader.width for reader in readers), classes, settings.dropout)
        self.readers = nn.ModuleList(readers)

    def features(self, inputs: list[Embedded]) -> Tensor:
        return torch.cat(
            [reader(*field) for reader, field in zip(self.readers, inputs, strict=False)], dim=-1
        )


class Hybrid(WordModel[HybridSettings]):
    settings_class = HybridSettings

    def _passages(self, title: str, body: str) -> list[Passage]:
        """Without a title, the first sentence serves as one."""
        sentence_end = _SENTENCE_END.search(body)
        assert sentence_end
        return [
            Passage(body, len(title) + bool(title), self.settings.max_words),
            Passage(title or body[: sentence_end.end()], 0, self.settings.title_words),
        ]

    def _network(self, embedding: nn.Embedding) -> Network:
        return HybridNetwork(embedding, len(self.classes_), self.settings)
