"""The stakeholder's one click. The long jobs that it queues are cancelled."""

import re

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from govtext_core.workspace.corpora import add_corpus, list_corpora
from govtext_core.workspace.jobs import list_jobs
from govtext_core.workspace.runs import list_runs
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.demo import DEMO
from tests import samples
from tests.browser.driving import Server, Visit

NOTICE = "Demo data: invented, and model-labelled"
BARS, TABLE = ".mark-rect path", ".stDataFrame"
# By the page's name in the menu: something that it has only when it is filled.
FILLED = {
    "Load messages": BARS,
    "Corpus": BARS,
    "Train": "text=right on the test messages",
    "Compare": "text=B less A",
    "Save and load": TABLE,
    "Misroutes": "[class*=st-key-cause_]",
    "Routing policy": "text=now promises 90.0%",
    "Reports": "iframe",
    "Route a file": TABLE,
    "Desk": ".st-key-open_message mark",
    "Model in service": ".mark-line path",
    "Suspect labels": "text=Change to",
    "Hot spots": TABLE,
    "Map": ".annotation-text",
    "Augmentation lab": BARS,
}


@pytest.fixture(scope="module")
def guest(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("demo") / "workspace")
    try:
        guest = Visit(browser, server)
        guest.click("Open the demo")
        guest.see("Waiting for a person")
        for job in list_jobs(Workspace(server.folder), DEMO):
            if "linear" not in job.task.title:
                job.cancel()
                job.dismiss()  # or the cancelled jobs would fill the list on the Train page
        yield guest
        guest.page.context.close()
    finally:
        server.stop(workers=True)
    assert not guest.outside_requests


def test_one_click_fills_every_page(guest):
    main = guest.page.get_by_role("main")
    for title, sign in FILLED.items():
        guest.go(title)
        expect(main.locator(sign).first, title).to_be_attached()
        expect(main.locator(".st-key-heading")).to_contain_text(NOTICE)
        expect(main.locator("[data-testid=stException], [data-testid=stAlertContentError]")).to_have_count(0)


def test_tables_charts_and_reports_are_downloaded_with_the_notice(guest, tmp_path):
    guest.go("Misroutes")
    guest.page.get_by_role("radio", name="Confusion matrix").click()
    guest.settle()
    expect(guest.page.locator(".stVegaLiteChart")).to_contain_text(NOTICE)
    picture = Image.open(guest.download("Download as PNG", tmp_path / "matrix.png"))
    assert len(picture.getcolors(10**6)) > 50
    table = pd.read_excel(guest.download("Excel", tmp_path / "classes.xlsx"), engine="calamine")
    assert table["Note"].tolist() == [NOTICE] * 10
    guest.go("Reports")
    assert NOTICE in guest.download("Download the web page", tmp_path / "report.html").read_text("utf-8")

    guest.go("Route a file")
    pd.DataFrame({"留言内容": ["公交车不准时", "小区物业乱收费"]}).to_csv(tmp_path / "own.csv", index=False)
    guest.upload(tmp_path / "own.csv")
    expect(guest.page.get_by_text("Until you choose a file")).to_have_count(0)
    routed = pd.read_excel(guest.download("Download for Excel", tmp_path / "own.xlsx"), engine="calamine")
    assert len(routed) == 2 and "Note" not in routed


def test_invented_precedents_are_marked_at_the_desk_of_a_real_corpus(guest, visit, tmp_path):
    workspace = Workspace(guest.server.folder)
    own = add_corpus(workspace, "ours", samples.corpus())
    run = next(run for run in list_runs(workspace) if run.record.roles.label == "承办部门")
    clerk = visit(guest.server, f"desk?corpus={own.id}&run={run.id}&view=type")
    clerk.page.get_by_label("Body").fill("公交车经常不按时发车")
    clerk.click("Suggest a department")
    table = pd.read_excel(clerk.download("Excel", tmp_path / "similar.xlsx"), engine="calamine")
    own.delete()
    assert set(table["Note"]) == {NOTICE}


def test_a_link_shows_the_same_view(guest):
    guest.go("Misroutes")
    for name in ("First against final department", "One department"):
        guest.page.get_by_role("radio", name=name).click()
        guest.settle()
    guest.select("Department", "民政局")
    guest.see("民政局 loses")
    guest.page.reload()
    guest.see("No model takes part")
    guest.see("民政局 loses")


def test_the_tweets_are_a_click_away_and_the_demo_can_be_deleted(guest):
    workspace = Workspace(guest.server.folder)
    guest.go("Start")
    guest.click("Open the demo")
    assert len(list_corpora(workspace)) == 3
    guest.click("Spanish tweets")
    expect(guest.page.get_by_test_id("stMetricValue").first).to_have_text("220")
    guest.click("Delete the demo")
    guest.page.get_by_role("button", name=re.compile("^Delete “")).click()
    expect(guest.page.get_by_test_id("stMetricValue")).to_have_count(0)
    assert list_corpora(workspace) == list_runs(workspace) == []
