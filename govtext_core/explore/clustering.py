"""Average-linkage clustering of sparse vectors, in time that grows with their number and not its square.

The mean similarity between two groups' members is the product of the groups' mean vectors, and it is
worked out only for groups that a link joins.
"""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress

_LINKS = 10  # kept for each row
_FAINT = 0.004  # smaller parts of a mean vector are dropped, which keeps a large group's short


def cluster(vectors: csr_array, threshold: float, progress: Progress = SILENT) -> np.ndarray:
    """Give each row a group. Groups merge while their members' mean similarity reaches `threshold`."""
    progress(N_("Grouping the messages"))
    links = _links(vectors)
    groups, pairs = np.arange(vectors.shape[0]), links
    while pairs.size:
        progress(N_("Grouping the messages"), 1 - pairs.size / links.size)
        centres = mean_vectors(vectors, groups, np.isin(groups, pairs))
        similarity = products(centres, centres, pairs)
        pairs, similarity = pairs[:, similarity >= threshold], similarity[similarity >= threshold]
        merged = _merged(pairs, similarity, np.bincount(groups, minlength=len(groups)))
        groups, pairs = merged[groups], _distinct(merged[pairs])
    return _settled(vectors, groups, links, threshold)


def mean_vectors(vectors: csr_array, groups: np.ndarray, wanted: np.ndarray | None = None) -> csr_array:
    """Return each group's mean as the row of its number. `wanted` marks the members of those needed."""
    rows = np.arange(len(groups)) if wanted is None else np.flatnonzero(wanted)
    shares = (1 / np.bincount(groups)[groups[rows]]).astype(np.float32)
    centres = csr_array((shares, (groups[rows], rows)), shape=(len(groups), len(groups))) @ vectors
    centres.data[centres.data < _FAINT] = 0
    centres.eliminate_zeros()
    return centres


def products(left: csr_array, right: csr_array, pairs: np.ndarray) -> np.ndarray:
    """Return the dot product of each pair: a row of `left` and a row of `right`."""
    from govtext_core.explore.dot_products import dot_products  # numba is slow to import

    ones, others = ((rows.indptr, rows.indices, rows.data) for rows in (left, right))
    return dot_products(ones, others, np.ascontiguousarray(pairs), np.argsort(pairs[1]), left.shape[1])


def _links(vectors: csr_array) -> np.ndarray:
    """Among the rows that have a column, each is tied to the next two; a row keeps its strongest ties."""
    count, by_column = vectors.shape[0], vectors.tocsc().tocoo()
    rows, columns, weights = by_column.row, by_column.col, by_column.data
    ties = csr_array((count, count), dtype=np.float32)
    for gap in (1, 2):
        at = np.flatnonzero(columns[:-gap] == columns[gap:])
        ties += coo_array((weights[at] * weights[at + gap], (rows[at], rows[at + gap])), ties.shape).tocsr()
    ties = (ties + ties.T).tocsr()
    strongest = [
        ties.indices[start:end][np.argsort(-ties.data[start:end])[:_LINKS]]
        for start, end in pairwise(ties.indptr)
    ]
    sources = np.repeat(np.arange(count), np.minimum(np.diff(ties.indptr), _LINKS))
    return _distinct(np.array([sources, np.concatenate([sources[:0], *strongest])]))


def _distinct(pairs: np.ndarray) -> np.ndarray:
    low, high = np.sort(pairs[:, pairs[0] != pairs[1]], axis=0).astype(np.int64)
    return np.array(np.divmod(pd.unique(low << 32 | high), 2**32))


def _merged(pairs: np.ndarray, similarity: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return each group's new number. Of two that are each other's nearest, the smaller joins the larger.

    Others whose nearest is the larger join too, until it has doubled: so the rounds are few.
    """
    # Ties are broken at random, or a chain of identical messages would merge one pair a round.
    order = np.lexsort((np.random.default_rng(0).random(len(similarity)), -similarity))
    choices = pd.DataFrame({"group": pairs.T[order].ravel(), "best": pairs.T[order, ::-1].ravel()})
    group, best = choices.drop_duplicates("group").to_numpy().T
    numbers = np.arange(len(sizes))
    best_of = numbers.copy()
    best_of[group] = best
    standing = sizes * len(sizes) + numbers
    hosts = (best_of[best_of] == numbers) & (standing > standing[best_of])
    group, best = group[hosts[best]], best[hosts[best]]
    fits = pd.Series(sizes[group]).groupby(best).cumsum().to_numpy() <= sizes[best]
    numbers[group[fits]] = best[fits]
    return numbers


def _settled(vectors: csr_array, groups: np.ndarray, links: np.ndarray, threshold: float) -> np.ndarray:
    """An early merge can trap a row in a small group. Each moves to the linked group that suits it best."""
    rows = np.arange(len(groups))
    ends = np.hstack([links, links[::-1], [rows, rows]])
    row, group = pd.DataFrame({"row": ends[0], "group": groups[ends[1]]}).drop_duplicates().to_numpy().T
    sizes, own = np.bincount(groups)[group], groups[row] == group
    total = sizes * products(vectors, mean_vectors(vectors, groups), np.array([row, group]))
    gain = (total - own) - threshold * (sizes - own)  # a row does not count towards its own group
    order = np.lexsort((~own, -gain, row))
    return group[order][np.searchsorted(row[order], rows)]
