"""The corpora of a workspace."""

import secrets
import sqlite3
import threading
import time
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.paths import ASSETS
from govtext_core.tables.roles import Roles
from govtext_core.workspace.store import Workspace

SAMPLE = ASSETS / "demo" / "messages_zh.csv"
_TABLE = "table.parquet"
_WHATEVER_THE_LABELS = ("messages", "times", "ids", "digests", "language", "is_copy", "groups")


@dataclass
class _Opened:
    """A corpus as of an entry in the log of decisions."""

    corpus: Corpus
    entry: int | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class SavedCorpus:
    workspace: Workspace
    id: str
    name: str
    created: float
    rows: int
    roles: Roles
    curation: Curation
    augmentation: Augmentation
    invented: bool

    def open(self, roles: Roles | None = None, curation: Curation | None = None) -> Corpus:
        """With its standing decisions, and with its present roles and curation unless others are given.

        It is the same object until the next decision, and its successor takes over what labels do not affect.
        """
        opened = _opened(
            self.path, self.rows, roles or self.roles, (curation or self.curation).model_dump_json()
        )
        where, scope = "WHERE corpus_id = ? AND label_column = ?", (self.id, opened.corpus.roles.label)
        with opened.lock:
            latest = self.workspace.read(f"SELECT max(id) FROM decisions {where}", *scope)[0][0]
            if latest != opened.entry:
                query = f"SELECT row, label FROM decisions_not_undone {where} AND row < ? ORDER BY id"
                corrections = dict(map(tuple, self.workspace.read(query, *scope, self.rows)))
                opened.corpus, opened.entry = with_corrections(opened.corpus, corrections), latest
            return opened.corpus

    def labelled_by(self, column: str | None) -> Corpus:
        return self.open(self.roles.model_copy(update={"label": column}))

    @property
    def path(self) -> Path:
        return self.workspace.corpus_folder(self.id) / _TABLE

    def rows_now(self, database: sqlite3.Connection) -> int:
        """Inside a transaction: a colleague may have added rows since this was read."""
        if (
            found := database.execute("SELECT rows FROM corpora WHERE id = ?", (self.id,)).fetchone()
        ) is None:
            raise UserError("That corpus has been deleted.")
        return found["rows"]

    def store(self, database: sqlite3.Connection, table: pd.DataFrame) -> None:
        """Inside a transaction: keep a longer table. Its new rows are not seen until the commit."""
        with atomic(self.path) as draft:
            _storable(table).to_parquet(draft, index=False)
        database.execute("UPDATE corpora SET rows = ? WHERE id = ?", (len(table), self.id))

    def set_roles(self, roles: Roles) -> None:
        self.workspace.write("UPDATE corpora SET roles = ? WHERE id = ?", roles.model_dump_json(), self.id)

    def adopt_label(self, column: str) -> None:
        """Make this the label column, unless the corpus has one."""
        if self.roles.label is None:
            self.set_roles(self.roles.model_copy(update={"label": column}))

    def set_curation(self, curation: Curation) -> None:
        self._change("curation", curation)

    def set_augmentation(self, settings: Augmentation) -> None:
        self._change("augmentation", settings)

    def _change(self, column: str, wanted: BaseModel) -> None:
        """Write only the fields that differ from those read: another tab may have changed the rest."""
        changes = {name: value for name, value in wanted if value != getattr(getattr(self, column), name)}
        with self.workspace.writing() as database:
            for (stored,) in database.execute(
                f"SELECT {column} FROM corpora WHERE id = ?", (self.id,)
            ).fetchall():
                merged = wanted.model_validate_json(stored).model_copy(update=changes).model_dump_json()
                database.execute(f"UPDATE corpora SET {column} = ? WHERE id = ?", (merged, self.id))

    def delete(self) -> None:
        """With its jobs and caches. Its models stay: they hold no message."""
        self.workspace.write("DELETE FROM corpora WHERE id = ?", self.id)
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
        database.execute("INSERT INTO corpora VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return find_corpus(workspace, corpus_id)


def list_corpora(workspace: Workspace) -> list[SavedCorpus]:
    """The newest first."""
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
        )
        for row in workspace.read("SELECT * FROM corpora ORDER BY created DESC")
    ]


def find_corpus(workspace: Workspace, corpus_id: str | None) -> SavedCorpus:
    for saved in list_corpora(workspace):
        if saved.id == corpus_id:
            return saved
    raise UserError("That corpus has been deleted.")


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
    """Another corpus, with these corrections instead. Near-duplicates and times are not worked out again."""
    corrected = replace(corpus, corrections=dict(sorted(corrections.items())))
    vars(corrected).update(
        {name: vars(corpus)[name] for name in _WHATEVER_THE_LABELS if name in vars(corpus)}
    )
    return corrected


# A corpus remembers what it has derived (labels, near-duplicates), so pages ask for the same one again.
@lru_cache(maxsize=6)
def _opened(path: Path, rows: int, roles: Roles, curation: str) -> _Opened:
    table = _table(path, rows)
    if roles.label and roles.label not in table:  # a column that was begun at the desk
        table = table.assign(**{roles.label: ""})
    return _Opened(Corpus(table, roles, Curation.model_validate_json(curation)))


@lru_cache(maxsize=3)
def _table(path: Path, rows: int) -> pd.DataFrame:
    return pd.read_parquet(path).head(rows)
