"""Set govtext up in .venv, once, and run it.

python start.py               opens the workbench
python start.py test          runs the tests; further arguments go to pytest
python start.py pack [BUILD]  fills dist/govtext-offline for a computer with no internet;
                              BUILD is cu126 or cu130 if that computer has an NVIDIA card
python start.py COMMAND       runs any govtext command
"""

from __future__ import annotations  # this file also runs on a Python that is too old for the rest

import hashlib
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"
WHEELS = ROOT / "wheels"  # only in the folder that `pack` fills
PACKED = ROOT / "dist" / "govtext-offline"
PACKED_EXTRAS = "[spanish,speech]"

PYTHONS = ["3.13", "3.12", "3.11"]  # gensim has no wheels for later ones
TORCH = "torch==2.13.0"  # the tested release; the lock leaves it out, so that one's own build can stay
TORCH_BUILDS = "https://download.pytorch.org/whl"
USUAL_BUILD = "cu130" if sys.platform == "linux" else "cpu"  # PyPI's, whose version names no build


class Card(NamedTuple):
    capability: float  # NVIDIA's compute capability
    driver: float


class CudaBuild(NamedTuple):
    oldest_card: float
    newest_card: float
    oldest_driver: float


# From the support matrix in torch's RELEASE.md. Of two that suit a card, the first is installed.
CUDA_BUILDS = {"cu126": CudaBuild(5.0, 9.0, 525), "cu130": CudaBuild(7.5, 12.9, 580)}


def say(english: str, chinese: str) -> None:
    print(english, chinese, sep="\n", file=sys.stderr, flush=True)


def stop(english: str, chinese: str) -> None:
    say(english, chinese)
    sys.exit(1)


def output_of(*command: str | Path) -> str:
    """Return what a command prints, or nothing if it fails or is not there."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL).decode(errors="replace").strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def python(*arguments: str | Path, quiet: bool = False, folder: Path | None = ROOT) -> int:
    """Run the environment's Python, and return its exit status."""
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.run([PYTHON, *arguments], cwd=folder, stderr=errors, check=False).returncode


def pip(*arguments: str | Path) -> None:
    if python("-m", "pip", "--quiet", *arguments):
        stop("Set-up failed; pip says why above.", "安装失败，原因见上方提示。")


def usable_pythons() -> list[str]:
    """Return the versions that will do. Packed wheels are for one version, which their names give."""
    packed = re.findall(r"-cp3(\d+)-", " ".join(wheel.name for wheel in WHEELS.glob("torch-*.whl")))
    return [f"3.{minor}" for minor in packed] or PYTHONS


def is_usable(*command: str | Path) -> bool:
    describe = "import sys, sysconfig; print('%d.%d' % sys.version_info[:2], sysconfig.get_platform())"
    version, _, platform = output_of(*command, "-c", describe).partition(" ")
    return version in usable_pythons() and platform not in ("win32", "win-arm64")  # too few wheels for these


def find_python() -> list[str]:
    """Return the command for this Python if it will do, or else for another that is installed."""
    versions = usable_pythons()
    others = [["py", f"-{version}"] if os.name == "nt" else [f"python{version}"] for version in versions]
    for command in [[sys.executable], *others]:
        if is_usable(*command):
            return command
    raise SystemExit(
        f"Install the 64-bit Python {versions[0]} from python.org, and start again; other Pythons can stay.\n"
        f"请从 python.org 安装 64 位的 Python {versions[0]}，然后重新启动；已有的其他版本不必卸载。"
    )


def make_environment() -> None:
    if is_usable(PYTHON) and any(PYTHON.parent.glob("pip*")):  # pip comes last, so a failed attempt has none
        return
    if subprocess.run([*find_python(), "-m", "venv", "--clear", ENVIRONMENT], check=False).returncode:
        stop("Set-up failed; Python says why above.", "安装失败，原因见上方提示。")


def find_card() -> Card | None:
    """Return the newest NVIDIA card, which is the one that torch takes."""
    rows = output_of("nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader")
    cards = re.findall(r"(\d+\.\d+), (\d+)", rows)
    return max((Card(float(capability), float(driver)) for capability, driver in cards), default=None)


def builds_for(card: Card) -> list[str]:
    """Return the builds of torch that have code for the card and run on its driver."""
    return [
        name
        for name, build in CUDA_BUILDS.items()
        if build.oldest_card <= card.capability <= build.newest_card and card.driver >= build.oldest_driver
    ]


def in_site_packages(pattern: str) -> list[Path]:
    return [
        *ENVIRONMENT.glob(f"Lib/site-packages/{pattern}"),
        *ENVIRONMENT.glob(f"lib/*/site-packages/{pattern}"),
    ]


def installed_build() -> str | None:
    for folder in in_site_packages("torch-*.dist-info"):
        return folder.stem.partition("+")[2] or USUAL_BUILD
    return None


def fetch_torch(build: str, *command: str | Path) -> bool:
    """Install or download a build of torch, and tell whether that worked."""
    request = ["-m", "pip", "--retries=1", *command, "--no-deps"]
    if build == USUAL_BUILD:
        return not python(*request, TORCH.replace("==", "==="))  # with two signs, any build would do
    request.append(f"{TORCH}+{build}")
    # First from a local folder of wheels or a mirror, if pip knows of one that has it.
    return not python(*request, quiet=True) or not python(*request, "--index-url", f"{TORCH_BUILDS}/{build}")


def suit_torch_to_card() -> None:
    """Install the CUDA build that the card needs, or say why the card will stay idle."""
    card = find_card()
    if card is None:
        return
    builds = builds_for(card)
    if installed_build() in builds:
        return
    if not builds:
        say(
            "The graphics card or its driver is too old for torch, so the CPU is used. Try a newer driver.",
            "显卡或其驱动过旧，将使用 CPU。可尝试升级显卡驱动。",
        )
    elif WHEELS.is_dir():
        say(
            f"To use the graphics card, pack this folder again with: python start.py pack {builds[0]}",
            f"如需使用显卡，请在能上网的电脑上重新打包：python start.py pack {builds[0]}",
        )
    else:
        say(
            "Downloading torch for the graphics card, some GB. Ctrl+C skips it this time.",
            "正在下载显卡版 torch（数 GB）。按 Ctrl+C 可暂时跳过。",
        )
        with suppress(KeyboardInterrupt):
            if any(fetch_torch(build, "install") for build in builds):
                return
        say(
            "torch for the graphics card was NOT installed. The next start tries again.",
            "显卡版 torch 未能安装，下次启动时将重试。",
        )


def fingerprint() -> str:
    """Sum up all that calls for installing again when it changes."""
    lists = [ROOT / "requirements.txt", ROOT / "pyproject.toml", LOCK]
    state = [ROOT, installed_build(), sorted(WHEELS.glob("*")), [f.read_bytes() for f in lists if f.exists()]]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:12]


def install_packed() -> None:
    upgrade = ["--upgrade", "--upgrade-strategy=eager"]  # a CUDA build counts as newer than the CPU's
    pip("install", "--no-index", "--find-links", WHEELS, *upgrade, f"govtext{PACKED_EXTRAS}")


def install_checkout(extras: str) -> None:
    has_torch = installed_build() or fetch_torch("cpu", "install")
    pip("install", "--constraint", LOCK, "--editable", f".{extras}", *([] if has_torch else [TORCH]))
    # Python before 3.12.4 reads this file in the system's code page, and dies of a Chinese path in UTF-8.
    for pointer in in_site_packages("*govtext*.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent))
    if "dev" in extras and not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")


def set_up(extras: str = "", check_card: bool = False) -> None:
    """Install, unless that has been done. The card is looked at when installing, or when asked to."""

    def marker() -> Path:
        return ENVIRONMENT / f"installed-{fingerprint()}{extras}"

    if not marker().exists() or not is_usable(PYTHON):
        say("Setting up; this takes a few minutes, once.", "正在安装，首次需要几分钟。")
        make_environment()
        check_card = True
    if check_card and not WHEELS.is_dir():
        suit_torch_to_card()  # first, or a CPU build would be downloaded in vain
    if not marker().exists():
        if WHEELS.is_dir():
            install_packed()
        else:
            install_checkout(extras)
        marker().touch()
    if check_card and WHEELS.is_dir():
        suit_torch_to_card()


def pack(build: str | None = None) -> None:
    """Gather wheels for this system and Python. With no `build`, a torch that is among them is kept."""
    if build not in (None, "cpu", *CUDA_BUILDS):
        builds = ", ".join(["cpu", *CUDA_BUILDS])
        stop(f"The build must be one of {builds}.", f"torch 的版本只能是 {builds} 之一。")
    say("Downloading; this takes a few minutes.", "正在下载，需要几分钟。")
    make_environment()
    wheels = PACKED / WHEELS.name
    for old in wheels.glob("*.whl"):
        if build or not old.name.startswith("torch-"):
            old.unlink()
    if not any(wheels.glob("torch-*.whl")):
        fetched = fetch_torch(build or "cpu", "download", "--dest", wheels)
        if build and not fetched:
            stop(f"torch for {build} could not be downloaded.", f"未能下载 {build} 版 torch。")
    # Not `pip download`: jieba comes as source, and could not be built without the internet.
    torch: list[str | Path] = [*wheels.glob("torch-*.whl")] or [TORCH]
    pip("wheel", "--constraint", LOCK, "--wheel-dir", wheels, *torch, f".{PACKED_EXTRAS}")
    for name in ("start.py", "open-govtext.bat"):
        shutil.copy(Path(__file__).with_name(name), PACKED)
    say("Copy this folder, and start govtext in it.", f"请拷贝此文件夹，再在其中启动 govtext。\n{PACKED}")


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["pack"]:
        pack(*arguments[1:2])
        return 0
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        return python("-m", "pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    set_up(check_card=arguments[:1] in ([], ["app"]))
    return python("-m", "govtext_core", *(arguments or ["app"]), folder=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
