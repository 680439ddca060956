import os
import re
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from start import Card


@pytest.mark.parametrize(
    ("rows", "builds"),
    [
        ("6.1, 582.10", ["cu126"]),  # a GTX 1080
        ("8.9, 560.94", ["cu126"]),  # an RTX 4090 with a driver from before CUDA 13
        ("8.9, 581.57", ["cu126", "cu130"]),
        ("6.1, 581.57\r\n12.0, 581.57", ["cu130"]),  # an RTX 5090 beside an old card
        ("12.0, 572.16", []),
        ("3.5, 581.57", []),
    ],
)
def test_a_card_gets_a_build_that_has_code_for_it(monkeypatch, rows, builds):
    monkeypatch.setattr(start, "output_of", lambda *command: rows)
    assert start.builds_for(start.find_card()) == builds


class Pip:
    """Stands in for the environment's Python. It notes each command, and can get the builds on `offer`."""

    def __init__(self, packages):
        self.packages, self.commands, self.offer = packages, [], {"cpu"}

    def __call__(self, *arguments, **options):
        self.commands.append(command := " ".join(map(str, arguments)))
        if torch := re.search(r"--no-deps torch=+[\d.]+\+?(\w*)", command):
            if (build := torch[1] or start.USUAL_BUILD) not in self.offer:
                return 1
            for old in self.packages.glob("torch-*"):
                old.rmdir()
            (self.packages / f"torch-2.13.0+{build}.dist-info").mkdir()
        return 0


@pytest.fixture
def pip(monkeypatch, tmp_path):
    root = tmp_path / "政务"
    for name in ("ENVIRONMENT", "PYTHON", "WHEELS", "PACKED", "ROOT"):
        monkeypatch.setattr(start, name, root / getattr(start, name).relative_to(start.ROOT))
    (packages := start.ENVIRONMENT / "Lib/site-packages").mkdir(parents=True)
    monkeypatch.setattr(start, "make_environment", lambda: None)
    monkeypatch.setattr(start, "is_usable", lambda *command: True)
    monkeypatch.setattr(start, "find_card", lambda: None)
    monkeypatch.setattr(start, "python", Pip(packages))
    return start.python


def test_no_card_gets_the_cpu_build_and_the_locked_versions_once(pip):
    (pointer := pip.packages / "_editable_impl_govtext.pth").write_text(str(start.ROOT), "utf-8")
    start.main([])
    start.main([])
    assert start.installed_build() == "cpu"
    assert sum(f"--constraint {start.LOCK}" in command for command in pip.commands) == 1
    assert (pip.packages / pointer.read_text("ascii")).resolve() == start.ROOT


def test_a_failed_cuda_download_is_told_and_tried_again(pip, monkeypatch, capsys):
    monkeypatch.setattr(start, "find_card", lambda: Card(12.0, 581))
    start.main([])
    assert start.installed_build() == "cpu" and "NOT installed" in capsys.readouterr().err
    assert pip.commands[-1] == "-m govtext_core app"
    pip.offer.add("cu130")
    start.main([])
    assert start.installed_build() == "cu130" and "NOT installed" not in capsys.readouterr().err
    assert "--editable" in pip.commands[-2]  # for that build's own libraries
    pip.commands.clear()
    start.main([])
    assert pip.commands == ["-m govtext_core app"]


def test_a_packed_folder_installs_from_its_wheels_once_and_again_when_they_change(pip, monkeypatch, capsys):
    monkeypatch.setattr(start, "find_card", lambda: Card(8.6, 560))
    start.WHEELS.mkdir()
    start.set_up()
    start.set_up()
    (start.WHEELS / "govtext-9.0-py3-none-any.whl").touch()
    start.set_up()
    assert len(pip.commands) == 2 and all("--no-index" in command for command in pip.commands)
    assert "python start.py pack cu126" in capsys.readouterr().err


def test_packing_keeps_a_torch_that_was_put_among_the_wheels_unless_a_build_is_named(pip):
    (wheels := start.PACKED / "wheels").mkdir(parents=True)
    (own := wheels / "torch-2.13.0+cu126-cp311-cp311-win_amd64.whl").touch()
    (stale := wheels / "pandas-2.0-cp311-cp311-win_amd64.whl").touch()
    start.pack()
    (command,) = pip.commands
    assert str(own) in command and not stale.exists()
    assert {path.name for path in start.PACKED.iterdir()} == {"start.py", "open-govtext.bat", "wheels"}
    with pytest.raises(SystemExit):  # and does not pack a CPU build instead
        start.pack("cu130")
    assert not own.exists()


def test_another_installed_python_is_taken_if_this_one_will_not_do(monkeypatch, tmp_path):
    installed = {sys.executable: "3.14 win-amd64", "3.13": "3.13 win32", "3.12": "3.12 win-amd64"}

    def describe(*command):
        return installed.get(command[0]) or installed.get(command[-3][-4:], "")

    monkeypatch.setattr(start, "output_of", describe)
    assert start.find_python() == (["py", "-3.12"] if os.name == "nt" else ["python3.12"])
    monkeypatch.setattr(start, "WHEELS", tmp_path)
    (tmp_path / "torch-2.13.0-cp311-cp311-win_amd64.whl").touch()
    with pytest.raises(SystemExit, match=r"Python 3\.11 from"):
        start.find_python()


def test_the_lock_pins_every_requirement_within_its_range():
    def requirements(lines):
        found = [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]
        return {canonicalize_name(requirement.name): requirement.specifier for requirement in found}

    root = Path(start.__file__).parent
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    wanted = requirements([*(root / "requirements.txt").read_text("ascii").splitlines(), *extras])
    locked = requirements([*start.LOCK.read_text("ascii").splitlines(), start.TORCH])
    assert wanted.keys() - locked.keys() == {"govtext"}, "run .ci/lock"
    for name in wanted.keys() & locked.keys():
        (pin,) = locked[name]
        assert pin.version in wanted[name], name
