"""What a later export would do to a corpus: which rows it adds or skips, and which labels it changes."""

from dataclasses import dataclass

import pandas as pd

from govtext_core.corpus.class_names import in_file_names, in_todays_names, labels_before_renaming, respelled
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import NEW, NO_ROW, Matches, as_export_of, match
from govtext_core.i18n import N_
from govtext_core.tables.cells import as_labels
from govtext_core.workspace import decisions
from govtext_core.workspace.corpora import SavedCorpus
from govtext_core.workspace.decisions import LATER_EXPORT
from govtext_core.workspace.runs import list_runs

# What becomes of a label that an export brings for a stored message.
FILLED, REPLACED = N_("filled in"), N_("replaced")
NOT_REPLACED, DECIDED = N_("not replaced"), N_("not replaced: a person decided")

_LABEL_FIELDS = ["row", "column", "before", "after", "in_file", "had_it", "outcome"]


@dataclass(frozen=True, eq=False)
class Preview:
    export: Corpus
    matches: Matches
    # One row for each stored label that the export differs on: `row`, `column`, `before`, `after`, `outcome`.
    labels: pd.DataFrame
    looks_older: bool  # than what the corpus has

    @property
    def new(self) -> pd.DataFrame:
        return self.export.table[self.matches.kinds == NEW]

    @property
    def taken(self) -> pd.DataFrame:
        """Those of `labels` that will change."""
        return self.labels[self.labels["outcome"].isin([FILLED, REPLACED])]

    def does_the_same_as(self, other: "Preview") -> bool:
        return self.matches.rows.equals(other.matches.rows) and self.taken.equals(other.taken)


def preview(
    saved: SavedCorpus, table: pd.DataFrame, add_alike: bool | None = None, replace_labels: bool | None = None
) -> Preview:
    """Work out what adding the table would do. `add_alike` goes to `match`.

    The export fills in missing labels, and never overrules a person. Unless `replace_labels` says whether it
    replaces the others, it does so if it does not look older.
    """
    corpus = saved.open()
    export = as_export_of(corpus, table)
    matches = match(corpus, export, add_alike)
    learned = [run.record.roles.label for run in list_runs(saved.workspace) if run.corpus_id == saved.id]
    rows = matches.rows[matches.rows != NO_ROW]
    columns = export.table.columns.intersection([saved.roles.label, *learned])
    differing = [_differing_labels(saved, column, export, rows) for column in columns]
    labels = pd.concat(differing or [pd.DataFrame(columns=_LABEL_FIELDS)], ignore_index=True)
    replacing = labels["outcome"] == REPLACED
    looks_older = _looks_older(corpus, export, labels.loc[replacing, "had_it"].any())
    if looks_older if replace_labels is None else not replace_labels:
        labels.loc[replacing, "outcome"] = NOT_REPLACED
    return Preview(export, matches, labels, looks_older)


def _differing_labels(saved: SavedCorpus, column: str, export: Corpus, rows: pd.Series) -> pd.DataFrame:
    """List the stored rows whose label the export differs on. `rows` gives them by the export's rows.

    `in_file` is `after` in the file's class names, and `had_it` says that the row had that label before.
    """
    corpus = saved.labelled_by(column)
    stored = labels_before_renaming(corpus)
    theirs = respelled(as_labels(export.text(column))[rows.index], stored.unique(), {}).set_axis(
        rows.to_numpy()
    )
    # A file that was downloaded from here has today's names.
    theirs = theirs.where(theirs.isin(stored.unique()), in_file_names(theirs, corpus, corpus.renamed))
    before, after = (in_todays_names(names, corpus) for names in (stored[theirs.index], theirs))
    table = pd.DataFrame({"column": column, "before": before, "after": after, "in_file": theirs})
    table = table[(after != "") & (after != before)].rename_axis("row").reset_index()

    log, decided = decisions.history(saved, column), decisions.standing(saved, column)
    earlier = pd.MultiIndex.from_frame(log.loc[~log["id"].isin(log["undoes"].dropna()), ["row", "label"]])
    at_first = in_todays_names(corpus.text(column)[table["row"]], corpus).to_numpy()
    table["had_it"] = (table["after"] == at_first) | pd.MultiIndex.from_frame(table[["row", "after"]]).isin(
        earlier
    )
    by_a_person = table["row"].isin(decided.index[decided["reason"] != LATER_EXPORT])
    table["outcome"] = (
        pd.Series(REPLACED, table.index).mask(table["before"] == "", FILLED).mask(by_a_person, DECIDED)
    )
    return table


def _looks_older(corpus: Corpus, export: Corpus, brings_back_labels: bool) -> bool:
    """Say whether it ends before the file's labelled messages do, or brings back replaced labels."""
    if export.known_times.max() > corpus.known_times.max():
        return False
    last_labelled = corpus.known_times[corpus.text(corpus.roles.label) != ""].max()
    return bool(brings_back_labels or export.known_times.max() + pd.Timedelta(minutes=1) < last_labelled)
