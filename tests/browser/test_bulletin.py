"""An incident, from the Hot spots page to the bulletin, in a real browser."""

import docx
from playwright.sync_api import expect

from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.group_edits import stored_edits
from govtext_core.workspace.store import Workspace
from tests.browser.driving import share
from tests.explore.test_incidents import BLACKOUT, hotline


def test_an_incident_is_renamed_once_and_the_bulletin_tells_it(serve, visit, tmp_path):
    corpus = hotline((BLACKOUT["zh"], "2026-03-02 21:00", "9min"), 答复时间=["2026-03-05"] * 5)
    saved = add_corpus(Workspace(tmp_path / "workspace"), "hotline", corpus)
    share(tmp_path / "workspace", ["editor"])
    server = serve()
    editor, stale, viewer = (visit(server, "hotspots", user=user) for user in ("editor", "editor", "viewer"))
    for visitor in (editor, stale, viewer):
        expect(visitor.page.get_by_role("heading", level=3)).to_have_text("沙鸥岛 · 停电")
    expect(viewer.page.get_by_role("button").filter(has_text="Hide")).to_be_disabled()

    editor.click("Rename or merge")
    editor.page.get_by_label("Name", exact=True).fill("The blackout")
    editor.page.get_by_role("button", name="Save").dblclick()
    editor.see("Hidden, renamed and merged: 1")
    stale.page.get_by_text("Hide", exact=True).click()
    stale.see("has just been changed elsewhere")
    assert [edit.name for edit in stored_edits(saved, "incidents").values()] == ["The blackout"]

    viewer.open("reports?view=bulletin")
    viewer.see("Download the Word document")
    viewer.page.get_by_label("Deadline in working days").fill("2")  # and no Enter before the click
    document = docx.Document(viewer.download("Download the Word document", tmp_path / "bulletin.docx"))
    told = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert "(1) The blackout. 2 March 2026 21:00 to 21:36: 5 messages." in told
    assert "a median of 3 working days" in told
    assert "a deadline of 2 working days" in told
