"""The processor that networks run on."""

import shutil
from typing import NamedTuple

import torch

from govtext_core.i18n import UserError
from govtext_core.pretrained import Device


class Hardware(NamedTuple):
    name: str
    gigabytes: float | None
    is_gpu: bool
    idle_card: bool  # an NVIDIA driver is installed, but torch cannot use it


def torch_device(choice: Device = "auto") -> torch.device:
    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if choice == "auto":
        return torch.device(next(name for name in usable if usable[name]))
    if not usable[choice]:
        raise UserError("torch finds no {device} device on this machine; choose cpu.", device=choice)
    return torch.device(choice)


def hardware(choice: Device = "auto") -> Hardware:
    device = torch_device(choice)
    if device.type == "cuda":
        card = torch.cuda.get_device_properties(device)
        return Hardware(card.name, card.total_memory / 2**30, True, False)
    if device.type == "mps":
        return Hardware("Apple GPU", torch.mps.recommended_max_memory() / 2**30, True, False)
    idle_card = bool(shutil.which("nvidia-smi")) and not torch.cuda.is_available()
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
