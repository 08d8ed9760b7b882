"""How words value points, and trade them by auction, a block of words at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import UndirectedGraph
from rhg_graph.linalg.auction import best_assignment
from rhg_graph.linalg.threads import thread_map
from rhg_graph.matching.overlap import rank_correlation
from rhg_graph.vectors.disc_columns import assigned_vectors
from rhg_graph.vectors.neighbours import unit_rows
from rhg_graph.vectors.options import DEFAULT_DIM

# What each of some words would gain from each of some points.
Worth = Callable[[Integers, Integers], Floats]

# F is estimated from this many points' cosines, and tabled at this many levels between 0 and 1.
_PROBES, _LEVELS = 100, 2_048


@dataclass(frozen=True, eq=False)
class Market:
    """Word i holds `points[i]`, and values point p at `field[i]`·`features[p]`.

    The last column of each is about degrees. Trades change `points` in place.
    """

    field: Floats
    features: Floats
    points: Integers
    block_size: int

    def trade(self, order: Integers, further: Worth | None = None) -> None:
        """Cut the words, in this `order`, into blocks, and reassign the points within each."""

        def reassign(block: Integers) -> None:
            held = self.points[block]
            benefits = self.field[block] @ self.features[held].T
            if further is not None:
                benefits += further(block, held)
            self.points[block] = held[best_assignment(benefits, tolerance=1e-4)]

        thread_map(reassign, np.array_split(order, -(-len(order) // self.block_size)))

    def pull_hubs_inwards(self, degrees: Integers, point_degrees: Integers, wanted: float) -> None:
        """Weigh degrees more, if the rank correlation of the two is below that `wanted`.

        Ties may put that out of reach, and the weight would then grow until it drowned all else.
        """
        held = point_degrees[self.points[: len(degrees)]]
        found = rank_correlation(degrees, held)
        best = rank_correlation(np.sort(degrees), np.sort(held))
        if found is not None and best is not None:
            self.field[:, -1] *= np.clip(np.exp(5 * (min(wanted, best) - found)), 1, 3)


class Likeness:
    """Word i values point p at Σⱼ Kᵢⱼ·F(cos(p, pⱼ)), by `embed`'s default vectors for one disc.

    F is the share of all pairs of points that have a lower cosine. Most cosines are nearly 0, and
    without F it would not matter how a word's neighbours rank among those.
    """

    def __init__(
        self, kernel: sparse.csr_array, anchors: Integers, target: UndirectedGraph, points: Integers
    ) -> None:
        """Only the `anchors` pull, and only the `points` that are held may be traded."""
        self._kernel, self._anchors = kernel[:, anchors], anchors
        rows = unit_rows(assigned_vectors(target, points, DEFAULT_DIM))
        self._rows = np.zeros((len(target), rows.shape[1]), np.float32)
        self._rows[points] = rows
        cosines = np.sort(rows[:: len(rows) // _PROBES + 1] @ rows[anchors].T, axis=None)
        lower = cosines.searchsorted(np.linspace(-1, 1, 2 * _LEVELS + 1))
        self._shares = (lower / len(cosines)).astype(np.float32)

    def given(self, points: Integers) -> Worth:
        """The worth while the neighbours stay at these points."""
        neighbours = _LEVELS * self._rows[points[self._anchors]]

        def worth(words: Integers, offered: Integers) -> Floats:
            levels = neighbours @ self._rows[offered].T
            levels += _LEVELS
            return self._kernel[words] @ self._shares.take(levels.astype(np.int32), mode="clip")

        return worth
