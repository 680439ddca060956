"""Which messages say too little to be routed by their text."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.explore.terms import TermMatrix, segment, some_rows

_MOST_TERMS = 2
_SAMPLE = 2000
_COMMON, _LEAN = 0.05, 0.1  # a term is stock if it is this common, and raises no class's share by this much
_LONGEST = 200  # characters: a longer message is not read, for it has something to say


@dataclass
class _Usage:
    stock: pd.Index
    usual: float  # telling terms in the median message
    counted: dict[int, int] = field(default_factory=dict)


def says_little(corpus: Corpus, rows: pd.Index) -> pd.Series:
    """Tell for each row whether it has two telling terms at most, and under half of the usual number."""
    usage, messages = _usage(corpus), corpus.messages.loc[rows, ["title", "body"]]
    short = rows[messages["title"].str.len() + messages["body"].str.len() <= _LONGEST]
    if len(new := short.difference(list(usage.counted))):
        usage.counted.update(zip(new, _telling(segment(corpus, new), usage.stock), strict=True))
    counts = pd.Series([usage.counted.get(row, np.inf) for row in rows], rows)
    return (counts <= _MOST_TERMS) & (2 * counts < usage.usual)


@kept_with_messages
def _usage(corpus: Corpus) -> _Usage:
    sample = segment(corpus, some_rows(corpus.table.index[corpus.labels != ""], _SAMPLE))
    common = np.flatnonzero(sample.present.sum(axis=0) > _COMMON * len(sample.rows))
    labels = corpus.labels[sample.rows]
    uses = pd.DataFrame(sample.present[:, common].toarray(), sample.rows).groupby(labels).sum()
    lean = (uses / uses.sum()).sub(labels.value_counts(normalize=True), axis=0).max()
    stock = sample.terms[common[lean < _LEAN]]
    return _Usage(stock, float(np.median(_telling(sample, stock))))


def _telling(matrix: TermMatrix, stock: pd.Index) -> np.ndarray:
    return matrix.present @ ~matrix.terms.isin(stock)
