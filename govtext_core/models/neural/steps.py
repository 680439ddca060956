"""Optimiser steps. None of them reads a value back from the device."""

from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn

from govtext_core.models.neural.examples import Batch
from govtext_core.models.neural.graphs import GraphedStep
from govtext_core.pretrained.devices import Shrinking, mixed_precision

Loss = Callable[[Batch], Tensor]


class Steps:
    """Trains a network on one batch at a time. A module's `rate_factor` scales its learning rate."""

    def __init__(
        self, network: nn.Module, loss: Loss, learning_rate: float, weight_decay: float, graphed: bool
    ) -> None:
        self._network, self._loss = network, loss
        self._learning_rate, self._weight_decay = learning_rate, weight_decay
        self._device = next(network.parameters()).device
        is_wide = any(getattr(module, "is_wide", False) for module in network.modules())
        self._precision = mixed_precision(self._device, also_on_cpu=is_wide)
        self.is_graphed = self._device.type == "cuda" and graphed
        self._graphed = GraphedStep() if self.is_graphed else None
        self._shrinking, self._has_stepped = Shrinking(), False
        self._start()

    def take(self, batch: Batch, rate: float) -> Tensor:
        """Learns from the batch at this share of the full rate, and returns its loss.

        A batch that does not fit in the GPU's memory is taken in pieces, to the same end.
        """

        def attempt(size: int) -> Tensor:
            self._set_rate(rate)
            try:
                return self._graphed(self._step, batch) if self._graphed else self._step(batch, size)
            except torch.OutOfMemoryError:
                self._graphed = None
                self._start()
                raise

        loss = self._shrinking.run(attempt, len(batch.rows))
        self._has_stepped = True
        return loss

    def _start(self) -> None:
        """Also mends a step that broke off: the first one leaves the optimiser's state half made."""
        # cuDNN runs recurrent layers in float16 even under bfloat16, so the loss is always scaled.
        self._scaler = torch.amp.GradScaler(enabled=self._device.type == "cuda")
        if self._has_stepped:
            return
        tables = {module.weight for module in self._network.modules() if getattr(module, "sparse", False)}
        trained = [weight for weight in self._network.parameters() if weight.requires_grad]
        self._dense = [weight for weight in trained if weight not in tables]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(
                self._groups(self._dense),
                weight_decay=self._weight_decay,
                fused=True,
                capturable=self.is_graphed,
            )
        ]
        if sparse := [weight for weight in trained if weight in tables]:
            self._optimisers.append(torch.optim.SparseAdam(self._groups(sparse)))

    def _groups(self, weights: list[nn.Parameter]) -> list[dict[str, object]]:
        factors = {
            weight: factor
            for module in self._network.modules()
            if isinstance(factor := getattr(module, "rate_factor", None), float)
            for weight in module.parameters()
        }
        by_factor = defaultdict(list)
        for weight in weights:
            by_factor[factors.get(weight, 1.0)].append(weight)
        return [
            {
                "params": own,
                "peak": factor * self._learning_rate,
                # A graph would keep a plain number for good, but reads a tensor afresh.
                "lr": torch.zeros((), device=self._device) if self.is_graphed else 0.0,
            }
            for factor, own in by_factor.items()
        ]

    def _set_rate(self, rate: float) -> None:
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                if self.is_graphed:
                    group["lr"].fill_(rate * group["peak"])
                else:
                    group["lr"] = rate * group["peak"]

    def _step(self, batch: Batch, size: int | None = None) -> Tensor:
        self._network.zero_grad()
        total = torch.zeros((), device=self._device)
        pieces = (tensor.split(size or len(batch.rows)) for tensor in (batch.rows, *batch.fields))
        for rows, *fields in zip(*pieces, strict=True):
            with self._precision:
                value = self._loss(Batch(rows, fields)) * (len(rows) / len(batch.rows))
            self._scaler.scale(value).backward()
            total += value.detach()
        self._scaler.unscale_(self._optimisers[0])
        nn.utils.clip_grad_norm_(self._dense, 1.0, foreach=self._device.type != "mps")
        for optimiser in self._optimisers:
            self._scaler.step(optimiser)
        self._scaler.update()
        return total
