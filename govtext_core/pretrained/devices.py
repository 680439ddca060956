"""The processor that networks run on."""

import math
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple, TypeVar

import torch

from govtext_core.i18n import UserError
from govtext_core.pretrained import Device

T = TypeVar("T")


class Hardware(NamedTuple):
    name: str
    gigabytes: float | None
    is_gpu: bool
    idle_card: bool  # an NVIDIA driver is installed, but torch cannot use it


class Shrinking:
    """Tries work again on half as many messages at a time, for as long as the GPU runs out of memory."""

    def __init__(self) -> None:
        self._fitting = math.inf  # remembered, so that later work does not fail first

    def run(self, work: Callable[[int], T], size: int) -> T:
        """Returns `work(size)`, or else that of the largest smaller size that fits."""
        while True:
            size = int(min(size, self._fitting))
            with suppress(torch.OutOfMemoryError):
                return work(size)
            if size == 1:
                raise UserError("The GPU has too little memory for this model; choose a smaller one, or cpu.")
            self._fitting = (size + 1) // 2
            torch.cuda.empty_cache()


@cache
def _cuda_works() -> bool:
    """torch also calls a card available that its build has no code for, so a kernel is tried."""
    if not torch.cuda.is_available():
        return False
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError:
        return False
    torch.backends.cudnn.allow_tf32 = False  # a GPU then answers as a CPU does
    return True


def torch_device(choice: Device = "auto") -> torch.device:
    usable: dict[str, Callable[[], bool]] = {
        "cuda": _cuda_works,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if choice == "auto":
        return torch.device(next(name for name in usable if usable[name]()))
    if not usable[choice]():
        raise UserError("torch finds no {device} device on this machine; choose cpu.", device=choice)
    return torch.device(choice)


def hardware(choice: Device = "auto") -> Hardware:
    device = torch_device(choice)
    if device.type == "cuda":
        card = torch.cuda.get_device_properties(device)
        return Hardware(card.name, card.total_memory / 2**30, True, False)
    if device.type == "mps":
        return Hardware("Apple GPU", torch.mps.recommended_max_memory() / 2**30, True, False)
    idle_card = bool(shutil.which("nvidia-smi")) and not _cuda_works()
    return Hardware(f"CPU × {torch.get_num_threads()}", None, False, idle_card)


def cpu_has_bfloat16() -> bool:
    """Without these instructions it is slower than float32, or has no gradients."""
    return torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx512_bf16", False)


def mixed_precision(device: torch.device, also_on_cpu: bool) -> torch.autocast:
    """For training only: predictions stay in float32, so that every device gives the same answers."""
    if device.type != "cuda":
        enabled = also_on_cpu and device.type == "cpu" and cpu_has_bfloat16()
        return torch.autocast("cpu", torch.bfloat16, enabled)
    native_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda", torch.bfloat16 if native_bfloat16 else torch.float16)
