"""Layers that networks share. They take (batch, positions, width) and a mask that is false on padding."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional


class Embedded(NamedTuple):
    vectors: Tensor
    mask: Tensor


def zero_padding(values: Tensor, mask: Tensor) -> Tensor:
    return values * mask.unsqueeze(-1)


def max_pool(values: Tensor, mask: Tensor) -> Tensor:
    """Returns the maximum over positions, or zero for an empty text."""
    floor = (~mask).unsqueeze(-1) * -1e4  # adding is cheaper than filling, forwards and backwards
    return (values + floor.to(values.dtype)).max(dim=1).values * mask.any(dim=1, keepdim=True)


def mean_pool(values: Tensor, mask: Tensor) -> Tensor:
    return zero_padding(values, mask).sum(dim=1) / mask.sum(dim=1, keepdim=True).clamp(min=1)


class Convolution(nn.Conv1d):
    """Convolves over positions, keeping their number."""

    def __init__(self, width: int, filters: int, kernel: int) -> None:
        super().__init__(width, filters, kernel, padding=kernel // 2)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        # As a picture one row high, the input is already in channels-last order and needs no copy.
        picture = zero_padding(values, mask).unsqueeze(1).permute(0, 3, 1, 2)
        filtered = functional.conv2d(
            picture, self.weight.unsqueeze(2), self.bias, padding=(0, self.kernel_size[0] // 2)
        )
        return filtered.squeeze(2).transpose(1, 2)[:, : values.shape[1]]


class Bidirectional(nn.Module):
    """Two recurrent layers. The backward one begins at each text's last word, not at its padding.

    Packed sequences would do the same, but they miss the CPU's fast kernels.
    """

    def __init__(self, width: int, hidden: int, cell: type[nn.LSTM | nn.GRU] = nn.LSTM) -> None:
        super().__init__()
        self.forwards = cell(width, hidden, batch_first=True)
        self.backwards = cell(width, hidden, batch_first=True)

    def train(self, mode: bool = True) -> Self:
        """Stays in training mode, where alone cuDNN gives the gradients that an explanation needs.

        These layers have no dropout, so their answers are the same in both modes.
        """
        return super().train(True)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        batch, positions = mask.shape
        places = torch.arange(positions, device=mask.device)
        mirrored = (mask.sum(dim=1, keepdim=True) - 1 - places) % positions
        order = (mirrored + positions * torch.arange(batch, device=mask.device).unsqueeze(1)).flatten()

        def reverse(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, order).unflatten(0, (batch, positions))

        return torch.cat([self.forwards(values)[0], reverse(self.backwards(reverse(values))[0])], dim=-1)


def last_states(states: Tensor, mask: Tensor) -> Tensor:
    """Returns each direction's state after it has read the whole text."""
    is_last = mask & ~functional.pad(mask[:, 1:], (0, 1))
    forwards, backwards = states.chunk(2, dim=-1)
    return torch.cat([zero_padding(forwards, is_last).sum(dim=1), backwards[:, 0] * mask[:, :1]], dim=-1)


class AttentionPool(nn.Module):
    """Additive attention over the positions of a text."""

    def __init__(self, width: int, hidden: int = 128) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False))

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        weights = self.score(values).squeeze(-1).masked_fill(~mask, -1e4).softmax(dim=1) * mask
        return (weights.unsqueeze(-1) * values).sum(dim=1)
