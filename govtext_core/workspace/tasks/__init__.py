"""Long work, described as data so that another process can do it. The kinds are in the modules here."""

import functools
import pkgutil
from abc import abstractmethod
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, Field

from govtext_core.files import atomic
from govtext_core.progress import Progress
from govtext_core.workspace import cache
from govtext_core.workspace.corpora import find_corpus
from govtext_core.workspace.store import Workspace

# Each lane has its own worker, so that a chart does not wait for a network to finish training.
TRAINING, VIEWS = "training", "views"


class Task(BaseModel, frozen=True):
    """A job's work. It is stored under its class's name: a class that is renamed sets `stored_as`."""

    stored_as: ClassVar[str]
    lane: ClassVar[str] = TRAINING
    corpus_id: str | None = None

    @property
    def title(self) -> str:
        """Return what the list of jobs calls it."""
        return type(self).__name__

    @abstractmethod
    def run(self, workspace: Workspace, progress: Progress) -> str | None:
        """Do the work, and return the id of what it made."""

    @classmethod
    def kind(cls) -> str:
        return vars(cls).get("stored_as", cls.__name__)

    @staticmethod
    def restore(kind: str, fields: str) -> "Task":
        return _kinds()[kind].model_validate_json(fields)


class Computation(Task, frozen=True):
    """A task whose result is a folder of files, kept under its fields and the state of its corpus."""

    lane: ClassVar[str] = VIEWS
    corpus_id: str
    # A field, so that the worker puts the result where the page looks even if their code differs.
    version: str = Field(default_factory=cache.code_version)

    @abstractmethod
    def compute(self, workspace: Workspace, folder: Path, progress: Progress) -> None: ...

    def depends_on(self, workspace: Workspace) -> object:
        """Return what else, besides the fields, would change the result. Its `repr` is part of the key."""
        saved = find_corpus(workspace, self.corpus_id)
        corpus = saved.open()
        return saved.rows, corpus.roles, corpus.curation, corpus.corrections

    def folder(self, workspace: Workspace) -> Path:
        """Return the result's folder, which exists once the result is whole."""
        revision = find_corpus(workspace, self.corpus_id).revision
        key = repr((self.kind(), self.model_dump_json(), revision, self.depends_on(workspace)))
        return cache.result_folder(workspace, self.corpus_id, key)

    def run(self, workspace: Workspace, progress: Progress) -> None:
        if not (folder := self.folder(workspace)).exists():
            with atomic(folder) as draft:
                draft.mkdir()
                self.compute(workspace, draft, progress)
            cache.prune(folder)


@functools.cache
def _kinds() -> dict[str, type[Task]]:
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    classes = [one for module in modules for one in vars(module).values() if isinstance(one, type(Task))]
    return {one.kind(): one for one in classes if issubclass(one, Task)}  # type: ignore[type-abstract]
