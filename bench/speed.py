"""The linear model against the recipe, side by side: python -m bench.speed FILE [--rows 1000 6000 100000]

Inputs are made by recombining the clauses of each class's messages, so large ones are not mere duplicates.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

import govtext_core as govtext
from bench.recipe import recipe
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.roles import Roles
from govtext_core.corpus.splitting import TEST, split
from govtext_core.text.preparation import joined

ROLES = Roles(title="title", body="body", label="label")
PANDAS_SCRIPT = """
import sys, joblib, pandas
model, table = joblib.load(sys.argv[1]), pandas.read_csv(sys.argv[2], dtype=str, keep_default_na=False)
table.assign(predicted=model.predict(table["title"] + " " + table["body"])).to_csv(sys.argv[3], index=False)
"""


def recombined(messages: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Each new message has a real one's title and number of clauses, drawn from all of its class."""
    rng = np.random.default_rng(0)
    clauses = messages["body"].map(lambda body: re.findall(r"[^，。,.]+.?", body))
    pools = {label: np.array(sum(own, []), dtype=object) for label, own in clauses.groupby(messages["label"])}  # noqa: RUF017
    table = messages.sample(rows, replace=True, random_state=0)
    bodies = ["".join(rng.choice(pools[label], len(clauses[row]))) for row, label in table["label"].items()]
    return table.assign(body=bodies).reset_index(drop=True)


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def compare(table: pd.DataFrame, test: pd.DataFrame, language: str, folder: Path) -> None:
    repeats, texts, made = (3 if len(table) <= 10_000 else 1), joined(table), {}
    plan, baseline = govtext.Plan(splitting=govtext.Splitting(test_size=0)), recipe(language)

    def row(work: str, theirs: Callable[[], object], ours: Callable[[], object]) -> None:
        plain, own = seconds(theirs, repeats), seconds(ours, repeats)
        print(f"| {work} | {len(table):,} | {plain:.2f} s | {own:.2f} s | {plain / own:.1f}× |", flush=True)

    def command(*arguments: object) -> Callable[[], object]:
        return lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)

    row(
        "Train (with near-duplicates and calibration)",
        lambda: baseline.fit(texts, table["label"]),
        lambda: made.update(router=govtext.train(Corpus(table, ROLES), plan).router),
    )
    router = made["router"]
    row("Predict", lambda: baseline.predict(texts), lambda: router.predict_proba(table))
    source, target = folder / "in.csv", folder / "out.csv"
    table.to_csv(source, index=False)
    joblib.dump(baseline, folder / "recipe")
    govtext.save_router(router, folder / "model")
    row(
        "File to file (with keywords)",
        command("-c", PANDAS_SCRIPT, folder / "recipe", source, target),
        command("-m", "govtext_core.cli", "predict", folder / "model", source, "--out", target),
    )
    right = baseline.predict(joined(test)) == test["label"], router.route(test)["predicted"] == test["label"]
    print(f"| Accuracy on real messages | {len(table):,} | {right[0].mean():.3f} | {right[1].mean():.3f} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, 6000, 100_000])
    options = parser.parse_args()
    corpus = govtext.read_corpus(options.file)
    messages = corpus.messages[["title", "body"]].assign(label=corpus.labels)
    parts = split(corpus, govtext.Splitting(validation_size=0))
    print("| Work | Messages | The recipe | `linear` | Ratio |\n|---|---|---|---|---|")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            compare(
                recombined(messages[parts == "train"], rows),
                messages[parts == TEST],
                corpus.language,
                Path(folder),
            )


if __name__ == "__main__":
    main()
