"""The corpora of a workspace."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.files import atomic
from govtext_core.i18n import N_, UserError
from govtext_core.paths import ASSETS
from govtext_core.tables.roles import Roles
from govtext_core.workspace.merging import merged
from govtext_core.workspace.store import Workspace

SAMPLE = ASSETS / "demo" / "messages_zh.csv"
_TABLE = "table.parquet"
_WHATEVER_THE_LABELS = ("messages", "times", "ids", "digests", "language", "is_copy", "groups")

# The log's reasons for labels that were taken from a model's own list. A model is never scored on those.
SUSPECT_CHECKED, CONFIRMED_TOGETHER = N_("Checked as a suspect label"), N_("Confirmed with many others")
PROMPTED = (SUSPECT_CHECKED, CONFIRMED_TOGETHER)

Settings = TypeVar("Settings", bound=BaseModel)


@dataclass
class _Opened:
    """A corpus as of an entry in the log of decisions."""

    corpus: Corpus
    for_scoring: Corpus
    entry: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class SavedCorpus:
    """A corpus's entry as it was read. A change made through it is checked against what is stored by then."""

    workspace: Workspace
    id: str
    name: str
    created: float
    rows: int
    roles: Roles
    curation: Curation
    augmentation: Augmentation
    invented: bool
    revision: int  # rises whenever stored rows change or go

    def open(self, roles: Roles | None = None, curation: Curation | None = None) -> Corpus:
        """Return the corpus with today's labels, under its present roles and curation unless given others.

        It is the same object until the next decision, and its successor takes over what labels do not affect.
        """
        return self._up_to_date(roles or self.roles, curation or self.curation).corpus

    def labelled_by(self, column: str | None) -> Corpus:
        return self.open(self.roles.model_copy(update={"label": column}))

    def scored_by(self, column: str | None) -> Corpus:
        """Like `labelled_by`, but without the `PROMPTED` decisions: these are the labels to score against."""
        return self._up_to_date(self.roles.model_copy(update={"label": column}), self.curation).for_scoring

    def _up_to_date(self, roles: Roles, curation: Curation) -> _Opened:
        """Read only the log's new entries, so that a decision costs the same however long the log is."""
        opened = _opened(self.path, self.rows, self.revision, roles, curation.model_dump_json())
        scope, read = (self.id, roles.label), self.workspace.read
        with opened.lock:
            new = read(
                "SELECT id, row FROM decisions WHERE corpus_id = ? AND label_column = ? AND id > ?",
                *(*scope, opened.entry),
            )
            if not new:
                return opened
            touched = {row for _id, row in new if row < self.rows}
            entries = read(
                "SELECT row, label, reason FROM decisions_not_undone WHERE corpus_id = ? "
                "AND label_column = ? AND row IN (SELECT value FROM json_each(?)) ORDER BY row, id",
                *(*scope, json.dumps([*touched])),
            )
            every, unprompted = (
                {row: label for row, label in corpus.corrections.items() if row not in touched}
                for corpus in (opened.corpus, opened.for_scoring)
            )
            every |= {row: label for row, label, _reason in entries}
            unprompted |= {row: label for row, label, reason in entries if reason not in PROMPTED}
            corpus = with_corrections(opened.corpus, every)
            opened.for_scoring = corpus if unprompted == every else with_corrections(corpus, unprompted)
            opened.corpus, opened.entry = corpus, max(entry for entry, _row in new)
            return opened

    @property
    def path(self) -> Path:
        return self.workspace.corpus_folder(self.id) / _TABLE

    def current(self) -> "SavedCorpus":
        """Read the entry again. Refuse if the corpus is gone, or if a row may now be another message."""
        current = find_corpus(self.workspace, self.id)
        if current.revision != self.revision:
            raise changed_meanwhile(self.name)
        return current

    def store(self, database: sqlite3.Connection, table: pd.DataFrame) -> None:
        """Keep a longer table, inside a transaction. Its new rows are not seen until the commit."""
        with atomic(self.path) as draft:
            _storable(table).to_parquet(draft, index=False)
        database.execute("UPDATE corpora SET rows = ? WHERE id = ?", (len(table), self.id))

    def set_roles(self, roles: Roles) -> None:
        with self.workspace.writing() as database:
            if self.current().roles not in (self.roles, roles):
                raise changed_meanwhile(self.name)
            self.keep(database, roles=roles)

    def adopt_label(self, database: sqlite3.Connection, column: str) -> None:
        """Make this the label column, inside a transaction, unless the corpus has one."""
        if (roles := find_corpus(self.workspace, self.id).roles).label is None:
            self.keep(database, roles=roles.model_copy(update={"label": column}))

    def set_curation(self, curation: Curation, augmentation: Augmentation | None = None) -> None:
        """Store what differs from `self.curation`, and leave a colleague's other edits as they are.

        Merges and renames depend on each other, so they are refused if that column's have changed meanwhile.
        An `augmentation` that follows from the edit is stored in the same step.
        """
        with self.workspace.writing() as database:
            current = find_corpus(self.workspace, self.id)
            for column in self.curation.renamed | curation.renamed:
                seen, wanted, stored = (
                    one.renamed.get(column, {}) for one in (self.curation, curation, current.curation)
                )
                if wanted != seen and stored not in (seen, wanted):
                    raise changed_meanwhile(self.name)
            self.keep(
                database,
                curation=_merged(self.curation, curation, current.curation),
                augmentation=_merged(
                    self.augmentation, augmentation or self.augmentation, current.augmentation
                ),
            )

    def set_augmentation(self, settings: Augmentation) -> None:
        """Store what differs from `self.augmentation`, and leave a colleague's other edits as they are."""
        self.set_curation(self.curation, settings)

    def change_curation(self, edit: Callable[[Curation], Curation]) -> None:
        """Apply `edit` to the curation that is stored now, so that a colleague's edits stay."""
        self._change("curation", Curation, edit)

    def change_augmentation(self, edit: Callable[[Augmentation], Augmentation]) -> None:
        """Apply `edit` to the settings that are stored now, so that a colleague's edits stay."""
        self._change("augmentation", Augmentation, edit)

    def _change(self, column: str, kind: type[Settings], edit: Callable[[Settings], Settings]) -> None:
        with self.workspace.writing() as database:
            find_corpus(self.workspace, self.id)
            [(stored,)] = database.execute(f"SELECT {column} FROM corpora WHERE id = ?", (self.id,))
            self.keep(database, **{column: edit(kind.model_validate_json(stored))})

    def keep(self, database: sqlite3.Connection, **settings: BaseModel) -> None:
        """Write `roles`, `curation` or `augmentation`, inside a transaction that has checked them."""
        for column, value in settings.items():
            database.execute(
                f"UPDATE corpora SET {column} = ? WHERE id = ?", (value.model_dump_json(), self.id)
            )

    def delete(self) -> None:
        """Delete the corpus with its jobs and caches. Its models stay: they hold no message.

        It is refused if messages were added since this entry was read, and does nothing a second time.
        """
        with self.workspace.writing() as database:
            if database.execute(
                "SELECT 1 FROM corpora WHERE id = ? AND rows > ?", (self.id, self.rows)
            ).fetchall():
                raise changed_meanwhile(self.name)
            database.execute("DELETE FROM corpora WHERE id = ?", (self.id,))
        _opened.cache_clear()
        _table.cache_clear()
        self.workspace.sweep()


def add_corpus(workspace: Workspace, name: str, corpus: Corpus, invented: bool = False) -> SavedCorpus:
    corpus_id = secrets.token_hex(4)
    roles, curation = corpus.roles.model_dump_json(), corpus.curation.model_dump_json()
    with workspace.writing() as database:
        with atomic(workspace.corpus_folder(corpus_id) / _TABLE) as draft:
            _storable(corpus.table).to_parquet(draft, index=False)
        row = corpus_id, name, time.time(), len(corpus), roles, curation, "{}", invented
        database.execute("INSERT INTO corpora VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
    return find_corpus(workspace, corpus_id)


def list_corpora(workspace: Workspace) -> list[SavedCorpus]:
    """Return every corpus, the newest first."""
    return [
        SavedCorpus(
            workspace,
            row["id"],
            row["name"],
            row["created"],
            row["rows"],
            Roles.model_validate_json(row["roles"]),
            Curation.model_validate_json(row["curation"]),
            Augmentation.model_validate_json(row["augmentation"]),
            bool(row["invented"]),
            row["revision"],
        )
        for row in workspace.read("SELECT * FROM corpora ORDER BY created DESC")
    ]


def find_corpus(workspace: Workspace, corpus_id: str | None) -> SavedCorpus:
    for saved in list_corpora(workspace):
        if saved.id == corpus_id:
            return saved
    raise UserError("That corpus has been deleted.")


def changed_meanwhile(name: str) -> UserError:
    """Return the refusal for an action on a corpus or model that is no longer as the person saw it."""
    return UserError("“{name}” has just been changed elsewhere, so nothing was done. Look again.", name=name)


def _merged(seen: Settings, wanted: Settings, stored: Settings) -> Settings:
    return wanted.model_validate(merged(seen.model_dump(), wanted.model_dump(), stored.model_dump()))


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """A Parquet column has one type, so one that mixes text with numbers or dates is kept as text."""
    uniform = ("integer", "floating", "mixed-integer-float", "datetime", "datetime64", "boolean")
    return table.apply(
        lambda column: (
            column.infer_objects()
            if pd.api.types.infer_dtype(column) in uniform
            else column.astype("str").fillna("")
        )
    )


def with_corrections(corpus: Corpus, corrections: dict[int, str]) -> Corpus:
    """Return the corpus with these corrections instead. What labels do not affect is not worked out again."""
    corrected = replace(corpus, corrections=dict(sorted(corrections.items())))
    vars(corrected).update(
        {name: vars(corpus)[name] for name in _WHATEVER_THE_LABELS if name in vars(corpus)}
    )
    return corrected


# A corpus remembers what it has derived (labels, near-duplicates), so pages ask for the same one again.
@lru_cache(maxsize=6)
def _opened(path: Path, rows: int, revision: int, roles: Roles, curation: str) -> _Opened:
    table = _table(path, rows, revision)
    if roles.label and roles.label not in table:  # a column that was begun at the desk
        table = table.assign(**{roles.label: ""})
    corpus = Corpus(table, roles, Curation.model_validate_json(curation))
    return _Opened(corpus, corpus)


@lru_cache(maxsize=3)
def _table(path: Path, rows: int, revision: int) -> pd.DataFrame:
    return pd.read_parquet(path).head(rows)
