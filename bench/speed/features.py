"""Every feature through each interface that offers it, with peak memory and growth."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from bench.speed import calls
from bench.speed.browsing import Tab, opened
from bench.speed.measuring import GOVTEXT, Cost, attempt, cost, heading, python, row, seconds, shown
from bench.speed.serving import served
from bench.speed.workbench import Stage, Workbench
from govtext_core.api import MAX_BATCH

Features = dict[str, Callable[[], Cost]]
MOST_FOR_SLOW_MODELS = 10_000
MOST_GROWTH = 1.2  # ten times the rows may cost twelve times as much


def in_python(stage: Stage, sizes: list[int]) -> Iterator[str]:
    note = "The call alone, in a new process that has read the file and the model."
    return _table(stage, sizes, "From Python", note, _calls)


def by_command(stage: Stage, sizes: list[int]) -> Iterator[str]:
    return _table(stage, sizes, "From the command line", "The whole command.", _commands)


def over_http(stage: Stage, sizes: list[int]) -> Iterator[str]:
    return _table(
        stage, sizes, "Over HTTP", f"In batches of {MAX_BATCH:,}; the memory is the server's.", _requests
    )


def on_pages(stage: Stage, sizes: list[int]) -> Iterator[str]:
    note = "From the first click to the result, in this order; the memory is the app's and its workers'."
    return _table(stage, sizes, "In the browser", note, _pages)


@contextmanager
def _calls(workbench: Workbench) -> Iterator[Features]:
    def call(name: str) -> Cost:
        whole, printed = python("-m", calls.__name__, name, workbench.file, workbench.run.model_folder)
        return whole._replace(seconds=float(printed.split()[-1]))

    yield {name: partial(call, name) for name in calls.CALLS}


@contextmanager
def _commands(workbench: Workbench) -> Iterator[Features]:
    file, model, out = workbench.file, workbench.run.model_folder, workbench.file.with_name("out")
    commands = {
        "Load": ("inspect", file),
        "Augment with TDA": ("augment", file, "--out", f"{out}.csv"),
        "Train linear": ("train", file, "--out", out),
        "Train btcam": ("train", file, "--out", out, "--model", "btcam", "--epochs", 1),
        "Evaluate": ("evaluate", model, file),
        "Route to CSV": ("predict", model, file, "--out", f"{out}.csv"),
        "Route to xlsx": ("predict", model, file, "--out", f"{out}.xlsx"),
        "Report as HTML": ("report", model, file, "--out", f"{out}.html"),
        "Report as xlsx": ("report", model, file, "--out", f"{out}.xlsx"),
    }
    yield {name: lambda words=words: python(*GOVTEXT, *words)[0] for name, words in commands.items()}


@contextmanager
def _requests(workbench: Workbench) -> Iterator[Features]:
    messages = workbench.table[["title", "body"]].to_dict("records")
    with served(workbench) as (process, post):

        def route() -> None:
            for start in range(0, len(messages), MAX_BATCH):
                post("/route/batch", {"messages": messages[start : start + MAX_BATCH]})

        yield {"Route": lambda: cost(process, lambda: seconds(route))}


@contextmanager
def _pages(workbench: Workbench) -> Iterator[Features]:
    with opened(workbench) as tab:
        tour = {
            "Corpus overview": lambda: tab.go("corpus"),
            "Distinctive terms": lambda: tab.on("corpus").pick("Distinctive terms"),
            "Near-duplicates": lambda: tab.on("corpus").pick("Near-duplicates"),
            "Phrases to strip": lambda: tab.on("corpus").pick("Phrases to strip"),
            "Search": lambda: tab.on("corpus").pick("Search") + tab.type("小区"),
            "Topic terms": lambda: tab.go("augment"),
            "Synonyms": lambda: tab.on("augment").pick("Synonyms"),
            "Augment with TDA": lambda: (
                tab.on("augment").pick("Balance and export") + tab.pick("Make the copies")
            ),
            "Map by t-SNE": lambda: tab.go("map"),
            "Map by UMAP": lambda: tab.on("map").pick("UMAP"),
            "Hot spots": lambda: tab.go("hotspots"),
            "Topics over time": lambda: tab.on("hotspots").pick("Topics over time"),
            "Train linear": lambda: tab.on("train").pick("Start training"),
            "Train btcam": lambda: _train_btcam(tab.on("train")),
            "Compare": lambda: tab.go("compare"),
            "Save a model": lambda: tab.on("models").download("Save the model"),
            "Evaluate": lambda: tab.go("review"),
            "Pulling terms": lambda: tab.on("review").pick("Flows and pairs"),
            "Suspect labels": lambda: tab.go("suspects"),
            "Routing policy": lambda: tab.go("policy"),
            "Report as HTML": lambda: tab.go("reports"),
            "Report as xlsx": lambda: tab.on("reports").download("Download the workbook"),
            "Route to CSV": lambda: tab.on("route").upload(workbench.file) + tab.download("CSV"),
            "Suggest at the desk": lambda: _suggest(tab.on("desk"), workbench.table["body"].iloc[0]),
            "Load": lambda: tab.on("data").upload(workbench.file),
        }
        yield {name: partial(cost, tab.server.process, step) for name, step in tour.items()}


def _train_btcam(tab: Tab) -> float:
    tab.pick("btcam")
    tab.find("Settings").click()
    tab.fill("Epochs", "1")
    return tab.pick("Start training")


def _suggest(tab: Tab, body: str) -> float:
    tab.fill("Body", body)
    return tab.pick("Suggest a department")


def _table(
    stage: Stage,
    sizes: list[int],
    title: str,
    note: str,
    offer: Callable[[Workbench], AbstractContextManager[Features]],
) -> Iterator[str]:
    costs: dict[str, dict[int, Cost]] = {}
    for rows in sizes:
        with attempt(f"{title}, {rows:,}"), offer(stage.workbench(rows)) as features:
            for name in filter(stage.wants, features):
                if rows <= MOST_FOR_SLOW_MODELS or not name.endswith(calls.SLOW_MODELS):
                    with attempt(step := f"{title}, {rows:,}: {name}"):
                        costs.setdefault(name, {})[rows] = features[name]()
                        print(step, _cell(costs[name][rows]), file=sys.stderr)
    if any(name.endswith(calls.SLOW_MODELS) for name in costs):
        note += " Networks train for one epoch."
    growth = "Growth over the last step: time, memory"
    yield heading(title, f"{stage.inputs} {note}", "Feature", *(f"{rows:,}" for rows in sizes), growth)
    for name, by_size in costs.items():
        yield row(name, *(_cell(by_size.get(rows)) for rows in sizes), _growth(by_size))


def _cell(measured: Cost | None) -> str:
    return f"{shown(measured.seconds)}, {measured.megabytes:,.0f} MB" if measured else "–"


def _growth(by_size: dict[int, Cost]) -> str:
    """In bold where it is out of proportion to the rows."""
    if len(by_size) < 2:
        return ""
    (few, less), (many, more) = list(by_size.items())[-2:]
    factors = more.seconds / less.seconds, more.megabytes / less.megabytes
    return ", ".join(f"**{by:.1f}×**" if by > MOST_GROWTH * many / few else f"{by:.1f}×" for by in factors)
