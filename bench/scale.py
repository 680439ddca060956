"""How time and memory grow with the rows: python -m bench.scale FILE [--rows 100000 1000000]

The messages have about 100 characters and 50 classes, and are recombined from the clauses of FILE.
Each size runs in a process of its own, and a step's peak includes what the steps before it still hold.
"""

import argparse
import multiprocessing
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import govtext_core as govtext
from bench.inputs import ROLES, recombined
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import split

CLASSES, CHARACTERS = 50, 100


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


@contextmanager
def measured(step: str, costs: dict[str, Cost]) -> Iterator[None]:
    process, finished = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began, busy = time.perf_counter(), time.process_time()
    yield
    finished.set()
    costs[step] = Cost(time.perf_counter() - began, time.process_time() - busy, max(sizes) / 2**20)


def write_input(file: str, rows: int, folder: Path) -> None:
    """Real classes are cut into more. Each has messages of its own to draw from, so it can be learned."""
    real = govtext.read_corpus(file)
    messages = real.messages.loc[real.labels.sort_values(kind="stable").index, ["title", "body"]]
    labels = [f"部门{row * CLASSES // len(messages)}" for row in range(len(messages))]
    corpus = Corpus(messages.assign(label=labels), ROLES)
    recombined(corpus, rows, CHARACTERS).to_csv(folder / "in.csv", index=False)


def in_memory(folder: Path) -> tuple[dict[str, Cost], str]:
    costs: dict[str, Cost] = {}
    plan = govtext.Plan()
    with measured("Load", costs):
        corpus = govtext.read_corpus(folder / "in.csv")
    with measured("Split, with near-duplicates", costs):
        parts = split(corpus, plan.splitting)
    with measured("Train `linear` and test it", costs):
        run = govtext.train(corpus, plan, parts=parts)
    with measured("Route, with keywords", costs):
        run.router.route(corpus.messages)
    govtext.save_router(run.router, folder / "model")
    right = run.predictions["label"] == run.predictions["predicted"]
    return (
        costs,
        f"{corpus.groups.nunique():,} groups; accuracy {right.mean():.3f} on {len(right):,} test rows",
    )


def streamed(folder: Path) -> dict[str, Cost]:
    costs: dict[str, Cost] = {}
    with measured("`predict`, CSV to CSV", costs):
        govtext.predict_files(
            govtext.load_router(folder / "model"), folder / "in.csv", out=folder / "out.csv"
        )
    return costs


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--rows", nargs="+", type=int, default=[100_000, 1_000_000])
    options = parser.parse_args()
    print("| Step | Messages | Seconds | CPU seconds | Peak MB | Growth: time, memory |\n" + "|---" * 6 + "|")
    before: dict[str, Cost] = {}
    notes = []
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as scratch:
            apart(write_input, options.file, rows, folder := Path(scratch))
            costs, note = apart(in_memory, folder)
            costs |= apart(streamed, folder)
        for step, (seconds, busy, megabytes) in costs.items():
            last = before.get(step)
            growth = f"{seconds / last.seconds:.1f}×, {megabytes / last.megabytes:.1f}×" if last else ""
            print(
                f"| {step} | {rows:,} | {seconds:.1f} | {busy:.1f} | {megabytes:,.0f} | {growth} |",
                flush=True,
            )
        before = costs
        notes.append(f"{rows:,} messages: {note}.")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
