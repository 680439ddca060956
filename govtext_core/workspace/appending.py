"""Adding a later export or a typed message to a corpus, and undoing that. No stored cell is overwritten."""

import json
import secrets
import shutil
import sqlite3
import time
from datetime import datetime
from typing import NamedTuple

import pandas as pd
from pydantic import BaseModel

from govtext_core.corpus.matching import NO_ROW
from govtext_core.i18n import UserError
from govtext_core.tables.cells import exact_text
from govtext_core.tables.formats.grids import check_size
from govtext_core.workspace import decisions, routed_batches
from govtext_core.workspace.corpora import SavedCorpus, changed_meanwhile, find_corpus
from govtext_core.workspace.decisions import LATER_EXPORT
from govtext_core.workspace.jobs import ACTIVE, Job
from govtext_core.workspace.opening import stacked, storable
from govtext_core.workspace.previewing import Preview, preview
from govtext_core.workspace.runs import list_runs
from govtext_core.workspace.tasks import Computation


class Effects(BaseModel):
    """What an addition brought besides its rows."""

    entries: list[int] = []  # in the log of decisions
    columns: list[str] = []
    filled: dict[str, list[int]] = {}  # by column: stored rows whose empty id or time it filled in


class Addition(NamedTuple):
    id: int
    name: str  # the file's, or "" for a typed message
    who: str
    at: float
    rows: range
    effects: Effects


class Appended(NamedTuple):
    saved: SavedCorpus  # as it is now
    added: range  # the new rows
    relabelled: int  # labels of older rows that the export filled in or changed


def append(
    saved: SavedCorpus,
    table: pd.DataFrame,
    who: str,
    name: str = "export",
    seen: Preview | None = None,
    token: str = "",
    **choices: bool | None,
) -> Appended:
    """Add an export in one transaction. `choices` go to `preview`.

    It is refused if it would no longer do what the person has `seen`. With the same `token` it is done once.
    """
    with saved.workspace.writing() as database:
        if (addition := _with_token(saved, token)) is None:
            current = find_corpus(saved.workspace, saved.id)
            planned = preview(current, table, **choices)
            if seen and (current.revision != saved.revision or not planned.does_the_same_as(seen)):
                raise changed_meanwhile(saved.name)
            addition = _carry_out(database, current, planned, name, who, token)
    return Appended(find_corpus(saved.workspace, saved.id), addition.rows, len(addition.effects.entries))


def append_typed(saved: SavedCorpus, cells: dict[str, str], who: str, token: str = "") -> Appended:
    """Add one message, given by column, with the present time. It is new, whatever words it has.

    With the same `token` it is done once.
    """
    with saved.workspace.writing() as database:
        if (addition := _with_token(saved, token)) is None:
            current = find_corpus(saved.workspace, saved.id)
            check_size(saved.name, current.rows + 1, len(cells))
            if current.roles.time:
                cells = cells | {current.roles.time: datetime.now().isoformat(" ", "seconds")}
            addition = _log(database, current, "", who, token, 1, Effects(), json.dumps(cells))
            database.execute("UPDATE corpora SET rows = rows + 1 WHERE id = ?", (saved.id,))
    return Appended(find_corpus(saved.workspace, saved.id), addition.rows, 0)


def last_addition(saved: SavedCorpus) -> Addition | None:
    """Return the addition that can be undone: rows are known by their place, so only the last can go."""
    return _addition(saved, "1")


def decisions_lost(saved: SavedCorpus, addition: Addition) -> int:
    """Count the messages of this addition that have been decided since."""
    query = "SELECT count(DISTINCT row) FROM decisions_not_undone WHERE corpus_id = ? AND row >= ?"
    return saved.workspace.read(query, saved.id, addition.rows.start)[0][0]


def group_edits_lost(saved: SavedCorpus, addition: Addition) -> int:
    """Count the edits of hot spots that were made since this addition, and may name its rows."""
    query = "SELECT count(*) FROM group_edits WHERE corpus_id = ? AND at >= ?"
    return saved.workspace.read(query, saved.id, addition.at)[0][0] if addition.rows else 0


def undo_addition(saved: SavedCorpus, addition: Addition, who: str, decided: int = 0) -> None:
    """Take out an addition's messages, with all that was kept about them, and take back its labels.

    `decided` is how many decided messages the person agreed to lose. A second time it does nothing.
    """
    workspace, start = saved.workspace, addition.rows.start
    with workspace.writing() as database:
        current = find_corpus(workspace, saved.id)
        if _addition(current, "id = ?", addition.id) is None:
            return
        if last_addition(current) != addition or decisions_lost(current, addition) > decided:
            raise changed_meanwhile(saved.name)
        _check_unused(current, start)
        brought = {
            role: None for role in ("id", "time") if current.roles.single[role] in addition.effects.columns
        }
        current.keep(database, roles=current.roles.model_copy(update=brought))
        decisions.append_undoing(database, current, addition.effects.entries, who)
        database.execute(
            "UPDATE corpora SET rows = ?, revision = revision + 1 WHERE id = ?", (start, saved.id)
        )
        database.execute("DELETE FROM decisions WHERE corpus_id = ? AND row >= ?", (saved.id, start))
        if addition.rows:
            database.execute(
                "DELETE FROM group_edits WHERE corpus_id = ? AND at >= ?", (saved.id, addition.at)
            )
        database.execute("DELETE FROM additions WHERE id = ?", (addition.id,))
        unused_files = routed_batches.forget_answers(database, current, start)
    # Files go only after the commit: if this step is cut short, what is left over is never shown.
    with workspace.unrestricted.writing() as database:
        for file in unused_files:
            file.unlink(missing_ok=True)
        shutil.rmtree(workspace.corpus_folder(saved.id) / "cache", ignore_errors=True)
        if (current := find_corpus(workspace, saved.id)).rows == start:
            table = _cells(current)
            for column, rows in addition.effects.filled.items():
                table[column] = exact_text(table[column]).mask(table.index.isin(rows), "")
            unused = set(addition.effects.columns) - {*current.roles.single.values(), *current.roles.places}
            current.store(database, table.drop(columns=[*unused]), revised=True)


def _carry_out(
    database: sqlite3.Connection, saved: SavedCorpus, planned: Preview, name: str, who: str, token: str
) -> Addition:
    """Store what the preview planned, inside a transaction. If that is nothing, no addition is logged."""
    corpus, export, effects = saved.open(), planned.export, Effects()
    stored, rows = _cells(saved), planned.matches.rows[planned.matches.rows != NO_ROW]
    table = stacked(stored, storable(planned.new)) if len(planned.new) else stored.copy()
    check_size(saved.name, *table.shape)
    # A stored message learns its number and time, so that the next export can be matched by them.
    identifying = {role: column for role in ("id", "time") if (column := export.roles.single[role])}
    for role, column in identifying.items():
        empty = rows[(corpus.text(corpus.roles.single[role])[rows] == "").to_numpy()]
        if len(empty := empty[export.text(column)[empty.index] != ""]):
            cells = exact_text(table[column]) if column in table else pd.Series("", table.index, "str")
            cells[empty.to_numpy()] = export.text(column)[empty.index].to_numpy()
            table[column], effects.filled[column] = cells, empty.tolist()
    effects.columns = table.columns.difference(stored.columns).tolist()
    for column, labels in planned.taken.groupby("column"):
        names = labels.set_index("row")["in_file"]
        effects.entries += decisions.append_entries(database, saved, str(column), names, who, LATER_EXPORT)
    if len(planned.new) or effects.filled:
        gained = {role: column for role, column in identifying.items() if column in effects.columns}
        saved.keep(database, roles=saved.roles.model_copy(update=gained))
        saved.store(database, table, revised=bool(effects.filled))
    elif not effects.entries:
        return Addition(0, name, who, time.time(), range(saved.rows, saved.rows), effects)
    return _log(database, saved, name, who, token, len(planned.new), effects)


def _cells(saved: SavedCorpus) -> pd.DataFrame:
    """Return the stored table, without the empty column of a label that was begun at the desk."""
    return saved.labelled_by(None).table.copy()


def _check_unused(saved: SavedCorpus, first_row: int) -> None:
    """Refuse if a model was trained with the rows from this one on, or a job may be using them."""
    for run in list_runs(saved.workspace):
        if run.corpus_id == saved.id and len(run.split) > first_row:
            raise UserError(
                "“{name}” was trained with these messages. Delete that model first.", name=run.name
            )
    active = saved.workspace.read(
        "SELECT * FROM jobs WHERE corpus_id = ? AND state IN (?, ?, ?)", saved.id, *ACTIVE
    )
    # A computation's result is kept under the corpus's revision, so it cannot be taken for the new rows'.
    if not all(isinstance(Job(saved.workspace, row).task, Computation) for row in active):
        raise UserError("A job is working on this corpus. Try again when it has ended, or cancel it.")


def _log(
    database: sqlite3.Connection,
    saved: SavedCorpus,
    name: str,
    who: str,
    token: str,
    count: int,
    effects: Effects,
    cells: str | None = None,
) -> Addition:
    rows, at = range(saved.rows, saved.rows + count), time.time()
    [(number,)] = database.execute(
        "INSERT INTO additions (corpus_id, token, name, who, at, start, stop, effects, cells) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (
            saved.id,
            token or secrets.token_hex(),
            name,
            who,
            at,
            rows.start,
            rows.stop,
            effects.model_dump_json(),
            cells,
        ),
    )
    return Addition(number, name, who, at, rows, effects)


def _with_token(saved: SavedCorpus, token: str) -> Addition | None:
    return _addition(saved, "token = ?", token)


def _addition(saved: SavedCorpus, condition: str, *values: object) -> Addition | None:
    query = f"SELECT * FROM additions WHERE corpus_id = ? AND {condition} ORDER BY id DESC LIMIT 1"
    for row in saved.workspace.read(query, saved.id, *values):
        effects = Effects.model_validate_json(row["effects"])
        return Addition(
            row["id"], row["name"], row["who"], row["at"], range(row["start"], row["stop"]), effects
        )
    return None
