"""The workspace's folder and its database."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from pathlib import Path

from platformdirs import user_data_path

from govtext_core.i18n import UserError

FOLDER_VARIABLE = "GOVTEXT_WORKSPACE"
DATABASE, SHARING_FILE = "workspace.sqlite", "sharing.toml"
_PUT_IN_BY_HAND = {SHARING_FILE, "encoders", "whisper"}  # perhaps before the first start
_IN_USE = {"corpora": "SELECT id FROM corpora", "runs": "SELECT id FROM runs WHERE NOT deleted"}  # by folder
# Script N takes a workspace from format N to N + 1. A released script never changes: add another.
MIGRATIONS = [Path(__file__).with_name(name).read_text("utf-8") for name in ("schema.sql", "format-2.sql")]


def default_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("govtext", appauthor=False) / "workspace")


class Workspace:
    """A folder with its database. It keeps no connection open, so threads and processes can share one."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).resolve()
        self.unrestricted = self  # for caches and the job queue's upkeep, which a viewer's page needs too
        self.may_change: Callable[[], bool] = lambda: True
        if not (self.folder / DATABASE).exists():
            self._claim_folder()
        try:
            self._migrate()
        except sqlite3.DatabaseError as error:
            raise UserError(
                "The workspace in {folder} cannot be opened ({reason}).", folder=self.folder, reason=error
            ) from None

    def for_visitor(self, may_change: Callable[[], bool]) -> "Workspace":
        """Return the workspace for one person. It asks `may_change` anew in each transaction that writes."""
        restricted = copy(self)
        restricted.may_change = may_change
        return restricted

    def for_viewer(self) -> "Workspace":
        """Return the workspace as one that refuses every change."""
        return self.for_visitor(lambda: False)

    def _claim_folder(self) -> None:
        if self.folder.is_file() or {path.name for path in self.folder.glob("*")} - _PUT_IN_BY_HAND:
            raise UserError(
                "{folder} is not a workspace and not empty; choose a new folder.", folder=self.folder
            )
        self.folder.mkdir(0o700, parents=True, exist_ok=True)  # Windows heeds a mode only here
        self.folder.chmod(0o700)
        (self.folder / DATABASE).touch(0o600)

    def _migrate(self) -> None:
        if self.read("PRAGMA user_version")[0][0] == len(MIGRATIONS):
            return
        with self.writing() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise UserError("This workspace was saved by a newer govtext; upgrade to open it.")
            statement = ""
            for line in "".join(MIGRATIONS[version:]).splitlines(keepends=True):
                statement += line
                if sqlite3.complete_statement(statement):  # executescript would commit, and drop the lock
                    database.execute(statement)
                    statement = ""
            database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.folder / DATABASE, timeout=60, isolation_level=None)
        database.row_factory = sqlite3.Row
        # Spilling would lock readers out before the commit, and a transaction's own checks are readers.
        database.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF"
        )
        return database

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with closing(self._connect()) as database:
            return database.execute(query, values).fetchall()

    def write(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.writing() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open one transaction. Files written inside it are safe from `sweep`, which waits for the same lock.

        No other can write until it ends, so whatever is checked inside it, by any connection, stays true.
        """
        try:
            with closing(self._connect()) as database, database:
                database.execute("BEGIN IMMEDIATE")
                if not self.may_change():
                    raise UserError("You may look, but not change anything.")
                yield database
        except (sqlite3.OperationalError, OSError) as error:  # such as a full disk
            raise UserError("The workspace cannot be written to ({reason}).", reason=error) from error

    def corpus_folder(self, corpus_id: str) -> Path:
        return self.folder / "corpora" / corpus_id

    def run_folder(self, run_id: str) -> Path:
        return self.folder / "runs" / run_id

    def pretrained(self, kind: str) -> dict[str, Path]:
        """Return the folders that were carried into `encoders` or `whisper`, by name."""
        return {path.name: path for path in sorted((self.folder / kind).glob("*")) if path.is_dir()}

    def sweep(self) -> None:
        """Remove the folders of what was deleted, or never finished."""
        with self.writing() as database:
            named = "SELECT run_id FROM promotions UNION SELECT run_id FROM routings"
            database.execute(f"DELETE FROM runs WHERE deleted AND id NOT IN ({named})")
            for table, query in _IN_USE.items():
                ids = {row["id"] for row in database.execute(query)}
                for folder in (self.folder / table).glob("*"):
                    if folder.name not in ids:
                        shutil.rmtree(folder, ignore_errors=True)  # one that is still open goes next time
