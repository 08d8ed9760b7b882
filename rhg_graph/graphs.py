"""What word graphs and random hyperbolic graphs have in common."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from rhg_graph.arrays import Floats, Integers

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class UndirectedGraph:
    """Nodes 0 … n−1. Edge e joins `source[e]` < `target[e]`, and appears once."""

    source: Integers
    target: Integers

    def __len__(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} nodes, {self.edge_count:,} edges>"

    @property
    def edge_count(self) -> int:
        return len(self.source)

    @property
    def mean_degree(self) -> float:
        return 2 * self.edge_count / len(self)

    def degrees(self) -> Integers:
        size = len(self)
        return np.bincount(self.source, minlength=size) + np.bincount(self.target, minlength=size)

    def adjacency(self, weights: Floats | None = None) -> "sparse.csr_array":
        """The symmetric matrix of `weights`, one for each edge; by default float32 ones."""
        from scipy import sparse

        if weights is None:
            weights = np.ones(self.edge_count, np.float32)
        upper = sparse.csr_array((weights, (self.source, self.target)), shape=(len(self),) * 2)
        return upper + upper.T
