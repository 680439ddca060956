"""A supervisor's week, on the invented sample: route, correct, retrain, compare, promote, report."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.corpus.urgency import urgent_first
from govtext_core.training.plan import Plan
from govtext_core.training.run import train
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import SAMPLE, add_corpus, find_corpus
from govtext_core.workspace.decisions import history, record, standing, undo
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.service import in_service
from govtext_core.workspace.store import Workspace
from tests import samples
from tests.browser.driving import Server, share
from tests.processes import eventually

LABEL = "承办部门"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(Workspace(tmp_path_factory.mktemp("loop")).folder)
    yield started
    started.stop(workers=True)


def press(visitor, key, then):
    visitor.page.keyboard.press(key)
    visitor.see(then, 20_000)
    visitor.settle()
    visitor.page.wait_for_timeout(300)  # a key that comes sooner is taken for a double click


def view(visitor, name):
    visitor.page.get_by_role("radio", name=name).click()
    visitor.settle()


def open_message(visitor):
    visitor.see("The most similar past messages")
    expect(visitor.page.get_by_role("button", name="Confirm")).to_be_enabled()
    return visitor.page.locator(".st-key-open_message").inner_text()[:40]


def test_the_whole_loop(server, visit, tmp_path):
    workspace, sample = Workspace(server.folder), read_corpus(SAMPLE)
    saved = add_corpus(workspace, "city", Corpus(sample.table[:700], sample.roles))
    first = add_run(workspace, saved.id, "first", train(saved.open(), Plan(accuracy=0.85)))
    add_run(workspace, saved.id, "intents", train(saved.labelled_by("留言意图")))
    sample.table[650:900].drop(columns=LABEL).to_csv(tmp_path / "inbox.csv", index=False)
    sample.table[800:900].to_csv(tmp_path / "closed.csv", index=False)

    clerk = visit(server, f"desk?corpus={saved.id}&run={first.id}")
    clerk.click("Other models")
    clerk.page.get_by_test_id("stMultiSelect").locator("input").click()
    clerk.page.get_by_role("option", name="intents").click()
    clerk.page.locator("h1").click(force=True)
    clerk.settle()
    clerk.page.get_by_label("Body").fill("公交车经常不按时发车，站台也没有站牌，请问什么时候能增加班次？")
    clerk.click("Suggest a department")
    for words in ("交通", "留言意图", "公交"):
        expect(clerk.page.locator(".st-key-suggestion")).to_contain_text(words)
    clerk.see("The most similar past messages")

    view(clerk, "Load a batch")
    clerk.upload(tmp_path / "inbox.csv")
    clerk.see("200 messages are new to city, and 50 are there already.")
    clerk.click("Add and route")
    sheets = pd.read_excel(
        clerk.download("One sheet a department", tmp_path / "out.xlsx"), None, engine="calamine"
    )
    assert {*pd.concat(sheets)["留言编号"]} == {*sample.ids[700:900]}
    assert len(sheets) > 5

    saved = find_corpus(workspace, saved.id)
    desk = Desk(saved, LABEL)
    held = urgent_first(desk.urgent_words[desk.waiting("hold")])
    view(clerk, "Queue")
    clerk.see(f"{len(held)} waiting")
    press(clerk, "2", f"{len(held) - 1} waiting")
    press(clerk, "u", f"{len(held)} waiting")
    press(clerk, "1", f"{len(held) - 1} waiting")
    colleague = visit(server, f"desk?corpus={saved.id}&view=queue")
    assert open_message(colleague) != open_message(clerk)
    press(colleague, "1", f"{len(held) - 2} waiting")
    clerk.page.get_by_label("Reason").fill("a burst pipe")
    clerk.click("New department")
    clerk.page.get_by_label("Its full name").fill("*水务局*")
    clerk.click("Create it")
    clerk.see("went to *水务局*")
    decided = standing(saved)
    assert (decided.index.tolist(), len(history(saved))) == (held[[0, 2, 1]].tolist(), 5)
    assert decided["label"].tolist() == [*decided["suggested"][:2], "*水务局*"]
    assert decided["reason"].tolist() == ["", "", "a burst pipe"]

    view(clerk, "Load a batch")
    clerk.upload(tmp_path / "closed.csv")
    clerk.click("Add and route")
    taken = len(set(range(800, 900)) - set(decided.index))  # the file overrules no person
    clerk.see(f"Added 0 messages, and took {taken} labels")

    clerk.open(f"service?corpus={saved.id}")
    clerk.see(f"{taken + 3} new messages with a label")
    expect(clerk.page.get_by_test_id("stVegaLiteChart")).to_contain_text("Override rate")
    clerk.click("Retrain")
    clerk.see("test messages that neither model learned from")
    clerk.click("Promote the candidate")
    clerk.click("Go back to first")
    clerk.see(f"Go back to {LABEL}")
    assert in_service(saved, LABEL).id == first.id
    clerk.click("Promote the candidate")
    clerk.see("Go back to first")
    second = in_service(saved, LABEL)
    clerk.open(f"desk?corpus={saved.id}&run={first.id}&view=queue")
    clerk.see("On arrival, an earlier model said")
    expect(clerk.page.locator(".st-key-heading")).to_contain_text(second.name)
    assert set(first.predictions.index) < set(second.predictions.index)
    assert "*水务局*" in second.router.classes

    clerk.open(f"reports?corpus={saved.id}")
    report = clerk.download("Download the web page", tmp_path / "report.html").read_text("utf-8")
    assert f"{second.scores.accuracy.value:.1%}" in report


def test_labelling_a_corpus_from_nothing(server, visit):
    workspace, sample = Workspace(server.folder), read_corpus(SAMPLE)
    roles = sample.roles.model_copy(update={"label": None})
    saved = add_corpus(workspace, "bare", Corpus(sample.table.iloc[:150, :4], roles))
    clerk = visit(server, f"desk?corpus={saved.id}&view=label", "zh-CN")
    clerk.click("开始标注")
    expect(clerk.page.get_by_role("button", name="标为此类")).to_be_visible()
    clerk.settle()
    press(clerk, "1", "已标注 1 条")
    press(clerk, "9", "已标注 2 条")
    assert standing(saved, "意图")["label"].tolist() == ["投诉", "建议"]


def test_double_clicks_stale_tabs_and_viewers_at_the_desk(serve, visit, tmp_path):
    workspace, column, table = Workspace(tmp_path / "workspace"), "department", samples.table()
    saved = add_corpus(workspace, "city", Corpus(table, samples.ROLES))
    run = add_run(workspace, saved.id, "first", train(saved.open()))
    oldest, *_later = record(saved, [0], ["甲"], "ann", "the first of many")
    for label in "乙丙" * 6:
        record(saved, range(1, 101), [label] * 100, "ben")
    undo(saved, history(saved)["id"][1:], "ben")
    appended = append(saved, samples.table(2, seed=1).drop(columns=column), "ann")
    saved = appended.saved
    Desk(saved, column).route(run, pd.Index(appended.added), "week", "ann")
    share(workspace.folder, ["ann"])
    server, queue = serve(), f"desk?corpus={saved.id}&view=queue&queue=route"

    def decided():
        return standing(saved)["label"].drop(0, errors="ignore").to_dict()

    clerk = visit(server, queue, user="ann")
    clerk.see("Row 121")
    clerk.page.keyboard.press("1")
    press(clerk, "1", "5 waiting")
    assert decided() == {120: "交通运输"}
    clerk.open(queue)  # Undo is there after a reload
    clerk.page.get_by_role("button", name="Take back").dblclick()
    clerk.see("6 waiting")
    clerk.settle()
    assert standing(saved).index.tolist() == [0]

    record(saved, [120], ["环境保护"], "ben")
    press(clerk, "1", "has just become 环境保护")
    assert decided() == {120: "环境保护"}
    box = clerk.page.get_by_role("combobox", name="Another department")
    box.press_sequentially("教育")
    box.press("Enter")
    clerk.settle()
    press(clerk, "Control+Enter", "went to 教育文体")

    view(clerk, "As a list")
    clerk.page.locator(".dvn-scroller").first.click(position={"x": 16, "y": 18})
    clerk.page.get_by_role("button", name="Confirm the 5 ticked").dblclick()
    clerk.see("5 messages were confirmed")
    clerk.settle()
    assert len(decided()) == 6
    press(clerk, "u", "5 waiting")

    clerk.open(f"desk?corpus={saved.id}&view=log&words=%22first+of+many%22")
    clerk.page.locator(".dvn-scroller").first.click(position={"x": 16, "y": 52})
    clerk.click("Take back the ticked")
    clerk.see("Taken back: 1.")
    assert oldest not in standing(saved)["id"].tolist()

    view(clerk, "Load a batch")
    samples.table(1, seed=2).to_csv(tmp_path / "wrong.csv", index=False)
    clerk.upload(tmp_path / "wrong.csv")
    clerk.page.get_by_role("button", name="Add and route").dblclick()
    batches = clerk.page.get_by_role("combobox", name="Routed batches")  # briefly two, as the page is redrawn
    eventually(
        lambda: batches.evaluate_all("boxes => boxes.map(box => box.value.slice(0, 5))") == ["wrong"], 60
    )
    clerk.settle()
    assert find_corpus(workspace, saved.id).rows == 129
    clerk.click("Undo the last addition")
    clerk.page.get_by_role("button", name="Undo adding “wrong”").dblclick()
    clerk.see("has been undone")
    clerk.settle()
    assert find_corpus(workspace, saved.id).rows == 126

    viewer = visit(server, queue, user="vic")
    for name in ("Confirm", "New department"):
        expect(viewer.page.get_by_role("button", name=name)).to_be_disabled()
    clerk.open(queue)
    share(workspace.folder, [])
    press(clerk, "1", "You may look, but not change anything.")
    assert decided() == {120: "教育文体"}
