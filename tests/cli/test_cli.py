import json
import subprocess
import sys

import pandas as pd
import pytest

from govtext_core.cli import main
from tests import samples


@pytest.fixture
def govtext(monkeypatch, capfd, tmp_path):
    """Run a command in a folder that holds messages.csv; give its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)
    samples.table().to_csv("messages.csv", index=False)

    def run(command):
        monkeypatch.setattr(sys, "argv", ["govtext", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run


def test_inspect(govtext):
    found = json.loads(govtext("inspect messages.csv messages.csv --json")[1])
    assert (found["rows"], found["language"], found["left_out"]["duplicate"]) == (240, "zh", 120)
    assert found["classes"] == dict.fromkeys(samples.TOPICS["zh"], 80)
    assert found["columns"] == samples.ROLES.single
    assert "交通运输: 40" in govtext("inspect messages.csv")[1]


def test_train_evaluate_and_predict(govtext):
    assert govtext("train messages.csv --out model --test-size 0")[:2] == (0, "")
    inbox = samples.table(5, seed=1).assign(order="000123", predicted="=1+1")
    inbox.loc[2, ["subject", "content"]] = ""
    inbox.to_csv("inbox.csv", index=False)
    scores = json.loads(govtext("evaluate model inbox.csv --json")[1])
    assert scores["rows"] == 14 and scores["accuracy"] == scores["macro_f1"] == 1
    assert govtext("predict model inbox.csv --out routed.xlsx")[0] == 0
    routed = pd.read_excel("routed.xlsx", dtype=str, keep_default_na=False, engine="openpyxl")
    assert routed.iloc[:, :5].to_numpy().tolist() == inbox.to_numpy().tolist()
    assert routed["predicted"].drop(2).tolist() == inbox["department"].drop(2).tolist()
    assert routed["decision"][2] == "hold" and routed["keywords"].drop(2).all()


def test_augment_levels_the_classes(govtext):
    table = samples.table()
    table.drop(table.index[table["department"] == "教育文体"][10:]).to_csv("uneven.csv", index=False)
    assert govtext("augment uneven.csv --out more.csv")[0] == 0
    more = pd.read_csv("more.csv")
    assert more["department"].value_counts().tolist() == [40, 40, 40]
    assert more["source_id"].nunique() == 90 and not more.duplicated(["subject", "content"]).any()


def test_epochs_are_exact(govtext):
    code, _, errors = govtext("train messages.csv --out model --model hybrid --epochs 3 --set patience=1")
    assert code == 0 and [
        line.split()[1] for line in errors.splitlines() if line.startswith("epoch")
    ] == list("123")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("inspect absent.csv", "absent.csv"),
        ("inspect messages.csv --body nowhere", "nowhere"),
        ("train messages.csv --out model --model magic", "magic"),
        ("train messages.csv --out model --set cost=-1", "cost"),
        ("train messages.csv --out model --encoder small", "encoder"),
        ("train messages.csv --out .", "other than a model"),
        ("train one.csv --out model", "two classes"),
        ("augment messages.csv --out messages.csv", "also the input"),
        ("augment messages.csv --out copy.docx", ".xlsx"),
        ("predict . messages.csv --out routed.csv", "not a saved model"),
        ("app --workspace new --host 0.0.0.0", "sign-in"),
    ],
)
def test_a_mistake_gets_one_sentence(govtext, command, cause):
    samples.table().assign(department="住建局").to_csv("one.csv", index=False)
    code, output, errors = govtext(f"{command} --label department" if "one.csv" in command else command)
    assert (code, output) == (2, "") and cause in errors and len(errors.splitlines()) == 1


def test_the_default_path_loads_no_heavy_library(govtext):
    govtext("train messages.csv --out model")
    script = (
        "import sys, govtext_core.cli, govtext_core as govtext; assert 'pandas' not in sys.modules;"
        "router = govtext.load_router('model'); router.predict(router.read('messages.csv'));"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "gensim", "umap", "transformers", "sklearn", "numba", "streamlit"} & set(modules)
