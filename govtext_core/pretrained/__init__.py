"""Pretrained models and what they run on: the hub, devices, tokens and speech."""

from typing import Literal

Device = Literal["auto", "cpu", "cuda", "mps"]  # here, so that naming one does not import torch
