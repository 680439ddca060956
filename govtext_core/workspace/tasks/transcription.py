"""Turn call recordings into a corpus."""

import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from govtext_core.corpus.corpus import Corpus
from govtext_core.pretrained.speech import transcribe
from govtext_core.progress import Progress
from govtext_core.tables.reading import Upload
from govtext_core.tables.roles import guess_roles
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.store import Workspace
from govtext_core.workspace.tasks import Task


class Transcription(Task, frozen=True):
    name: str
    model: str
    language: str | None
    batch: str = Field(default_factory=lambda: secrets.token_hex(4), pattern=r"^\w+$")

    @property
    def title(self) -> str:
        return self.name

    def keep(self, workspace: Workspace, recordings: Sequence[Upload]) -> None:
        """Put the recordings where the worker finds them: a folder for each, since names may repeat."""
        with workspace.writing():
            for number, (name, content) in enumerate(recordings):
                folder = self._folder(workspace) / f"{number:06}"
                folder.mkdir(parents=True)
                (folder / Path(name).name).write_bytes(content)

    def run(self, workspace: Workspace, progress: Progress) -> str:
        table = transcribe(
            sorted(self._folder(workspace).glob("*/*")), self.model, self.language, "auto", progress
        )
        saved = add_corpus(workspace, self.name, Corpus(table, guess_roles(table)))
        self.discard(workspace)
        return saved.id

    def discard(self, workspace: Workspace) -> None:
        shutil.rmtree(self._folder(workspace), ignore_errors=True)

    def _folder(self, workspace: Workspace) -> Path:
        return workspace.folder / "recordings" / self.batch
