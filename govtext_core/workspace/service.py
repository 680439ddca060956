"""Which model answers for a corpus's label column: the one in service, and those before it."""

import sqlite3
import time
from datetime import datetime
from typing import NamedTuple

from govtext_core.i18n import UserError
from govtext_core.workspace.corpora import SavedCorpus, list_corpora
from govtext_core.workspace.decisions import standing
from govtext_core.workspace.runs import SavedRun, find_run, list_runs, serving_ids
from govtext_core.workspace.store import Workspace


class Promotion(NamedTuple):
    run: SavedRun  # it may have been deleted since
    column: str
    who: str
    when: datetime


class Service(NamedTuple):
    """A label column for which a model is in service."""

    saved: SavedCorpus
    column: str
    fallback: SavedRun | None  # the model that takes over if this one is deleted


def answering_model(
    saved: SavedCorpus, column: str | None, chosen: SavedRun | None = None
) -> SavedRun | None:
    """Return the model that answers for this column: the one in service.

    Until there is one, it is the latest version of the model that the person has `chosen`, if that learned
    this column, or else the corpus's newest. A model of another corpus never answers unless it is chosen.
    """
    if serving := in_service(saved, column):
        return serving
    own = runs_of(saved, column)
    if chosen is None or chosen.record.roles.label != column:
        return next(iter(own), None)
    versions = (
        run for run in own if run.corpus_id == chosen.corpus_id and run.record.plan == chosen.record.plan
    )
    return next(versions, chosen)


def model_in_use(workspace: Workspace, saved: SavedCorpus | None, chosen_id: str | None) -> SavedRun | None:
    """Return the model that a person is looking at: the one that they chose, or else the corpus's own.

    With no corpus, it is the newest of the models that have none.
    """
    runs = list_runs(workspace)
    if chosen := next((run for run in runs if run.id == chosen_id), None):
        return chosen
    newest = next((run for run in runs if run.corpus_id == (saved.id if saved else None)), None)
    return (saved and answering_model(saved, saved.roles.label)) or newest


def labelling_model(saved: SavedCorpus, column: str) -> SavedRun | None:
    """Return the model that chooses what to label next: the newest, whether it is in service or not."""
    return next(iter(runs_of(saved, column)), None) or in_service(saved, column)


def promote(saved: SavedCorpus, column: str, run: SavedRun, who: str, replacing: str | None = None) -> None:
    """Put a model into service; going back is promoting an earlier one. A second time it does nothing.

    `replacing` is the id of the model that the person saw in service, or "" if they saw none.
    """
    with saved.workspace.writing() as database:
        serving = in_service(saved, column)
        if serving and serving.id == run.id:
            return
        if serving and replacing not in (None, serving.id):
            raise UserError(
                "“{name}” has just been put into service, so nothing was done. Look again.", name=serving.name
            )
        append_promotion(database, saved, column, run, who)


def append_promotion(
    database: sqlite3.Connection, saved: SavedCorpus, column: str, run: SavedRun, who: str
) -> None:
    """Promote, inside a transaction. If the corpus has no label column, this one becomes it."""
    saved.adopt_label(database, column)
    database.execute(
        "INSERT INTO promotions (corpus_id, label_column, run_id, who, at) VALUES (?, ?, ?, ?, ?)",
        (saved.id, column, find_run(saved.workspace, run.id).id, who, time.time()),
    )


def promotions(saved: SavedCorpus, column: str | None = None) -> list[Promotion]:
    """Return the promotions of one label column, or of all, the latest first."""
    rows = saved.workspace.read("SELECT * FROM promotions WHERE corpus_id = ? ORDER BY id DESC", saved.id)
    runs = {run.id: run for run in list_runs(saved.workspace, with_deleted=True)}
    return [
        Promotion(
            runs[row["run_id"]], row["label_column"], row["who"], datetime.fromtimestamp(int(row["at"]))
        )
        for row in rows
        if column in (None, row["label_column"]) and row["run_id"] in runs
    ]


def in_service(saved: SavedCorpus, column: str | None) -> SavedRun | None:
    run_id = serving_ids(saved.workspace).get((saved.id, column or ""))
    return next((run for run in list_runs(saved.workspace) if run.id == run_id), None)


def predecessor(saved: SavedCorpus, column: str) -> SavedRun | None:
    """Return the model that was in service before the present one, of those that are left."""
    served = [promotion.run for promotion in promotions(saved, column) if not promotion.run.deleted]
    return next((run for run in served if run.id != served[0].id), None)


def services_of(run: SavedRun) -> list[Service]:
    """Return where this model is in service."""
    corpora = {saved.id: saved for saved in list_corpora(run.workspace)}
    return [
        Service(corpora[corpus_id], column, predecessor(corpora[corpus_id], column))
        for (corpus_id, column), run_id in serving_ids(run.workspace).items()
        if run_id == run.id and corpus_id in corpora
    ]


def runs_of(saved: SavedCorpus, column: str | None) -> list[SavedRun]:
    """Return the runs that learned this column of this corpus, the newest first."""
    runs = list_runs(saved.workspace)
    return [run for run in runs if run.corpus_id == saved.id and run.record.roles.label == column]


def candidates(saved: SavedCorpus, column: str, offered: SavedRun | None) -> list[SavedRun]:
    """Return what could replace the model in service, the newest first. A foreign one must be offered."""
    runs = [*runs_of(saved, column), *(promotion.run for promotion in promotions(saved, column))]
    runs += [offered] if offered and offered.corpus_id != saved.id else []
    serving = in_service(saved, column)
    others = {run.id: run for run in runs if not run.deleted and (serving is None or run.id != serving.id)}
    return sorted(others.values(), key=lambda run: -run.created)


def news_for(saved: SavedCorpus, column: str, run: SavedRun) -> tuple[int, int]:
    """Count the labelled rows that were added since the run was trained, and the older ones decided since."""
    known = len(run.parts) if run.corpus_id == saved.id else 0
    decided = standing(saved, column)
    is_later = decided["when"] >= datetime.fromtimestamp(int(run.created - (run.record.seconds or 0)))
    labels = saved.labelled_by(column).labels
    return int((labels.iloc[known:] != "").sum()), int((is_later & (decided.index < known)).sum())
