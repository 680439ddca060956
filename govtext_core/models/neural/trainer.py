"""The one training loop, for every network and every objective."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from govtext_core.i18n import N_, UserError
from govtext_core.models.contract import Settings
from govtext_core.models.neural.examples import Batch, Examples
from govtext_core.pretrained.devices import mixed_precision
from govtext_core.progress import Progress

Loss = Callable[[Batch], Tensor]
_WARM_UP = 0.05


class Schedule(Settings, frozen=True):
    epochs: int = Field(4, ge=1, le=1000, title=N_("Epochs"))
    patience: int = Field(0, ge=0, title=N_("Stop after so many epochs without a gain (0: never)"))
    batch_size: int = Field(64, ge=1, le=4096, title=N_("Batch size"))
    learning_rate: float = Field(3e-3, gt=0, le=1, title=N_("Learning rate"))
    decay: Literal["linear", "none"] = Field("linear", title=N_("Learning rate decay"))
    weight_decay: float = Field(0.01, ge=0, le=1, title=N_("Weight decay"))


def train_network(
    network: nn.Module,
    schedule: Schedule,
    lesson: Callable[[], tuple[Examples, Loss]],
    validate: Callable[[], dict[str, float]],
    rng: np.random.Generator,
    progress: Progress,
    stage: str = N_("Training"),
) -> None:
    """`lesson` gives an epoch's examples and loss; `validate`, figures for the curves (or none).

    With patience, the network ends as it was at its lowest `validation_loss`. A deadline shortens the
    whole schedule, so that the rate still decays. A module's `rate_factor` scales its learning rate.
    """
    steps = _Steps(network, schedule)
    began, allowed = time.monotonic(), max(progress.seconds_left, 1e-9)
    lowest, best_epoch, best_state, done = math.inf, 0, None, 0.0
    for epoch in range(1, schedule.epochs + 1):
        examples, loss = lesson()
        network.train()
        losses: list[Tensor] = []
        count = math.ceil(len(examples) / schedule.batch_size)
        for number, batch in enumerate(examples.batches(schedule.batch_size, rng)):
            # Rounded, so that a distant deadline has no say, and a seed still repeats its result.
            time_used = round((time.monotonic() - began) / allowed, 2)
            done = max((epoch - 1 + number / count) / schedule.epochs, time_used)
            if done >= 1 and losses:
                break
            progress(stage, done)
            rate = min((done + 0.005) / _WARM_UP, max(1 - done, 0.01)) if schedule.decay == "linear" else 1
            losses.append(steps.take(loss, batch, rate))
        network.eval()
        figures = validate()
        progress(stage, done, epoch=epoch, loss=torch.stack(losses).mean().item(), **figures)
        if schedule.patience and figures.get("validation_loss", math.inf) < lowest:
            lowest, best_epoch = figures["validation_loss"], epoch
            best_state = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        if done >= 1 or (best_state and epoch - best_epoch >= schedule.patience):
            break
    network.zero_grad()
    if best_state:
        network.load_state_dict(best_state)


class _Steps:
    """Optimiser steps. None of them reads a value back from the device."""

    def __init__(self, network: nn.Module, schedule: Schedule) -> None:
        self.network = network
        self.device = next(network.parameters()).device
        self.pieces = 1  # a batch that does not fit in memory is taken in pieces
        self.optimisers: list[torch.optim.Optimizer] = []
        tables = {module.weight for module in network.modules() if getattr(module, "sparse", False)}
        factors = {
            weight: factor
            for module in network.modules()
            if isinstance(factor := getattr(module, "rate_factor", None), float)
            for weight in module.parameters()
        }

        def groups(weights: list[nn.Parameter]) -> list[dict[str, object]]:
            by_factor = defaultdict(list)
            for weight in weights:
                by_factor[factors.get(weight, 1.0)].append(weight)
            return [
                {"params": own, "peak": factor * schedule.learning_rate} for factor, own in by_factor.items()
            ]

        trained = [weight for weight in network.parameters() if weight.requires_grad]
        self.dense = [weight for weight in trained if weight not in tables]
        self.optimisers.append(
            torch.optim.AdamW(groups(self.dense), weight_decay=schedule.weight_decay, fused=True)
        )
        if sparse := [weight for weight in trained if weight in tables]:
            self.optimisers.append(torch.optim.SparseAdam(groups(sparse)))
        is_wide = any(getattr(module, "is_wide", False) for module in network.modules())
        self.precision = mixed_precision(self.device, also_on_cpu=is_wide)
        # cuDNN runs recurrent layers in float16 even under bfloat16, so the loss is always scaled.
        self.scaler = torch.amp.GradScaler(enabled=self.device.type == "cuda")

    def take(self, loss: Loss, batch: Batch, rate: float) -> Tensor:
        while (value := self._gradients(loss, batch)) is None:
            if self.pieces >= len(batch.rows):
                raise UserError("The GPU has too little memory for one message; shorten it, or choose cpu.")
            self.pieces *= 2
            torch.cuda.empty_cache()
        self.scaler.unscale_(self.optimisers[0])
        nn.utils.clip_grad_norm_(self.dense, 1.0, foreach=self.device.type != "mps")
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * group["peak"]
            self.scaler.step(optimiser)
        self.scaler.update()
        return value

    def _gradients(self, loss: Loss, batch: Batch) -> Tensor | None:
        """The batch's loss, or None if memory ran out."""
        self.network.zero_grad()
        total = torch.zeros((), device=self.device)
        try:
            pieces = (tensor.chunk(self.pieces) for tensor in (batch.rows, *batch.fields))
            for rows, *fields in zip(*pieces, strict=True):
                with self.precision:
                    value = loss(Batch(rows, fields)) * (len(rows) / len(batch.rows))
                self.scaler.scale(value).backward()
                total += value.detach()
        except torch.OutOfMemoryError:
            return None
        return total
