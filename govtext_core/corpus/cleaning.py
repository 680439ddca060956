"""Which rows take no part in training, and why. No row is ever removed from a corpus."""

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import N_

EMPTY, DUPLICATE, UNLABELLED = N_("empty"), N_("duplicate"), N_("unlabelled")


def left_out(corpus: Corpus) -> pd.Series:
    """The reason for each row, or "" if it is kept. A repeat under another label is kept."""
    messages = corpus.messages
    faults = {
        EMPTY: (messages["title"] == "") & (messages["body"] == ""),
        DUPLICATE: pd.concat([corpus.digests, corpus.labels, corpus.is_copy], axis=1).duplicated(),
        UNLABELLED: corpus.labels == "",
    }
    return pd.Series(np.select(list(faults.values()), list(faults), ""), messages.index, dtype="str")
