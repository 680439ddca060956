"""Models that read with a transformer encoder. The plainest is the baseline: the encoder, fine-tuned."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from torch import Tensor

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut
from govtext_core.models.encoders.budget import (
    Workload,
    gigabytes,
    layer_weights,
    speed,
    training_gain,
    workloads,
)
from govtext_core.models.encoders.transformer import Encoder, PretrainedEncoder, SmallEncoder, read_config
from govtext_core.models.neural.examples import Ids
from govtext_core.models.neural.layers import Embedded, mean_pool
from govtext_core.models.neural.network import Network, NetworkModel, NetworkSettings
from govtext_core.pretrained.devices import hardware
from govtext_core.pretrained.hub import SMALL, fetch
from govtext_core.pretrained.tokens import SHIFT, Tokenised, Tokens
from govtext_core.progress import Progress
from govtext_core.text.preparation import joined
from govtext_core.text.vectors import word_vectors

_USUAL_SECONDS = 27 * 60  # for a pretrained encoder with no deadline: half an hour, less a margin
_SMALL_LAYERS, _SMALL_EPOCHS = 1, 6
_BASE_WIDTH, _BASE_LAYERS = 768, 12  # BERT's
_VALIDATION, _TEST = 0.1, 0.3  # their usual sizes, beside the training rows
_SAMPLE = 50_000  # texts that are enough to learn a vocabulary from


class EncoderSettings(NetworkSettings, frozen=True):
    encoder: str = Field(SMALL, min_length=1, title=N_("Encoder: small, a folder, or a Hugging Face name"))
    layers: int = Field(0, ge=0, le=48, title=N_("Encoder layers to keep (0: as many as fit the time)"))
    trained_layers: int = Field(
        0, ge=0, le=48, title=N_("Upper layers of a pretrained encoder to train (0: as many as fit the time)")
    )
    max_tokens: int = Field(128, ge=8, le=512, title=N_("Tokens read from a message's head and tail"))
    encoder_rate: float = Field(7e-5, gt=0, le=0.01, title=N_("Learning rate of a pretrained encoder"))
    vector_size: int = Field(128, ge=8, le=1024, multiple_of=8, title=N_("Width of the small encoder"))
    teaching: int = Field(3, ge=0, le=50, title=N_("Excerpts per message that teach the small encoder"))
    epochs: int = Field(
        0, ge=0, le=1000, title=N_("Epochs (0: to suit the encoder, the corpus and the time)")
    )
    batch_size: int = Field(32, ge=1, le=4096, title=NetworkSettings.model_fields["batch_size"].title)
    learning_rate: float = Field(2e-3, gt=0, le=1, title=NetworkSettings.model_fields["learning_rate"].title)
    dropout: float = Field(0.1, ge=0, lt=1, title=NetworkSettings.model_fields["dropout"].title)

    paper: ClassVar[dict[str, Any]] = {
        "layers": 48,  # all of them
        "trained_layers": 48,
        "max_tokens": 256,
        "epochs": 8,
        "batch_size": 8,
        "learning_rate": 5e-5,
        "encoder_rate": 5e-5,
        "teaching": 0,
    }

    def epochs_for(self, messages: int, classes: int) -> int:
        """A pretrained encoder needs a few hundred steps, whatever the corpus, and more for more classes."""
        if self.epochs or self.encoder == SMALL:
            return self.epochs or _SMALL_EPOCHS
        return min(max(round((280 + 10 * classes) * self.batch_size / max(messages, 1)), 2), 10)

    def passes(self, epochs: int) -> float:
        """Returns how often the encoder reads each text."""
        return epochs

    def weights_above(self, width: int) -> int:
        """Counts the weights that each token meets after the encoder."""
        return 0

    def operations(self, workload: Workload, width: int, gain: float = 1) -> float:
        """Counts operations for each training token. A weight costs two to read, and four more to train.

        Those of training count `gain` times less, being so much quicker.
        """
        reading = 2 * layer_weights(width) * workload.layers
        one_pass = reading + 4 * layer_weights(width) * workload.trained_layers
        training = self.passes(workload.epochs) * one_pass + 6 * workload.epochs * self.weights_above(width)
        return training / gain + (_VALIDATION * (workload.epochs + 1) + _TEST) * reading

    def workload_within(
        self,
        operations: float,
        epochs: int,
        depth: int,
        width: int,
        gain: float = 1,
        memory: float = math.inf,
    ) -> Workload:
        """The most that these operations a token and gigabytes allow, or else the least. Settings hold."""
        depth = min(self.layers or depth, depth)
        for offered in workloads(epochs, depth):
            layers = depth if self.layers else offered.layers
            trained = min(self.trained_layers or offered.trained_layers, layers)
            workload = Workload(self.epochs or offered.epochs, layers, trained)
            if self.operations(workload, width, gain) <= operations and gigabytes(workload, width) <= memory:
                break
        return workload


class EncoderNetwork(Network):
    def __init__(self, encoder: Encoder, feature_width: int, classes: int, dropout: float) -> None:
        super().__init__(encoder.tokens, feature_width, classes, dropout)
        self.encoder = encoder

    def embed(self, fields: list[Tensor]) -> list[Embedded]:
        """The encoder's output. Explanations start here, as its normalising blurs gradients at its input."""
        return [Embedded(self.encoder(vectors, mask), mask) for vectors, mask in super().embed(fields)]

    def features(self, inputs: list[Embedded]) -> Tensor:
        return self.pool(*inputs[0])

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        # The start token sums up a text only in the top layers, which are often left out.
        return mean_pool(states, mask)


S = TypeVar("S", bound=EncoderSettings)


class EncoderModel(NetworkModel[S]):
    """After `fit`, the settings say what was used: the layers, the epochs, and a folder's name alone."""

    network_: EncoderNetwork
    tokens_: Tokens

    def _network(self, encoder: Encoder) -> EncoderNetwork:
        return EncoderNetwork(encoder, encoder.width, len(self.classes_), self.settings.dropout)

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut | None:
        self._pretrained: Encoder | None = None
        if self.settings.encoder != SMALL:
            self._pretrained = self._read_pretrained(train, progress.part(0, 0.03))
            self._forget_path()
            progress = progress.within(0.8 * progress.seconds_left)  # reading held-out rows is slow too
        self._settle(epochs=self.settings.epochs_for(len(train), len(self.classes_)))
        return super()._fit(train, validation, unlabelled, progress.part(0.03, 1))

    def _forget_path(self) -> None:
        if (folder := Path(self.settings.encoder).expanduser()).is_dir():
            self._settle(encoder=f"{folder.resolve().name}/")

    def _settle(self, **values: object) -> None:
        self.settings = self.settings.model_copy(update=values)

    def _read_pretrained(self, train: pd.DataFrame, progress: Progress) -> Encoder:
        # Whole minutes, so that a second more or less before this point does not change the model.
        seconds = _USUAL_SECONDS if math.isinf(progress.deadline) else progress.seconds_left // 60 * 60
        name = self.settings.encoder
        folder = fetch(name, progress)
        progress(N_("Loading the pretrained model"), 1)
        config = read_config(folder, name)
        self.tokens_ = Tokens.pretrained(folder, name, config)
        self._settle(max_tokens=min(self.settings.max_tokens, config.max_position_embeddings - 2))
        workload = self._affordable(train, config.num_hidden_layers, config.hidden_size, seconds)
        # The linear model knows less than a pretrained encoder, so it does not teach one.
        self._settle(**workload._asdict(), teaching=0)
        config.num_hidden_layers = workload.layers
        encoder = PretrainedEncoder.read(folder, name, config)
        encoder.train_only_top(workload.trained_layers)
        encoder.rate_factor = self.settings.encoder_rate / self.settings.learning_rate
        return encoder

    def _affordable(self, train: pd.DataFrame, depth: int, width: int, seconds: float) -> Workload:
        (sample,) = self._ids(train.iloc[:: len(train) // 2000 + 1])
        tokens = len(train) * float(np.mean(list(map(len, sample))))
        machine = hardware(self.device)
        operations = seconds * speed(machine.is_gpu, torch.get_num_threads()) / tokens
        epochs = self.settings.epochs_for(len(train), len(self.classes_))
        memory = (machine.gigabytes or math.inf) / 2  # the rest is for a batch
        gain = training_gain(machine.is_gpu)
        return self.settings.workload_within(operations, epochs, depth, width, gain, memory)

    def _start(self, messages: pd.DataFrame, progress: Progress) -> None:
        encoder = self._pretrained or self._small_encoder(messages, progress)
        self.network_ = self._network(encoder).to(self._device)

    def _small_encoder(self, messages: pd.DataFrame, progress: Progress) -> Encoder:
        messages = messages.iloc[:: len(messages) // _SAMPLE + 1]
        self.tokens_ = Tokens.learn(joined(messages))
        self._settle(layers=min(self.settings.layers or _SMALL_LAYERS, 4))
        encoder = SmallEncoder(len(self.tokens_), self.settings.vector_size, self.settings.layers)
        # A small corpus gives poor token vectors to start from, and few steps in which to mend them.
        encoder.tokens.rate_factor = min(max(8000 / len(messages), 1.0), 20.0)
        table = encoder.tokens.table.weight.data.mul_(0.2)
        sentences = [list(map(str, ids[1:-1])) for ids in self._ids(messages)[0]]
        known, vectors = word_vectors(sentences, encoder.width, self.seed, progress=progress)
        if len(known) > 1:
            vectors = vectors - vectors.mean(axis=0)
            table[[int(token) - SHIFT for token in known]] = torch.from_numpy(vectors / vectors.std())
        return encoder

    def _cut(self, messages: pd.DataFrame) -> Iterator[Tokenised]:
        return self.tokens_.cut(joined(messages), self.settings.max_tokens)

    def _ids(self, messages: pd.DataFrame) -> list[list[Ids]]:
        return [[text.ids for text in self._cut(messages)]]

    def _spans(self, messages: pd.DataFrame) -> list[list[list[tuple[int, int]]]]:
        return [[text.spans for text in self._cut(messages)]]

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.tokens_.save(folder)
        (folder / "encoder.json").write_text(json.dumps(self.network_.encoder.description), "utf-8")

    def load(self, folder: Path) -> None:
        self.tokens_ = Tokens.load(folder)
        encoder = Encoder.described(json.loads((folder / "encoder.json").read_bytes()))
        self._load_weights(self._network(encoder), folder)

    @classmethod
    def seconds(cls, settings: S, messages: int, characters: float, on_gpu: bool) -> float:
        """A pretrained encoder is taken to be of BERT's size, and a token to be one character."""
        rate, epochs = speed(on_gpu, 2), settings.epochs_for(messages, 2)
        tokens = max(messages * min(characters + 2, settings.max_tokens), 1)
        if settings.encoder == SMALL:
            tokens += messages * settings.teaching * min(characters, 50)
            width, layers = settings.vector_size, min(settings.layers or _SMALL_LAYERS, 4)
            workload, gain = Workload(epochs, layers, layers), 1.0
            rate /= 2  # small matrices keep no processor busy
        else:
            width, gain = _BASE_WIDTH, training_gain(on_gpu)
            workload = settings.workload_within(
                _USUAL_SECONDS * rate / tokens, epochs, _BASE_LAYERS, width, gain
            )
        return 20 + tokens * settings.operations(workload, width, gain) / rate


class FineTunedEncoder(EncoderModel[EncoderSettings]):
    settings_class = EncoderSettings
