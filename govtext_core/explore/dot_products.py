"""Dot products of chosen pairs of sparse rows. SciPy would first copy both rows for every pair."""

import numba
import numpy as np

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR matrix's indptr, indices and data


@numba.njit(cache=True, nogil=True)
def dot_products(left: Rows, right: Rows, pairs: np.ndarray, order: np.ndarray, width: int) -> np.ndarray:
    """`order` brings together the pairs that share a row of `right`, which is then laid out only once."""
    (starts, columns, values), (right_starts, right_columns, right_values) = left, right
    products, dense, laid_out = np.zeros(len(order), np.float32), np.zeros(width, np.float32), -1
    for pair in order:
        one, other = pairs[0, pair], pairs[1, pair]
        if other != laid_out:
            if laid_out >= 0:
                for at in range(right_starts[laid_out], right_starts[laid_out + 1]):
                    dense[right_columns[at]] = 0
            for at in range(right_starts[other], right_starts[other + 1]):
                dense[right_columns[at]] = right_values[at]
            laid_out = other
        for at in range(starts[one], starts[one + 1]):
            products[pair] += values[at] * dense[columns[at]]
    return products
