"""The supervisor's pages, on the sample."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from govtext_core.corpus.curating import with_names
from govtext_core.training.run import train
from govtext_core.workspace import decisions
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import Workspace
from tests.browser.driving import Server
from tests.samples import add_sample


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return add_sample(Workspace(tmp_path_factory.mktemp("review")))


@pytest.fixture(scope="module")
def run(saved):
    return add_run(saved.workspace, saved.id, "linear", train(saved.open()))


@pytest.fixture(scope="module")
def server(run):
    server = Server(run.workspace.folder)
    yield server
    server.stop(workers=True)


def choose(visitor, text):
    visitor.page.get_by_text(text, exact=True).first.click()
    visitor.settle()


def tick_first_row(visitor):
    table = visitor.page.get_by_test_id("stDataFrame").first
    table.locator("canvas").first.wait_for()
    table.hover(position={"x": 16, "y": 52})
    table.click(position={"x": 16, "y": 52}, delay=100)


def test_from_the_matrix_down_to_the_words_of_a_message(server, visit, saved, run):
    visitor = visit(server, "review?view=matrix")
    astray = (run.predictions["label"] != run.predictions["predicted"]).sum()
    visitor.see(f"Misrouted: {astray} of {len(run.predictions)} messages")
    largest = run.scores.confusion.index[0]
    visitor.click_first_cell()
    visitor.see(f"{largest} → {largest} ({run.scores.confusion.iloc[0, 0]})")
    tick_first_row(visitor)
    visitor.see(f"words speak for {largest}")
    visitor.see("The most similar past messages")
    assert visitor.page.locator("mark").count() > 2  # the legend has two
    visitor.select("Correct the label to", run.scores.confusion.index[1])
    visitor.see(f"Misrouted: {astray + 1} of")
    visitor.page.reload()
    visitor.see("Your last decision")
    entries = len(decisions.history(saved))
    visitor.page.get_by_role("button", name="Undo").dblclick()
    visitor.see(f"Misrouted: {astray} of")
    assert len(decisions.history(saved)) == entries + 1


def test_from_a_cause_down_to_a_message_and_a_correction_from_a_stale_tab(server, visit, saved):
    visitor = visit(server, "review?meaning=every")
    visitor.see("What to do")
    visitor.page.locator(".st-key-cause_overlapping-duties").get_by_role("button").click()
    visitor.see(re.compile(r"Overlapping duties \(\d+\)"))
    with visitor.page.expect_download() as download:
        visitor.click("Excel")
    listed = pd.read_excel(download.value.path(), engine="openpyxl").iloc[0]
    tick_first_row(visitor)
    visitor.see(f"words are typical of {listed['Suggested']}, where it went")
    [row] = saved.open().ids.index[saved.open().ids == listed[saved.roles.id]]
    other = min(set(saved.open().labels) - {listed["Department"], listed["Suggested"]})
    entry = Desk(saved, "承办部门").decide(row, other, "a colleague")
    visitor.select("Correct the label to", listed["Suggested"])
    visitor.see(f"has just become {other}")
    assert saved.open().labels[row] == other
    decisions.undo(saved, [entry], "a colleague")


def test_every_view_serves_the_other_meanings(server, visit, saved, run):
    visitor = visit(server, "review?meaning=first", "zh-CN")
    table = saved.open().table
    visitor.see(f"1,059 条留言中错分 {(table['首派部门'] != table['承办部门']).sum()} 条")
    for view, sign in [
        ("流向与易混部门", "勾选一行"),
        ("单个部门", "时间趋势"),
        ("按长度、时间或其他列", "灰线为"),
        ("查看任一留言", "全部错分留言"),
    ]:
        choose(visitor, view)
        visitor.see(sign)
    visitor.page.get_by_role("textbox").fill("CW26000002")
    visitor.page.keyboard.press("Enter")
    visitor.see("CW26000002 (1)")
    choose(visitor, "建议与人工决定不一致")
    visitor.see("分办台还没有")
    other = min(set(table["承办部门"]) - {table.at[0, "承办部门"]})
    entry = Desk(saved, "承办部门").decide(0, other, "test", run=run)
    visitor.open("review?meaning=desk")
    visitor.see("1 条留言中错分 1 条")
    decisions.undo(saved, [entry], "test")


def test_a_suspect_label_is_fixed_or_kept_in_one_click_and_undone(server, visit, saved):
    visitor = visit(server, "suspects")
    originals = saved.open().table["承办部门"]
    visitor.click("Change to")
    visitor.see("1 decided so far")
    visitor.click("Keep")
    visitor.see("2 decided so far")
    fixed, kept = decisions.standing(saved).index
    assert saved.open().labels[fixed] != originals[fixed]
    assert saved.open().labels[kept] == originals[kept]
    for left in (1, 0):
        visitor.click("Undo")
        visitor.see(f"{left} decided so far")
    visitor.open("review?meaning=every")
    visitor.see(re.compile(r"Misrouted: \d+ of 1,059 messages"))


def test_a_merge_reaches_the_review_and_the_report(server, visit, saved):
    labels = saved.open().labels.unique()
    saved.change_curation(lambda curation: with_names(curation, "承办部门", {"城管局": "住建局"}, labels))
    try:
        visitor = visit(server, "review?view=breakdown&by=column:承办部门")
        expect(visitor.page.locator(".stVegaLiteChart")).to_contain_text("住建局")
        expect(visitor.page.get_by_test_id("stMain")).not_to_contain_text("城管局")
        visitor.go("Reports")
        expect(visitor.page.frame_locator("iframe").locator("h1")).to_be_visible()
        tables = visitor.page.frame_locator("iframe").locator("table").all_text_contents()
        assert "住建局" in "".join(tables) and "城管局" not in "".join(tables)
    finally:
        saved.change_curation(lambda _curation: saved.curation)


def test_a_changed_policy_is_saved_with_the_model(server, visit, run):
    visitor, before = visit(server, "policy"), run.router.policy
    visitor.page.get_by_role("slider").press("Home")
    visitor.see("where 50.0% was promised")
    assert run.router.policy == before
    visitor.click("Save with the model")
    visitor.see("now promises 50.0%")
    assert run.router.policy.accuracy == 0.5
    assert run.router.policy.route_from < before.route_from


def test_a_report_for_one_department_is_shown_and_downloaded(server, visit, tmp_path):
    visitor = visit(server, "reports")
    visitor.select("Department", "城管局")
    expect(visitor.page.frame_locator("iframe").locator("h1")).to_contain_text(
        "Misrouted messages: 城管局 · Demo data"
    )
    assert "城管局 loses" in visitor.download("Download the web page", tmp_path / "a.html").read_text("utf-8")
    assert visitor.download("Download the workbook", tmp_path / "a.xlsx").read_bytes().startswith(b"PK")

    visitor.page.get_by_test_id("stDateInput").last.get_by_role("spinbutton").first.click()
    visitor.page.keyboard.type("20260331")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Download the web page").first.click()
    assert "to 2026-03-31." in download.value.path().read_text("utf-8")
    assert "2026-03-31" in download.value.suggested_filename
