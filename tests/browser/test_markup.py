"""A file with markup in its name, headers, labels and messages, taken through every page."""

import re
import stat
import sys

from govtext_core import Plan, train
from govtext_core.paths import ROOT
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import list_corpora
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import Workspace
from tests import samples
from tests.processes import eventually

MARKUP = "![a](marked) [b](marked) <img src=marked> <a href=marked>c"
# Reading takes well-formed tags out of a message. These stay, and a browser takes them for tags all the same.
IN_MESSAGES = "![a](marked) [b](marked) <img/src=marked> <a/href=marked>c"
PAGES = [file.stem for file in sorted((ROOT / "pages").glob("*.py")) if file.stem not in ("home", "__init__")]


def test_markup_stays_text_and_the_workspace_stays_private(serve, visit, tmp_path):
    table = samples.table(20).replace({"环境保护": f"环境{MARKUP}"})
    table.loc[0, "department"] = f"环境{MARKUP}"  # a suspect label, and a misroute
    table[["subject", "content"]] += IN_MESSAGES
    table["time"] = [f"2026-03-{row % 28 + 1:02}" for row in table.index]
    content = table.rename(columns={"department": MARKUP}).to_csv(index=False).encode()
    visitor = visit(server := serve(), "data")
    visitor.upload({"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": content})
    workspace = Workspace(server.folder)
    (saved,) = eventually(lambda: list_corpora(workspace))
    assert MARKUP in saved.name and MARKUP in saved.roles.label
    assert all(text.endswith(IN_MESSAGES) for text in saved.open().messages[["title", "body"]].stack())
    run = add_run(workspace, saved.id, MARKUP, train(saved.open(), Plan()))
    Desk(saved, saved.roles.label).route(run, table.index, MARKUP, MARKUP)
    decisions.record(saved, [1], [f"新{MARKUP}"], MARKUP, reason=MARKUP)

    views = ["view=matrix", "view=pairs", "view=department", "cause=overlapping-duties"]
    for path in ["", *PAGES, *(f"review?{view}" for view in views), "desk?view=batch"]:
        visitor.open(path)
        visitor.page.get_by_role("progressbar").first.wait_for(state="detached", timeout=120_000)
        visitor.settle()
        assert not visitor.page.get_by_test_id("stException").count(), path
        for frame in visitor.page.frames:
            assert not frame.locator("[src$=marked], [*|href$=marked]").count(), path
        assert re.search(r"\[b\]\(marked\)", visitor.page.content()), path

    if sys.platform != "win32":
        ours = [path for path in [server.folder, *server.folder.rglob("*")] if "runs" not in path.parts]
        modes = {path.name: path.stat().st_mode for path in ours if "routed" not in path.parts}
        assert "worker.log" in modes
        assert not [name for name, mode in modes.items() if mode & (stat.S_IRWXG | stat.S_IRWXO)]
