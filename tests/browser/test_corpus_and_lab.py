"""The Corpus page and the augmentation lab, on a small hotline export."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.store import Workspace
from tests import samples
from tests.browser.driving import Server
from tests.processes import eventually

MARKUP = "<b>**环保**</b>"  # the smallest class


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(Workspace(tmp_path_factory.mktemp("lab") / "workspace").folder)
    yield server
    server.stop(workers=True)


@pytest.fixture
def saved(server):
    """50, 40 and 20 orders, and then the first again under another department."""
    table = samples.table(50).replace({"环境保护": MARKUP})
    place = table.groupby("department").cumcount()
    table = table[place < table["department"].map({"交通运输": 50, "教育文体": 40, MARKUP: 20})]
    table = pd.concat([table, table.head(1).assign(department="教育文体")], ignore_index=True)
    is_transport = table["department"] == "交通运输"
    table["content"] = (
        "市民来电反映" + table["content"] + is_transport.map({True: "，已转交通运输办理", False: ""})
    )
    table["情感倾向"] = ["负面" if row % 3 else "中性" for row in table.index]
    table["留言时间"] = pd.Timestamp("2026-03-02 09:00") + pd.to_timedelta(table.index % 10, "D")
    table["答复时间"] = table["留言时间"] + pd.to_timedelta(2 + 10 * is_transport, "D")
    corpus = Corpus(table, samples.ROLES.model_copy(update={"time": "留言时间"}))
    return add_corpus(Workspace(server.folder), "hotline", corpus)


def now(saved):
    return find_corpus(saved.workspace, saved.id)


def view(visitor, name):
    visitor.page.get_by_role("radio", name=name, exact=True).click()
    visitor.settle()


def click_mark(visitor, described, chart=0):
    marks = visitor.page.get_by_test_id("stVegaLiteChart").nth(chart).locator(".mark-rect")
    marks.get_by_label(re.compile(described)).first.click(force=True)
    visitor.settle()


def enter(visitor, label, text, choose=True):
    """Type in a field; in one with a list, take the first offer."""
    field = visitor.page.get_by_role("combobox" if choose else "textbox", name=label)
    field.click()
    field.fill(text)
    if choose:
        visitor.page.get_by_role("option", name=text).first.click()
    visitor.page.locator("h1").click(force=True)  # leaving a field commits it
    visitor.settle()


def tick_first_row(visitor, table):
    visitor.page.get_by_test_id("stDataFrame").nth(table).click(position={"x": 16, "y": 50})
    visitor.settle()


def test_every_chart_of_the_corpus_leads_to_its_messages(server, saved, visit):
    visitor, table = visit(server, f"corpus?corpus={saved.id}"), saved.open().table
    visitor.see("50 of 111 (45.0%)")
    click_mark(visitor, "环保")
    visitor.see(f"{MARKUP} · 20 messages")
    click_mark(visitor, "2026-03-04", chart=1)
    on_that_day = table[(table["department"] == MARKUP) & (table["留言时间"].dt.day == 4)]
    visitor.see(f"{MARKUP} · 2026-03-04 · {len(on_that_day)} messages")
    click_mark(visitor, "30–50", chart=2)
    visitor.see("2026-03-04 · 30–50 · ")

    view(visitor, "Distinctive terms")
    click_mark(visitor, "司机")
    with_term = table[(table["subject"] + table["content"]).str.contains("司机")]
    visitor.see(f"司机 · {(with_term['department'] == '交通运输').sum()} messages")

    view(visitor, "Search")
    enter(visitor, "Words in the title", "来电 -已转", choose=False)
    visitor.see("61 messages")
    enter(visitor, "department", "教育文体")
    visitor.see("41 messages")

    view(visitor, "Near-duplicates")
    visitor.page.get_by_text("Only groups whose labels conflict").click()
    expect(visitor.page.locator("td", has_text="交通运输 / 教育文体")).to_be_attached()
    visitor.see("2 messages")

    view(visitor, "Cross-table")
    click_mark(visitor, "(?=.*教育文体)(?=.*中性)")
    both = table[(table["department"] == "教育文体") & (table["情感倾向"] == "中性")]
    visitor.see(f"教育文体 · 中性 · {len(both)} messages")

    view(visitor, "Time to reply")
    click_mark(visitor, "Median days: 12")
    visitor.see("交通运输 · 50 messages")


def test_the_analyst_mends_the_corpus_without_touching_its_cells(server, saved, visit):
    visitor, cells = visit(server, f"corpus?corpus={saved.id}&view=phrases"), saved.open().table.copy()
    tick_first_row(visitor, 1)
    visitor.see("已转交通运输办理 · 50 messages")
    visitor.page.get_by_role("button", name="Strip the ticked").last.click()
    visitor.see("None was found.")
    tick_first_row(visitor, 0)
    visitor.click("Strip the ticked")
    expect(visitor.page.get_by_text("None was found.")).to_have_count(2)
    assert now(saved).open().preparation.stripped == ("已转交通运输办理", "市民来电反映")

    view(visitor, "Edit classes")
    enter(visitor, "Classes to change", "环保")
    enter(visitor, "New name", "教育文体")
    visitor.click("Rename or merge")
    visitor.see("3 classes in the file; 2 now.")
    enter(visitor, "Classes to change", "交通运输")
    visitor.click("Set aside")
    visitor.see("3 classes in the file; 1 now.")
    assert now(saved).open().labels.value_counts().to_dict() == {"教育文体": 61, "": 50}

    view(visitor, "Dictionary and stop words")
    visitor.page.get_by_role("textbox", name="Dictionary").fill("芦洲新城")
    visitor.page.get_by_role("textbox", name="Stop words").fill("噪音")
    visitor.click("Save the lists")
    enter(visitor, "Try any text", "芦洲新城噪音", choose=False)
    expect(visitor.page.get_by_text("芦洲新城 / 噪音").locator("strong")).to_have_text("芦洲新城")
    assert now(saved).open().table.equals(cells)


def test_the_lab_from_topic_terms_to_the_verdict(server, saved, visit, tmp_path):
    visitor = visit(server, f"augment?corpus={saved.id}")
    page = visitor.page
    visitor.see("Typical of this topic")
    page.get_by_role("slider", name="Topics for each class").press("Home")
    visitor.see("100% of the class")
    visitor.settle()
    page.get_by_role("slider", name="Relevance").press("End")
    eventually(lambda: now(saved).augmentation.relevance == 1)
    visitor.settle()
    click_mark(visitor, "票价")
    visitor.click("Strike out")
    enter(visitor, "Terms added", "黑车")
    visitor.click("Compare numbers of topics")
    visitor.see("The higher the coherence")

    view(visitor, "Synonyms")
    enter(visitor, "Topic term", "黑车")
    enter(visitor, "Its synonyms", "无证车")
    settings = now(saved).augmentation
    assert (settings.topics, settings.relevance, settings.struck_terms) == (1, 1, {"交通运输": ("票价",)})

    view(visitor, "Operations")
    page.get_by_role("slider", name="Topic-term replacement").press("End")
    visitor.settle()
    page.get_by_role("textbox", name="The message").fill("<i>车站门口黑车随意拉客")
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark.replaced", has_text="无证车").first).to_be_visible()
    expect(page.get_by_test_id("stHtml").filter(has_text="<i>")).to_have_count(7)
    assert now(saved).augmentation.replacement_rate == 1

    view(visitor, "Balance and export")
    visitor.click("Make the copies")
    exported = read_corpus(visitor.download("Export for Excel", tmp_path / "copies.xlsx"))
    made = exported.table[exported.is_copy]
    assert len(exported) - len(made) == 111 and set(made["source_id"]) <= set(saved.open().ids)
    visitor.see(f"{len(made)} copies")
    click_mark(visitor, "环保")
    visitor.see(f"{(made['department'] == MARKUP).sum()} copies")
    area = page.get_by_test_id("stVegaLiteChart").nth(1).bounding_box()
    page.mouse.move(area["x"] + 20, area["y"] + 70)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 3, area["y"] + area["height"] - 30, steps=4)
    page.mouse.up()
    expect(page.get_by_text(f"{(made['department'] == MARKUP).sum()} copies")).to_have_count(0)

    view(visitor, "Does it help?")
    visitor.click("Train and compare")
    expect(page.get_by_text("No gain: no method beats")).to_have_count(2)
    visitor.see(f"of the mean size: {MARKUP}")
    click_mark(visitor, "AEDA")
    visitor.see(re.compile(r"AEDA · \d+ messages"))
