"""What a person waits for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from bench.speed.browsing import Tab, chromium, opened, serving
from bench.speed.measuring import GOVTEXT, attempt, heading, python, row, seconds, shown
from bench.speed.serving import served
from bench.speed.workbench import Stage, Workbench
from govtext_core.training.plan import Plan, exact_epochs
from govtext_core.workspace import jobs
from govtext_core.workspace.tasks.training import Training
from tests.browser.driving import Visit
from tests.processes import eventually

# What is clicked on each page once it is open. Each round leaves the page as it found it.
CLICKS = {
    "data": (),
    "corpus": ("Distinctive terms", "Near-duplicates", "Edit classes", "Overview"),
    "augment": ("Operations", "Balance and export", "Topic terms"),
    "map": ("Time", "Label"),
    "hotspots": ("Growth", "Topics over time", "Matters"),
    "train": ("btcam", "linear"),
    "compare": (),
    "models": (),
    "review": ("By row", "Flows and pairs", "One department", "Any message", "Confusion matrix"),
    "suspects": ("Change to…", "Undo", "Whole text and similar messages", "Whole text and similar messages"),
    "policy": (),
    "reports": ("Mask phone…", "Mask phone…"),
    "desk": ("Queue", "Log", "Type a message"),
    "service": (),
}


def starting(stage: Stage, sizes: list[int]) -> Iterator[str]:
    yield heading("Starting", "The browser is open already.", "What", "Wait", "Goal")
    with attempt("--help"):
        took = min(python(*GOVTEXT, "--help")[0].seconds for _ in range(3))
        yield row("`govtext --help`", shown(took), "0.3 s")
    workbench = stage.workbench(sizes[0])
    with attempt("one message over HTTP"), served(workbench) as (_, post):
        messages = workbench.table[["title", "body"]].head(200).to_dict("records")
        took = median(seconds(partial(post, "/route", message)) for message in messages)
        yield row(f"One message over HTTP (the median of {len(messages)})", shown(took), "10 ms")
    with chromium() as browser:
        began = time.perf_counter()
        with serving(stage.folder / "empty") as server:
            page = Visit(browser, server, None).page
            page.goto(server.address)
            page.get_by_role("heading", level=1).wait_for()
            yield row("From `govtext app` to the first page", shown(time.perf_counter() - began), "3 s")
            page.close()
            tab = Tab(browser, server).on("data")
            took = tab.upload(stage.file) + tab.go("train") + tab.pick("Start training")
            took += tab.pick("See the results") + seconds(tab.page.locator(".mark-rect path").first.wait_for)
            yield row(f"From uploading `{stage.file.name}` to its confusion matrix", shown(took), "10 s")


def maps_again(stage: Stage, sizes: list[int]) -> Iterator[str]:
    columns = "Layout", "Messages", "First", "Second", "After a restart", "Jobs after the first"
    yield heading("A run's map again", f"{stage.inputs} From the click to the map.", *columns)
    for rows in sizes:
        workbench = stage.workbench(rows)
        with opened(workbench) as tab:
            first = tab.on("map").pick("The model's view"), tab.pick("UMAP")
            jobs_before = _job_count(workbench)
            second = tab.pick("t-SNE"), tab.pick("UMAP")
        with opened(workbench) as tab:
            restarted = tab.on("map").pick("The model's view"), tab.pick("UMAP")
        for method, *times in zip(("t-SNE", "UMAP"), first, second, restarted, strict=True):
            yield row(method, f"{rows:,}", *map(shown, times), _job_count(workbench) - jobs_before)


def _job_count(workbench: Workbench) -> int:
    return workbench.run.workspace.read("SELECT count(*) FROM jobs")[0][0]


def clicks(stage: Stage, sizes: list[int]) -> Iterator[str]:
    note = (
        f"{stage.inputs} Opening a page is a click; one that starts a job ends at its progress bar. "
        "Each cell is the median and the slowest; the goal is 0.5 s at 10,000 messages and 1.5 s at 100,000."
    )
    yield heading("Clicks", note, "Page", "Messages", "In a new server", "Again", "While `btcam` trains")
    pages = list(filter(stage.wants, CLICKS))
    for rows in sizes:
        workbench = stage.workbench(rows)
        with attempt(f"clicks at {rows:,}"), opened(workbench) as tab:
            tab.with_jobs = False
            rounds = [[_round(tab, page, await_jobs=True) for page in pages]]
            rounds.append([_round(tab, page) for page in pages])
            with _training(workbench):
                rounds.append([_round(tab, page) for page in pages])
            for page, *cells in zip(pages, *rounds, strict=True):
                yield row(page, f"{rows:,}", *cells)


def _round(tab: Tab, page: str, await_jobs: bool = False) -> str:
    times = []
    with attempt(f"clicks on {page}"):
        for words in ("", *CLICKS[page]):
            times.append((tab.pick(words) if words else tab.go(page), words or "open"))
            if await_jobs:
                tab.await_jobs()
        slowest, words = max(times)
        return f"{median(took for took, _ in times):.2f}, {slowest:.2f} s" + (
            f" ({words})" if times[1:] else ""
        )
    return "–"


@contextmanager
def _training(workbench: Workbench) -> Iterator[None]:
    run, plan = workbench.run, Plan(model="btcam", settings=exact_epochs("btcam", 1000))
    task = Training(corpus_id=run.corpus_id, label=run.record.roles.label, plan=plan, name="busy")
    job = jobs.submit(run.workspace, task)
    eventually(lambda: jobs.latest_job(run.workspace, task).state != jobs.QUEUED)
    yield
    state = jobs.latest_job(run.workspace, task).state
    job.cancel()
    if state != jobs.RUNNING:
        raise RuntimeError(f"The training that was to keep the computer busy is {state}.")
