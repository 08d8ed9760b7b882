"""All pairs of a map's nodes, or a sample of them that is complete where links are likely.

The nodes stand in a ring, in the order of their angles. Every pair is then a node and an offset of
at most half the ring, either way round if the pairs are ordered. Small offsets are all taken. The
rest are cut into ever longer runs, and one offset drawn from each stands for its run. Sums over
pairs are therefore unbiased.
"""

from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Integers
from rhg_graph.core.points import Points


@dataclass(frozen=True, eq=False)
class Ring:
    """Node `order[i]` stands at i, and node u at `place[u]`. Each of the `offsets` has a weight."""

    order: Integers
    place: Integers
    offsets: Integers
    weights: Integers
    is_ordered: bool

    @classmethod
    def of(
        cls, points: Points, offsets: int, random: np.random.Generator, *, is_ordered: bool = False
    ) -> "Ring":
        """A ring with at most so many offsets each way."""
        bearing, half = points.bearing, len(points) // 2
        angle = bearing if bearing.ndim == 1 else np.arctan2(bearing[:, -1], bearing[:, 0])
        order = np.argsort(angle % (2 * np.pi), stable=True)
        bounds = np.arange(1, min(half, offsets) + 2)
        if offsets < half:
            growing = np.geomspace(1, half + 1 - offsets, offsets + 1).round().astype(np.int64)
            bounds += growing - 1
        drawn, weights = random.integers(bounds[:-1], bounds[1:]), np.diff(bounds)
        if is_ordered:
            back = 2 * drawn < len(points)
            drawn, weights = np.r_[drawn, len(points) - drawn[back]], np.r_[weights, weights[back]]
        return cls(order, np.argsort(order), drawn, weights, is_ordered)

    @property
    def is_whole(self) -> bool:
        return bool((self.weights == 1).all())

    def leads(self, first: Integers, second: Integers) -> np.ndarray:
        """Whether the pair is `first` and an offset. Of an unordered one's ends, just one is."""
        size, gap = len(self.order), self.place[second] - self.place[first]
        twice = 2 * (gap % size)
        return (gap != 0) & (self.is_ordered | (twice < size) | ((twice == size) & (gap > 0)))

    def weight(self, first: Integers, second: Integers) -> Integers:
        """How many pairs each of these stands for; 0 if it is not in the sample."""
        size, gap = len(self.order), np.abs(self.place[second] - self.place[first])
        by_offset = np.zeros(size, np.int64)
        by_offset[self.offsets] = self.weights
        return by_offset[np.minimum(gap, size - gap)]

    def pairs_from(self, nodes: Integers) -> tuple[Integers, Integers, Integers]:
        """The sample's pairs that these nodes lead, and their weights."""
        first = np.repeat(nodes, len(self.offsets))
        second = self.order[(self.place[nodes, None] + self.offsets).ravel() % len(self.order)]
        kept = self.leads(first, second)
        return first[kept], second[kept], np.tile(self.weights, len(nodes))[kept]
