"""Buttons that write, under a double click and from a tab that is out of date."""

from playwright.sync_api import expect

from govtext_core.workspace.corpora import add_corpus, list_corpora
from govtext_core.workspace.store import Workspace
from tests import samples


def double_click(visitor, name, milliseconds):
    """Twice on one spot, whatever has come to lie there meanwhile."""
    button = visitor.page.get_by_role("button", name=name).filter(visible=True).first
    button.click()
    visitor.page.wait_for_timeout(milliseconds)
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.settle()


def test_deleting_hits_only_the_corpus_that_it_names(serve, visit, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    for name in "abcd":
        add_corpus(workspace, name, samples.corpus(2))
    server = serve()
    visitor, stale = visit(server, "data"), visit(server, "data")
    stale.click("Delete this corpus")
    for name, milliseconds in (("d", 0), ("c", 250)):
        visitor.click("Delete this corpus")
        double_click(visitor, f"Delete “{name}”", milliseconds)
        expect(visitor.page.get_by_role("heading", name=chr(ord(name) - 1), exact=True)).to_be_visible()
    stale.click("Delete “d”")
    assert [saved.name for saved in list_corpora(workspace)] == ["b", "a"]
