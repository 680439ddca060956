"""Networks that learn their own word vectors: the vocabulary, and the words that each input reads."""

import json
from abc import abstractmethod
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, TypeVar

import pandas as pd
import torch
from pydantic import Field
from safetensors.numpy import load_file
from torch import nn

from govtext_core.i18n import N_
from govtext_core.models.neural.distillation import Teacher
from govtext_core.models.neural.examples import Ids
from govtext_core.models.neural.network import WEIGHTS, Network, NetworkModel, NetworkSettings
from govtext_core.models.neural.subwords import Subwords
from govtext_core.pretrained.tokens import PADDING
from govtext_core.progress import Progress
from govtext_core.text.language import common_words
from govtext_core.text.normalising import normalise
from govtext_core.text.preparation import joined
from govtext_core.text.vectors import word_vectors

_UNKNOWN = 1
_LEANING = 0.3  # the spread of a word's first vector that comes from the teacher
_MEANING = 0.3  # and from word2vec, when it has had text enough
_MOST_WORDS = 100_000
_LONGEST_WORD = 24  # anything longer is a link or an identifier, which a saved model should not hold


class WordSettings(NetworkSettings, frozen=True):
    max_words: int = Field(128, ge=1, le=5000, title=N_("Words read from each message"))
    vector_size: int = Field(128, ge=4, le=1024, title=N_("Size of word vectors"))
    vectors: Literal["fine-tuned", "static", "random"] = Field("fine-tuned", title=N_("Word vectors"))
    # A rare word gets few steps, so they have to be long.
    vector_rate: float = Field(3.0, gt=0, le=100, title=N_("Learning rate of word vectors, as a multiple"))
    min_count: int = Field(3, ge=1, title=N_("Different messages that a word must be in"))
    spell_rare_words: bool = Field(True, title=N_("Read a rare Chinese word as its characters"))
    drop_stop_words: bool = Field(False, title=N_("Drop stop words and punctuation"))
    teaching: int = Field(3, ge=0, le=50, title=NetworkSettings.model_fields["teaching"].title)
    # Off until it has run on a card: a recording that fails would lose the training.
    cuda_graphs: bool = Field(False, title=N_("On a GPU, replay steps as CUDA graphs (untested)"))

    @property
    def is_graphed(self) -> bool:
        return self.cuda_graphs


class Passage(NamedTuple):
    text: str
    offset: int  # of the text within the joined message
    max_words: int


class WordEmbedding(nn.Embedding):
    rate_factor: float


S = TypeVar("S", bound=WordSettings)


class WordModel(NetworkModel[S]):
    vocabulary_: dict[str, int]
    words_per_second: ClassVar[float] = 25_000  # in training, on two cores

    @abstractmethod
    def _network(self, embedding: nn.Embedding) -> Network: ...

    def _passages(self, title: str, body: str) -> list[Passage]:
        """Returns the text for each of the network's inputs. A mark shows where the title ends."""
        return [Passage(f"{title}¶{body}" if title else body, 0, self.settings.max_words)]

    def _start(self, messages: pd.DataFrame, progress: Progress) -> None:
        sentences = [self.preparation.segmenter.words(text[:2000]) for text in joined(messages)]
        self._know(["¶", *self._frequent(sentences, messages["group"])])
        sentences = list(map(self._spelt, sentences))
        self._know(
            ["¶", *self._frequent(sentences, messages["group"])]
        )  # again, now with the characters of the rare words
        embedding = self._embedding()
        if self.settings.vectors != "random":
            size, least = self.settings.vector_size, self.settings.min_count
            words, vectors = word_vectors(sentences, size, self.seed, least, progress)
            known = [at for at, word in enumerate(words) if word in self.vocabulary_]
            if len(known) > 1:
                vectors = vectors[known] - vectors[known].mean(axis=0)
                spread = _MEANING * min(1, 0.3 + sum(map(len, sentences)) / 500_000)
                rows = [self.vocabulary_[words[at]] for at in known]
                embedding.weight.data[rows] = torch.from_numpy(spread * vectors / vectors.std())
        embedding.weight.requires_grad = self.settings.vectors != "static"
        self.network_ = self._network(embedding).to(self._device)

    def _prime(self, teacher: Teacher) -> None:
        """Each word's vector starts out leaning towards the classes that the word speaks for."""
        if self.settings.vectors == "fine-tuned":
            leanings = torch.from_numpy(teacher.leanings(list(self.vocabulary_)))
            directions = nn.init.orthogonal_(torch.empty(leanings.shape[1], self.settings.vector_size))
            shift = leanings @ directions
            weight = self.network_.get_parameter("embedding.weight")
            weight.data[_UNKNOWN + 1 :] += (_LEANING * shift / shift.std().clamp(min=1e-6)).to(weight.device)
            if teacher.reads_short_chinese:
                subwords = Subwords.taught_by(teacher.model, self.settings.vector_size, self._is_sparse)
                self.network_.subwords = subwords.to(weight.device)

    def _frequent(self, sentences: list[list[str]], groups: pd.Series) -> list[str]:
        """Counts different messages, so that a name which one writer repeats is not saved with the model."""
        by_group = defaultdict[int, dict[str, None]](dict)
        for group, words in zip(groups.tolist(), sentences, strict=True):
            by_group[group].update(dict.fromkeys(words))
        counts = Counter(chain.from_iterable(by_group.values())).most_common(_MOST_WORDS)
        return [
            word for word, count in counts if count >= self.settings.min_count and len(word) <= _LONGEST_WORD
        ]

    def _know(self, words: list[str]) -> None:
        self.vocabulary_ = {word: number for number, word in enumerate(dict.fromkeys(words), _UNKNOWN + 1)}
        self._stop_words = set(normalise(self.preparation.stop_words))
        if self.settings.drop_stop_words:
            self._stop_words |= common_words(self.preparation.language)

    def _spelt(self, words: list[str]) -> list[str]:
        """Without stop words, and with each rare Chinese word as its characters, which carry meaning too."""
        known, dropped = self.vocabulary_, self._stop_words
        if self.settings.drop_stop_words:
            words = [word for word in words if word[0].isalnum()]
        if not self.settings.spell_rare_words:
            return [word for word in words if word not in dropped]
        return [
            token
            for word in words
            if word not in dropped
            for token in ((word,) if word in known or word < "\u3400" else word)
        ]

    def _tokens(self, passage: Passage) -> list[str]:
        reach = passage.max_words * (4 if self.preparation.language == "zh" else 12) + 100
        return self._spelt(self.preparation.segmenter.words(passage.text[:reach]))[: passage.max_words]

    def _inputs(self, messages: pd.DataFrame) -> list[tuple[Passage, ...]]:
        return list(
            zip(*map(self._passages, messages["title"].tolist(), messages["body"].tolist()), strict=True)
        )

    def _ids(self, messages: pd.DataFrame) -> list[list[Ids]]:
        number, fields = self.vocabulary_.get, list[list[Ids]]()
        for passages in self._inputs(messages):
            texts, tokens = [passage.text for passage in passages], list(map(self._tokens, passages))
            fields.append([[number(token, _UNKNOWN) for token in own] for own in tokens])
            if self.network_.subwords:
                fields += self.network_.subwords.ids(texts, list(map(_locate, texts, tokens)))
        return fields

    def _spans(self, messages: pd.DataFrame) -> list[list[list[tuple[int, int]]]]:
        return [
            [_locate(passage.text, self._tokens(passage), passage.offset) for passage in passages]
            for passages in self._inputs(messages)
        ]

    @property
    def _is_sparse(self) -> bool:
        """On a CPU, updating only a batch's words is much faster; on a GPU it would force synchronisation."""
        return self._device.type == "cpu"

    def _embedding(self) -> nn.Embedding:
        size = len(self.vocabulary_) + _UNKNOWN + 1
        embedding = WordEmbedding(size, self.settings.vector_size, PADDING, sparse=self._is_sparse)
        embedding.rate_factor = self.settings.vector_rate
        embedding.weight.data *= 0.1
        return embedding

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "vocabulary.json").write_text(
            json.dumps(list(self.vocabulary_), ensure_ascii=False), "utf-8"
        )

    def load(self, folder: Path) -> None:
        self._know(json.loads((folder / "vocabulary.json").read_bytes()))
        network = self._network(self._embedding())
        if (buckets := load_file(folder / WEIGHTS).get("subwords.buckets")) is not None:
            network.subwords = Subwords(buckets, self.settings.vector_size, self._is_sparse)
        self._load_weights(network, folder)

    @classmethod
    def seconds(cls, settings: S, messages: int, characters: float, on_gpu: bool) -> float:
        words = min(characters / 2, settings.max_words) + settings.teaching * min(characters / 2, 35)
        speed = cls.words_per_second * (15 if on_gpu else 1)
        return 5 + 30 * (settings.vectors != "random") + settings.epochs * messages * words / speed


def _locate(text: str, tokens: list[str], offset: int = 0) -> list[tuple[int, int]]:
    spans, end = [], 0
    for token in tokens:
        end = text.index(token, end) + len(token)
        spans.append((offset + end - len(token), offset + end))
    return spans
