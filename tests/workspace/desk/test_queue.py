"""The queue: its filter and order, what it recommends, and what a message costs in an old workspace."""

import gc
import weakref

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore import similar_cases
from govtext_core.i18n import UserError, language
from govtext_core.routing.dispatch import in_readers_language
from govtext_core.routing.router import Router
from govtext_core.training.run import train
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.decisions import last_step, record, undo
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.queues import QueuePosition, Selection
from govtext_core.workspace.runs import add_run
from tests import samples

COLUMN, ROWS = "department", pd.RangeIndex(120, 126)


@pytest.fixture
def desk(saved, run, export):
    inbox = export(2, first=2000, seed=1).drop(columns=COLUMN)
    saved = append(saved, inbox, "clerk").saved
    Desk(saved, COLUMN).route(run, ROWS, "week", "clerk")
    return Desk(saved, COLUMN)


def test_the_queue_is_filtered_and_sorted(workspace, desk, run):
    assert Selection("2004").of(desk, ROWS, run).tolist() == [124]
    assert Selection(suggested="环境保护").of(desk, ROWS, run).tolist() == [122, 125]
    assert Selection("no such words", "环境保护", "surest").of(desk, ROWS, run).empty
    doubtful = Selection(order="doubtful").of(desk, ROWS, run)
    assert desk.routed["confidence"][doubtful].is_monotonic_increasing and set(doubtful) == set(ROWS)

    table = samples.table(1).assign(
        at=["2026-03-01", "2026-01-01", "2026-02-01"], 区=["东区", "西区", "东区"]
    )
    roles = samples.ROLES.model_copy(update={"time": "at", "places": ("区",)})
    dated = Desk(add_corpus(workspace, "dated", Corpus(table, roles)), COLUMN)
    assert Selection("东区", order="oldest").of(dated, table.index, run).tolist() == [2, 0]


def test_many_are_confirmed_in_one_step_that_no_score_uses(desk, run):
    desk.confirm(ROWS[:4], run, "clerk")
    assert desk.saved.open().labels[ROWS].tolist() == [*desk.routed["predicted"][:4], "", ""]
    assert set(desk.saved.scored_by(COLUMN).labels[ROWS]) == {""}
    assert undo(desk.saved, last_step(desk.saved, COLUMN, "clerk")["id"], "clerk") == 4
    record(desk.saved, [121], ["甲"], "colleague")
    with pytest.raises(UserError, match="has just become 甲"):
        desk.confirm(ROWS, run, "clerk")
    assert desk.saved.open().corrections == {121: "甲"}


def test_a_guess_is_not_recommended_but_agreeing_cases_are(desk, run, monkeypatch):
    odd = pd.DataFrame(
        {"subject": "", "content": [f"量子纠缠与弦论{n}" for n in range(5)], COLUMN: ["科技"] * 4 + [""]}
    )
    saved = append(desk.saved, pd.concat([odd, odd[4:].assign(content="qwerty")]), "clerk").saved
    assert Desk(saved, COLUMN).recommendation(120, run) == "交通运输"
    route = Router.route
    monkeypatch.setattr(
        Router, "route", lambda *given, **named: route(*given, **named).assign(confidence=0.05)
    )
    assert [Desk(saved, COLUMN).recommendation(row, run) for row in (130, 131)] == ["科技", None]


def test_colleagues_get_different_messages_but_a_viewer_keeps_none_from_them():
    viewer, first, second = (QueuePosition("desk") for _person in range(3))
    opened = [
        viewer.message("held", ROWS, claim=False),
        first.message("held", ROWS),
        second.message("held", ROWS),
    ]
    assert opened == [120, 120, 121]


def test_a_routed_file_is_in_the_readers_language(desk, run):
    routed = run.router.route(samples.messages("qwerty"))
    assert in_readers_language(routed).equals(routed)
    spoken = language.set("zh")
    chinese = in_readers_language(routed)
    language.reset(spoken)
    assert not any(map(str.isascii, chinese.columns)) and chinese["处理方式"].tolist() == ["转人工"]


def test_keeping_and_deciding_a_message_touch_only_that_message(workspace, monkeypatch):
    saved = add_corpus(workspace, "city", samples.corpus(60))
    run = add_run(workspace, saved.id, "run", train(saved.open()))
    saved = append(saved, samples.table(2, seed=1).drop(columns=COLUMN), "clerk").saved
    Desk(saved, COLUMN).route(run, pd.RangeIndex(180, 186), "week", "clerk")

    def work(token):
        row = Desk(find_corpus(workspace, saved.id), COLUMN).keep_typed(
            {"content": "公交不来"}, run, "clerk", token
        )
        desk = Desk(find_corpus(workspace, saved.id), COLUMN)
        desk.decide(row, "交通运输", "clerk", run=run)
        cases = similar_cases.similar_cases(desk.saved.open(), desk.corpus.messages.loc[[row]])
        return weakref.ref(desk.corpus.messages), cases.index[0]

    earlier, _nearest = work("first")
    files, counted = {*workspace.folder.rglob("*")}, []
    count = similar_cases.ngram_counts
    monkeypatch.setattr(
        similar_cases, "ngram_counts", lambda how, rows: counted.append(len(rows)) or count(how, rows)
    )
    monkeypatch.delattr(pd, "read_parquet")
    assert [work(token)[1] for token in "abc"] == [186] * 3
    gc.collect()
    assert max(counted) <= 4 and earlier() is None and {*workspace.folder.rglob("*")} == files


def test_the_model_is_told_where_a_quoted_order_went(workspace, export, monkeypatch):
    roles = samples.ROLES.model_copy(update={"id": "number"})
    saved = add_corpus(workspace, "city", Corpus(export(first=20260000), roles))
    run = add_run(workspace, saved.id, "run", train(saved.open()))
    texts = ["工单20260001还没办", "本单20270001", "工单20270001还没办", "工单20269999呢"]
    saved = append(
        saved, pd.DataFrame({"content": texts, "number": range(20270000, 20270004)}), "clerk"
    ).saved
    record(saved, [1], ["环境保护"], "clerk")
    corpus, told, route = saved.open(), [], Router.route
    assert corpus.earlier_rows.to_dict() == {120: 1, 122: 121}
    assert corpus.quoted_rows(corpus.messages.loc[121:]).to_dict() == {122: 121}
    monkeypatch.setattr(
        Router, "route", lambda *given, earlier: told.append(earlier.to_dict()) or route(*given)
    )
    Desk(saved, COLUMN).route(run, pd.RangeIndex(120, 124), "week", "clerk")
    Desk(saved, COLUMN).answer(samples.messages("催办20260000"), run)
    assert told == [{120: "环境保护"}, {0: "交通运输"}]
