"""Adding a later export to a corpus. No stored row is lost, moved or overwritten."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import NEW, as_export_of, in_todays_names, stacked, stored_rows
from govtext_core.tables.formats.grids import check_size
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import SavedCorpus, find_corpus
from govtext_core.workspace.decisions import LATER_EXPORT
from govtext_core.workspace.runs import list_runs


class Appended(NamedTuple):
    saved: SavedCorpus  # as it is now
    added: range  # the new rows
    rows: pd.Series  # the corpus's row for each row of the export
    relabelled: int  # labels of older rows that the export filled in or changed


def append(saved: SavedCorpus, table: pd.DataFrame, who: str) -> Appended:
    workspace = saved.workspace
    while True:
        saved = find_corpus(workspace, saved.id)
        corpus = saved.open()
        export = as_export_of(corpus, table)
        rows = stored_rows(corpus, export)
        if (new := export.table[rows == NEW]).empty:
            break
        longer = stacked(corpus.table, new)
        check_size(saved.name, *longer.shape)
        with workspace.writing() as database:
            if saved.current().rows == saved.rows:  # or else match again, with a colleague's rows
                saved.store(database, longer)
                break
    columns = {run.record.roles.label for run in list_runs(workspace) if run.corpus_id == saved.id}
    relabelled = sum(
        _take_labels(saved, column, export, rows[rows != NEW], who)
        for column in export.table.columns.intersection([saved.roles.label, *columns])
    )
    added = range(saved.rows, saved.rows + len(new))
    rows[rows == NEW] = np.array(added, dtype=int)
    return Appended(find_corpus(workspace, saved.id), added, rows, relabelled)


def _take_labels(saved: SavedCorpus, column: str, export: Corpus, rows: pd.Series, who: str) -> int:
    """Last week's open cases come back with their departments. A person's decision outranks the file."""
    corpus, decided = saved.labelled_by(column), decisions.standing(saved, column)
    theirs = in_todays_names(export.text(column)[rows.index], corpus).set_axis(rows.to_numpy())
    differs = (theirs != "") & (theirs.replace(corpus.renamed) != corpus.labels[theirs.index])
    changed = theirs[differs].drop(decided.index[decided["reason"] != LATER_EXPORT], errors="ignore")
    return len(decisions.record(saved, changed.index, changed.tolist(), who, LATER_EXPORT, column=column))
