"""Urgent messages: how they are found, where they lead, and how the list travels."""

import pandas as pd
import pytest
from fastapi.testclient import TestClient

from govtext_core import api, load_router, train
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.urgency import default_words, words_found
from govtext_core.i18n import UserError
from govtext_core.routing.dispatch import department_sheets
from govtext_core.tables.roles import Roles
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.queues import ORDERS, Selection
from govtext_core.workspace.runs import add_run
from govtext_core.workspace.urgent_words import change_urgent_words
from tests import samples

COLUMN, ROWS, BUILT_IN = "department", pd.RangeIndex(120, 126), default_words("zh")


@pytest.mark.parametrize(
    ("language", "listed", "body", "found"),
    [
        ("zh", None, "楼道燃气泄漏，有人晕倒，还在泄漏", "泄漏, 晕倒"),
        ("zh", None, "整個小區停電了", "停电"),
        ("zh", None, "请问怎样办理居住证", ""),
        ("en", None, "GAS\nleak! A neighbour has collapsed.", "gas leak, collapsed"),
        ("en", None, "Where do I get a fireworks permit?", ""),
        ("es", None, "Hubo una explosion y un apagón", "explosión, apagón"),
        ("zh", ("(急)", "a.c", "[", "\\", "SOS 1"), "abc （急） sos 1", "(急), SOS 1"),
        ("zh", (), "着火了", ""),
        ("zh", ("\u200b",), "着火 了", ""),
    ],
)
def test_listed_words_are_found_however_they_are_typed(language, listed, body, found):
    assert words_found(samples.messages("", body), listed, language).tolist() == ["", found]


@pytest.fixture
def desk(saved, run, export):
    inbox = export(2, first=2000, seed=1).drop(columns=COLUMN)
    inbox.loc[4, saved.roles.body] += "，有人晕倒"
    inbox.loc[5, saved.roles.title] += "马蜂窝"
    saved = append(saved, inbox, "clerk").saved
    Desk(saved, COLUMN).route(run, ROWS, "week", "clerk")
    return Desk(saved, COLUMN)


def test_urgent_messages_lead_the_queue_and_their_sheet(desk, run):
    assert Selection().of(desk, ROWS, run).tolist() == [124, 120, 121, 122, 123, 125]
    assert {Selection(order=order).of(desk, ROWS, run)[0] for order in ORDERS} == {124}
    sheets = department_sheets(desk.corpus.table, desk.routed, pd.Series("one", ROWS))
    assert sheets["one"]["number"].astype(int).tolist() == [2004, 2000, 2001, 2002, 2003, 2005]
    assert sheets["one"]["Urgent words"].tolist() == ["晕倒", "", "", "", "", ""]
    typed = {desk.saved.roles.body: "着火了"}
    row = desk.keep_typed(typed, run, "clerk", "token")
    assert Desk(desk.saved.current(), COLUMN).routed["urgent_words"][row] == "着火"


def test_an_edit_reaches_the_desk_and_the_models_at_once(workspace, desk, run):
    message = samples.messages("树上有马蜂窝，有人晕倒")
    before, learning = run.router.route(message), train(desk.corpus)
    change_urgent_words(desk.saved, BUILT_IN, [*BUILT_IN, "马蜂窝"])
    change_urgent_words(desk.saved, BUILT_IN, set(BUILT_IN) - {"晕倒"})  # from a stale tab
    desk = Desk(desk.saved.current(), COLUMN)
    assert desk.routed["urgent_words"].tolist() == ["", "", "", "", "", "马蜂窝"]
    assert desk.answer(message, run)["urgent_words"] == "马蜂窝"
    late = add_run(workspace, desk.saved.id, "late", learning)
    for router in (load_router(run.model_folder), late.router, train(desk.corpus).router):
        assert router.route(message)["urgent_words"].tolist() == ["马蜂窝"]
    after = run.router.predict(Corpus(message, Roles(title="title", body="body")))
    assert after.columns[-2:].tolist() == ["keywords", "urgent_words"]
    assert after[before.columns[:-1]].equals(before.iloc[:, :-1])
    client = TestClient(api.create_app(run.router, None), "http://127.0.0.1")
    batch = {"messages": [{"body": "马蜂窝着火"}, {"body": "公交"}]}
    answers = client.post("/route/batch", json=batch).json()["suggestions"]
    assert [answer["urgent_words"] for answer in answers] == [["马蜂窝", "着火"], []]


def test_a_viewer_cannot_edit_the_list(workspace, saved, run):
    with pytest.raises(UserError, match="may look"):
        change_urgent_words(find_corpus(workspace.for_viewer(), saved.id), BUILT_IN, [])
    assert saved.current().curation.urgent_words is None and run.router.urgent_words is None
