"""What a network and its map say of a pair that is not linked, a block of pairs at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import TypeVar

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.points import Points
from rhg_graph.evaluation.log_loss import log_loss
from rhg_graph.evaluation.ring import Ring
from rhg_graph.fitting.links import kernel_rows
from rhg_graph.hyperbolic.geometry import in_half_space
from rhg_graph.linalg.threads import map_in_order, one_blas_thread, thread_count
from rhg_graph.prediction._path_kernels import list_strong, weigh_paths

Result = TypeVar("Result")

# Paths of two edges in all. Beyond this, those through the largest hubs, the lightest, are skipped.
_MOST_PATHS = 2e9
_LEAST_OFFSETS = 48
_BLOCK = 1 << 17


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each pair stands for `weight` pairs, and has the weight of its paths of two and three edges.

    A path weighs the product of 1/degree over its inner nodes, so `two` is the index of resource
    allocation (Zhou, Lü and Zhang, 2009). `shared` counts the common neighbours.
    """

    first: Integers
    second: Integers
    weight: Floats
    two: Floats
    shared: Floats
    three: Floats
    linked: Floats

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: np.ndarray) -> "Pairs":
        return Pairs(*(getattr(self, each.name)[rows] for each in fields(self)))


class Signals:
    def __init__(self, graph: WordGraph, points: Points, random: np.random.Generator) -> None:
        self.points, self.degrees = points, graph.degrees()
        self._links = kernel_rows(graph.adjacency())
        self._rows, self._law = in_half_space(points), log_loss(graph, points, random)
        self._log_degrees = np.log(np.maximum(self.degrees, 1))
        self._every_share = 1 / np.maximum(self.degrees, 1)
        ascending = np.sort(self.degrees)
        largest = ascending[np.cumsum(ascending**2.0) <= _MOST_PATHS].max(initial=0)
        self._share = np.where(self.degrees <= largest, self._every_share, 0)

    def pairs(self, first: Integers, second: Integers, weight: Floats | None = None) -> Pairs:
        """It is quickest if those with the same `first` are together."""
        weight = np.ones(len(first)) if weight is None else weight
        return Pairs(first, second, weight, *self._paths(first, second, self._share))

    def resource_allocation(self, pairs: Pairs) -> Floats:
        """With no hub skipped, and rounded so that equal sums tie."""
        if self._share.all():
            return pairs.two.round(12)
        return self._paths(pairs.first, pairs.second, self._every_share)[0].round(12)

    def distances(self, pairs: Pairs) -> Floats:
        first, second = (self._rows.take(end, axis=0) for end in (pairs.first, pairs.second))
        apart = first - second
        key = np.einsum("ij,ij->i", apart, apart) / (4 * first[:, -1] * second[:, -1])
        return 2 * np.arcsinh(np.sqrt(key))

    def features(self, pairs: Pairs) -> Floats:
        """A column for each of FEATURES."""
        radius, temperature = self._law.radius, self._law.temperature
        odds = np.zeros(len(pairs))
        if radius is not None and temperature is not None:
            odds = (radius - self.distances(pairs)) / (2 * temperature)
        ends = self._log_degrees[pairs.first], self._log_degrees[pairs.second]
        columns = [odds, np.arcsinh(odds / 2), np.minimum(*ends), np.maximum(*ends)]
        for paths in (pairs.two, pairs.three):
            columns += [paths > 0, np.log(np.where(paths > 0, paths, 1)), np.log1p(paths)]
        return np.array([*columns, np.log(np.maximum(pairs.shared, 1))]).T

    def scan(
        self,
        job: Callable[[Pairs], Result],
        most: float,
        random: np.random.Generator,
        *,
        from_every_node: bool = False,
    ) -> Iterator[Result]:
        """`job` of each block of the unlinked pairs, or of about `most` that stand for them all.

        The sample is a `Ring`'s, with every pair whose paths of two edges are heavy. If that is
        still too many, only some nodes lead pairs, those of high degree above all.
        """
        size = len(self.points)
        ring = Ring.of(self.points, max(_LEAST_OFFSETS, int(most / size)), random)
        chance = np.ones(size)
        if not (from_every_node or ring.is_whole) and size * _LEAST_OFFSETS > most:
            chance = (1 + self.degrees / self.degrees.mean()) * most / (2 * size * _LEAST_OFFSETS)
        leaders = ring.order[random.random(size) < chance[ring.order]]
        # A node's paths of two edges weigh its degree in all, which bounds the heavy pairs.
        heavy = np.inf if ring.is_whole else self.degrees[leaders].sum() / (2 * most)
        room = np.minimum(self.degrees / heavy + 1, size).astype(np.int64)

        def block(nodes: Integers) -> tuple[int, Result]:
            first, second, weight = ring.pairs_from(nodes)
            strong = self._strong(nodes, heavy, room[nodes].sum())
            strong = strong[:, ring.leads(*strong)]
            first, second = np.concatenate([strong, [first, second]], axis=1)
            weight = np.r_[np.ones(strong.shape[1]), weight] / np.minimum(chance[first], 1)
            order = np.argsort(first, stable=True)
            pairs = self.pairs(first[order], second[order], weight[order])
            is_first_listing = (order < strong.shape[1]) | (pairs.two < heavy)
            return len(nodes), job(pairs[is_first_listing & (pairs.linked == 0)])

        load = np.cumsum(room[leaders] + len(ring.offsets)) // _BLOCK
        blocks = np.split(leaders, np.flatnonzero(np.diff(load)) + 1)
        threads = thread_count()
        with one_blas_thread(), progress.stage("Scoring pairs", len(leaders)) as advance:
            for done, result in map_in_order(block, blocks, threads=threads, ahead=threads):
                advance(done)
                yield result

    def _paths(self, first: Integers, second: Integers, share: Floats) -> Floats:
        paths = np.empty((4, len(first)))
        first, second = np.array([first, second], np.int64)
        weigh_paths(*self._links, share, first, second, *self._scratch(), paths)
        return paths

    def _strong(self, nodes: Integers, least: float, room: int) -> Integers:
        pairs = np.empty((2, room), np.int64)
        if least == np.inf:
            return pairs[:, :0]
        found = list_strong(*self._links, self._share, nodes, least, *self._scratch(), pairs)
        return pairs[:, :found]

    def _scratch(self) -> tuple[Floats, Integers]:
        return np.zeros((len(self.points), 2)), np.empty(len(self.points) + 1, np.int32)
