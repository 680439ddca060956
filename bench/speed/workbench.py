"""The inputs, made once for all the parts."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

import govtext_core as govtext
from bench.inputs import ROLES, recombined
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.splitting import TEST, TRAIN, split
from govtext_core.workspace.corpora import add_corpus
from govtext_core.workspace.runs import SavedRun, add_run
from govtext_core.workspace.store import Workspace


@dataclass(frozen=True)
class Workbench:
    """Messages of one size: as a file, and in a workspace with a `linear` model."""

    table: pd.DataFrame
    folder: Path

    @cached_property
    def file(self) -> Path:
        self.folder.mkdir()
        self.table.to_csv(self.folder / "messages.csv", index=False)
        return self.folder / "messages.csv"

    @cached_property
    def run(self) -> SavedRun:
        saved = add_corpus(Workspace(self.file.with_name("workspace")), "bench", Corpus(self.table, ROLES))
        return add_run(saved.workspace, saved.id, "linear", govtext.train(saved.open()))


@dataclass(frozen=True)
class Stage:
    file: Path  # the real corpus
    folder: Path
    characters: int | None
    only: str
    _scenes: dict[int, Workbench] = field(default_factory=dict)

    @cached_property
    def halves(self) -> tuple[Corpus, pd.DataFrame]:
        """The messages that inputs are made of, and the real ones that are kept to measure accuracy."""
        corpus = govtext.read_corpus(self.file)
        parts = split(corpus, govtext.Splitting(validation_size=0))
        training = Corpus(corpus.table[parts == TRAIN].reset_index(drop=True), corpus.roles)
        return training, corpus.messages[["title", "body"]].assign(label=corpus.labels)[parts == TEST]

    def workbench(self, rows: int) -> Workbench:
        if rows not in self._scenes:
            table = recombined(self.halves[0], rows, self.characters)
            self._scenes[rows] = Workbench(table, self.folder / str(rows))
        return self._scenes[rows]

    def wants(self, name: str) -> bool:
        return re.search(self.only, name, re.IGNORECASE) is not None

    @property
    def inputs(self) -> str:
        length = f", about {self.characters} characters a body" if self.characters else ""
        return f"Messages recombined from `{self.file.name}`{length}."
