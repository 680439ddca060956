"""The one training loop, for every network and every objective."""

import math
import time
from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from govtext_core.i18n import N_
from govtext_core.models.contract import Settings
from govtext_core.models.neural.examples import Examples
from govtext_core.models.neural.steps import Loss, Steps
from govtext_core.progress import Progress

_WARM_UP = 0.05


class Schedule(Settings, frozen=True):
    epochs: int = Field(4, ge=1, le=1000, title=N_("Epochs"))
    patience: int = Field(0, ge=0, title=N_("Stop after so many epochs without a gain (0: never)"))
    batch_size: int = Field(64, ge=1, le=4096, title=N_("Batch size"))
    learning_rate: float = Field(3e-3, gt=0, le=1, title=N_("Learning rate"))
    decay: Literal["linear", "none"] = Field("linear", title=N_("Learning rate decay"))
    weight_decay: float = Field(0.01, ge=0, le=1, title=N_("Weight decay"))

    @property
    def is_graphed(self) -> bool:
        """Only a network that never looks at a value to choose its way can be recorded as a CUDA graph."""
        return False


def train_network(
    network: nn.Module,
    schedule: Schedule,
    loss: Loss,
    next_examples: Callable[[], Examples],
    validate: Callable[[], dict[str, float]],
    rng: np.random.Generator,
    progress: Progress,
    stage: str = N_("Training"),
) -> None:
    """Trains the network on what `next_examples` gives for each epoch.

    `validate` gives figures for the curves, or none. With patience, the network ends as it was at its lowest
    `validation_loss`. A deadline shortens the whole schedule, so that the rate still decays.
    """
    steps = Steps(network, loss, schedule.learning_rate, schedule.weight_decay, schedule.is_graphed)
    began, allowed = time.monotonic(), max(progress.seconds_left, 1e-9)
    lowest, best_epoch, best_state, done = math.inf, 0, None, 0.0
    for epoch in range(1, schedule.epochs + 1):
        examples = next_examples()
        network.train()
        losses: list[Tensor] = []
        count = math.ceil(len(examples) / schedule.batch_size)
        for number, batch in enumerate(
            examples.batches(schedule.batch_size, rng, few_shapes=steps.is_graphed)
        ):
            # Rounded, so that a distant deadline has no say, and a seed still repeats its result.
            time_used = round((time.monotonic() - began) / allowed, 2)
            done = max((epoch - 1 + number / count) / schedule.epochs, time_used)
            if done >= 1 and losses:
                break
            progress(stage, done)
            rate = min((done + 0.005) / _WARM_UP, max(1 - done, 0.01)) if schedule.decay == "linear" else 1
            losses.append(steps.take(batch, rate))
        network.eval()
        figures = validate()
        progress(stage, done, epoch=epoch, loss=torch.stack(losses).mean().item(), **figures)
        if schedule.patience and figures.get("validation_loss", math.inf) < lowest:
            lowest, best_epoch = figures["validation_loss"], epoch
            best_state = {name: tensor.to("cpu", copy=True) for name, tensor in network.state_dict().items()}
        if done >= 1 or (best_state and epoch - best_epoch >= schedule.patience):
            break
    network.zero_grad()
    if best_state:
        network.load_state_dict(best_state)
