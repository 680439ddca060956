"""The few words that most speak for a message's predicted class, for a whole batch at once."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pandas as pd

from govtext_core.text.normalising import code_points
from govtext_core.text.preparation import Preparation, joined

_COUNT = 5
_CLAUSES = 5  # only the weightiest clauses are cut into words, which is the slow step
_CLAUSE_ENDS = ",。!?;、"
_STOCK_SHARE, _FEWEST_USES = 0.25, 20
_MOST_READ, _OPENING = 1000, 80  # the messages, and the characters of each, that stock words are sought in


def find_stock_words(preparation: Preparation, training: pd.DataFrame) -> tuple[str, ...]:
    """Returns the terms that are common in most classes, such as an operator's opening words."""
    sample = training.sample(min(len(training), _MOST_READ), random_state=0)
    terms = [list(set(preparation.terms(text[:_OPENING]))) for text in joined(sample)]
    uses = pd.DataFrame({"term": terms, "label": sample["label"].to_numpy()}).explode("term")
    uses = uses[uses["term"].map(uses["term"].value_counts()) >= _FEWEST_USES]
    counts, sizes = uses.value_counts(), sample["label"].value_counts()
    common = counts[counts >= _STOCK_SHARE * sizes[counts.index.get_level_values("label")].to_numpy()]
    classes = common.index.get_level_values("term").value_counts()
    return tuple(sorted(classes.index[classes > len(sizes) / 2]))


def keywords(
    preparation: Preparation, prepared: pd.DataFrame, shares: list[np.ndarray], stock: Collection[str] = ()
) -> list[str]:
    """Returns each message's five strongest terms, as written. `shares` are its characters' weights."""
    codes, offsets = code_points(joined(prepared))
    if not len(codes):
        return [""] * len(prepared)
    weights = np.concatenate(shares, dtype=np.float64)
    text, places = _laid_out(codes, *_weightiest_clauses(codes, offsets, weights))
    words = preparation.segmenter.pieces(text)
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    firsts = lengths.cumsum() - lengths
    strengths = np.add.reduceat(weights.take(places), firsts)

    found = np.flatnonzero((strengths > 0) & (lengths > 1))
    kinds, distinct = pd.factorize(np.array(words, dtype=object)[found])
    is_term = np.array([preparation.is_term(word) and word not in stock for word in distinct], bool)[kinds]
    found, kinds = found[is_term], kinds[is_term]
    starts = places[firsts[found]]
    rows = offsets.searchsorted(starts, "right") - 1
    order = np.lexsort((-strengths[found], rows))  # by message, the strongest first
    order = order[~pd.Index(rows[order] * len(distinct) + kinds[order]).duplicated()]  # each word once
    order = order[np.arange(len(order)) - rows[order].searchsorted(rows[order]) < _COUNT]

    originals = prepared["original"].tolist()
    terms: list[list[str]] = [[] for _ in originals]
    for row, start, length in np.array([rows, starts - offsets[rows], lengths[found]]).T[order].tolist():
        terms[row].append(originals[row][start : start + length])
    return list(map(" ".join, terms))


def _weightiest_clauses(
    codes: np.ndarray, offsets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the starts and lengths of those clauses of each text that hold its heaviest characters."""
    is_edge = np.zeros(len(codes) + 1, dtype=bool)
    is_edge[offsets] = True
    for mark in _CLAUSE_ENDS:
        is_edge[1:] |= codes == ord(mark)
    edges = np.flatnonzero(is_edge)
    peaks = np.maximum.reduceat(weights, edges[:-1])
    texts = pairwise(edges.searchsorted(offsets).tolist())
    chosen = np.concatenate([first + peaks[first:end].argsort()[-_CLAUSES:] for first, end in texts])
    return edges[chosen], edges[chosen + 1] - edges[chosen]


def _laid_out(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> tuple[str, np.ndarray]:
    """Returns these stretches as one text, a line each, and every character's place in `codes`."""
    ends = (lengths + 1).cumsum()
    places = np.arange(ends[-1]) + (starts + lengths + 1 - ends).repeat(lengths + 1)
    places[ends - 1] = 0
    laid_out = codes.take(places)
    laid_out[ends - 1] = ord("\n")
    return laid_out.tobytes().decode("utf-32-le"), places
