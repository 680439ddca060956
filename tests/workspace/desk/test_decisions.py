import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from govtext_core.explore.terms import term_matrix
from govtext_core.i18n import UserError
from govtext_core.workspace.decisions import history, record, standing, undo
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.tasks.maps import Layout


def test_a_decision_changes_the_label_and_leaves_the_cell(saved):
    said = pd.DataFrame({"predicted": ["教育文体"], "confidence": [0.4]}, [3])
    record(saved, [3], ["水务"], "clerk", "a burst pipe", said, "model")
    corpus, entry = saved.open(), standing(saved).loc[3]
    assert (corpus.labels[3], corpus.table.at[3, "department"]) == ("水务", "交通运输")
    assert entry[["label", "suggested", "who", "reason"]].tolist() == [
        "水务",
        "教育文体",
        "clerk",
        "a burst pipe",
    ]
    assert abs(entry["when"] - pd.Timestamp.now()) < pd.Timedelta(minutes=1)


def test_undoing_goes_back_one_decision_at_a_time_and_is_logged(saved):
    first, second = (record(saved, [0], [label], "clerk") for label in "甲乙")
    undo(saved, second, "chief")
    undo(saved, second, "chief")  # a second click
    assert saved.open().labels[0] == "甲"
    undo(saved, first, "chief")
    assert saved.open().labels[0] == "交通运输"
    assert standing(saved).empty
    assert history(saved)["who"].tolist() == ["clerk", "clerk", "chief", "chief"]


def test_undoing_ones_own_decision_leaves_a_colleagues_later_one(saved):
    mine = record(saved, [0], ["甲"], "clerk")
    record(saved, [0], ["乙"], "chief")
    undo(saved, mine, "clerk")
    assert saved.open().labels[0] == "乙"


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE decisions SET label = 'x'",
        "DELETE FROM decisions",
        "INSERT OR REPLACE INTO decisions SELECT * FROM decisions",
    ],
)
def test_the_database_refuses_to_rewrite_the_log(saved, statement):
    record(saved, [0], ["甲"], "clerk")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        saved.workspace.write(statement)


def test_the_log_goes_with_its_corpus(saved, workspace):
    undo(saved, record(saved, [0, 1], ["甲", "乙"], "clerk", "a private reason")[:1], "clerk")
    saved.delete()
    assert not any(b"a private reason" in file.read_bytes() for file in workspace.folder.glob("*.sqlite*"))
    with pytest.raises(UserError, match="deleted"):
        record(saved, [0], ["甲"], "clerk")


def test_people_working_at_once_lose_nothing(saved):
    def work(who):
        for row in range(15):
            record(saved, [row], [who], who)
            saved.open()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, "abc"))
    assert history(saved)["who"].value_counts().to_dict() == dict.fromkeys("abc", 15)
    assert saved.open().corrections == standing(saved)["label"].to_dict()


@pytest.mark.parametrize(
    ("rows", "labels"), [([0, 120], ["甲", "甲"]), ([-1], ["甲"]), ([0, 1], ["甲", " "])]
)
def test_a_bad_entry_keeps_the_whole_call_out(saved, rows, labels):
    with pytest.raises(UserError):
        record(saved, rows, labels, "clerk")
    assert history(saved).empty


def test_a_decision_recomputes_nothing_but_the_labels(saved):
    def derived(corpus):
        return [corpus.groups, corpus.times, corpus.messages, term_matrix(corpus)]

    before = derived(saved.open())
    record(saved, [0], ["甲"], "clerk")
    assert saved.open().labels[0] == "甲"
    assert all(old is new for old, new in zip(before, derived(saved.open()), strict=True))


def test_columns_keep_their_own_decisions(saved):
    record(saved, [0], ["question"], "clerk", column="intent")
    assert saved.labelled_by("intent").labels[:2].tolist() == ["question", ""]
    assert saved.open().corrections == {}


def test_a_runs_scores_follow_a_corrected_test_row(workspace, saved, run):
    right = run.predictions.index[run.predictions["label"] == run.predictions["predicted"]]
    entries = record(saved, right[:1], ["甲"], "clerk")
    lower = run.scores.accuracy.value - 1 / len(run.predictions)
    assert find_run(workspace, run.id).scores.accuracy.value == pytest.approx(lower)
    undo(saved, entries, "clerk")
    assert find_run(workspace, run.id).scores.accuracy == run.scores.accuracy


def test_a_decision_leaves_a_corpus_that_is_being_read_as_it_was(saved):
    before = saved.open()
    label, groups = before.labels[0], before.groups
    record(saved, [0], ["甲"], "clerk")
    after = saved.open()
    assert (before.labels[0], before.corrections) == (label, {})
    assert after.labels[0] == "甲"
    assert after.groups is groups
    assert saved.open() is after


def test_a_correction_does_not_start_the_map_again(saved):
    task = Layout(corpus_id=saved.id, method="tsne", points=100)
    folder = task.folder(saved.workspace)
    record(saved, [0], ["甲"], "clerk")
    assert task.folder(saved.workspace) == folder
