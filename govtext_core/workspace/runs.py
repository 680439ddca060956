"""The runs of a workspace, and the models that were brought into it."""

import secrets
import time
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from govtext_core.corpus.class_names import in_file_names, in_todays_names
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.corpus.splitting import UNUSED
from govtext_core.evaluation.metrics import Scores
from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.models.contract import Span
from govtext_core.progress import SILENT, Progress
from govtext_core.routing.dispatch import CLASS_COLUMNS, for_todays_classes
from govtext_core.routing.policy import Policy
from govtext_core.routing.router import Router
from govtext_core.routing.storage import MANIFEST, load_router, save_policy, save_router
from govtext_core.tables.roles import Roles
from govtext_core.training.plan import Plan
from govtext_core.training.retraining import RESERVED
from govtext_core.training.run import Run
from govtext_core.workspace.corpora import SavedCorpus, changed_meanwhile, find_corpus
from govtext_core.workspace.store import Workspace


class Record(BaseModel, frozen=True):
    """How a run was made. Of a model that was brought in, only its kind and roles are known."""

    plan: Plan
    roles: Roles
    curation: Curation = Curation()
    curves: list[dict[str, float]] = []
    findings: list[str] = []  # the headings of the model's own tables
    seconds: float | None = None
    accuracy: float | None = None  # on the test rows when it was trained; `SavedRun.accuracy` is today's


@dataclass(frozen=True)
class SavedRun:
    """A stored `Run`, seen with today's labels and class names.

    Each part is read when it is first asked for, so a review needs no torch.
    """

    workspace: Workspace
    id: str
    corpus_id: str | None
    name: str
    created: float
    record: Record
    deleted: bool = False  # then only this entry is left, for the history of promotions and routed batches

    @property
    def folder(self) -> Path:
        return self.workspace.run_folder(self.id)

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    @property
    def was_brought_in(self) -> bool:
        return self.record.seconds is None

    @property
    def model_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.model_folder.rglob("*"))

    @cached_property
    def corpus(self) -> Corpus:
        """Its corpus as it is today, with the title, body and label columns that the model learned from."""
        learned = self.record.roles.model_dump(include={"title", "body", "label"})
        return self._saved.open(self._saved.roles.model_copy(update=learned))

    @cached_property
    def _saved(self) -> SavedCorpus:
        return find_corpus(self.workspace, self.corpus_id)

    @cached_property
    def parts(self) -> pd.Series:
        return self.split.replace(RESERVED, UNUSED)

    @cached_property
    def split(self) -> pd.Series:
        """The parts, with the unused rows that are kept for later tests told apart."""
        return pd.read_parquet(self.folder / "parts.parquet")["part"]

    @cached_property
    def as_answered(self) -> pd.DataFrame:
        """The answers for the test rows as they were stored, with that day's labels and class names."""
        return pd.read_parquet(self.folder / "predictions.parquet")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The answers for the test rows with the `label` to score against (`SavedCorpus.scored_by`)."""
        stored = self.as_answered
        if self.corpus_id is None:
            return stored
        labels = self._saved.scored_by(self.record.roles.label).labels[stored.index]
        return self.in_todays_names(stored, self.corpus).assign(label=labels)[labels != ""]

    @property
    def relabelled(self) -> pd.Index:
        """The test rows that were given another label from a model's list, and are scored on the old one."""
        labels = self.predictions["label"]
        return labels.index[labels != self.corpus.labels[labels.index]]

    @property
    def accuracy(self) -> float | None:
        """The share of `predictions` that are right, or None if there are none."""
        if self.record.accuracy is None or self.predictions.empty:
            return None
        return float((self.predictions["label"] == self.predictions["predicted"]).mean())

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

    def route(
        self,
        messages: pd.DataFrame,
        corpus: Corpus | None,
        progress: Progress = SILENT,
        with_keywords: bool = True,
    ) -> pd.DataFrame:
        """Do what `Router.route` does, and answer in the class names that `corpus` has today."""
        return self.in_todays_names(self.router.route(messages, progress, with_keywords), corpus)

    def in_todays_names(self, routed: pd.DataFrame, corpus: Corpus | None) -> pd.DataFrame:
        """Bring this model's answers up to date with the corpus's merged, renamed and closed classes."""
        return routed if corpus is None else for_todays_classes(self.in_file_names(routed, corpus), corpus)

    def in_file_names(self, routed: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
        """Undo, in this model's answers, the renaming that was in force when it was trained."""
        renamed = self.record.curation.renamed_in(self.record.roles.label)
        columns = routed.columns.intersection(CLASS_COLUMNS)
        return routed.assign(**{column: in_file_names(routed[column], corpus, renamed) for column in columns})

    def class_names(self, corpus: Corpus | None) -> dict[str, str]:
        """Return today's name for each of the model's classes. Merged classes share one."""
        names = pd.DataFrame({"predicted": self.router.classes})
        if corpus is not None:
            names["predicted"] = in_todays_names(self.in_file_names(names, corpus)["predicted"], corpus)
        return dict(zip(self.router.classes, names["predicted"], strict=True))

    def explain(self, message: pd.DataFrame, name: str, corpus: Corpus | None) -> list[Span]:
        """Return the words of one message that speak for the class that has this name today."""
        chances = dict(zip(self.router.classes, self.router.predict_proba(message)[0], strict=True))
        merged = [own for own, today in self.class_names(corpus).items() if today == name]
        return self.router.explain(message, [max(merged or chances, key=chances.__getitem__)])[0]

    def set_router(self, router: Router, seen: Policy | None = None) -> None:
        """Keep a changed policy with the model, unless the stored one is no longer the one `seen`."""
        with self.workspace.writing():
            if seen and find_run(self.workspace, self.id).router.policy not in (seen, router.policy):
                raise changed_meanwhile(self.name)
            save_policy(router.policy, find_run(self.workspace, self.id).model_folder)

    def rename(self, name: str) -> None:
        with self.workspace.writing() as database:
            if find_run(self.workspace, self.id).name not in (self.name, name):
                raise changed_meanwhile(self.name)
            database.execute("UPDATE runs SET name = ? WHERE id = ?", (name, self.id))

    def delete(self, in_service: bool = False) -> None:
        """Delete the model's folder. It does nothing a second time, and its promotions stay in the history.

        A model in service is deleted only with `in_service`, which says that the person was warned.
        """
        with self.workspace.writing() as database:
            if not in_service and self.id in serving_ids(self.workspace).values():
                raise UserError("“{name}” is in service, so it was not deleted.", name=self.name)
            database.execute("UPDATE runs SET deleted = 1 WHERE id = ?", (self.id,))
        self.workspace.sweep()


def add_run(workspace: Workspace, corpus_id: str, name: str, run: Run) -> SavedRun:
    findings, tested = run.findings, run.predictions
    saved = replace(find_corpus(workspace, corpus_id), curation=run.corpus.curation)
    labels = saved.scored_by(run.corpus.roles.label).labels[tested.index]
    right = (labels == tested["predicted"])[labels != ""]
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
    """Keep a model that was brought in."""
    curation = Curation(renamed={router.roles.label or "": router.renamed})
    record = Record(plan=Plan(model=router.name), roles=router.roles, curation=curation)
    return _add(workspace, None, name, record, router, {})


def list_runs(workspace: Workspace, with_deleted: bool = False) -> list[SavedRun]:
    """Return the runs and the models that were brought in, the newest first."""
    return [
        SavedRun(
            workspace, run_id, corpus_id, name, created, Record.model_validate_json(record), bool(deleted)
        )
        for run_id, corpus_id, name, created, record, deleted in workspace.read(
            "SELECT * FROM runs WHERE ? OR NOT deleted ORDER BY created DESC", with_deleted
        )
    ]


def serving_ids(workspace: Workspace) -> dict[tuple[str, str], str]:
    """Return the id of each model in service, by corpus id and label column: the latest that is left."""
    promoted = workspace.read(
        "SELECT promotions.corpus_id, label_column, run_id FROM promotions JOIN runs ON runs.id = run_id "
        "WHERE NOT deleted ORDER BY promotions.id"
    )
    return {(corpus_id, column): run_id for corpus_id, column, run_id in promoted}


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
        if corpus_id:  # while the model learned, the corpus may have been deleted or its list edited
            router = replace(router, urgent_words=find_corpus(workspace, corpus_id).curation.urgent_words)
        with atomic(run.folder) as draft:
            save_router(router, draft / run.model_folder.name)
            for stem, table in tables.items():
                table.to_parquet(draft / f"{stem}.parquet")
        row = run.id, corpus_id, name, run.created, record.model_dump_json()
        database.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, 0)", row)
    return run


@lru_cache(maxsize=4)
def _router(folder: Path, saved_at: int) -> Router:
    return load_router(folder)
