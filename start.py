"""Set govtext up in .venv, once, and run it.

python start.py            opens the workbench
python start.py test       runs the tests; further arguments go to pytest
python start.py pack       fills dist/govtext-offline for a computer with no internet
python start.py COMMAND    runs any govtext command
"""

from __future__ import annotations  # so that an old Python gets as far as being told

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
WHEELS = ROOT / "wheels"  # only in the folder that `pack` fills
PACKED = ROOT / "dist" / "govtext-offline"
TESTED_CPU_BUILD = "torch==2.13.0+cpu"
TORCH_BUILDS = "https://download.pytorch.org/whl"


def python(*arguments: str | Path, quiet: bool = False, folder: Path | None = ROOT) -> int:
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.run([PYTHON, *arguments], cwd=folder, stderr=errors, check=False).returncode


def pip(*arguments: str | Path) -> None:
    if python("-m", "pip", "--quiet", *arguments):
        sys.exit("Set-up failed; pip says why above. 安装失败，原因见上方提示。")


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


def fetch_torch(capability: float | None, *command: str | Path) -> None:
    """From the first source that answers. If none does, pip later takes the usual build."""
    for source in torch_sources(capability, sys.platform):
        if not python("-m", "pip", "--retries=1", *command, *source, quiet=True):
            return


def make_environment() -> None:
    if not any(PYTHON.parent.glob("pip*")):  # it comes last, so an attempt that failed has none
        venv.create(ENVIRONMENT, with_pip=True)


def set_up(extras: str = "") -> None:
    """Install, unless that was done since the requirements changed or this folder moved."""
    wanted = [extras, ROOT, *sorted(WHEELS.glob("*"))]
    wanted += [file.read_bytes() for file in (*ROOT.glob("requirements.txt"), *ROOT.glob("pyproject.toml"))]
    done = ENVIRONMENT / f"installed-{hashlib.sha256(repr(wanted).encode()).hexdigest()[:12]}"
    if done.exists():
        return
    print("Setting up; this takes a few minutes, once. 正在安装，首次需要几分钟。", flush=True)
    make_environment()
    if WHEELS.is_dir():
        pip("install", "--no-index", "--find-links", WHEELS, "--upgrade", "govtext[spanish,speech]")
    else:
        if python("-c", "import torch", quiet=True):
            fetch_torch(card_capability(), "install")
        pip("install", "--editable", f".{extras}")
    if "dev" in extras and not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")
    done.touch()


def pack() -> None:
    """Wheels for this system and Python, with a CPU build of torch unless another was put among them."""
    print("Downloading; this takes a few minutes. 正在下载，需要几分钟。", flush=True)
    make_environment()
    wheels = PACKED / WHEELS.name
    if not any(wheels.glob("torch-*.whl")):
        fetch_torch(None, "download", "--no-deps", "--dest", wheels)
    # Not `pip download`: jieba comes as source, and could not be built without the internet.
    pip("wheel", "--wheel-dir", wheels, *wheels.glob("torch-*.whl"), ".[spanish,speech]")
    shutil.copy(__file__, PACKED)
    print(f"Copy this folder, and run start.py in it. 请拷贝此文件夹，再运行其中的 start.py。\n{PACKED}")


def main(arguments: list[str]) -> int:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit("govtext needs Python 3.11 or later. 需要 Python 3.11 或更高版本。")
    if arguments == ["pack"]:
        pack()
        return 0
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        return python("-m", "pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    set_up()
    return python("-m", "govtext_core", *(arguments or ["app"]), folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
