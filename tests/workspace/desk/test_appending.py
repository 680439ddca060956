import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.matching import EDITED, KNOWN, NEW, NO_ROW, SAME_WORDS, TWICE
from govtext_core.i18n import UserError, language
from govtext_core.paths import ROOT
from govtext_core.progress import SILENT
from govtext_core.routing.dispatch import department_sheets
from govtext_core.routing.policy import ROUTE, SHARE
from govtext_core.tables.reading import Upload, read_table
from govtext_core.tables.roles import Roles
from govtext_core.tables.writing import workbook_bytes
from govtext_core.workspace.appending import append, append_typed, last_addition, undo_addition
from govtext_core.workspace.corpora import add_corpus, find_corpus, list_corpora
from govtext_core.workspace.decisions import history, record
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.opening import forget_corpora
from govtext_core.workspace.previewing import DECIDED, NOT_REPLACED, REPLACED, preview
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.training import Retraining
from tests import samples


def kinds(saved, table, **choices):
    return preview(saved, table, **choices).matches.kinds.value_counts().to_dict()


def test_an_overlapping_export_adds_only_its_new_rows_and_keeps_corrections(saved, export):
    record(saved, [5], ["甲"], "clerk")
    new = export(5, first=2000, seed=1)
    later = pd.concat([export().iloc[:60], new]).sample(frac=1, random_state=0).astype({"number": "str"})
    appended = append(saved, later, "clerk")
    corpus = appended.saved.open()
    assert appended.added == range(120, 135)
    assert sorted(corpus.ids[120:]) == new["number"].astype("str").tolist()
    assert corpus.messages["body"][:120].tolist() == export()["content"].tolist()
    assert (corpus.labels[5], corpus.roles, appended.relabelled) == ("甲", saved.roles, 0)
    assert not append(saved, later, "clerk").added


def test_a_message_whose_text_was_edited_is_known_by_its_id(saved, export):
    later = export()
    later.loc[7, "content"] += "（已转办）"
    assert kinds(saved, later) == {KNOWN: 119, EDITED: 1}
    assert not append(saved, later, "clerk").added


def test_an_export_that_numbers_its_rows_afresh_loses_none(saved, export):
    assert len(append(saved, export(5, seed=1), "clerk").added) == 15


def test_with_no_id_rows_are_matched_by_text_and_time(workspace):
    def table(*rows):
        return pd.DataFrame(rows, columns=["text", "at"])

    stored = table(("路灯不亮", datetime(2026, 1, 5, 9)), ("井盖丢了", datetime(2026, 1, 6)))
    saved = add_corpus(workspace, "city", Corpus(stored, Roles(body="text", time="at")))
    later = table(
        ("路灯不亮", "2026/1/5 9:00"), ("路灯不亮", "2026/2/1 8:00"), *[("井盖丢了", "2026-01-06")] * 2
    )
    assert preview(saved, later).matches.rows.tolist() == [0, NO_ROW, 1, NO_ROW]
    appended = append(saved, later, "clerk")
    assert appended.saved.open().times.dt.day.tolist() == [5, 6, 1, 6]


def test_a_later_export_labels_old_rows_unless_a_person_has(saved, export):
    inbox = export(1, first=2000, seed=1)
    saved = append(saved, inbox.drop(columns="department"), "clerk").saved
    record(saved, [120], ["甲"], "clerk")
    appended = append(saved, inbox, "clerk")
    corpus = appended.saved.open()
    assert (appended.relabelled, corpus.labels[120:].tolist()) == (2, ["甲", "教育文体", "环境保护"])
    assert corpus.table["department"][120:].tolist() == ["", "", ""]
    assert append(saved, inbox.assign(department=""), "clerk").relabelled == 0


def test_roles_are_remembered_under_other_headers_but_a_label_is_never_guessed(saved):
    names = {"subject": "SUBJECT ", "content": "留言内容", "department": "首派部门"}
    later = samples.table(5, seed=1)
    corpus = append(saved, later.rename(columns=names), "clerk").saved.open()
    assert (
        corpus.messages.loc[120:, ["title", "body"]].to_numpy().tolist()
        == later.iloc[:, :2].to_numpy().tolist()
    )
    assert set(corpus.labels[120:]) == {""}
    assert corpus.table["首派部门"][[0, 120]].tolist() == ["", "交通运输"]


def test_long_numbers_survive_a_file_that_lacks_their_column(workspace, export):
    table = export(first=2**60)
    saved = add_corpus(workspace, "city", Corpus(table, samples.ROLES))
    corpus = append(saved, samples.table(2, seed=1), "clerk").saved.open()
    assert corpus.text("number")[:120].tolist() == table["number"].astype("str").tolist()


def test_a_file_with_no_messages_is_refused(saved):
    with pytest.raises(UserError, match="content"):
        append(saved, pd.DataFrame({"amount": [1, 2]}), "clerk")


def test_exports_that_are_added_at_once_all_arrive_once(workspace, saved, export):
    weeks = [export(5, first=1000 * week, seed=week) for week in (2, 3, 3, 4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda table: append(saved, table, "clerk"), weeks))
    numbers = find_corpus(workspace, saved.id).open().table["number"]
    assert (len(numbers), numbers.nunique()) == (165, 165)


def test_an_unlike_text_under_a_stored_number_is_a_new_message(saved, export):
    later = pd.concat([export()[:80], export(first=999, seed=1)[81:].assign(department="甲")])
    appended = append(saved, later, "clerk")
    assert (len(appended.added), appended.relabelled) == (39, 0)
    assert appended.saved.open().labels[:120].tolist() == export()["department"].tolist()


def test_a_renumbered_export_is_known_by_its_words_but_one_echo_is_another_citizen(saved, export):
    fresh = export(10, first=5000, seed=1)
    renumbered = pd.concat([fresh, export()[20:]]).assign(number=range(1000, 1130))
    assert kinds(saved, renumbered) == {SAME_WORDS: 100, NEW: 30}
    assert kinds(saved, renumbered, add_alike=True) == {NEW: 130}
    assert kinds(saved, renumbered.sample(frac=1, random_state=0)) == {SAME_WORDS: 100, NEW: 30}
    overlap_and_echo = pd.concat([export()[115:], fresh, export()[:1]]).assign(number=range(36))
    assert kinds(saved, overlap_and_echo) == {SAME_WORDS: 5, NEW: 31}
    echo = pd.concat([fresh, export(first=7000)[:1]])
    assert kinds(saved, echo) == {NEW: 31}
    assert kinds(saved, echo, add_alike=False) == {NEW: 30, SAME_WORDS: 1}


def test_a_later_file_brings_the_numbers_and_times_that_the_first_lacked(workspace):
    def numbered(table, first):
        times = pd.date_range("2026-01-05 09:00", periods=len(table), freq="h") + pd.Timedelta(days=first)
        return table.assign(工单编号=[f"W{first + at}" for at in range(len(table))], 受理时间=times)

    stored = samples.table(10)
    saved = add_corpus(workspace, "city", Corpus(stored, samples.ROLES))
    grown = append(saved, numbered(pd.concat([stored[20:], samples.table(2, seed=1)]), 100), "clerk").saved
    assert (grown.rows, grown.roles.id, grown.roles.time) == (36, "工单编号", "受理时间")
    assert grown.open().text("工单编号")[[19, 20, 35]].tolist() == ["", "W100", "W115"]
    assert grown.open().times.notna().sum() == 16
    assert kinds(grown, numbered(stored[20:], 200)) == {NEW: 10}

    undo_addition(grown, last_addition(grown), "clerk")
    restored = find_corpus(workspace, saved.id)
    assert restored.roles == saved.roles and restored.open().table.equals(stored)


@pytest.mark.parametrize(("code", "columns"), [("zh", 4), ("en", 3)], ids=["numbered", "not numbered"])
def test_the_desks_own_workbook_brings_nothing_new(workspace, export, code, columns):
    table = export(5).iloc[:, :columns]
    saved = add_corpus(
        workspace, "city", Corpus(table, samples.ROLES.model_copy(update={"id": [*table, None][3]}))
    )
    said = pd.DataFrame({"decision": [SHARE, ROUTE, ROUTE] * 5}).assign(
        predicted=[*"甲甲乙"] * 5, second="乙", confidence=0.5, keywords="", urgent_words=""
    )
    spoken = language.set(code)
    workbook = workbook_bytes(department_sheets(table, said))
    language.reset(spoken)
    counts = kinds(saved, read_table(Upload("desk.xlsx", workbook)))
    assert counts == {KNOWN if saved.roles.id else SAME_WORDS: 15, TWICE: 5}


def test_the_same_words_typed_twice_are_two_messages_but_one_press_is_one(workspace, export):
    table = export(1).assign(at=datetime(2026, 1, 5))
    saved = add_corpus(workspace, "city", Corpus(table, samples.ROLES.model_copy(update={"time": "at"})))
    added = []
    for token in "aabc":
        appended = append_typed(saved, {"content": "路灯不亮"}, "clerk", token)
        added.append(appended.added[0])
        warm = appended.saved.open()
        assert len(warm.messages) == len(warm.times) == len(warm.digests) == appended.saved.rows
    assert added == [3, 3, 4, 5] and len(saved.open()) == 3
    forget_corpora()
    cold = appended.saved.open()
    assert all(
        getattr(cold, name).equals(getattr(warm, name)) for name in ("table", "messages", "times", "digests")
    )
    assert pd.Timestamp.now() - cold.times[5] < pd.Timedelta(minutes=5)
    longer = append(saved, export(1, first=2000, seed=1), "clerk").saved.open()
    assert longer.messages["body"][3:].tolist() == [*["路灯不亮"] * 3, *export(1, seed=1)["content"]]


def test_an_older_export_does_not_bring_old_labels_back_unasked(saved, export):
    newer = export()
    newer.loc[[0, 1], "department"] = "甲"
    record(saved, [1], ["乙"], "chief")
    assert preview(saved, newer).labels[["row", "before", "after", "outcome"]].to_numpy().tolist() == [
        [0, "交通运输", "甲", REPLACED],
        [1, "乙", "甲", DECIDED],
    ]
    append(saved, newer, "clerk")
    older = preview(saved, export())
    assert (older.looks_older, older.labels["outcome"].tolist()) == (True, [NOT_REPLACED, DECIDED])
    assert append(saved, export(), "clerk").relabelled == 0
    assert append(saved, export(), "clerk", replace_labels=True).relabelled == 1
    assert saved.open().labels[:2].tolist() == ["交通运输", "乙"]


def test_a_merge_is_no_change_of_label(workspace, saved, export):
    saved.change_curation(lambda _old: Curation(renamed={"department": {"交通运输": "甲", "教育文体": "甲"}}))
    saved, later = find_corpus(workspace, saved.id), export()
    later.loc[[0, 1, 2], "department"] = "甲", "交通运输", "教育文体"
    assert append(saved, later, "clerk").relabelled == 1
    saved.change_curation(lambda _old: Curation())
    assert find_corpus(workspace, saved.id).open().labels[:3].tolist() == ["交通运输", "教育文体", "教育文体"]


def test_an_export_is_added_only_as_it_was_previewed_and_only_once(saved, export):
    later = export(5, first=2000, seed=1)
    seen = preview(saved, later)
    append_typed(saved, {"content": "路灯不亮"}, "colleague")
    assert {append(saved, later, "clerk", seen=seen, token="press").added for _click in range(2)} == {
        range(121, 136)
    }
    with pytest.raises(UserError, match="changed elsewhere"):
        append(saved, later, "colleague", seen=seen, token="another tab")


def test_an_import_is_undone_in_one_step(workspace, saved, run, export):
    later = pd.concat(
        [export()[:1].assign(department="甲"), export(2, first=2000, seed=1).assign(department="")]
    )
    later.loc[later["number"] == 2000, "content"] = "不该导入的留言"
    grown = append(saved, later.assign(extra="x"), "clerk", "wrong file").saved
    Desk(grown, "department").route(run, pd.RangeIndex(118, 123), "rest", "clerk")
    Desk(grown, "department").route(run, pd.RangeIndex(123, 126), "wrong file", "clerk")
    record(grown, [5, 120], ["乙", "乙"], "clerk")
    addition = last_addition(grown)
    with pytest.raises(UserError, match="changed elsewhere"):
        undo_addition(grown, addition, "clerk", decided=0)
    trained = find_run(workspace, Retraining.of(grown, "department", run).run(workspace, SILENT))
    with pytest.raises(UserError, match="Delete that model first"):
        undo_addition(grown, addition, "clerk", decided=1)
    trained.delete()
    for _click in range(2):
        undo_addition(grown, addition, "clerk", decided=1)

    restored = find_corpus(workspace, saved.id)
    assert restored.open().table.equals(export()) and pd.read_parquet(saved.path).equals(export())
    assert (restored.open().corrections, last_addition(restored)) == ({5: "乙"}, None)
    again = append(restored, export(2, first=3000, seed=2), "clerk").saved
    assert Desk(again, "department").routed.index.tolist() == [118, 119]
    assert set(history(again)["row"]) == {0, 5}
    with pytest.raises(UserError, match="changed elsewhere"):  # row 121 is another message now
        record(grown, [121], ["乙"], "stale tab")


def test_a_workspace_of_format_1_takes_additions_and_keeps_its_log(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "formats" / "workspace-1.zip", tmp_path)
    (saved,) = list_corpora(Workspace(tmp_path))
    before, log = saved.open(), history(saved)
    grown = append_typed(saved, {saved.roles.body: "路灯不亮"}, "clerk").saved
    record(grown, [60], ["甲"], "clerk")
    undo_addition(grown, last_addition(grown), "clerk", decided=1)
    (restored,) = list_corpora(saved.workspace)
    assert restored.open().labels.equals(before.labels) and restored.open().digests.equals(before.digests)
    assert len(log) and history(restored).equals(log)
