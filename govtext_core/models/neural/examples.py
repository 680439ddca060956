"""Token ids, kept on the device and cut into batches of like length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from govtext_core.pretrained.tokens import PADDING

Ids = Sequence[int]


class Batch(NamedTuple):
    rows: Tensor  # places among the examples
    fields: list[Tensor]  # (batch, positions) for each of the network's inputs


@dataclass(frozen=True)
class Examples:
    fields: list[Tensor]
    lengths: np.ndarray  # (fields, rows); it stays on the host, so that trimming needs no synchronisation

    @classmethod
    def of(cls, fields: Sequence[Sequence[Ids]], device: torch.device) -> "Examples":
        lengths = np.array([[len(ids) for ids in field] for field in fields])
        tensors = []
        for field, sizes in zip(fields, lengths, strict=True):
            padded = np.full((len(field), sizes.max(initial=1)), PADDING, dtype=np.int32)
            padded[np.arange(padded.shape[1]) < sizes[:, None]] = list(chain.from_iterable(field))
            tensors.append(torch.from_numpy(padded).to(device))
        return cls(tensors, lengths)

    def __len__(self) -> int:
        return self.lengths.shape[1]

    def batches(
        self, size: int, rng: np.random.Generator | None = None, few_shapes: bool = False
    ) -> Iterator[Batch]:
        """Yields batches in order of length, or shuffled if there is a generator.

        With `few_shapes` they keep some padding, so that the same few shapes come round again.
        """
        # The jitter gives a message new batch-mates in every epoch.
        jitter = rng.uniform(0.9, 1.1, len(self)) if rng else 1
        order = np.argsort(self.lengths.sum(axis=0) * jitter, kind="stable")
        order_on_device = torch.from_numpy(order).to(self.fields[0].device)
        starts = np.arange(0, len(self), size)
        widths = np.maximum.reduceat(self.lengths[:, order], starts, axis=1).clip(1).T
        if few_shapes:
            widths = _rounded(widths)
        for number in rng.permutation(len(starts)) if rng else range(len(starts)):
            rows = order_on_device[starts[number] : starts[number] + size]
            fields = zip(self.fields, widths[number].tolist(), strict=True)
            yield Batch(rows, [ids[rows, :width].long() for ids, width in fields])


def _rounded(widths: np.ndarray) -> np.ndarray:
    """Rounds widths up to 8, 12, 16, 24, 32, 48 and so on."""
    step = 2 ** np.floor(np.log2(widths.clip(8)) - 1)
    return (np.ceil(widths.clip(8) / step) * step).astype(int)
