import shutil
from datetime import datetime
from functools import partial

import pytest

from govtext_core import UserError, train
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.files import atomic
from govtext_core.workspace import store
from govtext_core.workspace.corpora import add_corpus, list_corpora
from govtext_core.workspace.runs import add_run, list_runs
from govtext_core.workspace.store import Workspace
from tests import samples


@pytest.fixture
def saved(tmp_path):
    saved = add_corpus(Workspace(tmp_path / "workspace"), "first", samples.corpus())
    add_run(saved.workspace, saved.id, "run", train(saved.open()))
    return saved


def test_a_copy_of_the_folder_is_a_backup(saved, tmp_path):
    shutil.copytree(saved.workspace.folder, tmp_path / "backup")
    shutil.rmtree(saved.workspace.folder)
    (run,) = list_runs(Workspace(tmp_path / "backup"))
    assert run.corpus.table.equals(samples.table())
    routed = run.router.route(run.corpus.messages[run.parts == "test"])
    assert routed["predicted"].tolist() == run.predictions["predicted"].tolist()


def test_cells_keep_their_values(tmp_path):
    cells = {
        "order": ["007", "430102199001011234", ""],
        "likes": [1, 2, 3],
        "when": [datetime(2026, 1, 5, 8)] * 3,
    }
    table = samples.table(1).assign(**cells, mixed=[1, "NA", ""]).astype(object)
    stored = add_corpus(Workspace(tmp_path), "cells", Corpus(table, samples.ROLES)).open().table
    assert stored[list(cells)].to_dict("list") == cells and stored["mixed"].tolist() == ["1", "NA", ""]


def test_deleting_a_corpus_removes_its_text_and_keeps_its_models(saved):
    saved.delete()
    assert not list_corpora(saved.workspace) and not saved.workspace.corpus_folder(saved.id).exists()
    (run,) = list_runs(saved.workspace)
    assert run.corpus_id is None and len(run.router.classes) == 3


def test_two_tabs_keep_each_others_edits(saved):
    for edit in (
        {"dictionary": ("市住建局",)},
        {"stop_words": ("领导",)},
    ):  # both from pages drawn before either
        saved.change_curation(partial(Curation.model_copy, update=edit))
    assert list_corpora(saved.workspace)[0].curation == Curation(
        dictionary=("市住建局",), stop_words=("领导",)
    )


def test_a_later_format_migrates_and_is_refused_by_an_earlier_release(saved, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, "CREATE TABLE notes (text);\n"])
        migrated = Workspace(saved.workspace.folder)
        assert migrated.read("SELECT * FROM notes") == [] and len(list_corpora(migrated)) == 1
    with pytest.raises(UserError, match="newer"):
        Workspace(saved.workspace.folder)


def test_a_folder_of_other_things_is_not_taken_over(tmp_path):
    (tmp_path / "letter.docx").touch()
    with pytest.raises(UserError, match="not a workspace"):
        Workspace(tmp_path)


def test_output_is_complete_or_absent(tmp_path):
    (tmp_path / "result").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "result") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("result", "old")]
