"""The meanings of "misrouted", each as the same table, so that every view serves them all.

A table of assignments has the corpus's index, `label` (where a message belongs) and `predicted` (where it was
sent, or would have been), `confidence` where a model spoke, and `cause` once it is diagnosed.
"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from govtext_core.corpus.class_names import in_todays_names
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.label_heading import label_heading
from govtext_core.corpus.places import Unit, place_names, units_of
from govtext_core.evaluation.metrics import Scores
from govtext_core.evaluation.misroutes import misroutes
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.i18n import _
from govtext_core.tables.cells import as_labels


@dataclass(frozen=True, eq=False)
class Assignments:
    corpus: Corpus
    table: pd.DataFrame
    basis: str  # what is compared with what, in the reader's language
    label_title: str
    predicted_title: str
    examples: pd.Series | None = None  # by class, those that a model learned from in another corpus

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
        """The misrouted rows. The most confident come first, for they say most about what is wrong."""
        rows = self.table[self.is_astray]
        return (
            rows.sort_values("confidence", ascending=False, kind="stable") if "confidence" in rows else rows
        )

    @cached_property
    def times(self) -> pd.Series:
        return self.corpus.times[self.table.index]

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Each class as a function in a place."""
        classes = self.scores.confusion.index.union(self.corpus.labels.unique()).drop("", errors="ignore")
        return units_of(classes, _known_places(self.corpus))

    @cached_property
    def functions(self) -> pd.Series:
        return pd.Series({name: unit.function for name, unit in self.units.items()})

    def shown(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Give some of the table's rows the columns that a reader needs, under the reader's names."""
        names = {"label": self.label_title, "predicted": self.predicted_title, "confidence": _("Confidence")}
        shown = rows.filter(list(names)).rename(columns=names)
        if "corrected" in rows:
            shown[_("Since corrected to")] = rows["corrected"]
        if "cause" in rows:
            shown[_("Cause")] = rows["cause"].fillna("").map(_)
        return shown

    def between(self, label: str, predicted: str, groups: dict[str, str] | None = None) -> pd.DataFrame:
        """Choose the rows of one cell of the matrix: of two classes, or of two of these `groups`."""
        rows = self.table if label == predicted else self.astray
        own, sent = (rows[side].map(groups) if groups else rows[side] for side in ("label", "predicted"))
        return rows[(own == label) & (sent == predicted)]


@kept_with_messages
def _known_places(corpus: Corpus) -> list[str]:
    return place_names(corpus.table.filter(list(corpus.roles.places)))


def on_test_rows(corpus: Corpus, predictions: pd.DataFrame, model: str) -> Assignments:
    basis = _(
        "The model “{model}” against the label in “{column}”, on test messages that it never learned from.",
        model=model,
        column=corpus.roles.label,
    )
    today = corpus.labels[predictions.index]
    if (is_corrected := today != predictions["label"]).any():
        predictions = predictions.assign(corrected=today.where(is_corrected, ""))
        basis += " " + _(
            "Labels corrected from a list of suspects: {n:,}. The earlier label is still scored, "
            "so that agreeing with a model cannot raise its figures.",
            n=is_corrected.sum(),
        )
    return Assignments(corpus, predictions, basis, label_heading(corpus), _("Suggested"))


def on_every_row(corpus: Corpus, out_of_fold: pd.DataFrame, prompted: int = 0) -> Assignments:
    """Compare today's labels with out-of-fold predictions. `prompted` labels came from a model's list."""
    basis = _(
        "The linear model against the label in “{column}”, for every labelled message. Each is predicted "
        "out of fold: by a model that learned from neither it nor its near-duplicates.",
        column=corpus.roles.label,
    )
    if prompted:
        basis += " " + _(
            "Labels corrected from a list of suspects: {n:,}. They count here, so judge a model by its "
            "test messages.",
            n=prompted,
        )
    table = out_of_fold.assign(label=corpus.labels)
    return Assignments(corpus, table[table["label"] != ""], basis, label_heading(corpus), _("Suggested"))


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
    """Compare the standing `decisions`, by row, with what was `suggested` and with what `confidence`."""
    basis = _(
        "The model's suggestion against the desk's decision. The desk mostly sees the doubtful messages, "
        "so this is not the model's accuracy on all of them."
    )
    suggested = decisions["suggested"].dropna()
    columns = {"label": corpus.labels, "predicted": suggested, "confidence": decisions["confidence"]}
    table = pd.DataFrame({name: values[suggested.index] for name, values in columns.items()})
    filled = (table["label"] != "") & (table["predicted"] != "")
    return Assignments(corpus, table[filled].sort_index(), basis, _("Decided"), _("Suggested"))
