"""The documented examples run, and the manual names only what exists."""

import json
import re
import shlex
import sys

import pytest
from fastapi.testclient import TestClient

from govtext_core import api, train
from govtext_core.cli import main
from govtext_core.i18n import catalogue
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


def test_the_http_example():
    page = (ROOT / "docs/http.md").read_text("utf-8")
    address, message = re.search(r"curl (\S+).*?-d '(.*?)'", page, re.DOTALL).groups()
    client = TestClient(api.create_app(train(samples.corpus(10)).router, None))
    answer = client.post(address, json=json.loads(message)).json()
    documented = page.partition("| Field of a suggestion")[2].partition("\n\n")[0]
    assert list(answer) == re.findall(r"^\| `(\w+)`", documented, re.MULTILINE)


PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"), *(ROOT / "assets").rglob("*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    links = [
        (page.parent / (file or page.name), anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert links and [to for to, _ in links if not to.exists()] == []
    assert [(to, anchor) for to, anchor in links if anchor and anchor not in anchors(to)] == []


@pytest.mark.parametrize("stem", ["README", "walkthroughs", "install", "explore", "review", "desk"])
def test_names_in_bold_are_on_the_screen(stem):
    pages = [page for page in PAGES if page.name.split(".")[0] == stem and "assets" not in page.parts]
    assert pages
    for page in pages:
        on_screen = catalogue("zh").values() if page.name.endswith(".zh.md") else catalogue("zh")
        bold = re.findall(r"\*\*(.+?)\.?\*\*", page.read_text("utf-8"), re.DOTALL)
        assert bold and {" ".join(name.split()) for name in bold} - set(on_screen) == set()
