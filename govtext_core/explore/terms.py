"""Which terms a corpus's messages hold, and which set some messages apart from others."""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.message_vectors import kept_with_messages
from govtext_core.text.preparation import joined

_MOST_ROWS = 20_000
_ENOUGH_ROWS = 500  # to tell which terms are common among some messages
_CHARACTERS = 400  # a message names its subject early


@dataclass(frozen=True)
class TermMatrix:
    rows: pd.Index
    terms: pd.Index
    present: csr_array  # rows by terms: 1 where the message holds the term, however often

    def counts(self, rows: pd.Index) -> pd.Series:
        """Count how many of these rows hold each term."""
        return pd.Series(self.rows.isin(rows).astype(np.float32) @ self.present, self.terms, dtype=float)


def some_rows(rows: pd.Index, most: int) -> pd.Index:
    """Take at most this many, the same ones every time, in their order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def segment(corpus: Corpus, rows: pd.Index) -> TermMatrix:
    """Read the terms of exactly these rows. Nothing is kept."""
    preparation = corpus.preparation
    is_term, cut = cache(preparation.is_term), preparation.segmenter.pieces
    # Blanked before it is cut short, or half of a stripped phrase would pass as a term.
    heads = [text[: _CHARACTERS + 100] for text in joined(corpus.messages.loc[rows, ["title", "body"]])]
    held = [
        list(filter(is_term, dict.fromkeys(cut(text[:_CHARACTERS])))) for text in preparation.texts(heads)
    ]
    columns, terms = pd.factorize(np.array(list(chain.from_iterable(held)), dtype=object))
    cells = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, held)])
    return TermMatrix(rows, pd.Index(terms, dtype=object), csr_array(cells, shape=(len(rows), len(terms))))


@kept_with_messages
def term_matrix(corpus: Corpus) -> TermMatrix:
    """Read the terms of every row, or of a sample of a large corpus."""
    return segment(corpus, some_rows(corpus.table.index, _MOST_ROWS))


def distinctive_terms(
    corpus: Corpus, rows: pd.Index, against: pd.Index | None = None, count: int = 15
) -> pd.Series:
    """Weigh the terms that are common in `rows` and rare in `against` (or the rest), strongest first.

    The weight is the term's share of `rows`, times the log of how much larger that is than in `against`.
    """
    here, size = _counts(corpus, rows)
    here = here[here >= (2 if size > 3 else 1)]
    elsewhere, others = _counts(corpus, corpus.table.index.difference(rows) if against is None else against)
    share = here / max(size, 1)
    usual = (elsewhere.reindex(here.index, fill_value=0) + 0.5) / (others + 1)
    weights = share * np.log(share / usual) if others else share
    return weights[weights > 0].nlargest(count).rename_axis("term").rename("weight")


def _counts(corpus: Corpus, rows: pd.Index) -> tuple[pd.Series, int]:
    """Count how many of the rows that were read hold each term, and how many were read."""
    matrix = term_matrix(corpus)
    read = int(matrix.rows.isin(rows).sum())
    if read < min(len(rows), _ENOUGH_ROWS):  # the sample of a large corpus passes over a small class
        matrix = segment(corpus, some_rows(rows.unique(), _ENOUGH_ROWS))
        read = len(matrix.rows)
    return matrix.counts(rows), read
