"""The runs of a workspace, and the models that were brought into it."""

import secrets
import time
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.splitting import UNUSED
from govtext_core.evaluation.metrics import Scores
from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.routing.router import Router
from govtext_core.routing.storage import MANIFEST, load_router, save_policy, save_router
from govtext_core.tables.roles import Roles
from govtext_core.training.plan import Plan
from govtext_core.training.retraining import RESERVED
from govtext_core.training.run import Run
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace


class Record(BaseModel, frozen=True):
    """How a run was made. Of a model that was brought in, only its kind and roles are known."""

    plan: Plan
    roles: Roles
    curation: Curation = Curation()
    curves: list[dict[str, float]] = []
    findings: list[str] = []  # the headings of the model's own tables
    seconds: float | None = None
    accuracy: float | None = None  # on the test rows, if there are any


@dataclass(frozen=True)
class SavedRun:
    """Like a `Run`, but each part is read when it is first asked for: a review needs no torch."""

    workspace: Workspace
    id: str
    corpus_id: str | None
    name: str
    created: float
    record: Record

    @property
    def folder(self) -> Path:
        return self.workspace.run_folder(self.id)

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    @property
    def model_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.model_folder.rglob("*"))

    @cached_property
    def corpus(self) -> Corpus:
        return find_corpus(self.workspace, self.corpus_id).open(self.record.roles, self.record.curation)

    @cached_property
    def parts(self) -> pd.Series:
        return self.split.replace(RESERVED, UNUSED)

    @cached_property
    def split(self) -> pd.Series:
        """The parts, with the unused rows that are kept for later tests told apart."""
        return pd.read_parquet(self.folder / "parts.parquet")["part"]

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """For the test rows, each with its label as the standing decisions have it."""
        stored = pd.read_parquet(self.folder / "predictions.parquet")
        logged = "SELECT DISTINCT row FROM decisions WHERE corpus_id = ? AND label_column = ?"
        rows = [
            entry["row"] for entry in self.workspace.read(logged, self.corpus_id, self.record.roles.label)
        ]
        if (decided := stored.index.intersection(rows)).empty:
            return stored
        stored.loc[decided, "label"] = self.corpus.labels[decided]
        return stored[stored["label"] != ""]  # a label from the desk may have been undone

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.predictions["label"], self.predictions["predicted"])

    @property
    def findings(self) -> dict[str, pd.DataFrame]:
        headings = enumerate(self.record.findings)
        return {heading: pd.read_parquet(self.folder / f"finding-{at}.parquet") for at, heading in headings}

    @property
    def router(self) -> Router:
        return _router(self.model_folder, (self.model_folder / MANIFEST).stat().st_mtime_ns)

    def set_router(self, router: Router) -> None:
        """Keep a changed policy with the model."""
        with self.workspace.writing():
            save_policy(router.policy, self.model_folder)

    def rename(self, name: str) -> None:
        self.workspace.write("UPDATE runs SET name = ? WHERE id = ?", name, self.id)

    def delete(self) -> None:
        self.workspace.write("DELETE FROM runs WHERE id = ?", self.id)
        self.workspace.sweep()


def add_run(workspace: Workspace, corpus_id: str, name: str, run: Run) -> SavedRun:
    findings, right = run.router.model.findings_, run.predictions["label"] == run.predictions["predicted"]
    record = Record(
        plan=run.plan,
        roles=run.corpus.roles,
        curation=run.corpus.curation,
        curves=run.curves,
        findings=list(findings),
        seconds=run.seconds,
        accuracy=right.mean() if len(right) else None,
    )
    tables = {
        "parts": pd.DataFrame({"id": run.corpus.ids, "part": run.parts}),
        "predictions": run.predictions,
    }
    tables |= {f"finding-{at}": table for at, table in enumerate(findings.values())}
    return _add(workspace, corpus_id, name, record, run.router, tables)


def add_router(workspace: Workspace, name: str, router: Router) -> SavedRun:
    return _add(workspace, None, name, Record(plan=Plan(model=router.name), roles=router.roles), router, {})


def list_runs(workspace: Workspace) -> list[SavedRun]:
    """The newest first."""
    return [
        SavedRun(workspace, run_id, corpus_id, name, created, Record.model_validate_json(record))
        for run_id, corpus_id, name, created, record in workspace.read(
            "SELECT * FROM runs ORDER BY created DESC"
        )
    ]


def find_run(workspace: Workspace, run_id: str) -> SavedRun:
    for run in list_runs(workspace):
        if run.id == run_id:
            return run
    raise UserError("That model has been deleted.")


def _add(
    workspace: Workspace,
    corpus_id: str | None,
    name: str,
    record: Record,
    router: Router,
    tables: dict[str, pd.DataFrame],
) -> SavedRun:
    run = SavedRun(workspace, secrets.token_hex(4), corpus_id, name, time.time(), record)
    with workspace.writing() as database:
        with atomic(run.folder) as draft:
            save_router(router, draft / run.model_folder.name)
            for stem, table in tables.items():
                table.to_parquet(draft / f"{stem}.parquet")
        row = run.id, corpus_id, name, run.created, record.model_dump_json()
        database.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?)", row)
    return run


@lru_cache(maxsize=4)
def _router(folder: Path, saved_at: int) -> Router:
    return load_router(folder)
