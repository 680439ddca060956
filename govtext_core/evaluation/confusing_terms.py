"""The terms that pull one class's messages across to another."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.evaluation.assignments import Assignments
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.explore.terms import TermMatrix, segment
from govtext_core.i18n import _

_COUNT = 6
_FEWEST_USES = 3
_MOST_PAIRS = 300
_MOST_READ = 1500  # misrouted messages, shared among the pairs
_SAMPLE, _FEWEST_OF_A_CLASS = 3500, 100  # messages that show how the classes use their terms
_PRIOR_ROWS = 5  # a small class's use of a term is drawn towards the whole corpus's


def pair_table(assignments: Assignments, pairs: pd.DataFrame) -> pd.DataFrame:
    """Some of `assignments.pairs` as a reader sees them."""
    figures = {_("Messages"): pairs["messages"], _("Share lost"): pairs["share_lost"]}
    terms = pulling_terms(assignments, pairs.head(_MOST_PAIRS)).reindex(pairs.index, fill_value="")
    return assignments.shown(pairs).assign(**figures, **{_("Pulling terms"): terms})


def pulling_terms(assignments: Assignments, pairs: pd.DataFrame) -> pd.Series:
    """For each of `assignments.pairs`: terms in its messages that are typical of the class they went to.

    A term weighs the number of those messages that hold it, times the log of how much more often the
    receiving class uses it than the rightful one. It needs no model, so it serves human misroutes too.
    """
    if pairs.empty:
        return pd.Series(dtype="str")
    corpus, usage = assignments.corpus, _usage(assignments.corpus)
    classes = assignments.scores.confusion.index
    owners = assignments.table["label"].reindex(usage.rows).fillna(corpus.labels[usage.rows])
    owners = owners.mask(usage.rows.isin(assignments.astray.index), "")  # or they would hide their own terms
    by_class = _members(classes.get_indexer(owners), len(classes))
    uses, sizes = by_class @ usage.present, by_class.sum(axis=1)
    overall = usage.present.sum(axis=0) / len(usage.rows)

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
        both = classes.get_indexer([label, predicted])
        seen = uses[np.ix_(both, terms)].toarray()
        own, other = (seen + _PRIOR_ROWS * overall[terms]) / (sizes[both, None] + _PRIOR_ROWS)
        is_typical = (other > 2 * own) & (seen[1] >= _FEWEST_USES)
        # The last factor settles ties, which are many in a small pair, for the receiver's everyday words.
        weights = counts * np.log(other / own) * np.sqrt(other) * is_typical
        best = np.argsort(-weights, kind="stable")[: min(_COUNT, is_typical.sum())]
        return " ".join(usage.terms[terms[best]])

    return pd.Series([strongest(at, *key) for at, key in enumerate(keys)], pairs.index, dtype="str")


@kept_with_messages
def _usage(corpus: Corpus) -> TermMatrix:
    """As many of each class, for it is the classes' rates that are compared, and a click waits for this."""
    labels = corpus.labels.sample(frac=1, random_state=0)
    most = max(_SAMPLE // labels.nunique(), _FEWEST_OF_A_CLASS)
    return segment(corpus, labels.groupby(labels).head(most).index.sort_values())


def _members(groups: np.ndarray, count: int) -> csr_array:
    """Groups by rows: 1 where the row is in the group. A row of group -1 is in none."""
    rows = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(rows), np.float32), (groups[rows], rows)), (count, len(groups)))
