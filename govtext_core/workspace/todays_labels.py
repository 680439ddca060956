"""A saved corpus with today's labels in all of its label columns, for lists and downloads."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.curating import with_labels
from govtext_core.explore.overview import labels_in
from govtext_core.workspace.corpora import SavedCorpus


def todays_labels(saved: SavedCorpus, column: str) -> pd.Series:
    """Return the classes in any column, with its corrections, merges and renames."""
    return saved.labelled_by(column).labels if column in _edited(saved) else labels_in(saved.open(), column)


def as_of_today(saved: SavedCorpus) -> Corpus:
    """Return a corpus whose cells hold today's labels, as a download should have them."""
    table = saved.open().table
    for column in _edited(saved):
        table = with_labels(table, saved.labelled_by(column))
    return Corpus(table, saved.roles)


def _edited(saved: SavedCorpus) -> list[str]:
    decided = saved.workspace.read(
        "SELECT DISTINCT label_column FROM decisions WHERE corpus_id = ?", saved.id
    )
    columns = {*(row["label_column"] for row in decided), *saved.curation.renamed}
    return sorted(columns - {saved.roles.title, saved.roles.body})
