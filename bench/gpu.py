"""The GPU checks, then the epoch benchmark without and with CUDA graphs: python -m bench.gpu FILE"""

import subprocess
import sys

import torch

if not torch.cuda.is_available():
    sys.exit("torch finds no NVIDIA GPU.")
epochs = ["bench.epochs", *sys.argv[1:], "--device=cuda"]
commands = (["pytest", "tests/models/test_gpu.py"], epochs, [*epochs, "--cuda-graphs"])
sys.exit(max(subprocess.call([sys.executable, "-m", *command]) for command in commands))
