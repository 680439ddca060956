"""Saved corpora in memory. One copy of each is kept, and is brought up to date instead of read again.

A corpus's rows are in a Parquet file. Messages that were typed since that was written are in the database.
"""

import json
import threading
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from govtext_core.corpus.corpus import Corpus, Curation
from govtext_core.i18n import N_
from govtext_core.tables.cells import exact_text
from govtext_core.tables.roles import Roles
from govtext_core.workspace.store import Workspace

TABLE = "table.parquet"
# The log's reasons for labels that were taken from a model's own list. No score is computed on those.
SUSPECT_CHECKED, CONFIRMED_TOGETHER = N_("Checked as a suspect label"), N_("Confirmed with many others")
PROMPTED = (SUSPECT_CHECKED, CONFIRMED_TOGETHER)

# Cached properties of `Corpus` that a successor takes over: when rows are added, and when labels change.
_ROW_BY_ROW = ("messages", "times", "digests", "is_copy")
_WHATEVER_THE_LABELS = (
    *_ROW_BY_ROW,
    *("ids", "language", "known_times", "earlier_rows", "near_duplicates", "groups", "derived"),
)
_MOST_VIEWS = 6  # of one corpus, under other roles or curations


class Version(NamedTuple):
    revision: int
    rows: int


class View(NamedTuple):
    """A corpus as of an entry in the log of decisions."""

    corpus: Corpus
    for_scoring: Corpus  # without the PROMPTED decisions
    entry: int


@dataclass
class _Held:
    """One corpus's table in memory, with its views by roles and curation, the latest used last."""

    version: Version = Version(-1, 0)  # noqa: RUF009 (a tuple never changes)
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    views: dict[tuple[Roles, str], View] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


def open_view(
    workspace: Workspace, corpus_id: str, version: Version, roles: Roles, curation: Curation
) -> View:
    """Return the corpus's rows as of `version`, with the decisions that stand now."""
    path = workspace.corpus_folder(corpus_id) / TABLE
    with (held := _latest(path)).lock:
        if version >= held.version:
            return _view(held, workspace, corpus_id, version, roles, curation)
    with (held := _outdated(path, version)).lock:
        return _view(held, workspace, corpus_id, version, roles, curation)


def forget_corpora() -> None:
    _latest.cache_clear()
    _outdated.cache_clear()


def with_corrections(corpus: Corpus, corrections: dict[int, str]) -> Corpus:
    """Return the corpus with these corrections instead. What labels do not affect is not worked out again."""
    corrected = replace(corpus, corrections=dict(sorted(corrections.items())))
    vars(corrected).update(
        {name: vars(corpus)[name] for name in _WHATEVER_THE_LABELS if name in vars(corpus)}
    )
    return corrected


def storable(table: pd.DataFrame) -> pd.DataFrame:
    """Give each column one type, as Parquet needs: one that mixes text with numbers or dates becomes text."""
    uniform = ("integer", "floating", "mixed-integer-float", "datetime", "datetime64", "boolean")
    return table.apply(
        lambda column: (
            column.infer_objects()
            if pd.api.types.infer_dtype(column) in uniform
            else column.astype("str").fillna("")
        )
    )


def stacked(stored: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Put storable tables under each other. A column whose types differ becomes text: an id is no float."""
    columns = {}
    for name in stored.columns.union(added.columns, sort=False):
        parts = [
            table[name] if name in table else pd.Series("", table.index, "str") for table in (stored, added)
        ]
        if parts[0].dtype.kind != parts[1].dtype.kind or parts[0].dtype.kind == "O":
            parts = [exact_text(part) for part in parts]
        columns[name] = pd.concat(parts, ignore_index=True)
    return pd.DataFrame(columns)


def _view(
    held: _Held, workspace: Workspace, corpus_id: str, version: Version, roles: Roles, curation: Curation
) -> View:
    if held.version != version:
        _read_rows(held, workspace, corpus_id, version)
    key = roles, curation.model_dump_json()
    view = held.views.pop(key, None)
    if view is None or len(view.corpus) < len(held.table):
        table = held.table
        if roles.label and roles.label not in table:  # a column that was begun at the desk
            table = table.assign(**{roles.label: ""})
        corpus = Corpus(table, roles, curation)
        view = View(corpus, corpus, 0) if view is None else _grown(view, table)
    held.views[key] = view = _with_new_decisions(view, workspace, corpus_id)
    held.views = dict([*held.views.items()][-_MOST_VIEWS:])
    return view


def _read_rows(held: _Held, workspace: Workspace, corpus_id: str, version: Version) -> None:
    """Read the file again, unless all that is new was typed."""
    known = len(held.table) if held.version.revision == version.revision else 0
    query = """SELECT cells FROM additions WHERE corpus_id = ? AND cells NOT NULL AND start BETWEEN ? AND ?
        ORDER BY id"""
    typed = [json.loads(cells) for (cells,) in workspace.read(query, corpus_id, known, version.rows - 1)]
    if not known or known + len(typed) != version.rows:
        if known:
            typed = [json.loads(cells) for (cells,) in workspace.read(query, corpus_id, 0, version.rows - 1)]
        filed = pd.read_parquet(workspace.corpus_folder(corpus_id) / TABLE)
        held.table, held.views = filed.head(version.rows - len(typed)), {}
    if typed:
        added = pd.DataFrame(typed, columns=held.table.columns).astype("str").fillna("")
        times = held.table.select_dtypes("datetime").dtypes.to_dict()
        held.table = stacked(held.table, added.astype(times))
    held.version = version


def _grown(view: View, table: pd.DataFrame) -> View:
    """Return the view with the table's further rows. What goes row by row is derived for those alone."""
    known, grown = view.corpus, replace(view.corpus, table=table)
    added = Corpus(table[len(known) :], known.roles)
    if known.table.dtypes.equals(table.dtypes):
        derived = (name for name in _ROW_BY_ROW if name in vars(known))
        vars(grown).update(
            {name: pd.concat([getattr(known, name), getattr(added, name)]) for name in derived}
        )
    for_scoring = (
        grown if view.for_scoring is known else with_corrections(grown, view.for_scoring.corrections)
    )
    return View(grown, for_scoring, view.entry)


def _with_new_decisions(view: View, workspace: Workspace, corpus_id: str) -> View:
    """Read only the log's new entries, so that a decision costs the same however long the log is."""
    where, scope = "WHERE corpus_id = ? AND label_column = ?", (corpus_id, view.corpus.roles.label)
    new = workspace.read(f"SELECT id, row FROM decisions {where} AND id > ? ORDER BY id", *scope, view.entry)
    touched = {row for _entry, row in new if row < len(view.corpus)}
    if not touched:
        return view
    # An entry about a row that this view does not have yet must be read again once it has.
    later = (entry - 1 for entry, row in new if row not in touched)
    entries = workspace.read(
        f"SELECT row, label, reason FROM decisions_not_undone {where} "
        "AND row IN (SELECT value FROM json_each(?)) ORDER BY row, id",
        *(*scope, json.dumps([*touched])),
    )
    every, unprompted = (
        {row: label for row, label in corpus.corrections.items() if row not in touched}
        for corpus in (view.corpus, view.for_scoring)
    )
    every |= {row: label for row, label, _reason in entries}
    unprompted |= {row: label for row, label, reason in entries if reason not in PROMPTED}
    corpus = with_corrections(view.corpus, every)
    for_scoring = corpus if unprompted == every else with_corrections(corpus, unprompted)
    return View(corpus, for_scoring, next(later, new[-1]["id"]))


@lru_cache(maxsize=3)
def _latest(path: Path) -> _Held:
    return _Held()


@lru_cache(maxsize=1)
def _outdated(path: Path, version: Version) -> _Held:
    """Hold an earlier version, for a job or a page that began before rows were added."""
    return _Held()
