"""What the neural models share: fitting, predicting, explaining and saving."""

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from torch.nn import functional

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, balanced_weights
from govtext_core.models.neural.distillation import Teacher
from govtext_core.models.neural.examples import Batch, Examples, Ids
from govtext_core.models.neural.layers import Embedded
from govtext_core.models.neural.subwords import Subwords
from govtext_core.models.neural.trainer import Loss, Schedule, train_network
from govtext_core.pretrained.devices import torch_device
from govtext_core.pretrained.tokens import PADDING
from govtext_core.progress import Progress
from govtext_core.text.preparation import joined

WEIGHTS = "network.safetensors"
_PREDICTION_BATCH = 64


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
        """For each of the network's inputs, each message's token ids."""

    @abstractmethod
    def _spans(self, messages: pd.DataFrame) -> list[list[list[tuple[int, int]]]]:
        """Where each token of `_ids` lies in `joined(messages)`."""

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

        def lesson() -> tuple[Examples, Loss]:
            fields, targets = ids, answers
            if teacher:
                excerpts, opinions = teacher.excerpts(self.settings.teaching * len(originals), rng)
                fields = [own + more for own, more in zip(ids, self._ids(excerpts), strict=True)]
                targets = np.vstack([teacher.softened(answers), opinions])
            return Examples.of(fields, self._device), self._loss(targets, class_weights)

        validate = self._validator(validation)
        train_network(self.network_, self.settings, lesson, validate, rng, progress.part(0.15, 1))
        return None

    def _prime(self, teacher: Teacher) -> None:
        """Take from the teacher whatever can be had before the first step."""

    def _loss(self, targets: np.ndarray, class_weights: np.ndarray) -> Loss:
        wanted, weights = (torch.from_numpy(array).to(self._device) for array in (targets, class_weights))
        return lambda batch: self._criterion(self.network_(batch.fields), wanted[batch.rows], weights)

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
        batches = list(examples.batches(_PREDICTION_BATCH))
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):  # a GPU answers as a CPU does
            outputs = torch.cat([function(batch.fields) for batch in batches])
        return outputs[torch.cat([batch.rows for batch in batches]).argsort()].cpu()

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return self._apply(self.network_, self._examples(messages)).double().softmax(dim=1).numpy()

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        network = self.network_
        return self._apply(
            lambda fields: network.features(network.embed(fields)), self._examples(messages)
        ).numpy()

    def character_weights(self, messages: pd.DataFrame) -> list[np.ndarray]:
        weights = [np.zeros(len(text), dtype=np.float32) for text in joined(messages)]
        spans = self._spans(messages)
        for batch in self._examples(messages).batches(_PREDICTION_BATCH // 4):
            for field_spans, shares in zip(spans, self._token_shares(batch), strict=True):
                for row, row_shares in zip(batch.rows.tolist(), shares.tolist(), strict=True):
                    for (start, end), share in zip(field_spans[row], row_shares, strict=False):
                        weights[row][start:end] += share / max(end - start, 1)
        return weights

    def _token_shares(self, batch: Batch) -> list[Tensor]:
        """Gradient times input, of the predicted class's lead over the others."""
        inputs = [
            Embedded(vectors.detach().requires_grad_(), mask)
            for vectors, mask in self.network_.embed(batch.fields)
        ]
        with torch.backends.cudnn.flags(enabled=False):  # cuDNN has no recurrent gradients outside training
            logits = self.network_.head(self.network_.features(inputs))
            lead = (logits.amax(dim=1) - logits.mean(dim=1)).sum()
            vectors = [field.vectors for field in inputs]
            gradients = torch.autograd.grad(lead, vectors, materialize_grads=True)
        return [(gradient * field).sum(dim=-1) for gradient, field in zip(gradients, vectors, strict=True)]

    def save(self, folder: Path) -> None:
        save_model(self.network_, str(folder / WEIGHTS))

    def _load_weights(self, network: Network, folder: Path) -> None:
        load_model(network, folder / WEIGHTS)
        self.network_ = network.to(self._device).eval()
