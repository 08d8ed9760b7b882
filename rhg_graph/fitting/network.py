"""Any graph as the likelihood map reads it: links, which may lead one way, and have weights."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import (
    Graph,
    NeighbourGraph,
    WordGraph,
    edges_among,
    strengths,
    undirected,
)
from rhg_graph.core.points import Points
from rhg_graph.fitting._likelihood_kernels import MAX_RADIUS
from rhg_graph.fitting.links import kernel_rows
from rhg_graph.fitting.weights import bounds_of
from rhg_graph.hyperbolic.geometry import distances

# The least radius at which the greatest hub starts.
_INMOST = 5.0
# So many edges fix the three numbers of the weights' law.
_SAMPLE = 5_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Network:
    """Edge e leads from `ends[0, e]` to `ends[1, e]`, and back too unless it `is_one_way`.

    It is there by its `share`. `bounds` place its weight among all, and `pull` is what it counts
    for when communities are sought.
    """

    size: int
    ends: Integers
    is_one_way: bool
    share: Floats
    pull: Floats
    bounds: Floats | None = None

    @classmethod
    def of(cls, graph: Graph) -> "Network":
        """Among vectors, mutual neighbours count double, and copies have no links."""
        if isinstance(graph, NeighbourGraph):
            upper = sparse.triu(graph.shares()).tocoo()
            ends, share, pull = np.array(upper.coords), upper.data, np.ones(upper.nnz)
            return cls(size=len(graph), ends=ends, is_one_way=False, share=share, pull=pull)
        graph = graph if isinstance(graph, WordGraph) else undirected(graph)
        return cls(
            size=len(graph),
            ends=np.array(graph.arcs()),
            is_one_way=graph.is_one_way,
            share=np.ones(graph.edge_count, np.float32),
            pull=strengths(graph.pmi) if graph.is_weighted else np.ones(graph.edge_count),
            bounds=bounds_of(graph.pmi) if graph.is_weighted else None,
        )

    def among(self, nodes: Integers) -> "Network":
        """The edges between `nodes`, which are numbered in that order."""
        kept, ends = edges_among(self.ends, self.size, nodes)
        bounds = None if self.bounds is None else self.bounds[:, kept]
        edges = {"share": self.share[kept], "pull": self.pull[kept], "bounds": bounds}
        return replace(self, size=len(nodes), ends=ends, **edges)

    @cached_property
    def degrees(self) -> Integers:
        """A row for each role."""
        each = np.array([np.bincount(end, minlength=self.size) for end in self.ends])
        return each if self.is_one_way else each.sum(axis=0, keepdims=True)

    def adjacency(self) -> sparse.csr_array:
        """The symmetric matrix of the pulls."""
        links = sparse.csr_array((self.pull, tuple(self.ends)), shape=(self.size,) * 2)
        return links + links.T

    def kernel_links(self, role: int) -> tuple[Integers, Integers, Floats, Floats]:
        """A role's `start`, `target`, `share` and `bounds`, as a `Tree` holds them."""
        numbers = np.arange(1, len(self.share) + 1, dtype=np.int32)
        links = sparse.csr_array((numbers, tuple(self.ends)), shape=(self.size,) * 2)
        links = (links, links.T.tocsr())[role] if self.is_one_way else links + links.T
        edge = links.data - 1
        bounds = np.empty((2, 0)) if self.bounds is None else self.bounds[:, edge]
        return *kernel_rows(links), self.share[edge], np.ascontiguousarray(bounds, np.float32)

    def usual_radii(self, dim: int) -> Floats:
        """With `usual_reach` as R, they give each role about its degree, at T = ½."""
        inmost = max(_INMOST, -self._excess(dim))
        ratios = self.degrees.max() / np.maximum(self.degrees, 1)
        return np.minimum(inmost + 2 / (dim - 1) * np.log(ratios), MAX_RADIUS)

    def usual_reach(self, dim: int) -> float:
        return 2 * float(self.usual_radii(dim).min()) + self._excess(dim)

    def _excess(self, dim: int) -> float:
        # Moving every node outwards, and R by twice as much, leaves far pairs as likely as they
        # were. Sweeps are slow to make that move, so the start settles it.
        hub = float(self.degrees.max())
        return 2 / (dim - 1) * math.log(2 * hub**2 / self.degrees[0].sum()) - 2

    def sample(self, r: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """The bounds and the lengths of some edges."""
        assert self.bounds is not None
        some = slice(None, None, -(-len(self.share) // _SAMPLE))
        first, second = self.ends[:, some]
        ends = (
            points_at(r[0, first], directions[first]),
            points_at(r[-1, second], directions[second]),
        )
        return self.bounds[:, some], distances(*ends)


def points_at(r: Floats, directions: Floats, radii: Floats | None = None) -> Points:
    is_plane = directions.shape[1] == 2
    return Points(
        r, np.arctan2(*directions.T[::-1]) % (2 * np.pi) if is_plane else directions, radii
    )
