"""The stored orders that new messages quote."""

import pandas as pd

from govtext_core.corpus.class_names import labels_before_renaming
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.follow_ups import quoted_numbers
from govtext_core.tables.cells import as_text


def quoted_rows(corpus: Corpus, messages: pd.DataFrame) -> pd.Series:
    """Return, under each follow-up's index, the corpus's row whose number it quotes first.

    The messages need not be the corpus's own, and only they are read.
    """
    quoted = quoted_numbers(messages)
    if corpus.roles.id in messages:
        quoted = quoted[quoted != as_text(messages[corpus.roles.id]).to_numpy()[quoted.index]]
    if quoted.empty or corpus.roles.id is None:
        return pd.Series(index=messages.index[:0], dtype="int64")
    numbers = corpus.text(corpus.roles.id)[~corpus.is_copy]
    numbers = numbers[numbers.isin(quoted)].drop_duplicates(keep=False)
    rows = quoted.map(pd.Series(numbers.index, numbers)).dropna().astype("int64").groupby(level=0).first()
    return rows.set_axis(messages.index[rows.index])


def earlier_labels(corpus: Corpus, messages: pd.DataFrame) -> pd.Series:
    """Return where the quoted orders went, in the file's class names: `earlier` for `Router.route`."""
    rows = quoted_rows(corpus, messages)
    labels = labels_before_renaming(corpus)[rows.to_numpy()].set_axis(rows.index)
    return labels[labels != ""]
