"""What a corpus holds, in a few figures."""

from typing import Any

import pandas as pd

from govtext_core.corpus.cleaning import DUPLICATE, EMPTY, UNLABELLED, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.tables.roles import label_columns


def class_counts(corpus: Corpus) -> pd.Series:
    """Before any cleaning, the commonest first."""
    return corpus.labels[corpus.labels != ""].value_counts()


def summary(corpus: Corpus) -> dict[str, Any]:
    reasons = left_out(corpus)
    return {
        "rows": len(corpus),
        "language": corpus.language,
        "classes": class_counts(corpus).to_dict(),
        "columns": corpus.roles.single,
        "places": list(corpus.roles.places),
        "label_columns": label_columns(corpus.table, corpus.roles),
        "left_out": {reason: int((reasons == reason).sum()) for reason in (EMPTY, DUPLICATE, UNLABELLED)},
        "copies": int(corpus.is_copy.sum()),
    }
