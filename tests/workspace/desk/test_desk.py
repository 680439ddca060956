import io

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.evaluation.monitoring import weekly_rates
from govtext_core.explore.informative import most_informative
from govtext_core.i18n import UserError
from govtext_core.progress import SILENT
from govtext_core.routing.dispatch import department_sheets
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.tables.roles import Roles
from govtext_core.tables.writing import workbook_bytes
from govtext_core.training.run import train
from govtext_core.workspace import service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.decisions import record, standing, undo
from govtext_core.workspace.desk import INTENTS, Desk, begin_column, desk_columns
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.tasks.desk import BatchRouting, LabellingOrder
from govtext_core.workspace.tasks.training import Retraining
from tests import samples

UNLABELLED = Roles(title="subject", body="content")


@pytest.fixture
def routed(workspace, saved, run):
    """The corpus after a batch of two messages in strange words, and three in familiar ones."""
    strange = pd.DataFrame({"subject": "", "content": ["qwerty asdf", "量子纠缠与弦论"]})
    saved = append(saved, pd.concat([strange, samples.table(1, seed=1).iloc[:, :2]]), "clerk").saved
    BatchRouting(corpus_id=saved.id, column="department", run_id=run.id, name="week", who="clerk").run(
        workspace, SILENT
    )
    return saved


def test_held_messages_wait_until_they_are_decided(routed, run):
    desk = Desk(routed, "department")
    assert (desk.waiting(HOLD).tolist(), desk.waiting(ROUTE).tolist()) == ([120, 121], [122, 123, 124])
    assert service.in_service(routed, "department").id == run.id
    entry = desk.decide(120, " 环境 保护 ", "clerk", "smoke")
    with pytest.raises(UserError, match="no class named 交通"):
        desk.decide(121, "交通", "clerk")
    desk.decide(121, "科技", "clerk", is_new=True)
    assert Desk(routed, "department").waiting(HOLD).empty
    assert standing(routed)["label"].tolist() == ["环境保护", "科技"]
    assert standing(routed)["suggested"].tolist() == desk.routed["predicted"][:2].tolist()
    undo(routed, [entry], "clerk")
    assert Desk(routed, "department").waiting(HOLD).tolist() == [120]


def test_a_suggestion_is_no_label_and_is_made_once(routed, run):
    Desk(routed, "department").route(run, pd.RangeIndex(120, 125), "again", "clerk")
    desk = Desk(routed, "department")
    assert (len(desk.batches), set(desk.corpus.labels[120:])) == (1, {""})


def test_a_renamed_department_is_suggested_under_its_new_name(workspace, routed, run):
    routed.change_curation(lambda _stored: Curation(renamed={"department": {"交通运输": "交通"}}))
    desk = Desk(find_corpus(workspace, routed.id), "department")
    assert desk.suggestion(122, run).at[122, "predicted"] == "交通"
    desk.decide(122, "交通", "clerk")
    assert weekly_rates(desk.saved.open(), desk.routed)["override_rate"].tolist() == [0]


def test_weekly_rates():
    days = ["2026-01-05", "2026-01-08", "2026-01-09", "2026-01-11 23:00", "2026-01-12", ""]
    table = pd.DataFrame({"text": "x", "at": days, "label": ["a", "b", "b", "", "", "a"]})
    said = pd.DataFrame(
        {"predicted": "a", "decision": [ROUTE, ROUTE, HOLD, SHARE, HOLD, ROUTE], "run_id": "r"}
    )
    corpus = Corpus(table, Roles(body="text", time="at", label="label"))
    weeks = weekly_rates(corpus, said.assign(when=pd.Timestamp("2026-02-04")))
    assert weeks["week"].dt.strftime("%m-%d").tolist() == ["01-05", "01-12", "02-02"]
    assert weeks["hold_rate"].tolist() == [0.25, 1, 0]
    assert weeks["override_rate"].tolist() == pytest.approx([2 / 3, float("nan"), 0], nan_ok=True)
    assert weeks.at[0, "automatic_override_rate"] == 0.5


def test_the_workbook_has_a_sheet_for_each_department():
    table = pd.DataFrame({"text": ["=1+1", "shared", "held", "forwarded"]})
    decisions = {
        "decision": [ROUTE, SHARE, HOLD, HOLD],
        "confidence": 0.5,
        "keywords": "",
        "urgent_words": "",
    }
    said = pd.DataFrame({"predicted": "a/b", "second": "hold", **decisions})
    content = workbook_bytes(department_sheets(table, said, pd.Series(["", "", "", "new"])))
    sheets = pd.read_excel(io.BytesIO(content), None, engine="calamine")
    assert {name: sheet["text"].tolist() for name, sheet in sheets.items()} == {
        "hold": ["held"],
        "a_b": ["=1+1", "shared"],
        "hold (2)": ["shared"],
        "new": ["forwarded"],
    }


def test_a_corpus_with_no_labels_gets_its_first_model(workspace):
    table = samples.table()
    saved = add_corpus(workspace, "city", Corpus(table.iloc[:, :2], UNLABELLED))
    column = begin_column(saved, "intent", list(INTENTS))
    saved = find_corpus(workspace, saved.id)
    assert (saved.roles.label, desk_columns(saved)) == (column, [column])
    assert Desk(saved, column).classes(None) == list(INTENTS)
    order = LabellingOrder(corpus_id=saved.id, column=column, run_id=None)
    order.run(workspace, SILENT)
    rows = order.read(folder := order.folder(workspace))[:30]
    record(saved, rows, table["department"][rows], "clerk")
    assert order.folder(workspace) == folder
    run = find_run(workspace, Retraining.of(saved, column, None).run(workspace, SILENT))
    rest = saved.open().messages.drop(rows)
    assert (run.router.route(rest)["predicted"] == table["department"][rest.index]).mean() > 0.9


@pytest.mark.parametrize("name", ["Department", "content", " ", "x" * 61])
def test_a_new_column_needs_a_name_of_its_own(saved, name):
    with pytest.raises(UserError):
        begin_column(saved, name, [])


def test_labelling_starts_with_different_messages_and_leaves_repeats_for_last():
    table = pd.concat([samples.table(30), *[samples.table(1)[:1]] * 200], ignore_index=True)
    table.loc[5, ["subject", "content"]] = ""
    order = most_informative(Corpus(table, UNLABELLED), None)
    assert table.loc[order[:80], "content"].is_unique
    assert sorted(order) == sorted(set(table.index) - {5})


def test_with_a_model_doubtful_messages_come_first():
    router = train(samples.corpus()).router
    mixed = ["公交出租车司机污水废气噪音", "学校老师学生地铁票价站台", "工厂粉尘臭味招生作业学费"]
    table = pd.concat(
        [samples.table(seed=1), pd.DataFrame({"subject": "", "content": mixed})], ignore_index=True
    )
    assert {120, 121, 122} <= set(most_informative(Corpus(table, UNLABELLED), router)[:10])
