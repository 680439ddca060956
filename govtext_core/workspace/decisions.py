"""The log of people's decisions. The database lets it only grow, and the file's own cells never change."""

import json
import time
from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.workspace.corpora import SavedCorpus

_FIELDS = ["row", "id", "label", "suggested", "confidence", "who", "at", "reason", "run_id"]
_TYPES = {"row": "int64", "id": "int64", "confidence": "float64"} | dict.fromkeys(
    ("label", "suggested", "who", "reason", "run_id"), "str"
)


def record(
    saved: SavedCorpus,
    rows: Sequence[int] | pd.Index,
    labels: Sequence[str],
    who: str,
    reason: str = "",
    suggestions: pd.DataFrame | None = None,
    run_id: str | None = None,
    column: str | None = None,
) -> list[int]:
    """Give each row its label, and return the ids for `undo`. `suggestions` has the corpus's index."""
    column, rows, labels = _column(saved, column), [*map(int, rows)], [label.strip() for label in labels]
    if not all(labels):
        raise UserError("A decision needs the name of a class.")
    said = pd.DataFrame(index=rows, columns=["predicted", "confidence"])
    if suggestions is not None:
        said = suggestions.reindex(index=rows, columns=said.columns)
    entries = zip(rows, labels, said["predicted"].tolist(), said["confidence"].tolist(), strict=True)
    insert = """INSERT INTO decisions (row, label, suggested, confidence, corpus_id, label_column, who, at,
        reason, run_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"""
    with saved.workspace.writing() as database:
        stored = saved.rows_now(database)
        if not all(0 <= row < stored for row in rows):
            raise UserError("That message is not in this corpus.")
        shared = saved.id, column, who, time.time(), reason.strip(), run_id
        return [database.execute(insert, (*entry, *shared)).fetchone()["id"] for entry in entries]


def undo(saved: SavedCorpus, ids: Sequence[int], who: str) -> None:
    """Take back the decisions with these ids. An earlier one for the same row, if any, stands again."""
    saved.workspace.write(
        """INSERT INTO decisions (corpus_id, label_column, row, undoes, who, at)
        SELECT corpus_id, label_column, row, id, ?, ? FROM decisions_not_undone
        WHERE corpus_id = ? AND id IN (SELECT value FROM json_each(?))""",
        *(who, time.time(), saved.id, json.dumps([*map(int, ids)])),
    )


def standing(saved: SavedCorpus, column: str | None = None) -> pd.DataFrame:
    """By row, oldest first: `id`, `label`, `suggested`, `confidence`, `who`, `when`, `reason` and `run_id`.

    `suggested` is missing where no model spoke.
    """
    entries = _entries(saved, "decisions_not_undone", _FIELDS, column)
    return entries.drop_duplicates("row", keep="last").set_index("row")


def history(saved: SavedCorpus, column: str | None = None) -> pd.DataFrame:
    """Every entry, oldest first. One that takes another back has that one's id in `undoes`, and no label."""
    return _entries(saved, "decisions", [*_FIELDS, "undoes"], column).astype({"undoes": "Int64"})


def _entries(saved: SavedCorpus, table: str, fields: list[str], column: str | None) -> pd.DataFrame:
    found = saved.workspace.read(
        f"SELECT {', '.join(fields)} FROM {table} WHERE corpus_id = ? AND label_column = ? AND row < ? "
        "ORDER BY id",
        *(saved.id, column or saved.roles.label, saved.rows),
    )
    entries = pd.DataFrame(map(tuple, found), columns=fields).astype(_TYPES).rename(columns={"at": "when"})
    clock = {at: datetime.fromtimestamp(int(at)) for at in entries["when"].unique()}
    return entries.assign(when=entries["when"].map(clock).astype("datetime64[us]"))


def _column(saved: SavedCorpus, column: str | None) -> str:
    if not (column := column or saved.roles.label):
        raise UserError("No label column was found; name the one that holds the right answers.")
    return column
