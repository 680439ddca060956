"""The terms that pull one class's messages across to another."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.assignments import Assignments
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.explore.terms import TermMatrix, segment
from govtext_core.i18n import _
from govtext_core.models.contract import Span
from govtext_core.text.preparation import joined

_COUNT = 6
_FEWEST_USES = 3
_MOST_PAIRS = 300
_MOST_READ = 1500  # misrouted messages, shared among the pairs
_SAMPLE, _FEWEST_OF_A_CLASS = 3500, 100  # messages that show how the classes use their terms
_PRIOR_ROWS = 5  # a small class's use of a term is drawn towards the whole corpus's


def pair_table(assignments: Assignments, pairs: pd.DataFrame) -> pd.DataFrame:
    """Lay some of `assignments.pairs` out for a reader, with their main cause and pulling terms."""
    figures = {_("Messages"): pairs["messages"], _("Share lost"): pairs["share_lost"]}
    if "cause" in assignments.table:
        counts = assignments.astray.value_counts(["label", "predicted", "cause"]).reset_index()
        leading = counts.drop_duplicates(["label", "predicted"])
        figures[_("Main cause")] = (
            pairs[["label", "predicted"]].merge(leading, "left")["cause"].map(_).to_numpy()
        )
    terms = pulling_terms(assignments, pairs.head(_MOST_PAIRS)).reindex(pairs.index, fill_value="")
    return assignments.shown(pairs).assign(**figures, **{_("Pulling terms"): terms})


def pulling_terms(assignments: Assignments, pairs: pd.DataFrame) -> pd.Series:
    """Find, for each pair, the terms in its messages that are typical of the class they went to.

    A term weighs the number of those messages that hold it, times the log of how much more often the
    receiving class uses it than the rightful one. It needs no model, so it serves human misroutes too.
    """
    if pairs.empty:
        return pd.Series(dtype="str")
    corpus, usage = assignments.corpus, _Usage(assignments)
    keys = pd.MultiIndex.from_frame(pairs[["label", "predicted"]])
    pair_of = keys.get_indexer(pd.MultiIndex.from_frame(assignments.astray[["label", "predicted"]]))
    pair_of = pd.Series(pair_of, assignments.astray.index)[pair_of >= 0]
    pair_of = pair_of.groupby(pair_of).head(max(_MOST_READ // len(pairs), 5))
    read = segment(corpus, pair_of.index)
    held, columns = (
        _members(pair_of.to_numpy(), len(pairs)) @ read.present,
        usage.terms.get_indexer(read.terms),
    )

    def strongest(at: int, label: str, predicted: str) -> str:
        stretch = slice(*held.indptr[at : at + 2])
        terms, counts = columns[held.indices[stretch]], held.data[stretch]
        terms, counts = terms[terms >= 0], counts[terms >= 0]
        (own, other), seen = usage.rates([label, predicted], terms)
        is_typical = (other > 2 * own) & (seen[1] >= _FEWEST_USES)
        # The last factor settles ties, which are many in a small pair, for the receiver's everyday words.
        weights = counts * np.log(other / own) * np.sqrt(other) * is_typical
        best = np.argsort(-weights, kind="stable")[: min(_COUNT, is_typical.sum())]
        return " ".join(usage.terms[terms[best]])

    return pd.Series([strongest(at, *key) for at, key in enumerate(keys)], pairs.index, dtype="str")


def pulling_spans(assignments: Assignments, row: int) -> list[Span]:
    """Weigh a misrouted message's terms: above 0 if typical of where it went, and below if of its label."""
    preparation, usage = assignments.corpus.preparation, _Usage(assignments)
    [text] = preparation.texts(joined(assignments.corpus.messages.loc[[row]]))
    places = np.array(preparation.segmenter.spans(text), dtype=int).reshape(-1, 2)
    terms = usage.terms.get_indexer([text[start:end] for start, end in places])
    places, terms = places[terms >= 0], terms[terms >= 0]
    (own, other), seen = usage.rates(assignments.table.loc[row, ["label", "predicted"]].tolist(), terms)
    weights = np.log(other / own) * np.sqrt(np.maximum(own, other))
    is_typical = np.where(other > own, (other > 2 * own) * seen[1], (own > 2 * other) * seen[0]) > 1
    return list(map(Span, *places[is_typical].T.tolist(), weights[is_typical].tolist()))


class _Usage:
    """How often each class uses each term. Misrouted messages do not count, or they would hide their own."""

    def __init__(self, assignments: Assignments) -> None:
        corpus, sample = assignments.corpus, _sample(assignments.corpus)
        owners = assignments.table["label"].reindex(sample.rows).fillna(corpus.labels[sample.rows])
        owners = owners.mask(sample.rows.isin(assignments.astray.index), "")
        self.terms, self._classes = sample.terms, assignments.scores.confusion.index
        by_class = _members(self._classes.get_indexer(owners), len(self._classes))
        self._uses, self._sizes = by_class @ sample.present, by_class.sum(axis=1)
        self._overall = sample.present.sum(axis=0) / len(sample.rows)

    def rates(self, classes: list[str], terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the smoothed share and the count of each class's messages that hold each term."""
        rows = self._classes.get_indexer(classes)
        seen = self._uses[rows][:, terms].toarray()
        return (seen + _PRIOR_ROWS * self._overall[terms]) / (self._sizes[rows, None] + _PRIOR_ROWS), seen


@kept_with_messages
def _sample(corpus: Corpus) -> TermMatrix:
    """Read as many messages of each class: their rates are compared, and a click waits for this."""
    labels = corpus.labels.sample(frac=1, random_state=0)
    most = max(_SAMPLE // labels.nunique(), _FEWEST_OF_A_CLASS)
    return segment(corpus, labels.groupby(labels).head(most).index.sort_values())


def _members(groups: np.ndarray, count: int) -> csr_array:
    """Build a matrix of groups by rows, with 1 where the row is in the group. Group -1 is none."""
    rows = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(rows), np.float32), (groups[rows], rows)), (count, len(groups)))
