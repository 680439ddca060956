"""Which model is in service for a corpus's label column, and which ones were before it."""

import time
from datetime import datetime
from typing import NamedTuple

from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.decisions import standing
from govtext_core.workspace.runs import SavedRun, list_runs


class Promotion(NamedTuple):
    run: SavedRun
    column: str
    who: str
    when: datetime


def promote(saved: SavedCorpus, column: str, run: SavedRun, who: str) -> None:
    """Going back is promoting an earlier model. If the corpus has no label column, this one becomes it."""
    with saved.workspace.writing() as database:
        saved.rows_now(database)
        database.execute(
            "INSERT INTO promotions (corpus_id, label_column, run_id, who, at) "
            "SELECT ?, ?, id, ?, ? FROM runs WHERE id = ?",
            (saved.id, column, who, time.time(), run.id),
        )
    saved.adopt_label(column)


def promotions(saved: SavedCorpus, column: str | None = None) -> list[Promotion]:
    """The latest first: of one label column, or of all."""
    runs = {run.id: run for run in list_runs(saved.workspace)}
    return [
        Promotion(
            runs[row["run_id"]], row["label_column"], row["who"], datetime.fromtimestamp(int(row["at"]))
        )
        for row in saved.workspace.read(
            "SELECT * FROM promotions WHERE corpus_id = ? ORDER BY id DESC", saved.id
        )
        if column in (None, row["label_column"]) and row["run_id"] in runs
    ]


def in_service(saved: SavedCorpus, column: str | None) -> SavedRun | None:
    return next((promotion.run for promotion in promotions(saved) if promotion.column == column), None)


def predecessor(saved: SavedCorpus, column: str) -> SavedRun | None:
    served = [promotion.run for promotion in promotions(saved, column)]
    return next((run for run in served if run.id != served[0].id), None)


def runs_of(saved: SavedCorpus, column: str | None) -> list[SavedRun]:
    """Those that learned this column of this corpus, the newest first."""
    runs = list_runs(saved.workspace)
    return [run for run in runs if run.corpus_id == saved.id and run.record.roles.label == column]


def candidates(saved: SavedCorpus, column: str, offered: SavedRun) -> list[SavedRun]:
    """What could replace the model in service, the newest first. A model from elsewhere must be offered."""
    runs = [*runs_of(saved, column), *(promotion.run for promotion in promotions(saved, column))]
    runs += [offered] if offered.corpus_id != saved.id else []
    serving = in_service(saved, column)
    others = {run.id: run for run in runs if serving is None or run.id != serving.id}
    return sorted(others.values(), key=lambda run: -run.created)


def news_for(saved: SavedCorpus, column: str, run: SavedRun) -> tuple[int, int]:
    """Since the run was trained: the labelled rows that were added, and the older ones that were decided."""
    known = len(run.parts) if run.corpus_id == saved.id else 0
    decided = standing(saved, column)
    is_later = decided["when"] >= datetime.fromtimestamp(int(run.created - (run.record.seconds or 0)))
    labels = saved.labelled_by(column).labels
    return int((labels.iloc[known:] != "").sum()), int((is_later & (decided.index < known)).sum())
