"""Every view has the same labels and class names, and the same model answers."""

import pandas as pd
import pytest

from govtext_core.corpus.class_names import respelled
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.progress import SILENT
from govtext_core.routing.dispatch import for_todays_classes
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.tables.roles import Roles
from govtext_core.workspace import service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.decisions import record, standing
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.opening import SUSPECT_CHECKED
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.tasks.desk import BatchRouting
from govtext_core.workspace.tasks.training import Retraining
from tests import samples

TRAFFIC, SCHOOLS, NATURE = "交通运输", "教育文体", "环境保护"


def renamed(saved, names):
    find_corpus(saved.workspace, saved.id).change_curation(
        lambda _stored: Curation(renamed={"department": names})
    )
    return find_corpus(saved.workspace, saved.id)


def retrain(saved, base=None):
    return find_run(saved.workspace, Retraining.of(saved, "department", base).run(saved.workspace, SILENT))


def test_a_name_in_the_file_goes_by_the_renaming_before_any_class_of_that_name():
    names = pd.Series(["roads ", "Parks", "ＰＡＲＫＳ", "water", "new"])
    assert respelled(names, ["Parks", "Green", "Water"], {"Roads": "Parks", "Parks": "Green"}).tolist() == [
        *("Parks", "Green", "Green", "Water", "new")
    ]


@pytest.mark.parametrize(
    "later",
    [{}, {TRAFFIC: "运输"}, {TRAFFIC: NATURE}, {TRAFFIC: SCHOOLS, SCHOOLS: TRAFFIC}],
    ids=["undone", "renamed again", "merged", "swapped"],
)
def test_predictions_the_desk_and_the_log_follow_the_classes(workspace, saved, later):
    saved = renamed(saved, {TRAFFIC: "交通"})
    run = retrain(saved)
    saved = append(saved, samples.table(1, seed=1).iloc[:, :2], "clerk").saved
    Desk(saved, "department").route(run, pd.RangeIndex(120, 123), "week", "clerk")
    Desk(saved, "department").decide(120, "交通", "clerk", run=run)

    desk, today = Desk(renamed(saved, later), "department"), find_run(workspace, run.id)
    expected = [later.get(name, name) for name in (TRAFFIC, SCHOOLS, NATURE)]
    assert (today.accuracy, len(today.predictions)) == (1, len(run.predictions))
    assert today.predictions["label"].equals(desk.corpus.labels[today.predictions.index])
    assert desk.routed["predicted"].tolist() == expected
    assert today.route(desk.corpus.messages[120:], desk.corpus)["predicted"].tolist() == expected
    assert desk.classes(today) == sorted(set(expected))
    assert standing(desk.saved).loc[120, ["label", "suggested"]].tolist() == [expected[0]] * 2
    assert desk.corpus.labels[120] == expected[0]
    today.delete(in_service=True)
    assert Desk(desk.saved, "department").routed["predicted"].tolist() == expected


def test_keeping_a_merged_class_survives_undoing_the_merge(saved):
    record(renamed(saved, {TRAFFIC: NATURE}), [0], [NATURE], "clerk")
    assert renamed(saved, {}).open().labels[0] == TRAFFIC


def test_nothing_goes_to_a_class_that_is_set_aside_or_twice_to_a_merged_one():
    table = pd.DataFrame({"text": "x", "label": [*"abcd"]})
    corpus = Corpus(
        table, Roles(body="text", label="label"), Curation(renamed={"label": {"b": "a", "c": ""}})
    )
    said = pd.DataFrame(
        {"predicted": [*"bcddb"], "second": [*"aaccd"], "decision": [SHARE, ROUTE, SHARE, ROUTE, SHARE]}
    )
    assert for_todays_classes(said, corpus)["decision"].tolist() == [ROUTE, HOLD, HOLD, ROUTE, SHARE]


def test_accepting_suggestions_for_suspect_labels_raises_no_score(workspace):
    table = samples.table()
    truth, wrong = table["department"].copy(), table.index[::5]
    table.loc[wrong, "department"] = truth[wrong].map({TRAFFIC: SCHOOLS, SCHOOLS: NATURE, NATURE: TRAFFIC})
    saved = add_corpus(workspace, "noisy", Corpus(table, samples.ROLES))
    run = retrain(saved)
    before, tested = run.accuracy, wrong.intersection(run.predictions.index)
    record(saved, wrong, truth[wrong], "clerk", SUSPECT_CHECKED)
    after, later = find_run(workspace, run.id), retrain(saved, run)
    assert saved.open().labels.tolist() == truth.tolist()
    assert after.accuracy == before < 1 and set(after.relabelled) == set(tested)
    assert later.accuracy == later.record.accuracy == pytest.approx(1 - len(tested) / len(later.predictions))


def test_one_rule_says_which_model_answers(workspace, saved, run):
    newer = retrain(saved, run)
    other = add_corpus(workspace, "other", samples.corpus(2))
    assert service.model_in_use(workspace, other, None) is None
    assert service.answering_model(other, "department") is None
    assert service.answering_model(other, "department", run).id == run.id
    assert service.answering_model(saved, "department", run).id == newer.id

    saved = append(saved, samples.table(1, seed=1).iloc[:, :2], "clerk").saved
    Desk(saved, "department").route(run, pd.RangeIndex(120, 123), "week", "clerk")
    assert service.answering_model(saved, "department", newer).id == run.id
    assert service.model_in_use(workspace, saved, None).id == run.id
    service.promote(saved, "department", newer, "chief")
    desk = Desk(saved, "department")
    assert desk.suggestion(120, service.answering_model(saved, "department"))["run_id"].tolist() == [newer.id]
    saved = append(saved, samples.table(1, seed=2).iloc[:, :2], "clerk").saved
    BatchRouting(corpus_id=saved.id, column="department", run_id=run.id, name="stale", who="clerk").run(
        workspace, SILENT
    )
    assert Desk(saved, "department").routed["run_id"].tolist() == [run.id] * 3 + [newer.id] * 3
