"""The Train and Routing policy pages, on an invented hotline."""

from playwright.sync_api import expect

from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import list_runs
from govtext_core.workspace.store import Workspace
from tests import hotline, samples
from tests.browser.driving import share


def test_inputs_survive_a_refresh_and_a_promise_that_fails_offers_another(serve, visit, tmp_path):
    share(folder := tmp_path / "workspace", ["editor"])
    add_corpus(workspace := Workspace(folder), "hotline", hotline.corpus(rows=600, requests=True))
    analyst = visit(server := serve(), "train", user="editor")
    analyst.page.get_by_test_id("stMultiSelect").locator("input").click()
    analyst.page.get_by_role("option", name="类别").click()
    analyst.page.keyboard.press("Escape")
    analyst.settle()
    analyst.page.reload()
    analyst.settle()
    expect(analyst.page.get_by_test_id("stMultiSelect")).to_contain_text("类别")
    analyst.page.get_by_text("Settings").click()
    analyst.page.get_by_role("spinbutton", name="Seed").fill("7")
    analyst.page.get_by_role("button", name="Start training").dblclick()
    analyst.see("Without the closing request")
    [run] = list_runs(workspace)
    assert run.router.inputs == ("类别",) and run.record.plan.seed == 7

    analyst.go("Routing policy")
    analyst.see("At 95.0% this model can route next to nothing")
    stale = visit(server, "policy", user="editor")
    for tab, steps in ((analyst, 3), (stale, 1)):
        for _ in range(steps):
            tab.page.get_by_role("slider").press("PageDown")
        tab.see("Not saved yet")
        tab.settle()
    for tab in (analyst, stale):
        tab.page.get_by_role("button", name="Save with the model").dblclick()
        tab.settle()
    analyst.see("Each destination")
    assert list_runs(workspace)[0].router.policy.accuracy < 0.85  # the stale tab changed nothing

    timeless = add_corpus(workspace, "no times", samples.corpus(5))
    viewer = visit(server, f"train?corpus={timeless.id}&latest=true", user="guest")
    viewer.page.get_by_text("Settings").click()
    expect(viewer.page.get_by_role("checkbox", name="Test on the latest messages")).not_to_be_checked()
    expect(viewer.page.get_by_role("button", name="Start training")).to_be_disabled()
