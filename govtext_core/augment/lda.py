"""gensim's LDA, with its inner loop over all of a chunk's messages at once instead of one by one."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from gensim.matutils import dirichlet_expectation
from gensim.models import LdaModel
from scipy.sparse import csr_array


class Lda(LdaModel):
    def inference(
        self, chunk: Sequence[list[tuple[int, int]]], collect_sstats: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each message's amount of each topic, and each topic's uses of each term."""
        sizes = [len(bag) for bag in chunk]
        terms, counts = (
            np.fromiter(chain.from_iterable(chain.from_iterable(chunk)), np.int32).reshape(-1, 2).T
        )
        rows, by_term = np.arange(len(chunk)).repeat(sizes), np.ascontiguousarray(self.expElogbeta.T)
        cells = np.ones(len(terms), self.dtype), terms.copy(), np.cumsum([0, *sizes])
        ratios, weights = csr_array(cells, (len(chunk), self.num_terms)), by_term[terms]
        amounts = self.random_state.gamma(100, 0.01, (len(chunk), self.num_topics)).astype(self.dtype)

        def expect() -> np.ndarray:
            """Each message's mixture of topics; `ratios` become each count over what that mixture expects."""
            mixtures = np.exp(dirichlet_expectation(amounts))
            expected = np.einsum("nk,nk->n", mixtures.take(rows, axis=0), weights)
            ratios.data[:] = counts / (expected + np.finfo(self.dtype).eps)
            return mixtures

        for _ in range(self.iterations):
            amounts = self.alpha + expect() * (ratios @ by_term)
        mixtures = expect()
        return amounts, (ratios.T @ mixtures).T * self.expElogbeta
