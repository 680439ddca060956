"""The Map and Hot spots pages, in a real browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from govtext_core.corpus.corpus import Corpus
from govtext_core.training.run import train
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.jobs import lane_lock
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import VIEWS
from tests import samples
from tests.browser.driving import Server
from tests.processes import kill_workers
from tests.samples import add_sample

TRACES = "document.querySelector('.js-plotly-plot')?._fullData"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A server, and the address of each page with its corpus."""
    workspace = Workspace(tmp_path_factory.mktemp("maps") / "workspace")
    cells = samples.table(language="en").assign(sent=pd.date_range("2026-01-01", periods=120))
    corpus = Corpus(cells, samples.ROLES.model_copy(update={"time": "sent"}))
    small = add_corpus(workspace, "small", corpus)
    add_run(workspace, small.id, "linear", train(corpus))
    server = Server(workspace.folder)
    yield server, f"map?corpus={small.id}", f"hotspots?corpus={add_sample(workspace).id}"
    server.stop(workers=True)


def pick(visitor, name):
    visitor.page.get_by_role("main").get_by_text(name, exact=True).first.click()
    visitor.settle()


def finished(visitor):
    expect(visitor.page.get_by_test_id("stProgress")).to_have_count(0, timeout=120_000)
    visitor.settle()


def drawn(visitor, condition):
    visitor.page.wait_for_function(f"(traces => traces && {condition})({TRACES})")


def pixels(visitor, name):
    """Where on the screen the points of one colour are."""
    return visitor.page.evaluate(
        """name => {
            const plot = document.querySelector('.js-plotly-plot'), {xaxis, yaxis} = plot._fullLayout;
            const box = plot.querySelector('.nsewdrag').getBoundingClientRect();
            const {x, y} = plot._fullData.find(trace => trace.name == name);
            return Array.from(x, (_, at) => [box.x + xaxis.l2p(x[at]), box.y + yaxis.l2p(y[at])]);
        }""",
        name,
    )


def table(visitor, key, tmp_path):
    """Tables are drawn on a canvas, so they are read from their downloads."""
    visitor.settle()
    with visitor.page.expect_download() as download:
        visitor.page.locator(f".st-key-{key}_download button").click()
    download.value.save_as(tmp_path / "table.xlsx")
    return pd.read_excel(tmp_path / "table.xlsx", engine="openpyxl")


def test_a_sketch_comes_first_and_the_map_leads_to_its_messages(app, visit, tmp_path):
    server, address, _ = app
    kill_workers(server.folder)
    with lane_lock(Workspace(server.folder), VIEWS):  # no worker can start until the sketch has been seen
        analyst = visit(server, address)
        analyst.see("first sketch")
        drawn(analyst, "traces.length == 3")
    page, mouse = analyst.page, analyst.page.mouse
    finished(analyst)
    expect(page.get_by_text("first sketch")).to_have_count(0)
    expect(page.locator(".annotation-text")).to_have_count(3)

    points = pd.DataFrame(pixels(analyst, "transport"))
    (left, top), (right, bottom) = points.quantile(0.1), points.quantile(0.9)
    mouse.move(left, top)
    mouse.down()
    for corner in [(right, top), (right, bottom), (left, bottom), (left, top)]:
        mouse.move(*corner, steps=3)
    mouse.up()
    analyst.see("messages picked")
    lassoed = table(analyst, "map_messages", tmp_path)
    assert len(lassoed) >= 20
    assert (lassoed["Department"] == "transport").mean() > 0.8
    strongest = page.locator(".mark-rect path").first
    term = strongest.get_attribute("aria-label").split("name: ")[1].split(";")[0]
    assert term in samples.TOPICS["en"]["transport"]

    analyst.open(address)  # from the cache, so with no sketch
    expect(page.get_by_text("first sketch")).to_have_count(0)
    pick(analyst, "Click and drag")
    page.wait_for_function("document.querySelector('.js-plotly-plot')?._fullLayout?.dragmode == 'pan'")
    mouse.move(*pixels(analyst, "education")[0], steps=3)
    expect(page.locator(".hovertext")).to_contain_text("education")
    mouse.down()
    mouse.up()
    analyst.see("By wording, from the whole corpus")
    nearest = table(analyst, "nearest_messages", tmp_path)
    assert len(nearest) == 10
    assert nearest["Similarity"].is_monotonic_decreasing


def test_a_model_places_and_colours_the_points(app, visit):
    server, address, _ = app
    analyst = visit(server, address)
    pick(analyst, "The model's view")
    analyst.see("trained on are included")
    finished(analyst)
    pick(analyst, "Error")
    analyst.see("Errors are shown for test messages only")
    drawn(analyst, "traces[0].name == 'Not a test message' && traces[0].x.length == 96")
    pick(analyst, "Prediction")
    drawn(analyst, "traces.map(trace => trace.name).sort().join() == 'education,environment,transport'")
    pick(analyst, "Test messages only")
    pick(analyst, "Confidence")
    drawn(analyst, "traces.length == 1 && traces[0].marker.color.length == 24")
    pick(analyst, "Time")
    expect(analyst.page.locator(".colorbar")).to_contain_text("2026-")
    analyst.page.get_by_label("Find on the map").fill("sewage")
    analyst.page.keyboard.press("Enter")
    drawn(analyst, "traces[1]?.name == 'sewage'")
    analyst.see("messages picked")


def test_hot_spots_and_topics_lead_to_their_messages(app, visit, tmp_path):
    server, _, address = app
    analyst = visit(server, address + "&view=matters")
    page, title = analyst.page, analyst.page.get_by_role("heading", level=3)
    analyst.see("the square root of the likes")
    ranking = table(analyst, "hot_spots", tmp_path)
    assert "芦洲新城" in ranking["Matter"][0]
    assert "汐悦府" in ranking["Matter"][1]

    second_row = {"x": 18, "y": 82}
    page.get_by_test_id("stDataFrame").first.locator("canvas").first.click(position=second_row, force=True)
    expect(title).to_contain_text("汐悦府")
    messages = table(analyst, "hot_spot_messages", tmp_path)
    assert len(messages) == ranking["Messages"][1]
    assert (messages["Title"] + messages["Body"]).str.contains("汐悦府").mean() > 0.9
    page.locator(".mark-rect path[aria-label*='2026-10-12']").click()
    analyst.see("2026-10-12 · ")
    assert set(pd.to_datetime(table(analyst, "hot_spot_messages", tmp_path)["Time"]).dt.day) <= set(
        range(12, 19)
    )

    page.get_by_text("Hide", exact=True).dblclick()  # the second click must not hide the next one
    analyst.see("Hidden, renamed and merged: 1")
    assert table(analyst, "hot_spots", tmp_path)["Matter"].tolist() == ranking["Matter"].drop(1).tolist()
    analyst.click("Rename or merge")
    page.get_by_label("Name", exact=True).fill("Two in *one*")
    page.get_by_label("Merge with").click()
    page.get_by_role("option", name="2. ").first.click()
    page.get_by_label("Name", exact=True).click()
    analyst.click("Save")
    expect(title).to_have_text("Two in *one*")
    assert table(analyst, "hot_spots", tmp_path)["Messages"][0] == ranking["Messages"][[0, 2]].sum()
    pick(analyst, "Hidden, renamed and merged: 2")
    analyst.click("Undo")
    expect(title).to_contain_text("芦洲新城")

    pick(analyst, "Topics over time")
    analyst.see("its strongest topic")
    page.locator(".mark-rect path[aria-label*='沥青']").first.click()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(1)
    assert table(analyst, "topic_messages", tmp_path)["Body"].str.contains("沥青").mean() > 0.5
