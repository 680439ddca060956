import pytest

import start
from start import torch_sources


def test_a_card_gets_a_cuda_build_on_windows_too():
    assert torch_sources(8.6, "win32")[0][-1].endswith("/cu126")
    assert torch_sources(12.0, "linux")[0][-1].endswith("/cu130")


def test_no_card_gets_a_cpu_build():
    assert [source[-1][-3:] for source in torch_sources(None, "linux")] == ["cpu", "cpu"]
    assert torch_sources(None, "win32") == []


@pytest.fixture
def commands(monkeypatch, tmp_path):
    """What start.py would ask of its environment's Python, in an empty folder."""
    asked = []
    for name in ("ENVIRONMENT", "PYTHON", "WHEELS", "PACKED"):
        monkeypatch.setattr(start, name, tmp_path / getattr(start, name).relative_to(start.ROOT))
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "make_environment", lambda: start.ENVIRONMENT.mkdir(exist_ok=True))
    monkeypatch.setattr(start, "python", lambda *arguments, **options: asked.append(arguments))
    return asked


def test_a_packed_folder_installs_from_its_wheels_once_and_again_when_they_change(commands):
    start.WHEELS.mkdir()
    start.set_up()
    start.set_up()
    (start.WHEELS / "govtext-9.0-py3-none-any.whl").touch()
    start.set_up()
    assert len(commands) == 2 and all("--no-index" in command for command in commands)


def test_packing_keeps_a_torch_that_was_put_among_the_wheels(commands):
    (wheels := start.PACKED / "wheels").mkdir(parents=True)
    (own := wheels / "torch-2.13.0+cu126-cp311-cp311-win_amd64.whl").touch()
    start.pack()
    (command,) = commands
    assert own in command and (start.PACKED / "start.py").exists()
