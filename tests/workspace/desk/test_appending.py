from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError
from govtext_core.tables.roles import Roles
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.decisions import record
from tests import samples


def test_an_overlapping_export_adds_only_its_new_rows_and_keeps_corrections(saved, export):
    record(saved, [5], ["甲"], "clerk")
    new = export(5, first=2000, seed=1)
    later = pd.concat([export().iloc[:60], new]).sample(frac=1, random_state=0).astype({"number": "str"})
    appended = append(saved, later, "clerk")
    corpus = appended.saved.open()
    assert appended.added == range(120, 135)
    assert corpus.ids[appended.rows].tolist() == later["number"].tolist()
    assert corpus.messages["body"][:120].tolist() == export()["content"].tolist()
    assert (corpus.labels[5], corpus.roles, appended.relabelled) == ("甲", saved.roles, 0)
    assert not append(saved, later, "clerk").added


def test_a_message_whose_text_was_edited_is_known_by_its_id(saved, export):
    later = export()
    later.loc[7, "content"] += "（已转办）"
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
    appended = append(saved, later, "clerk")
    assert appended.rows.tolist() == [0, 2, 1, 3]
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
