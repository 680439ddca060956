from dataclasses import replace

import pandas as pd
import pytest

from govtext_core.augment.augmenter import Augmenter, Learned, augment
from govtext_core.augment.differences import differences
from govtext_core.augment.edits import with_synonyms, with_terms
from govtext_core.augment.export import with_copies
from govtext_core.augment.settings import RATES, Augmentation
from govtext_core.augment.synonyms import Synonyms, _narrows
from govtext_core.augment.topics import Topics
from govtext_core.charts.augmentation import marked_copy
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.curating import as_in_the_file, with_names
from govtext_core.corpus.splitting import TEST, TRAIN, UNUSED, Splitting, split
from govtext_core.evaluation.augmentation_trial import METHODS, NONE, Trial, run_trial, trial_parts
from govtext_core.i18n import UserError
from govtext_core.progress import SILENT
from govtext_core.tables.roles import guess_roles
from govtext_core.text.preparation import Preparation
from govtext_core.training.plan import Plan
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import add_corpus, find_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.lab import SEED, Copies, training_rows
from govtext_core.workspace.todays_labels import as_of_today
from tests import samples

CHINESE = Preparation(language="zh")


@pytest.fixture(scope="module")
def uneven():
    table = samples.table(60)
    return Corpus(
        table[(table["department"] != "环境保护") | (table.index < 60)].reset_index(drop=True), samples.ROLES
    )


def augmenter(settings=None):
    learned = Learned(
        topics=Topics(classes={"环保": []}), synonyms=Synonyms(learned={"烟囱": {"烟筒": "thesaurus"}})
    )
    return Augmenter(learned, CHINESE, settings or Augmentation(added_terms={"环保": ("烟囱",)}))


def test_the_lab_makes_the_copies_that_training_makes_and_its_export_leaks_nothing(uneven, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    task = Copies(corpus_id=add_corpus(workspace, "uneven", uneven).id, settings=Augmentation())
    task.run(workspace, SILENT)
    copies, points = task.copies(task.folder(workspace)), task.points(task.folder(workspace))
    assert copies.equals(augment(training_rows(uneven), uneven.preparation, Augmentation(), SEED))
    assert set(split(uneven, Splitting())[[*copies["source"], *points["source"]]]) == {TRAIN}
    assert set(points["label"]) == set(uneven.labels) and points["x"].std() > 0

    again = Corpus(with_copies(uneven, copies), uneven.roles)
    parts = split(again, Splitting(seed=5))
    of_sources = parts[copies["source"]].to_numpy()
    assert TEST in of_sources
    assert parts[again.is_copy].tolist() == [TRAIN if part == TRAIN else UNUSED for part in of_sources]


@pytest.mark.parametrize(
    ("code", "change"), [("TI", "inserted"), ("TR", "replaced"), ("RS", "swapped"), ("IP", "inserted")]
)
def test_an_operation_is_previewed_alone(code, change):
    pieces = augmenter().preview_alone("工厂烟囱每天排放大量黑烟影响附近居民生活", "环保", 0, RATES[code])
    assert {piece.change for piece in pieces} == {"kept", change}
    assert any("烟筒" in piece.text for piece in pieces) == (code in ("TI", "TR"))


def test_an_operation_with_nothing_to_work_on_changes_nothing():
    assert [piece.change for piece in augmenter().preview_alone("学校周末补课", "环保", 0, RATES["TR"])] == [
        "kept"
    ]


def test_synonyms_are_struck_added_and_brought_back():
    edited = augmenter(with_synonyms(augmenter().settings, augmenter(), "烟囱", "环保", ["排烟口"]))
    assert edited.synonyms("烟囱", "环保") == {"排烟口": "own"}
    assert with_synonyms(edited.settings, edited, "烟囱", "环保", ["烟筒"]) == augmenter().settings
    from_a_stale_tab = with_synonyms(edited.settings, augmenter(), "烟囱", "环保", ["烟筒", "烟道"])
    assert list(augmenter(from_a_stale_tab).synonyms("烟囱", "环保")) == ["排烟口", "烟道"]


def test_a_struck_term_is_not_brought_in_as_a_synonym():
    settings = Augmentation(added_terms={"环保": ("烟囱",)}, struck_terms={"环保": ("烟筒",)})
    assert augmenter(settings).synonyms("烟囱", "环保") == {}


def test_edited_terms_follow_a_merge_and_part_again_when_it_is_undone(uneven, tmp_path):
    saved = add_corpus(Workspace(tmp_path / "workspace"), "uneven", uneven)

    def now():
        return find_corpus(saved.workspace, saved.id)

    def add(label, *terms):
        corpus = now().open()
        saved.change_augmentation(lambda stored: with_terms(stored, "added_terms", corpus, label, [], terms))

    add("交通运输", "黑车", "噪音")
    add("环境保护", "烟囱", "噪音")
    names = {"环境保护": "交通运输"}
    saved.change_curation(lambda stored: with_names(stored, "department", names, uneven.labels.unique()))
    assert now().augmentation.added_terms == {"交通运输": ("黑车", "噪音", "烟囱")}
    add("交通运输", "扬尘")
    saved.change_curation(lambda stored: as_in_the_file(stored, "department", names))
    assert now().augmentation.added_terms == {
        "交通运输": ("黑车", "噪音", "扬尘"),
        "环境保护": ("烟囱", "噪音", "扬尘"),
    }


def test_the_export_has_todays_labels_and_reads_back_with_them(uneven, tmp_path):
    table = uneven.table.assign(department=uneven.table["department"].mask(uneven.table.index == 0, ""))
    saved = add_corpus(Workspace(tmp_path / "workspace"), "uneven", Corpus(table, uneven.roles))
    decisions.record(saved, [0], ["教育文体"], "clerk")
    decisions.record(saved, [1], ["投诉"], "clerk", column="intent")
    names = {"环境保护": "交通运输"}
    saved.change_curation(lambda stored: with_names(stored, "department", names, uneven.labels.unique()))
    saved = find_corpus(saved.workspace, saved.id)
    sources = [0, uneven.labels.tolist().index("环境保护", 1)]
    copies = pd.DataFrame({"source": sources, "title": "", "body": "copy", "operations": "RS"})
    exported = with_copies(as_of_today(saved), copies)
    assert exported["department"].tolist() == [*saved.open().labels, "教育文体", "交通运输"]
    assert exported["department_original"].head(len(table)).tolist() == table["department"].tolist()
    assert exported.at[1, "intent"] == "投诉"
    assert guess_roles(exported).label == "department"


def test_a_narrower_word_is_no_synonym():
    assert _narrows("教师", "民办教师", "zh") and _narrows("该校", "学校", "zh")
    assert not _narrows("医保", "医疗保险", "zh") and not _narrows("景区", "风景区", "zh")


def test_a_copy_is_shown_with_its_changes_and_as_text():
    shown = marked_copy(differences("<b>学校补课", "<b>学校！补习", CHINESE.segmenter))
    assert "&lt;b&gt;" in shown and "补课</s>" in shown and "！补习</mark>" in shown


def test_the_trial_scores_every_method_on_the_same_rows_and_spares_the_test_rows(uneven):
    assert set(trial_parts(uneven)[split(uneven, Splitting()) == TEST]) == {UNUSED}
    trial = run_trial(uneven, Plan(augmentation=Augmentation()))
    assert trial.predictions.index.equals(uneven.table.index[trial_parts(uneven) == TEST])
    assert trial.small_classes == ["环境保护"]
    assert all(trial.right(method).mean() > 0.9 and trial.seconds[method] > 0 for method in (NONE, *METHODS))


def test_only_a_difference_beyond_chance_is_called_a_gain_or_a_loss():
    def answers(right):
        return ["a"] * right + ["b"] * (100 - right)

    columns = {NONE: answers(60), "tda": answers(75), "eda": answers(62), "aeda": answers(40)}
    trial = Trial(pd.DataFrame({"label": "a", "small": [False] * 60 + [True] * 40, **columns}), {})
    assert (trial.clear_changes(1), trial.clear_changes(-1)) == (["tda"], ["aeda"])
    assert trial.clear_changes(-1, small=True) == [] and trial.gain("tda", small=True).value == 15 / 40
    assert trial.changed("eda")["mended"].to_dict() == {60: True, 61: True}


def test_a_trial_that_could_show_nothing_is_refused(uneven):
    with pytest.raises(UserError, match="level already"):
        run_trial(uneven, Plan(augmentation=Augmentation(copies=0)))
    with pytest.raises(UserError, match="too few messages"):
        run_trial(replace(uneven, table=uneven.table.head(3)), Plan(augmentation=Augmentation()))
