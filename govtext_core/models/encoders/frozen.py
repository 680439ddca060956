"""A pretrained encoder that stays as it is, under logistic regression: a member of `best`.

It reads each message once and learns nothing by it, so a CPU can afford many layers, and folds are free.
"""

import time
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from torch import Tensor

from govtext_core.i18n import N_
from govtext_core.models.blending import member_weights
from govtext_core.models.contract import HeldOut, softmax
from govtext_core.models.cross_validation import ALL, Folds
from govtext_core.models.encoders.budget import Workload, layer_weights
from govtext_core.models.encoders.encoder import EncoderModel, EncoderNetwork, EncoderSettings
from govtext_core.models.encoders.transformer import Encoder, PretrainedEncoder
from govtext_core.models.neural.layers import Embedded
from govtext_core.pretrained.tokens import PADDING, Tokenised
from govtext_core.progress import Progress
from govtext_core.text.preparation import joined

_COSTS = (0.003, 0.03)  # few classes do best with the first, and many small ones with the second
_TAIL_SHARE = 0.25  # of the tokens: a message names its subject early
_CHUNK = 256  # messages between reports of progress


class FrozenSettings(EncoderSettings, frozen=True):
    max_tokens: int = Field(96, ge=8, le=512)

    def operations(self, workload: Workload, width: int, gain: float = 1) -> float:
        return 2 * layer_weights(width) * workload.layers  # one reading


class FrozenNetwork(EncoderNetwork):
    encoder: PretrainedEncoder

    def embed(self, fields: list[Tensor]) -> list[Embedded]:
        """The middle layer knows more of the words, and the top one more of the meaning."""
        (ids,) = fields
        with torch.no_grad():
            layers = self.encoder.layers(self.embedding(ids), ids != PADDING)
        return [Embedded(torch.cat([layers[(len(layers) - 1) // 2], layers[-1]], dim=-1), ids != PADDING)]


class Frozen(EncoderModel[FrozenSettings]):
    settings_class = FrozenSettings

    def _network(self, encoder: Encoder) -> EncoderNetwork:
        return FrozenNetwork(encoder, 2 * encoder.width, len(self.classes_), 0)

    def _cut(self, messages: pd.DataFrame) -> Iterator[Tokenised]:
        return self.tokens_.cut(joined(messages), self.settings.max_tokens, _TAIL_SHARE)

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        folds = Folds.of(train, validation, self.classes_, self.seed)
        originals = folds.messages[folds.is_original]  # copies would cost as much, and say the same
        self._assemble(originals, progress.part(0, 0.03))
        self._forget_path()
        vectors = self._read(originals, progress.part(0.03, 0.9))
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + 0.1 * vectors.std()
        vectors = (vectors - centre) / spread
        targets, fold, heads = folds.targets[folds.is_original], folds.fold[folds.is_original], {}
        for done, number in enumerate([ALL, *folds.numbers]):
            progress(N_("Training"), 0.9 + 0.1 * done / (len(folds.numbers) + 1))
            learn = fold != number
            heads[number] = np.array([self._head(vectors[learn], targets[learn], cost) for cost in _COSTS])
        out_of_fold = np.concatenate(
            [vectors[fold == number] @ head[:, :-1] + head[:, -1:] for number, head in heads.items()], axis=1
        )
        shares = member_weights(list(out_of_fold), folds.held_targets)
        head = np.tensordot(shares, heads[ALL], axes=1)
        weights = head[:-1] / spread[:, None]
        state = {"weight": torch.tensor(weights.T), "bias": torch.tensor(head[-1] - centre @ weights)}
        self.network_.head[-1].load_state_dict(state)
        return folds.held_out(softmax(np.tensordot(shares, out_of_fold, axes=1)))

    def _assemble(self, messages: pd.DataFrame, progress: Progress) -> None:
        """Make the network, and again with fewer layers if a trial shows this machine to be too slow."""
        self.network_ = self._network(self._read_pretrained(messages, progress)).to(self._device).eval()
        trial, began = messages.head(_CHUNK // 2), time.monotonic()
        self.embed(trial)
        needed = (time.monotonic() - began) * len(messages) / len(trial)
        if needed > 0.9 * progress.seconds_left and self.settings.layers > 1:
            self._settle(layers=max(int(self.settings.layers * 0.8 * progress.seconds_left / needed), 1))
            self._assemble(messages, progress)

    def _read(self, messages: pd.DataFrame, progress: Progress) -> np.ndarray:
        order, parts = np.argsort([len(text) for text in joined(messages)], kind="stable"), []
        for start in range(0, len(order), _CHUNK):
            progress(N_("Reading with the pretrained model"), start / len(order))
            parts.append(self.embed(messages.iloc[order[start : start + _CHUNK]]))
        return np.vstack(parts)[np.argsort(order)]

    def _head(self, vectors: np.ndarray, targets: np.ndarray, cost: float) -> np.ndarray:
        """Returns a column for each class: its weights, and then its intercept."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        # An average message in every class, barely weighed, gives a column to a class that a fold lacks.
        classes = len(self.classes_)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = LogisticRegression(C=cost, max_iter=40).fit(
                np.pad(vectors, ((0, classes), (0, 0))),
                np.append(targets, range(classes)),
                np.append(np.ones(len(targets)), np.full(classes, 0.1)),
            )
        head = np.vstack([fitted.coef_.T, fitted.intercept_])
        return np.hstack([-head, head]) / 2 if classes == 2 else head
