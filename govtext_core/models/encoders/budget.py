"""How much of a pretrained encoder the time affords. It is counted and not timed, so that a seed repeats."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from govtext_core.pretrained.devices import cpu_has_bfloat16

_CORE_SPEED, _GPU_SPEED = 60e9, 2e12  # floating-point operations a second; a core's are in float32
_BFLOAT16_GAIN = 2.5
_TRAINED_SHARE = 1 / 3  # of the layers, at least


class Workload(NamedTuple):
    epochs: int
    layers: int  # the lower ones, which are kept
    trained_layers: int  # the upper ones of those, which learn


def workloads(epochs: int, layers: int) -> Iterator[Workload]:
    """Yields workloads, the largest first. Layers are dropped last: one that only reads is cheap."""
    for fewer in range(epochs, 0, -1):
        for trained in range(layers, math.ceil(layers * _TRAINED_SHARE) - 1, -1):
            yield Workload(fewer, layers, trained)
    for kept in range(layers - 1, 0, -1):
        yield Workload(1, kept, math.ceil(kept * _TRAINED_SHARE))


def speed(on_gpu: bool, threads: int) -> float:
    return _GPU_SPEED if on_gpu else _CORE_SPEED * min(threads, 16) ** 0.85


def training_gain(on_gpu: bool) -> float:
    """Returns how much quicker an operation is in training than in predicting, which stays in float32."""
    return _BFLOAT16_GAIN if not on_gpu and cpu_has_bfloat16() else 1


def layer_weights(width: int) -> int:
    return 12 * width**2


def gigabytes(workload: Workload, width: int) -> float:
    """A weight that learns has a gradient and Adam's two moments beside it."""
    return 4 * layer_weights(width) * (workload.layers + 3 * workload.trained_layers) / 2**30
