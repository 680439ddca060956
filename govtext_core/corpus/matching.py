"""Which rows of a later export a corpus already has."""

from contextlib import suppress

import numpy as np
import pandas as pd

from govtext_core.corpus.class_names import in_todays_names as in_todays_names
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import UserError
from govtext_core.tables.cells import label_key
from govtext_core.tables.roles import Roles, guess_roles

NEW = -1


def as_export_of(corpus: Corpus, table: pd.DataFrame) -> Corpus:
    """The table under the corpus's column names and roles. A role that it has no column for is None."""
    spellings = {label_key(name): name for name in corpus.table if name not in table}
    names = {name: spellings.pop(label_key(name), name) for name in table if name not in corpus.table}
    table = table.rename(columns=names).reset_index(drop=True)
    roles = corpus.roles.single
    # A label is never guessed: another column of classes would put wrong answers into training.
    if lacking := [role for role, name in roles.items() if role != "label" and name and name not in table]:
        with suppress(UserError):
            guessed = guess_roles(table).single
            renamed = {guessed[role]: roles[role] for role in lacking if guessed[role] not in corpus.table}
            table = table.rename(columns=renamed)
    if corpus.roles.body not in table:
        raise UserError("The file has no column named {column}.", column=corpus.roles.body)
    return Corpus(table, Roles(**{role: name for role, name in roles.items() if name in table}))


def stored_rows(corpus: Corpus, export: Corpus) -> pd.Series:
    """For each row of the export: the corpus's row with that message, or NEW."""
    if export.roles.id is None:
        by_time = export.roles.time is not None  # the same words, sent again later, are another message
        return _paired(*([side.digests, *[side.times] * by_time] for side in (corpus, export)))
    ours, theirs = (side.text(export.roles.id) for side in (corpus, export))
    rows = _paired([ours, corpus.digests], [theirs, export.digests])
    by_id = _paired([ours[ours != ""].drop(rows, errors="ignore")], [theirs[rows == NEW]])
    # Where most ids come with other texts, the file numbers its rows afresh, and its ids say nothing.
    if (by_id != NEW).sum() <= (rows != NEW).sum():
        rows[by_id.index] = by_id
    return rows


def reused_ids(corpus: Corpus, export: Corpus, rows: pd.Series) -> int:
    """How many of the export's new rows carry the id of another message."""
    ids = export.text(export.roles.id)[rows == NEW]
    return int(((ids != "") & ids.isin(corpus.text(export.roles.id))).sum())


def stacked(stored: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Where the two differ in a column's type, its cells stay objects: an id must not become a float."""
    columns = stored.columns.union(added.columns, sort=False)
    alike = [name for name in stored if name in added and stored[name].dtype == added[name].dtype]
    loose = dict.fromkeys(columns.difference(alike), object)
    tables = [table.reindex(columns=columns, fill_value="").astype(loose) for table in (stored, added)]
    return pd.concat(tables, ignore_index=True)


def _paired(ours: list[pd.Series], theirs: list[pd.Series]) -> pd.Series:
    """Our row for each of theirs with the same keys. Repeats pair off in order, so a further one is new."""
    if ours[0].empty or theirs[0].empty:
        return pd.Series(NEW, theirs[0].index)
    places = _numbered(ours).get_indexer(_numbered(theirs))
    return pd.Series(np.where(places < 0, NEW, ours[0].index[places]), theirs[0].index)


def _numbered(keys: list[pd.Series]) -> pd.MultiIndex:
    digests = pd.util.hash_pandas_object(pd.concat(keys, axis=1, ignore_index=True), index=False)
    return pd.MultiIndex.from_arrays([digests, digests.groupby(digests).cumcount()])
