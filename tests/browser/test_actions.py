"""Buttons that write, under a double click, from a tab that is out of date, and for a viewer."""

import re

import pytest
from playwright.sync_api import expect

from govtext_core.corpus.corpus import Corpus
from govtext_core.progress import SILENT
from govtext_core.training.run import train
from govtext_core.workspace import decisions, service
from govtext_core.workspace.corpora import add_corpus, find_corpus, list_corpora
from govtext_core.workspace.runs import add_run, list_runs
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.suspects import OutOfFold
from tests import samples
from tests.browser.driving import Server, share


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("actions") / "workspace"
    share(folder, editors=["ann"])
    server = Server(Workspace(folder).folder)
    yield server
    server.stop(workers=True)


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name).filter(visible=True).first


def double_click(visitor, name, milliseconds):
    """Click twice on one spot, whatever has come to lie there meanwhile."""
    button(visitor, name).click()
    visitor.page.wait_for_timeout(milliseconds)
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.settle()


def strip(visitor, phrase):
    visitor.page.get_by_role("combobox", name="已去除的词句").fill(phrase)
    visitor.page.get_by_role("option", name=f"新增：{phrase}").click()
    visitor.settle()


def test_an_action_hits_only_what_it_was_drawn_for(server, visit):
    workspace, table = Workspace(server.folder), samples.table(15)
    table.loc[:2, "department"] = table["department"].head(3).iloc[[1, 2, 0]].array
    saved = add_corpus(workspace, "a", Corpus(table, samples.ROLES))
    OutOfFold(corpus_id=saved.id, label="department").run(workspace, SILENT)
    trained = train(saved.open())
    older, newer = (add_run(workspace, saved.id, name, trained) for name in ("older", "newer"))
    for run in (older, newer):
        service.promote(saved, "department", run, "ann")
    for name in "bcd":
        add_corpus(workspace, name, samples.corpus(2))

    editor, stale = (visit(server, "data", user="ann") for _ in range(2))
    stale.click("Delete this corpus")
    for name, milliseconds, following in (("d", 0, "c"), ("c", 250, "b")):
        editor.click("Delete this corpus")
        double_click(editor, f"Delete “{name}”", milliseconds)
        expect(editor.page.get_by_role("heading", name=following, exact=True)).to_be_visible()
    stale.click("Delete “d”")
    assert [one.name for one in list_corpora(workspace)] == ["b", "a"]
    expect(editor.page.locator(".st-key-heading")).not_to_contain_text("newer")

    for visitor in (editor, stale):
        visitor.open(f"suspects?corpus={saved.id}")
    double_click(editor, "Change to", 250)
    stale.click("Keep")
    stale.see("so nothing was done")
    assert len(decisions.history(saved)) == 1

    editor.go("Save and load")
    editor.click("Delete this model")
    editor.see("It is in service for department in “a”. “older” will take over.")
    double_click(editor, "Delete “newer”", 100)
    expect(editor.page.get_by_role("heading", name="older")).to_be_visible()
    assert list_runs(workspace) == [older]

    for visitor in (editor, stale):
        visitor.open(f"corpus?corpus={saved.id}&view=phrases&lang=zh")
    strip(editor, "请核实")
    strip(stale, "市民来电")
    assert find_corpus(workspace, saved.id).curation.stripped == ("请核实", "市民来电")

    viewer = visit(server, f"suspects?corpus={saved.id}", user="bob")
    expect(button(viewer, "Change to")).to_be_disabled()
    viewer.go("Save and load")
    expect(button(viewer, "Delete this model")).to_be_disabled()
    expect(viewer.page.get_by_role("textbox", name="Name")).to_be_disabled()


def test_a_choice_survives_a_refresh_and_one_press_goes_back_to_it(server, visit):
    saved = add_corpus(Workspace(server.folder), "few", samples.corpus(7))
    trained = train(saved.open())
    for name in ("first", "second"):
        add_run(saved.workspace, saved.id, name, trained)
    visitor = visit(server, f"compare?corpus={saved.id}", user="ann")
    page, count = visitor.page, len(trained.predictions)
    visitor.see(f"They share only {count} test messages")
    visitor.see(f"/{count} right on its test messages")
    page.get_by_role("button", name="Remove first").click()
    visitor.see("Train a second model")
    page.reload()
    visitor.see("Train a second model")
    visitor.settle()
    with page.expect_download() as download:
        button(visitor, "Excel").click()
    assert re.fullmatch(r"few_Compare_Leaderboard_\d{8}-\d{4}\.xlsx", download.value.suggested_filename)
    visitor.go("Save and load")
    page.go_back()
    visitor.see("Train a second model")
