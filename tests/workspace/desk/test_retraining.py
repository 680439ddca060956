import random
from types import SimpleNamespace

import pandas as pd
import pytest

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, VALIDATION, Splitting, split
from govtext_core.i18n import UserError
from govtext_core.models.contract import Model
from govtext_core.models.registry import model_settings
from govtext_core.progress import SILENT
from govtext_core.training.plan import Plan
from govtext_core.training.retraining import RESERVED, extended_split
from govtext_core.training.run import train
from govtext_core.workspace import service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.decisions import record, undo
from govtext_core.workspace.runs import Record, SavedRun, add_router, add_run, find_run
from govtext_core.workspace.tasks.desk import CandidateComparison
from govtext_core.workspace.tasks.training import Retraining, Training
from tests import samples


@pytest.fixture
def seen(monkeypatch):
    """The rows that reached the latest model's `fit`, in any of its tables."""
    rows, fit = set(), Model.fit

    def spy(self, train, validation, unlabelled, progress):
        rows.clear()
        rows.update(train.index, validation.index, unlabelled.index)
        return fit(self, train, validation, unlabelled, progress)

    monkeypatch.setattr(Model, "fit", spy)
    return rows


def retrain(saved, base):
    workspace = saved.workspace
    return find_run(workspace, Retraining.of(saved, "department", base).run(workspace, SILENT))


def tried(saved, serving, candidate):
    trial = CandidateComparison(
        corpus_id=saved.id, column="department", serving_id=serving.id, candidate_id=candidate.id
    )
    trial.run(saved.workspace, SILENT)
    return trial.read(saved.workspace, trial.folder(saved.workspace))


def rows_of(run, *parts):
    return set(run.parts.index[run.parts.isin(parts)])


def test_a_first_training_splits_as_the_command_line_does(saved, run):
    assert run.parts.tolist() == split(saved.open(), Splitting()).tolist()


def test_test_rows_stay_and_each_batch_adds_some(saved, run, export, seen):
    runs = [run]
    for week in (2, 3):
        appended = append(saved, export(30, first=1000 * week, seed=week), "clerk")
        saved = appended.saved
        runs.append(retrain(saved, run))  # from the first model each time, as after going back
        assert rows_of(runs[-2], TEST) < rows_of(runs[-1], TEST)
        assert 9 <= len(rows_of(runs[-1], TEST) & set(appended.added)) <= 27
        assert seen.isdisjoint(rows_of(runs[-1], TEST))
        assert len(seen & set(appended.added)) > 60


def test_the_train_page_keeps_test_rows_too(workspace, saved, run, export):
    append(saved, export(30, first=2000, seed=1), "clerk")
    again = Training(corpus_id=saved.id, label="department", plan=Plan(), name="again").run(workspace, SILENT)
    assert rows_of(run, TEST) < rows_of(find_run(workspace, again), TEST)


def test_batches_of_one_message_still_add_to_the_test_rows():
    table = samples.table(30)
    parts = [split(Corpus(table[:30], samples.ROLES), Splitting())]
    for size in range(31, 61):
        parts = [extended_split(Corpus(table[:size], samples.ROLES), Splitting(), parts)]
    assert 2 <= (parts[0][30:] == TEST).sum() <= 12


def test_later_near_duplicates_of_a_test_row_are_never_learned(saved, run, seen):
    echoes = saved.open().table.loc[sorted(rows_of(run, TEST))].drop(columns="number")
    labelled = echoes.assign(content=echoes["content"] + "盼复")
    unlabelled = echoes.assign(content=echoes["content"] + "谢谢", department="")
    appended = append(saved, pd.concat([labelled, unlabelled]), "clerk")
    retrain(appended.saved, run)
    assert len(appended.added) == 2 * len(echoes)
    assert seen == rows_of(run, TRAIN, VALIDATION)


def test_a_row_that_bridges_a_test_group_and_a_learned_one(workspace, seen):
    text = "".join(random.Random(0).sample([chr(code) for code in range(0x4E00, 0x5400)], 300))
    tested, bridge, learned = (
        pd.DataFrame({"subject": [""], "content": text[start : start + 200], "department": "交通运输"})
        for start in (0, 45, 90)
    )
    table = pd.concat([samples.table(), tested, learned], ignore_index=True)
    saved = add_corpus(workspace, "city", Corpus(table, samples.ROLES))
    corpus = saved.open()
    assert corpus.groups[120] != corpus.groups[121]
    parts = split(corpus, Splitting())
    parts[[120, 121]] = TEST, TRAIN
    old = add_run(workspace, saved.id, "old", train(corpus, parts=parts))

    saved = append(saved, bridge, "clerk").saved
    assert saved.open().groups[120:].nunique() == 1
    new = retrain(saved, old)
    assert new.split[120:].tolist() == [TEST, RESERVED, RESERVED]
    assert seen.isdisjoint({120, 121, 122})
    assert set(tried(saved, old, new)[0].index) == rows_of(old, TEST) - {120}


def test_the_comparison_uses_only_rows_that_neither_model_learned(workspace, saved, run):
    other = add_run(
        workspace, saved.id, "other", train(saved.open(), Plan(splitting=Splitting(test_size=0.5, seed=1)))
    )
    serving, candidate = tried(saved, run, other)
    assert set(serving.index) == set(candidate.index) == rows_of(run, TEST) & rows_of(other, TEST) != set()


def test_a_model_from_elsewhere_is_not_tried_on_rows_that_it_may_have_learned(workspace, saved, run, export):
    brought = add_router(
        workspace, "brought", train(saved.open(), Plan(splitting=Splitting(test_size=0))).router
    )
    inbox = export(20, first=2000, seed=1)
    appended = append(saved, inbox.drop(columns="department"), "clerk")
    record(appended.saved, appended.added, inbox["department"], "clerk")
    new = retrain(appended.saved, brought)
    assert set(tried(saved, brought, new)[0].index) == rows_of(new, TEST) - rows_of(run, TEST) != set()


def test_correcting_a_test_row_rescores_both_models_and_teaches_neither(saved, run, seen):
    new, row = retrain(saved, run), min(rows_of(run, TEST))
    before = tried(saved, run, new)
    record(saved, [row], ["甲"], "clerk")
    for old, now in zip(before, tried(saved, run, new), strict=True):
        assert old.at[row, "label"] == old.at[row, "predicted"] != now.at[row, "label"] == "甲"
    assert "甲" not in retrain(saved, new).router.classes
    assert row not in seen


def test_an_unlabelled_row_that_will_be_a_test_row_is_kept_from_the_word_vectors(saved, run, export, seen):
    inbox = export(20, first=2000, seed=1)
    appended = append(saved, inbox.drop(columns="department"), "clerk")
    retrain(appended.saved, run)
    offered = seen & set(appended.added)
    entries = record(appended.saved, appended.added, inbox["department"], "clerk")
    labelled = retrain(appended.saved, run)
    joined = rows_of(labelled, TEST) & set(appended.added)
    assert offered and joined and offered.isdisjoint(joined)

    undo(saved, entries, "clerk")
    assert set(find_run(saved.workspace, labelled.id).predictions.index) == rows_of(run, TEST)
    retrain(appended.saved, run)
    assert seen.isdisjoint(joined)


def test_a_new_department_is_learned_from_a_single_message(saved, run):
    table = pd.DataFrame(
        {"subject": "", "content": ["水管爆裂停水三天", "医院挂号排队太久"], "department": ["水务", "卫生"]}
    )
    saved = append(saved, table, "clerk").saved
    record(saved, [min(rows_of(run, VALIDATION))], ["民政"], "clerk")
    assert {"水务", "卫生", "民政"} < set(retrain(saved, run).router.classes)


def test_retraining_keeps_the_promised_accuracy(saved, run):
    run.set_router(run.router.promising(0.8))
    assert retrain(saved, run).router.policy.accuracy == 0.8


def test_promoting_and_going_back(workspace, saved, run):
    new = retrain(saved, run)
    assert service.in_service(saved, "department") is None
    for promoted in (run, new):
        service.promote(saved, "department", promoted, "chief")
    assert (service.in_service(saved, "department").id, service.predecessor(saved, "department").id) == (
        new.id,
        run.id,
    )
    new.delete(in_service=True)
    assert service.in_service(find_corpus(workspace, saved.id), "department").id == run.id


@pytest.mark.parametrize(
    ("model", "preset", "saved_as", "wanted"),
    [
        ("btcam", "paper", {"batch_size": 7}, {"batch_size": 7}),
        ("best", "tuned", {"encoder": "bert-base-chinese"}, {"encoder": "google-bert/bert-base-chinese"}),
        ("encoder", "tuned", {"encoder": "hfl/rbt3", "layers": 3}, {"encoder": "hfl/rbt3", "layers": 3}),
        ("encoder", "tuned", {"encoder": "ours/"}, None),
    ],
)
def test_a_model_that_was_brought_in_is_retrained_with_its_settings(
    workspace, saved, monkeypatch, model, preset, saved_as, wanted
):
    brought = SavedRun(
        workspace, "brought", None, "brought", 0, Record(plan=Plan(model=model), roles=samples.ROLES)
    )
    router = SimpleNamespace(
        name=model,
        inputs=("Number ", "gone"),
        model=SimpleNamespace(settings=model_settings(model, preset, **saved_as)),
    )
    monkeypatch.setattr(SavedRun, "router", router)
    if wanted is None:
        with pytest.raises(UserError, match="copy that folder"):
            Retraining.of(saved, "department", brought)
        (folder := workspace.folder / "encoders" / "ours").mkdir(parents=True)
        wanted = {"encoder": str(folder)}
    plan = Retraining.of(saved, "department", brought).plan
    assert (plan.model, plan.preset, plan.settings, plan.inputs) == (model, preset, wanted, ("number",))
    assert (plan.augmentation is not None) == (model == "btcam")
