"""What the neural models share: fitting, predicting, explaining and saving."""

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from safetensors.torch import load_model, save_file
from torch import Tensor, nn
from torch.nn import functional

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, balanced_weights
from govtext_core.models.neural.distillation import Teacher
from govtext_core.models.neural.examples import Batch, Examples, Ids
from govtext_core.models.neural.layers import Embedded
from govtext_core.models.neural.subwords import Subwords
from govtext_core.models.neural.trainer import Schedule, train_network
from govtext_core.pretrained.devices import Shrinking, torch_device
from govtext_core.pretrained.tokens import PADDING
from govtext_core.progress import Progress
from govtext_core.text.preparation import joined

WEIGHTS = "network.safetensors"


class NetworkSettings(Schedule, frozen=True):
    dropout: float = Field(0.1, ge=0, lt=1, title=N_("Dropout"))
    balanced: bool = Field(False, title=N_("Weigh all classes equally"))
    teaching: int = Field(0, ge=0, le=50, title=N_("Excerpts per message that the linear model teaches from"))


class Network(nn.Module):
    """An architecture: ids become vectors, `features` pools them, and a linear layer gives the classes."""

    def __init__(self, embedding: nn.Module, feature_width: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.embedding = embedding
        self.subwords: Subwords | None = None
        self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(feature_width, classes))

    def embed(self, fields: list[Tensor]) -> list[Embedded]:
        if self.subwords is None:
            return [Embedded(self.embedding(ids), ids != PADDING) for ids in fields]
        return [
            Embedded(self.embedding(ids) + self.subwords(ngrams, owners, ids.shape[1]), ids != PADDING)
            for ids, ngrams, owners in zip(fields[::3], fields[1::3], fields[2::3], strict=True)
        ]

    def features(self, inputs: list[Embedded]) -> Tensor:
        raise NotImplementedError

    def forward(self, fields: list[Tensor]) -> Tensor:
        return self.head(self.features(self.embed(fields)))


S = TypeVar("S", bound=NetworkSettings)


class NetworkModel(Model[S]):
    network_: Network

    @abstractmethod
    def _start(self, messages: pd.DataFrame, progress: Progress) -> None:
        """Make `network_`, on the device, with whatever is learned from these texts before their labels."""

    @abstractmethod
    def _ids(self, messages: pd.DataFrame) -> list[list[Ids]]:
        """Returns each message's token ids, for each of the network's inputs."""

    @abstractmethod
    def _spans(self, messages: pd.DataFrame) -> list[list[list[tuple[int, int]]]]:
        """Returns where each token of `_ids` lies in `joined(messages)`."""

    @property
    def _device(self) -> torch.device:
        return torch_device(self.device)

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut | None:
        torch.manual_seed(self.seed)
        rng = np.random.default_rng(self.seed)
        originals = train[~train["is_copy"]]
        self._start(
            pd.concat([originals, unlabelled]), progress.part(0, 0.15).within(progress.seconds_left / 4)
        )
        class_weights = np.ones(len(self.classes_), dtype=np.float32)
        if self.settings.balanced:
            class_weights = balanced_weights(self.targets(train), len(self.classes_))
        teacher = None
        if self.settings.teaching:
            teacher = Teacher(self.preparation, self.seed, train, unlabelled)
            self._prime(teacher)
        ids = self._ids(train)
        answers = np.eye(len(self.classes_), dtype=np.float32)[self.targets(train)]
        excerpt_count = self.settings.teaching * len(originals)
        # One table for all epochs, which a recorded step goes on reading: the excerpts' rows are refilled.
        targets = torch.zeros(len(train) + excerpt_count, len(self.classes_), device=self._device)
        targets[: len(train)] = torch.from_numpy(teacher.softened(answers) if teacher else answers)
        weights = torch.from_numpy(class_weights).to(self._device)
        unchanging = None if teacher else Examples.of(ids, self._device)

        def next_examples() -> Examples:
            if unchanging:
                return unchanging
            assert teacher
            excerpts, probabilities = teacher.excerpts(excerpt_count, rng)
            targets[len(train) :] = torch.from_numpy(probabilities)
            fields = [own + more for own, more in zip(ids, self._ids(excerpts), strict=True)]
            return Examples.of(fields, self._device)

        def loss(batch: Batch) -> Tensor:
            return self._criterion(self.network_(batch.fields), targets[batch.rows], weights)

        validate = self._validator(validation)
        train_network(
            self.network_, self.settings, loss, next_examples, validate, rng, progress.part(0.15, 1)
        )
        return None

    def _prime(self, teacher: Teacher) -> None:
        """Take from the teacher whatever can be had before the first step."""

    def _criterion(self, logits: Tensor, targets: Tensor, class_weights: Tensor) -> Tensor:
        """`targets` are probabilities."""
        return functional.cross_entropy(logits, targets, class_weights)

    def _validator(self, validation: pd.DataFrame) -> Callable[[], dict[str, float]]:
        if validation.empty:
            return dict
        examples, targets = self._examples(validation), torch.from_numpy(self.targets(validation))

        def validate() -> dict[str, float]:
            logits = self._apply(self.network_, examples)
            return {
                "validation_loss": functional.cross_entropy(logits, targets).item(),
                "validation_accuracy": (logits.argmax(dim=1) == targets).float().mean().item(),
            }

        return validate

    def _examples(self, messages: pd.DataFrame) -> Examples:
        return Examples.of(self._ids(messages), self._device)

    @torch.no_grad()
    def _apply(self, function: Callable[[list[Tensor]], Tensor], examples: Examples) -> Tensor:
        def in_batches(size: int) -> Tensor:
            rows, outputs = zip(
                *((batch.rows, function(batch.fields)) for batch in examples.batches(size)), strict=True
            )
            return torch.cat(outputs).cpu()[torch.cat(rows).cpu().argsort()]

        return Shrinking().run(in_batches, self._prediction_batch)

    @property
    def _prediction_batch(self) -> int:
        return 64 if self._device.type == "cpu" else 256

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return self._apply(self.network_, self._examples(messages)).double().softmax(dim=1).numpy()

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        network = self.network_
        return self._apply(
            lambda fields: network.features(network.embed(fields)), self._examples(messages)
        ).numpy()

    def character_weights(self, messages: pd.DataFrame, classes: np.ndarray) -> list[np.ndarray]:
        spans, examples = self._spans(messages), self._examples(messages)
        explained = torch.from_numpy(classes).to(self._device).unsqueeze(1)

        def in_batches(size: int) -> list[np.ndarray]:
            weights = [np.zeros(len(text), dtype=np.float32) for text in joined(messages)]
            for batch in examples.batches(size):
                for field_spans, shares in zip(
                    spans, self._token_shares(batch, explained[batch.rows]), strict=True
                ):
                    for row, row_shares in zip(batch.rows.tolist(), shares.tolist(), strict=True):
                        for (start, end), share in zip(field_spans[row], row_shares, strict=False):
                            weights[row][start:end] += share / max(end - start, 1)
            return weights

        return Shrinking().run(in_batches, self._prediction_batch // 4)

    def _token_shares(self, batch: Batch, classes: Tensor) -> list[Tensor]:
        """Returns gradient times input, for each given class's lead over the others."""
        inputs = [
            Embedded(vectors.detach().requires_grad_(), mask)
            for vectors, mask in self.network_.embed(batch.fields)
        ]
        logits = self.network_.head(self.network_.features(inputs))
        lead = (logits.gather(1, classes).squeeze(1) - logits.mean(dim=1)).sum()
        vectors = [field.vectors for field in inputs]
        gradients = torch.autograd.grad(lead, vectors, materialize_grads=True)
        return [(gradient * field).sum(dim=-1) for gradient, field in zip(gradients, vectors, strict=True)]

    def save(self, folder: Path) -> None:
        # A weight with two names is written once. Each is copied out, since on CUDA a recurrent layer's
        # weights are views of one buffer, which safetensors refuses.
        named = {tensor: name for name, tensor in self.network_.state_dict(keep_vars=True).items()}
        copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for tensor, name in named.items()}
        save_file(copies, folder / WEIGHTS)

    def _load_weights(self, network: Network, folder: Path) -> None:
        load_model(network, folder / WEIGHTS)
        self.network_ = network.to(self._device).eval()
