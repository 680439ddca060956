"""Set govtext up in .venv, once, and run it.

python start.py            opens the workbench
python start.py test       runs the tests; further arguments go to pytest
python start.py COMMAND    runs any govtext command
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TESTED_CPU_BUILD = "torch==2.13.0+cpu"
TORCH_BUILDS = "https://download.pytorch.org/whl"


def python(*arguments: str, quiet: bool = False, folder: Path | None = ROOT) -> int:
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.run([PYTHON, *arguments], cwd=folder, stderr=errors, check=False).returncode


def card_capability() -> float | None:
    """The compute capability of the first NVIDIA card, if there is one."""
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    try:
        return float(subprocess.check_output(query, text=True).split()[0])
    except (OSError, subprocess.CalledProcessError, ValueError, IndexError):
        return None


def torch_sources(capability: float | None, platform: str) -> list[list[str]]:
    """pip's arguments, in the order to try them. The usual build is CUDA on Linux, and CPU elsewhere."""
    if capability:  # CUDA 12.6 has no code for the newest cards, and 13 none for the oldest
        return [["torch", "--index-url", f"{TORCH_BUILDS}/{'cu130' if capability >= 10 else 'cu126'}"]]
    if platform == "linux":  # first from a local folder of wheels or a mirror, if pip knows of one
        return [[TESTED_CPU_BUILD], ["torch", "--index-url", f"{TORCH_BUILDS}/cpu"]]
    return []


def set_up(project: str) -> None:
    """Install, unless that was done since the requirements last changed."""
    wanted = project.encode() + b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")
    )
    done = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if done.exists():
        return
    print("Setting up; this takes a few minutes, once. 正在安装，首次需要几分钟。", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if python("-c", "import torch", quiet=True):
        for source in torch_sources(card_capability(), sys.platform):
            if not python("-m", "pip", "install", "--retries=1", *source, quiet=True):
                break
    if python("-m", "pip", "install", "--quiet", "--editable", project):
        sys.exit("Set-up failed; pip says why above. 安装失败，原因见上方提示。")
    if "dev" in project and not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")
    done.touch()


def main(arguments: list[str]) -> int:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit("govtext needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up(".[dev]")
        return python("-m", "pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    set_up(".")
    return python("-m", "govtext_core", *(arguments or ["app"]), folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
