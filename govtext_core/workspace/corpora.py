"""The corpora of a workspace."""

import secrets
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.paths import ASSETS
from govtext_core.tables.roles import Roles
from govtext_core.workspace.opening import TABLE, Version, View, forget_corpora, open_view, storable
from govtext_core.workspace.store import Workspace

SAMPLE = ASSETS / "demo" / "messages_zh.csv"

Settings = TypeVar("Settings", bound=BaseModel)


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
        return self._view(roles or self.roles, curation or self.curation).corpus

    def labelled_by(self, column: str | None) -> Corpus:
        return self.open(self.roles.model_copy(update={"label": column}))

    def scored_by(self, column: str | None) -> Corpus:
        """Like `labelled_by`, but without the `PROMPTED` decisions: these are the labels to score against."""
        return self._view(self.roles.model_copy(update={"label": column}), self.curation).for_scoring

    def _view(self, roles: Roles, curation: Curation) -> View:
        return open_view(self.workspace, self.id, Version(self.revision, self.rows), roles, curation)

    @property
    def path(self) -> Path:
        return self.workspace.corpus_folder(self.id) / TABLE

    def current(self) -> "SavedCorpus":
        """Read the entry again. Refuse if the corpus is gone, or if a row may now be another message."""
        current = find_corpus(self.workspace, self.id)
        if current.revision != self.revision:
            raise changed_meanwhile(self.name)
        return current

    def store(self, database: sqlite3.Connection, table: pd.DataFrame, revised: bool) -> None:
        """Write the whole table, inside a transaction. Its new rows are not seen until the commit.

        `revised` says that the rows that were there have changed too.
        """
        with atomic(self.path) as draft:
            table.to_parquet(draft, index=False)
        update = "UPDATE corpora SET rows = ?, revision = revision + ? WHERE id = ?"
        database.execute(update, (len(table), revised, self.id))
        database.execute("UPDATE additions SET cells = NULL WHERE corpus_id = ?", (self.id,))

    def set_roles(self, roles: Roles) -> None:
        with self.workspace.writing() as database:
            if self.current().roles not in (self.roles, roles):
                raise changed_meanwhile(self.name)
            self.keep(database, roles=roles)

    def adopt_label(self, database: sqlite3.Connection, column: str) -> None:
        """Make this the label column, inside a transaction, unless the corpus has one."""
        if (roles := find_corpus(self.workspace, self.id).roles).label is None:
            self.keep(database, roles=roles.model_copy(update={"label": column}))

    def change_curation(self, edit: Callable[[Curation], Curation]) -> None:
        """Apply `edit` to the curation that is stored now, so that a colleague's edits stay."""
        self._change("curation", Curation, edit)

    def change_augmentation(self, edit: Callable[[Augmentation], Augmentation]) -> None:
        """Apply `edit` to the settings that are stored now, so that a colleague's edits stay."""
        self._change("augmentation", Augmentation, edit)

    def _change(self, column: str, kind: type[Settings], edit: Callable[[Settings], Settings]) -> None:
        with self.workspace.writing() as database:
            find_corpus(self.workspace, self.id)  # refuses if the corpus is gone
            # Read as stored: an entry's `augmentation` has been put into today's class names.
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
        forget_corpora()
        self.workspace.sweep()


def add_corpus(workspace: Workspace, name: str, corpus: Corpus, invented: bool = False) -> SavedCorpus:
    corpus_id = secrets.token_hex(4)
    roles, curation = corpus.roles.model_dump_json(), corpus.curation.model_dump_json()
    with workspace.writing() as database:
        with atomic(workspace.corpus_folder(corpus_id) / TABLE) as draft:
            storable(corpus.table).to_parquet(draft, index=False)
        row = corpus_id, name, time.time(), len(corpus), roles, curation, "{}", invented
        database.execute("INSERT INTO corpora VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
    return find_corpus(workspace, corpus_id)


def list_corpora(workspace: Workspace) -> list[SavedCorpus]:
    """Return every corpus, the newest first."""
    return [_saved(workspace, row) for row in workspace.read("SELECT * FROM corpora ORDER BY created DESC")]


def _saved(workspace: Workspace, row: sqlite3.Row) -> SavedCorpus:
    roles, curation = Roles.model_validate_json(row["roles"]), Curation.model_validate_json(row["curation"])
    names = curation.renamed_in(roles.label)
    return SavedCorpus(
        workspace,
        row["id"],
        row["name"],
        row["created"],
        row["rows"],
        roles,
        curation,
        Augmentation.model_validate_json(row["augmentation"]).renamed(names),
        bool(row["invented"]),
        row["revision"],
    )


def find_corpus(workspace: Workspace, corpus_id: str | None) -> SavedCorpus:
    for saved in list_corpora(workspace):
        if saved.id == corpus_id:
            return saved
    raise UserError("That corpus has been deleted.")


def changed_meanwhile(name: str) -> UserError:
    """Return the refusal for an action on a corpus or model that is no longer as the person saw it."""
    return UserError("“{name}” has just been changed elsewhere, so nothing was done. Look again.", name=name)
