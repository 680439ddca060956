"""The meanings of "misrouted", each as the same table, so that every view serves them all.

A table of assignments has the corpus's index, `label` (where a message belongs) and `predicted` (where it was
sent, or would have been), and `confidence` where a model spoke.
"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import in_todays_names
from govtext_core.evaluation.metrics import Scores
from govtext_core.evaluation.misroutes import misroutes
from govtext_core.i18n import _
from govtext_core.tables.cells import as_labels


@dataclass(frozen=True, eq=False)
class Assignments:
    corpus: Corpus
    table: pd.DataFrame
    basis: str  # what is compared with what, in the reader's language
    label_title: str
    predicted_title: str

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.table["label"], self.table["predicted"])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return misroutes(self.scores.confusion)

    @cached_property
    def is_astray(self) -> pd.Series:
        return self.table["label"] != self.table["predicted"]

    @cached_property
    def astray(self) -> pd.DataFrame:
        """The most confident mistakes first: they say most about what is wrong."""
        rows = self.table[self.is_astray]
        return (
            rows.sort_values("confidence", ascending=False, kind="stable") if "confidence" in rows else rows
        )

    @cached_property
    def times(self) -> pd.Series:
        return self.corpus.times[self.table.index]

    def shown(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some of the table's rows, with the columns that a reader needs, as the reader calls them."""
        names = {"label": self.label_title, "predicted": self.predicted_title, "confidence": _("Confidence")}
        return rows.filter(list(names)).rename(columns=names)

    def between(self, label: str, predicted: str) -> pd.DataFrame:
        rows = self.table if label == predicted else self.astray
        return rows[(rows["label"] == label) & (rows["predicted"] == predicted)]


def on_test_rows(corpus: Corpus, predictions: pd.DataFrame, model: str) -> Assignments:
    basis = _(
        "The model “{model}” against the label in “{column}”, on test messages that it never learned from.",
        model=model,
        column=corpus.roles.label,
    )
    return Assignments(corpus, predictions, basis, _("Label"), _("Suggested"))


def on_every_row(corpus: Corpus, out_of_fold: pd.DataFrame) -> Assignments:
    basis = _(
        "The linear model against the label in “{column}”, for every labelled message. Each is predicted "
        "out of fold: by a model that learned from neither it nor its near-duplicates.",
        column=corpus.roles.label,
    )
    table = out_of_fold.assign(label=corpus.labels)
    return Assignments(corpus, table[table["label"] != ""], basis, _("Label"), _("Suggested"))


def first_against_final(corpus: Corpus, column: str) -> Assignments:
    basis = _(
        "The department first assigned (“{first}”) against the one that finally handled the message "
        "(“{final}”). No model takes part.",
        first=column,
        final=corpus.roles.label,
    )
    first = in_todays_names(as_labels(corpus.text(column)), corpus)
    table = pd.DataFrame({"label": corpus.labels, "predicted": first})
    filled = (table != "").all(axis=1) & ~corpus.is_copy
    return Assignments(corpus, table[filled], basis, _("Finally handled by"), _("First assigned to"))


def at_the_desk(corpus: Corpus, decisions: pd.DataFrame) -> Assignments:
    """`decisions` are those that stand, by row, with `suggested` and `confidence`."""
    basis = _(
        "The model's suggestion against the desk's decision. The desk mostly sees the doubtful messages, "
        "so this is not the model's accuracy on all of them."
    )
    suggested = in_todays_names(decisions["suggested"].dropna(), corpus)
    columns = {"label": corpus.labels, "predicted": suggested, "confidence": decisions["confidence"]}
    table = pd.DataFrame({name: values[suggested.index] for name, values in columns.items()})
    filled = (table["label"] != "") & (table["predicted"] != "")
    return Assignments(corpus, table[filled].sort_index(), basis, _("Decided"), _("Suggested"))
