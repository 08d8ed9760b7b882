"""How well a link follows from the others, by ridge regression: the EASE of Steck (2019).

With X the links and G = XᵀX, the fitted links are H = X·G·(G + λI)⁻¹. For an unlinked pair, EASE
scores H over 1 − h, where h is the leverage of the target's column. The same H over the leverage
of the source's row is EASE of the transpose, so one inverse, on the smaller side, gives both.

A last score sums the cubed cosines between the target and the source's links, for the few that are
nearly its twins.
"""

import numpy as np
from scipy import linalg, sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.fitting.links import kernel_rows
from rhg_graph.prediction._path_kernels import LAYERS, sum_over_links

# λ, in links for each node. The regression of `predict` learns how to blend them.
_PENALTIES = np.geomspace(2, 32, LAYERS - 1)
# An inverse costs the cube of its size, so it takes only the nodes of most links.
_LEAST_NODES, _MOST_NODES, _LINKS_PER_NODE = 1_000, 4_000, 12
# Scores are crowded near 0, and this spreads them out.
_GAIN = 30.0


class Ridge:
    def __init__(self, links: sparse.csr_array, is_one_way: bool) -> None:
        edges = links.nnz // (2 - is_one_way)
        most = int(np.clip(edges // _LINKS_PER_NODE, _LEAST_NODES, _MOST_NODES))
        counts = [np.count_nonzero(links.sum(axis=axis)) for axis in (1, 0)]
        self._is_one_way, self._is_turned = is_one_way, bool(counts[0] < counts[1])
        links = links.T.tocsr() if self._is_turned else links
        core = np.argsort(-links.sum(axis=0), stable=True)[: min(most, *counts)]
        self._column = np.full(links.shape[1], -1)
        self._column[core] = np.arange(len(core))
        links = links[:, core]
        self._links, gram = kernel_rows(links), (links.T @ links).toarray()
        self._table = np.empty((*gram.shape, LAYERS), np.float32)
        penalties = np.maximum(_PENALTIES * edges / links.shape[0], 1)
        for at, penalty in enumerate(penalties):
            self._table[..., at] = _shrinking(gram, penalty)
        norms = np.sqrt(gram.diagonal())
        self._table[..., -1] = (gram / norms / norms[:, None]) ** 3 - np.eye(len(core))
        rows, columns = links.tocoo().coords
        fitted = self._fitted(rows, core[columns], False)
        # What each layer's sum is divided by, for each row of X and for each column.
        self._divisors = np.ones((2, LAYERS, links.shape[0]))
        residuals = [np.bincount(rows, 1 - each, links.shape[0]) for each in fitted[:-1]]
        self._divisors[0, :-1] -= residuals / penalties[:, None]
        self._divisors[1][:-1, core] -= self._table.diagonal()[:-1]
        self._divisors[:, -1] = 0.01
        self._divisors[1, -1, core] = self._table[..., -1].sum(axis=0)
        self._divisors = self._divisors.clip(min=1e-3)

    def features(self, first: Integers, second: Integers) -> list[Floats]:
        if self._is_one_way:
            ends = (second, first) if self._is_turned else (first, second)
            scores, is_known = self._scores(*ends, self._is_turned), self._column[ends[1]] >= 0
        else:
            # The fitted links are symmetric, but known only in the columns of the core.
            known = (self._column[first] >= 0) * 1.0 + (self._column[second] >= 0)
            both = self._scores(first, second, False) + self._scores(second, first, True)[::-1]
            scores, is_known = np.sort(both / np.maximum(known, 1), axis=0), known > 0
        scores = scores.reshape(2 * LAYERS, -1)
        return [1.0 * is_known, *scores, *np.arcsinh(_GAIN * scores)]

    def _scores(self, rows: Integers, columns: Integers, is_by_column: bool) -> Floats:
        divisors = np.array([self._divisors[0][:, rows], self._divisors[1][:, columns]])
        return self._fitted(rows, columns, is_by_column) / divisors

    def _fitted(self, rows: Integers, columns: Integers, is_by_column: bool) -> Floats:
        sums, ends = np.zeros((len(rows), LAYERS)), (rows.astype(np.int64), self._column[columns])
        sum_over_links(*self._links, self._table, *ends, is_by_column, sums)
        return sums.T


def _shrinking(gram: Floats, penalty: float) -> Floats:
    """G·(G + λI)⁻¹"""
    identity = np.eye(len(gram), dtype=gram.dtype)
    factor, _ = linalg.lapack.spotrf(gram + np.float32(penalty) * identity)
    upper, _ = linalg.lapack.spotri(factor, overwrite_c=True)
    return identity - np.float32(penalty) * (upper + np.triu(upper, 1).T)
