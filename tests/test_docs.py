"""The documented examples run."""

import re
import shlex
import sys

import pytest

from govtext_core.cli import main
from govtext_core.paths import ROOT
from tests import samples


@pytest.fixture(autouse=True)
def beside_a_file(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    samples.table().to_csv("messages.csv", index=False)


def test_python_examples(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    exec("\n".join(examples), {})
    assert (tmp_path / "routed.xlsx").exists()


def test_command_line_examples(monkeypatch, tmp_path, capfd):
    for command in re.findall(
        r"^\$ (govtext .*)", (ROOT / "docs/command-line.md").read_text("utf-8"), re.MULTILINE
    ):
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit, match=r"^0$"):
            main()
    assert {"routed.xlsx", "report.html", "more.xlsx"} <= {path.name for path in tmp_path.iterdir()}


def test_links_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []
