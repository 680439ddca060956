"""The demo: an invented office, some weeks after it put a model into service. Every figure is computed."""

from pathlib import Path

from filelock import FileLock

from govtext_core.corpus.corpus import Corpus, read_corpus
from govtext_core.explore.projection import USUAL_POINTS
from govtext_core.i18n import N_
from govtext_core.progress import SILENT
from govtext_core.routing.policy import HOLD
from govtext_core.training.plan import Plan
from govtext_core.workspace import decisions, jobs, service
from govtext_core.workspace.appending import append
from govtext_core.workspace.corpora import SAMPLE, SavedCorpus, add_corpus, list_corpora
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import SavedRun, find_run
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import VIEWS, Task
from govtext_core.workspace.tasks.demo import DEMO, DemoTraining, LabResults
from govtext_core.workspace.tasks.hotspots import HotSpots, Incidents, Topics
from govtext_core.workspace.tasks.lab import ClassTopics
from govtext_core.workspace.tasks.maps import Layout
from govtext_core.workspace.tasks.suspects import OutOfFold

CITY, ENGLISH, SPANISH = "澄湾市", "Wrenmouth", "Valdelumbre"
DEPARTMENT, INTENT, SENTIMENT = "承办部门", "留言意图", "情感倾向"
_TWEETS = {SPANISH: "tweets_es.csv", ENGLISH: "tweets_en.csv"}

# The usual 95% cannot be shown to hold on so few messages, and most of them would be held.
PROMISE = 0.9
# Messages from the first day on come to the desk without a department. Those from the second are still open.
_IN_SERVICE_FROM, _OPEN_FROM = "2026-11-02", "2026-12-07"
REPLAYED = N_("Replayed from the demo's file")  # the reason in the log


def open_demo(workspace: Workspace) -> SavedCorpus:
    """Make whatever of the demo is missing, queue its long work, and return the city's corpus."""
    with FileLock(workspace.folder / "opening-demo.lock"):  # two tabs may click at once
        present, unfinished = (
            {saved.name: saved for saved in demo_corpora(workspace)},
            _unfinished_marker(workspace),
        )
        if workspace.may_change() and CITY not in present:
            unfinished.touch()
        tweets = [
            present.get(name) or add_corpus(workspace, name, read_corpus(SAMPLE.with_name(file)), True)
            for name, file in _TWEETS.items()
        ]
        city = present.get(CITY) or add_corpus(workspace, CITY, _before_the_desk(), True)
        run = service.in_service(city, DEPARTMENT)
        if run is None or unfinished.exists():
            run = run or find_run(workspace, _training(city, DEPARTMENT).run(workspace, SILENT))
            if unfinished.exists() or not Desk(city, DEPARTMENT).batches:
                _work_the_desk(city, run)
        for task in _background(city, tweets):
            if (job := jobs.latest_job(workspace, task)) is None:
                jobs.submit(workspace, task)
            elif job.state in (jobs.INTERRUPTED, jobs.FAILED) and workspace.may_change():
                job.restart()
        unfinished.unlink(missing_ok=True)
    return city


def resume_demo(workspace: Workspace) -> None:
    """Carry on with whatever of the demo was under way when the app or the computer stopped."""
    if _unfinished_marker(workspace).exists():
        open_demo(workspace)
    corpora = {saved.id for saved in demo_corpora(workspace)}
    for job in reversed([*jobs.list_jobs(workspace, DEMO), *jobs.list_jobs(workspace, VIEWS)]):
        if job.state == jobs.INTERRUPTED and job.row["corpus_id"] in corpora:
            job.restart()


def _unfinished_marker(workspace: Workspace) -> Path:
    """Return the file that is there from the demo's first step until its last job is queued."""
    return workspace.folder / "demo.unfinished"


def demo_corpora(workspace: Workspace) -> list[SavedCorpus]:
    return [saved for saved in list_corpora(workspace) if saved.invented]


def delete_demo(*corpora: SavedCorpus) -> None:
    """Delete them with their models, since nothing would say any more that those learned invented text."""
    for saved in corpora:
        with saved.workspace.writing() as database:  # at once, or a job could add a model in between
            database.execute("DELETE FROM runs WHERE corpus_id = ?", (saved.id,))
            database.execute("DELETE FROM corpora WHERE id = ?", (saved.id,))
        saved.delete()
        _unfinished_marker(saved.workspace).unlink(missing_ok=True)


def inbox(run: SavedRun) -> Corpus:
    """Make a file to route: the run's test messages, which it never learned from, without their labels."""
    corpus, roles = run.corpus, run.record.roles.model_copy(update={"label": None})
    columns = corpus.table.columns.intersection([*roles.single.values()], sort=False)
    return Corpus(corpus.table.loc[run.predictions.index, columns].reset_index(drop=True), roles)


def _before_the_desk() -> Corpus:
    city = read_corpus(SAMPLE)
    departments = city.table[DEPARTMENT].mask(city.times >= _IN_SERVICE_FROM, "")
    return Corpus(city.table.assign(**{DEPARTMENT: departments}), city.roles)


def _work_the_desk(city: SavedCorpus, run: SavedRun) -> None:
    """Route the new messages. Of the closed ones, the held are decided, and an export brings the rest.

    No step does anything a second time, so this can be repeated after an interruption.
    """
    arrived = Desk(city, DEPARTMENT)
    arrived.route(run, arrived.unrouted, CITY, DEMO)
    routed, whole = Desk(city, DEPARTMENT).routed, read_corpus(SAMPLE)
    closed = routed.index.intersection(whole.table.index[whole.times < _OPEN_FROM])
    held = closed[routed.loc[closed, "decision"] == HOLD]
    decisions.record(city, held, whole.labels[held].tolist(), DEMO, REPLAYED, routed, run.id, DEPARTMENT)
    append(city, whole.table.loc[closed], DEMO)


def _training(
    saved: SavedCorpus, label: str | None, model: str = "linear", version: str = ""
) -> DemoTraining:
    plan, name = Plan(model=model, accuracy=PROMISE), f"{label} · {model}{version}"
    return DemoTraining(corpus_id=saved.id, label=label, plan=plan, name=name)


def _background(city: SavedCorpus, tweets: list[SavedCorpus]) -> list[Task]:
    """List the long work, in each lane the quickest first."""
    return [
        OutOfFold(corpus_id=city.id, label=DEPARTMENT),
        Incidents(corpus_id=city.id),
        HotSpots(corpus_id=city.id),
        Layout(corpus_id=city.id, method="tsne", points=USUAL_POINTS),
        ClassTopics(corpus_id=city.id, count=city.augmentation.topics),
        Topics(corpus_id=city.id),
        _training(city, DEPARTMENT, version=" · v2"),
        _training(city, INTENT),
        _training(city, SENTIMENT),
        *(_training(saved, saved.roles.label) for saved in tweets),
        LabResults(corpus_id=city.id),
        _training(city, INTENT, "intent"),
        _training(city, DEPARTMENT, "btcam"),
        _training(city, DEPARTMENT, "hybrid"),
        _training(city, SENTIMENT, "cst-sca"),
    ]
