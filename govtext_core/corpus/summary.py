"""What a corpus holds, in a few figures."""

from typing import Any

import pandas as pd

from govtext_core.corpus.cleaning import DUPLICATE, EMPTY, UNLABELLED, left_out
from govtext_core.corpus.corpus import Corpus
from govtext_core.i18n import _
from govtext_core.tables.doubts import ambiguous_date, role_doubts
from govtext_core.tables.roles import label_columns


def class_counts(corpus: Corpus) -> pd.Series:
    """Count the messages of each class before any cleaning, the commonest first."""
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
        "doubts": _doubts(corpus),
        "sheets_left_out": list(corpus.table.attrs.get("sheets_left_out", ())),
        "left_out": {reason: int((reasons == reason).sum()) for reason in (EMPTY, DUPLICATE, UNLABELLED)},
        "copies": int(corpus.is_copy.sum()),
    }


def _doubts(corpus: Corpus) -> dict[str, str]:
    doubts = role_doubts(corpus.table, corpus.roles)
    if corpus.roles.day_first is None and (date := ambiguous_date(corpus.table, corpus.roles)):
        doubts["time"] = _("Which comes first in {date}, the day or the month?", date=date)
    return doubts
