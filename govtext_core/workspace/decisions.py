"""The log of people's decisions. The database lets it only grow, and the file's own cells never change."""

import json
import sqlite3
import time
from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from govtext_core.corpus.class_names import in_file_names, in_todays_names, labels_before_renaming
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_, UserError
from govtext_core.workspace.corpora import SavedCorpus

# Reasons that the workbench itself gives. They are stored in English, and translated when shown.
LATER_EXPORT, CHECKED_IN_REVIEW = N_("From a later export"), N_("Label checked in review")

_FIELDS = ["row", "id", "label", "suggested", "confidence", "who", "at", "reason", "run_id", "undoes"]
_NOT_UNDONE = "decisions_not_undone"
_TYPES = {"row": "int64", "id": "int64", "undoes": "Int64", "confidence": "float64"} | dict.fromkeys(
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
    seen: Sequence[str] | None = None,
) -> list[int]:
    """Give each row its label, and return the ids of the new entries, for `undo`.

    `labels`, and `predicted` in `suggestions` (which has the corpus's index), are today's names. `seen` is
    each row's label as the person saw it; if one has changed since, nothing is logged. Nor is a decision
    that already stands logged again.
    """
    column, rows = _column(saved, column), [*map(int, rows)]
    wanted = pd.Series([label.strip() for label in labels], rows, dtype="str")
    if (wanted == "").any():
        raise UserError("A decision needs the name of a class.")
    with saved.workspace.writing() as database:
        current = saved.current()
        if not all(0 <= row < current.rows for row in rows):
            raise UserError("That message is not in this corpus.")
        corpus = current.labelled_by(column)
        if corpus.renamed != saved.curation.renamed_in(column):
            raise UserError("The classes have just been renamed or merged, so nothing was done. Look again.")
        if seen is not None:
            _check_unchanged(corpus, wanted, seen)
        wanted = wanted[~_already_decided(current, corpus, wanted, reason.strip())]
        # Keeping a merged class must not move the message to another of the classes that were merged.
        is_kept = wanted == corpus.labels[wanted.index]
        names = in_file_names(wanted, corpus, corpus.renamed).mask(is_kept, labels_before_renaming(corpus))
        if suggestions is not None:
            suggestions = suggestions.reindex(wanted.index)
            suggestions["predicted"] = in_file_names(suggestions["predicted"], corpus, corpus.renamed)
        return append_entries(database, current, column, names, who, reason.strip(), suggestions, run_id)


def append_entries(
    database: sqlite3.Connection,
    saved: SavedCorpus,
    column: str,
    labels: pd.Series,
    who: str,
    reason: str,
    suggestions: pd.DataFrame | None = None,
    run_id: str | None = None,
) -> list[int]:
    """Log `labels`, by row and in the file's class names, inside a transaction that has checked them."""
    said = pd.DataFrame() if suggestions is None else suggestions
    said = said.reindex(index=labels.index, columns=["predicted", "confidence"])
    fields = labels.index, labels, said["predicted"], said["confidence"]
    entries = zip(*(values.tolist() for values in fields), strict=True)
    insert = """INSERT INTO decisions (row, label, suggested, confidence, corpus_id, label_column, who, at,
        reason, run_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"""
    shared = saved.id, column, who, time.time(), reason, run_id
    return [database.execute(insert, (*entry, *shared)).fetchone()["id"] for entry in entries]


def undo(saved: SavedCorpus, ids: Sequence[int], who: str) -> int:
    """Take back the decisions with these ids, and return how many were not taken back already.

    An earlier decision for the same row, if there is one, stands again.
    """
    with saved.workspace.writing() as database:
        saved.current()
        return append_undoing(database, saved, ids, who)


def append_undoing(database: sqlite3.Connection, saved: SavedCorpus, ids: Sequence[int], who: str) -> int:
    """Do what `undo` does, inside a transaction."""
    return database.execute(
        """INSERT INTO decisions (corpus_id, label_column, row, undoes, who, at)
        SELECT corpus_id, label_column, row, id, ?, ? FROM decisions_not_undone
        WHERE +corpus_id = ? AND id IN (SELECT value FROM json_each(?))""",  # + makes it look up by id
        (who, time.time(), saved.id, json.dumps([*map(int, ids)])),
    ).rowcount


def last_step(saved: SavedCorpus, column: str | None, who: str) -> pd.DataFrame:
    """Return this person's latest decision that still stands, with those logged in the same step.

    The table is like `standing`'s. It comes from the log, so Undo is there after a reload, on any page.
    """
    own = """who = ? AND reason != ? AND NOT EXISTS (
        SELECT 1 FROM decisions_not_undone AS newer WHERE newer.corpus_id = entry.corpus_id
        AND newer.label_column = entry.label_column AND newer.row = entry.row AND +newer.id > entry.id)"""
    latest = saved.workspace.read(
        "SELECT id, at FROM decisions_not_undone AS entry WHERE corpus_id = ? AND label_column = ? "
        f"AND {own} ORDER BY id DESC LIMIT 1",
        *(saved.id, column or saved.roles.label, who, LATER_EXPORT),
    )
    last, at = latest[0] if latest else (0, 0)
    # A step's entries have consecutive ids, so the search can stop at the entry before them.
    before = "SELECT id FROM decisions WHERE id < ? AND at != ? ORDER BY id DESC LIMIT 1"
    step = f"id <= ? AND id > coalesce(({before}), 0) AND {own}"
    return _entries(saved, column, _NOT_UNDONE, step, last, last, at, who, LATER_EXPORT).set_index("row")


def standing(saved: SavedCorpus, column: str | None = None) -> pd.DataFrame:
    """Return the decision that stands for each row, the oldest first, in today's class names.

    The columns are `id`, `label`, `suggested`, `confidence`, `who`, `when`, `reason` and `run_id`.
    `suggested` is missing where no model spoke.
    """
    return _entries(saved, column, _NOT_UNDONE).drop_duplicates("row", keep="last").set_index("row")


def history(saved: SavedCorpus, column: str | None = None) -> pd.DataFrame:
    """Return every entry, the oldest first. One that takes another back has that one's id in `undoes`."""
    return _entries(saved, column, "decisions")


def _entries(
    saved: SavedCorpus, column: str | None, table: str, condition: str = "1", *values: object
) -> pd.DataFrame:
    """Read the entries of `table` that meet the SQL `condition`, with class names as they are today."""
    column = column or saved.roles.label
    found = saved.workspace.read(
        f"SELECT {', '.join(_FIELDS)} FROM {table} AS entry WHERE corpus_id = ? AND label_column = ? "
        f"AND +row < ? AND {condition} ORDER BY id",
        *(saved.id, column, saved.rows, *values),
    )
    entries = pd.DataFrame(map(tuple, found), columns=_FIELDS).astype(_TYPES).rename(columns={"at": "when"})
    clock = {at: datetime.fromtimestamp(int(at)) for at in entries["when"].unique()}
    corpus = saved.labelled_by(column)
    return entries.assign(
        when=entries["when"].map(clock).astype("datetime64[us]"),
        label=in_todays_names(entries["label"], corpus),
        suggested=in_todays_names(entries["suggested"], corpus),
    )


def _check_unchanged(corpus: Corpus, wanted: pd.Series, seen: Sequence[str]) -> None:
    """Refuse if a row's label is now neither the one that was seen nor the one that is wanted."""
    for (row, label), before in zip(wanted.items(), seen, strict=True):
        if (now := corpus.labels[row]) not in (before, label):
            raise UserError(
                "The label of “{message}” has just become {label}, so nothing was done. Look again.",
                message=corpus.opening_words(row),
                label=now or "—",
            )


def _already_decided(saved: SavedCorpus, corpus: Corpus, wanted: pd.Series, reason: str) -> pd.Series:
    """Say for each row whether a person's standing decision says the same, and no new reason is given."""
    rows = "row IN (SELECT value FROM json_each(?))"
    entries = _entries(saved, corpus.roles.label, _NOT_UNDONE, rows, json.dumps(wanted.index.tolist()))
    latest = entries.drop_duplicates("row", keep="last").set_index("row").reindex(wanted.index)
    adds_nothing = latest["reason"] == reason if reason else latest["reason"] != LATER_EXPORT
    return (latest["label"] == wanted) & adds_nothing


def _column(saved: SavedCorpus, column: str | None) -> str:
    if not (column := column or saved.roles.label):
        raise UserError("No label column was found; name the one that holds the right answers.")
    return column
