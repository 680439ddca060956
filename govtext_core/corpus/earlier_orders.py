"""The stored orders that new messages quote."""

import pandas as pd

from govtext_core.corpus.class_names import labels_before_renaming
from govtext_core.corpus.corpus import Corpus


def earlier_labels(corpus: Corpus, messages: pd.DataFrame) -> pd.Series:
    """Return where the quoted orders went, in the file's class names: `earlier` for `Router.route`."""
    rows = corpus.quoted_rows(messages)
    labels = labels_before_renaming(corpus)[rows.to_numpy()].set_axis(rows.index)
    return labels[labels != ""]
