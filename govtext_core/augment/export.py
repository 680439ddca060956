"""A corpus with its augmented copies, as a table to hand to the user."""

import pandas as pd

from govtext_core.augment.augmenter import augment
from govtext_core.augment.settings import Augmentation
from govtext_core.corpus.cleaning import left_out
from govtext_core.corpus.corpus import AUGMENTATION, SOURCE_ID, Corpus
from govtext_core.corpus.curating import with_labels
from govtext_core.i18n import UserError
from govtext_core.progress import SILENT, Progress


def labelled_originals(corpus: Corpus) -> pd.DataFrame:
    """Return the rows that can be augmented."""
    usable = (left_out(corpus) == "") & ~corpus.is_copy
    if not usable.any():
        raise UserError("Augmenting needs labelled messages, and the file has none.")
    return corpus.messages[["title", "body"]].assign(label=corpus.labels)[usable]


def with_copies(corpus: Corpus, copies: pd.DataFrame) -> pd.DataFrame:
    """Return every row with today's label, then the copies, each with its source's other cells and id."""
    table = with_labels(corpus.table, corpus)
    if not {SOURCE_ID, AUGMENTATION} <= set(table):  # a file that was augmented before keeps its marks
        table = table.rename(columns={name: f"{name}_original" for name in (SOURCE_ID, AUGMENTATION)})
        table = table.assign(**{SOURCE_ID: corpus.ids, AUGMENTATION: ""})
    changed = {corpus.roles.title: "title", corpus.roles.body: "body", AUGMENTATION: "operations"}
    cells = {column: copies[name].to_numpy() for column, name in changed.items() if column}
    return pd.concat([table, table.loc[copies["source"]].assign(**cells)], ignore_index=True)


def augmented_table(
    corpus: Corpus, settings: Augmentation, seed: int = 0, progress: Progress = SILENT
) -> pd.DataFrame:
    return with_copies(
        corpus, augment(labelled_originals(corpus), corpus.preparation, settings, seed, progress)
    )
