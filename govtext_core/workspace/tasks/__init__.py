"""Long work, described as data so that another process can do it. Each kind has a module here."""

import hashlib
from abc import abstractmethod
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from govtext_core.files import atomic
from govtext_core.progress import Progress
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace

# Each lane has its own worker, so that a chart does not wait for a network to finish training.
TRAINING, VIEWS = "training", "views"


class Task(BaseModel, frozen=True):
    lane: ClassVar[str] = TRAINING
    corpus_id: str | None = None

    @property
    def title(self) -> str:
        """What the list of jobs calls it."""
        return type(self).__name__

    @abstractmethod
    def run(self, workspace: Workspace, progress: Progress) -> str | None:
        """Do the work, and return the id of what it made."""

    @classmethod
    def kind(cls) -> str:
        return f"{cls.__module__.removeprefix(f'{__name__}.')}.{cls.__name__}"

    @staticmethod
    def restore(kind: str, fields: str) -> "Task":
        module, _, name = kind.rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), name).model_validate_json(fields)


class Computation(Task, frozen=True):
    """A task whose result is a folder of files, kept under its fields and the state of its corpus."""

    lane: ClassVar[str] = VIEWS
    corpus_id: str

    @abstractmethod
    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None: ...

    def depends_on(self, workspace: Workspace) -> object:
        """What else, besides the fields, would change the result. Its `repr` is part of the key."""
        saved = find_corpus(workspace, self.corpus_id)
        corpus = saved.open()
        return saved.rows, corpus.roles, corpus.curation, corpus.corrections

    def folder(self, workspace: Workspace) -> Path:
        """It exists once the result is whole."""
        key = f"{self.kind()}{self.model_dump_json()}{self.depends_on(workspace)!r}"
        return (
            workspace.corpus_folder(self.corpus_id) / "cache" / hashlib.sha256(key.encode()).hexdigest()[:16]
        )

    def run(self, workspace: Workspace, progress: Progress) -> None:
        if not (folder := self.folder(workspace)).exists():
            with atomic(folder) as draft:
                draft.mkdir()
                self.compute(workspace, draft, progress)
