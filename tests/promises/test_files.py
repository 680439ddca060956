"""What is written, what is never overwritten, who can read it, and what a deletion leaves."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from govtext_core import Plan, UserError, read_corpus, save_router, train
from govtext_core.cli import main
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.files import atomic, clear_unfinished
from govtext_core.paths import ROOT
from govtext_core.progress import SILENT
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks.survey import ClassTerms
from govtext_core.workspace.tasks.training import Training
from tests import samples


def govtext(monkeypatch, command):
    monkeypatch.setattr(sys, "argv", ["govtext", *command.split()])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def hotline(monkeypatch, tmp_path):
    """A folder with an export, as Excel saves it on a Chinese Windows, and a model."""
    monkeypatch.chdir(tmp_path)
    table = samples.table(10).set_axis(["标题", "诉求内容", "承办单位"], axis=1)
    table["工单编号"] = [f"00{2020010500000000 + row}" for row in table.index]
    table["工单类型"] = ["咨询", "投诉"] * 15
    table.to_csv("orders.csv", index=False, encoding="gbk", lineterminator="\r\n")
    table.to_excel("orders.xlsx", index=False)
    save_router(train(read_corpus("orders.csv")).router, "model")
    return table


def test_the_command_line_names_the_label_that_it_took_and_the_others(hotline, monkeypatch, capfd):
    assert govtext(monkeypatch, "train orders.csv --out model") == 0
    assert "Label: 承办单位. Other possible labels (--label): 工单类型." in capfd.readouterr().err


@pytest.mark.parametrize("out", ["routed.csv", "routed.xlsx"])
@pytest.mark.parametrize("source", ["orders.csv", "orders.xlsx"])
def test_long_numbers_and_leading_zeros_come_out_as_they_went_in(hotline, monkeypatch, source, out):
    assert govtext(monkeypatch, f"predict model {source} --out {out}") == 0
    read = pd.read_csv if out.endswith("csv") else partial(pd.read_excel, engine="openpyxl")
    assert read(out, dtype=str)["工单编号"].tolist() == hotline["工单编号"].tolist()


@pytest.mark.parametrize(
    "command",
    [
        "predict model orders.csv --out orders.csv",
        "predict model orders.csv orders.xlsx --out model/../orders.xlsx",
        "report model orders.xlsx --out orders.xlsx",
        "train orders.csv --out orders.csv",
        "train orders.csv --out model/model",
        "predict model orders.csv --out folder.xlsx",
        "report model orders.csv --out folder.xlsx",
        "app --workspace model",
    ],
)
def test_no_command_overwrites_its_input_or_a_folder(hotline, monkeypatch, tmp_path, command):
    monkeypatch.setattr(os, "umask", lambda mask: 0)  # `app` would change this process's
    Path("folder.xlsx").mkdir()
    Path("folder.xlsx/letter.txt").write_text("mine")
    before = contents(tmp_path)
    assert govtext(monkeypatch, command) == 2
    assert contents(tmp_path) == before


def refusing(monkeypatch, times):
    """As Windows does while another process has a new file open."""
    replace, refusals = Path.replace, iter(range(times))

    def move(source, target):
        if source.parent.name == "new" and next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", move)
    monkeypatch.setattr("time.sleep", lambda seconds: None)


def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    refusing(monkeypatch, 2)
    with atomic(tmp_path / "result") as draft:
        draft.write_text("new")
    assert contents(tmp_path) == {tmp_path / "result": b"new"}


def test_a_model_that_cannot_be_replaced_stays(hotline, tmp_path, monkeypatch):
    before = contents(tmp_path)
    refusing(monkeypatch, 100)
    with pytest.raises(UserError, match="cannot be written"):
        save_router(train(samples.corpus(5)).router, "model")
    assert contents(tmp_path) == before


WRITER = """
import pathlib, sys, time
from govtext_core.files import atomic
with atomic(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("a message")
    print("writing", flush=True)
    time.sleep(600)
"""


def test_a_draft_is_cleared_by_the_next_writer_once_its_own_is_dead(tmp_path):
    def texts_after_writing():
        with atomic(tmp_path / "other") as draft:
            draft.write_text("other")
        return {path.read_text() for path in tmp_path.rglob("*") if path.name in ("routed.csv", "other")}

    command = [sys.executable, "-c", WRITER, tmp_path / "routed.csv"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        while_alive = texts_after_writing()
        writer.kill()
    assert while_alive == {"a message", "other"} and texts_after_writing() == {"other"}
    assert [path.name for path in tmp_path.iterdir()] == ["other"]


def test_a_model_that_a_kill_left_half_replaced_comes_back(tmp_path):
    scratch = tmp_path / "runs/.unfinished-0123abcd"
    for folder in (scratch / "old", scratch / "new/model"):
        folder.mkdir(parents=True)
        (folder / "router.json").write_text(folder.name)
    clear_unfinished(tmp_path, recursive=True)
    assert contents(tmp_path) == {tmp_path / "runs/model/router.json": b"old"}


def test_a_new_workspace_may_hold_its_settings_and_encoders_already(tmp_path):
    (tmp_path / "sharing.toml").touch()
    (tmp_path / "encoders").mkdir()
    assert Workspace(tmp_path).read("SELECT * FROM corpora") == []


def holders_of(text, folder):
    def readable(path, content):
        return pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else content

    return {
        path.name for path, content in contents(folder).items() if text.encode() in readable(path, content)
    }


def test_deleting_a_corpus_leaves_none_of_its_text_anywhere(tmp_path):
    word, table = "养鸡场", samples.table(10)
    table.loc[::3, "content"] += f"，{word}"
    saved = add_corpus(Workspace(tmp_path), f"{word}.xlsx", Corpus(table, samples.ROLES))
    run = find_run(saved.workspace, Training.named(saved, "department", Plan()).run(saved.workspace, SILENT))
    Desk(saved, "department").route(run, table.index, word, "someone")
    decisions.record(saved, [0], ["环境保护"], "someone", reason=word)
    saved.change_curation(lambda _stored: Curation(dictionary=(word,)))
    (task := ClassTerms(corpus_id=saved.id)).run(saved.workspace, SILENT)
    assert holders_of(word, task.folder(saved.workspace))
    assert {"workspace.sqlite", "table.parquet"} <= holders_of(word, tmp_path)
    saved.delete()
    assert not holders_of(word, tmp_path)
