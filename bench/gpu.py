"""The GPU checks, then the epoch benchmark on the GPU: python -m bench.gpu FILE"""

import subprocess
import sys

import torch

if not torch.cuda.is_available():
    sys.exit("torch finds no NVIDIA GPU.")
commands = (["pytest", "tests/models/test_gpu.py"], ["bench.epochs", *sys.argv[1:], "--device=cuda"])
sys.exit(max(subprocess.call([sys.executable, "-m", *command]) for command in commands))
