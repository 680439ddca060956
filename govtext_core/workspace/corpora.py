"""The corpora of a workspace."""

import secrets
import sqlite3
import time
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import pandas as pd

from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.corpus import Corpus, Curation, read_corpus
from govtext_core.corpus.roles import Roles
from govtext_core.files import atomic
from govtext_core.i18n import UserError
from govtext_core.paths import ASSETS
from govtext_core.workspace.store import Workspace

SAMPLE = ASSETS / "demo" / "messages_zh.csv"
_TABLE = "table.parquet"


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
        """With its standing decisions, and with its present roles and curation unless others are given."""
        roles = roles or self.roles
        latest = "SELECT max(id) FROM decisions WHERE corpus_id = ? AND label_column = ?"
        decided = self.workspace.read(latest, self.id, roles.label)[0][0] or 0
        edits = (curation or self.curation).model_dump_json()
        return _labelled(self.workspace.folder, self.id, self.texts(roles), roles, edits, decided)

    def texts(self, roles: Roles | None = None) -> Corpus:
        """The corpus with no label. It stays the same object whatever is decided, so it suits a cache's key."""
        return _texts(self.path, self.rows, (roles or self.roles).model_copy(update={"label": None}))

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

    def set_roles(self, roles: Roles) -> None:
        self.workspace.write("UPDATE corpora SET roles = ? WHERE id = ?", roles.model_dump_json(), self.id)

    def set_curation(self, curation: Curation) -> None:
        self.workspace.write(
            "UPDATE corpora SET curation = ? WHERE id = ?", curation.model_dump_json(), self.id
        )

    def set_augmentation(self, settings: Augmentation) -> None:
        self.workspace.write(
            "UPDATE corpora SET augmentation = ? WHERE id = ?", settings.model_dump_json(), self.id
        )

    def delete(self) -> None:
        """With its jobs and caches. Its models stay: they hold no message."""
        self.workspace.write("DELETE FROM corpora WHERE id = ?", self.id)
        for cached in (_labelled, _texts, _table):
            cached.cache_clear()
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


def add_sample(workspace: Workspace) -> SavedCorpus:
    present = [saved for saved in list_corpora(workspace) if saved.invented]
    return present[0] if present else add_corpus(workspace, "澄湾市", read_corpus(SAMPLE), invented=True)


def list_corpora(workspace: Workspace) -> list[SavedCorpus]:
    """The newest first."""
    return [
        SavedCorpus(
            workspace,
            **dict(row)
            | {
                "roles": Roles.model_validate_json(row["roles"]),
                "curation": Curation.model_validate_json(row["curation"]),
                "augmentation": Augmentation.model_validate_json(row["augmentation"]),
                "invented": bool(row["invented"]),
            },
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


@dataclass(frozen=True, eq=False)
class _Labelled(Corpus):
    """It borrows whatever no label bears on, so that a decision costs no second search for near-duplicates."""

    texts: Corpus = field(kw_only=True)

    messages = property(lambda self: self.texts.messages)
    times = property(lambda self: self.texts.times)
    ids = property(lambda self: self.texts.ids)
    digests = property(lambda self: self.texts.digests)
    language = property(lambda self: self.texts.language)
    is_copy = property(lambda self: self.texts.is_copy)
    groups = property(lambda self: self.texts.groups)


# A corpus remembers what it has derived (labels, near-duplicates), so pages ask for the same one again.
@lru_cache(maxsize=6)
def _labelled(
    folder: Path, corpus_id: str, texts: Corpus, roles: Roles, curation: str, decided: int
) -> Corpus:
    entries = Workspace(folder).read(
        "SELECT row, label FROM decisions_not_undone WHERE corpus_id = ? AND label_column = ? AND row < ? "
        "ORDER BY id",
        *(corpus_id, roles.label, len(texts)),
    )
    table = texts.table
    if roles.label and roles.label not in table:  # a column that was begun at the desk
        table = table.assign(**{roles.label: ""})
    corrections = dict(sorted(dict(entries).items()))
    return _Labelled(table, roles, Curation.model_validate_json(curation), corrections, texts=texts)


@lru_cache(maxsize=4)
def _texts(path: Path, rows: int, roles: Roles) -> Corpus:
    return Corpus(_table(path, rows), roles)


@lru_cache(maxsize=3)
def _table(path: Path, rows: int) -> pd.DataFrame:
    return pd.read_parquet(path).head(rows)
