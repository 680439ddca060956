"""What a model said of messages when they reached the desk. It is kept in that model's own class names.

A batch is a Parquet file. One message's answer is kept in the database, so that typing makes no files.
"""

import json
import sqlite3
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from govtext_core.files import atomic
from govtext_core.workspace.corpora import SavedCorpus

_COLUMNS = ["predicted", "confidence", "second", "decision", "keywords", "batch", "run_id", "when"]


class RoutedBatch(NamedTuple):
    id: int
    name: str  # "" for a message that was typed
    run_id: str
    when: datetime


@dataclass
class _AnswersSoFar:
    """The answers of the batches up to `last`."""

    answers: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=_COLUMNS, index=pd.RangeIndex(0))
    )
    last: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


def keep_answers(
    database: sqlite3.Connection,
    saved: SavedCorpus,
    column: str,
    run_id: str,
    name: str,
    routed: pd.DataFrame,
) -> None:
    """Store the result of `Router.route` for some rows, inside a transaction."""
    answer = json.dumps(routed.reset_index(names="row").to_dict("records")[0]) if len(routed) == 1 else None
    [(batch,)] = database.execute(
        "INSERT INTO routings (corpus_id, label_column, run_id, name, at, answer) VALUES (?, ?, ?, ?, ?, ?) "
        "RETURNING id",
        (saved.id, column, run_id, name, time.time(), answer),
    )
    if answer is None:
        with atomic(_file(saved, batch)) as draft:
            routed.to_parquet(draft)


def list_batches(saved: SavedCorpus, column: str) -> list[RoutedBatch]:
    """Return the batches of one label column, the oldest first."""
    return [
        RoutedBatch(row["id"], row["name"], row["run_id"], _when(row))
        for row in _entries(saved, column, after=0)
    ]


def answers(saved: SavedCorpus, column: str) -> pd.DataFrame:
    """Return each row's first answer, with `batch`, `run_id` and `when`. Only new batches are read."""
    with (read := _answers_so_far(saved.path, column, saved.revision)).lock:
        if new := _entries(saved, column, read.last):
            about = {
                row["id"]: {"batch": row["id"], "run_id": row["run_id"], "when": _when(row)} for row in new
            }
            tables = [
                pd.read_parquet(_file(saved, row["id"])).assign(**about[row["id"]])
                for row in new
                if not row["answer"]
            ]
            if single := [json.loads(row["answer"]) | about[row["id"]] for row in new if row["answer"]]:
                tables.append(pd.DataFrame(single).set_index("row").rename_axis(None))
            table = pd.concat([read.answers, *tables] if read.last else tables).sort_values(
                "batch", kind="stable"
            )
            # Two people may have routed the same rows at once.
            read.answers, read.last = table[~table.index.duplicated()], new[-1]["id"]
        return read.answers[read.answers.index < saved.rows]


def forget_answers(database: sqlite3.Connection, saved: SavedCorpus, first_row: int) -> list[Path]:
    """Forget the answers from this row on, inside a transaction. Return the files that are left unused."""
    database.execute(
        "DELETE FROM routings WHERE corpus_id = ? AND json_extract(answer, '$.row') >= ?",
        (saved.id, first_row),
    )
    emptied = []
    query = "SELECT id FROM routings WHERE corpus_id = ? AND answer IS NULL"
    for (batch,) in database.execute(query, (saved.id,)).fetchall():
        table = pd.read_parquet(file := _file(saved, batch))
        if table.index.min() >= first_row:
            database.execute("DELETE FROM routings WHERE id = ?", (batch,))
            emptied.append(file)
        elif table.index.max() >= first_row:
            with atomic(file) as draft:
                table[table.index < first_row].to_parquet(draft)
    return emptied


def _entries(saved: SavedCorpus, column: str, after: int) -> list[sqlite3.Row]:
    query = "SELECT * FROM routings WHERE corpus_id = ? AND label_column = ? AND id > ? ORDER BY id"
    return saved.workspace.read(query, saved.id, column, after)


def _when(entry: sqlite3.Row) -> datetime:
    return datetime.fromtimestamp(int(entry["at"]))


def _file(saved: SavedCorpus, batch: int) -> Path:
    return saved.workspace.corpus_folder(saved.id) / "routed" / f"{batch}.parquet"


@lru_cache(maxsize=3)
def _answers_so_far(corpus: Path, column: str, revision: int) -> _AnswersSoFar:
    return _AnswersSoFar()
