"""What a network and its map say of a pair that is not linked, a block of pairs at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import TypeVar

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph, strengths, undirected
from rhg_graph.core.points import Points
from rhg_graph.evaluation.log_loss import log_loss
from rhg_graph.evaluation.ring import Ring
from rhg_graph.hyperbolic.geometry import in_half_space
from rhg_graph.linalg.threads import map_in_order, one_blas_thread, thread_count
from rhg_graph.prediction.paths import Paths
from rhg_graph.prediction.ridge import Ridge

Result = TypeVar("Result")

_LEAST_OFFSETS = 48
_BLOCK = 1 << 15


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each pair stands for `weight` pairs. `paths` has the four rows of the first kind of path."""

    first: Integers
    second: Integers
    weight: Floats
    paths: Floats

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: np.ndarray) -> "Pairs":
        return Pairs(*(getattr(self, each.name)[..., rows] for each in fields(self)))

    @property
    def is_linked(self) -> np.ndarray:
        return self.paths[3] > 0


class Signals:
    """A pair is ordered if the graph is directed. Across two sides, it leads from the first."""

    def __init__(self, graph: WordGraph, points: Points, random: np.random.Generator) -> None:
        self.graph, self.points, self.degrees = graph, points, graph.degrees()
        links = graph.links()
        self._rows = in_half_space(points.leaving), in_half_space(points.arriving)
        self._law, self._ridge = log_loss(graph, points, random), Ridge(links, graph.is_one_way)
        self.links_out, self.links_in = (
            np.diff(links.indptr),
            np.bincount(links.indices, None, len(graph)),
        )
        # The middle step goes against the links, from a node to those that link as it does.
        self.paths = [Paths(links, links.T, links)]
        self._of_ends = [np.log(np.maximum([self.links_out, self.links_in], 0.5))]
        if graph.is_directed:
            either = undirected(graph).adjacency()
            self.paths += [Paths(links, links, links), Paths(either, either, either)]
            self._of_ends.append(self._of_ends[0][::-1])
        if graph.is_weighted:
            heavy = graph.links(strengths(graph.pmi))
            self.paths.append(Paths(heavy, heavy.T, heavy))
            self._of_ends.append(np.log(np.maximum([heavy.sum(axis=1), heavy.sum(axis=0)], 0.01)))

    def pairs(self, first: Integers, second: Integers, weight: Floats | None = None) -> Pairs:
        """It is quickest if those with the same `first` are together."""
        weight = np.ones(len(first)) if weight is None else weight
        return Pairs(first, second, weight, self.paths[0].between(first, second))

    def resource_allocation(self, pairs: Pairs) -> Floats:
        """Of Zhou, Lü and Zhang (2009), and rounded so that equal sums tie.

        Two sides share no neighbour, so there the paths have three edges.
        """
        paths = self.paths[self.graph.is_directed]
        is_known = paths is self.paths[0] and paths.is_exact
        found = pairs.paths if is_known else paths.between(pairs.first, pairs.second, exact=True)
        return found[0 if self.graph.sides is None else 2].round(12)

    def degree_product(self, pairs: Pairs) -> Floats:
        return 1.0 * self.links_out[pairs.first] * self.links_in[pairs.second]

    def distances(self, pairs: Pairs) -> Floats:
        first, second = self._rows[0].take(pairs.first, 0), self._rows[1].take(pairs.second, 0)
        apart = first - second
        key = np.einsum("ij,ij->i", apart, apart) / (4 * first[:, -1] * second[:, -1])
        return 2 * np.arcsinh(np.sqrt(key))

    def features(self, pairs: Pairs) -> Floats:
        """A row for each pair. How many columns there are depends on what the graph has."""
        radius, temperature = self._law.radius, self._law.temperature
        odds, ends = np.zeros(len(pairs)), (pairs.first, pairs.second)
        if radius is not None and temperature is not None:
            odds = (radius - self.distances(pairs)) / (2 * temperature)
        columns = [odds, np.arcsinh(odds / 2), *self._ridge.features(*ends)]
        for sizes in self._of_ends:
            a, b = sizes[0, pairs.first], sizes[1, pairs.second]
            a, b = (a, b) if self.graph.is_one_way else (np.minimum(a, b), np.maximum(a, b))
            columns += [a, b, a * b, a * a, b * b]
        found = [pairs.paths, *(paths.between(*ends) for paths in self.paths[1:])]
        for two, shared, three, _ in found:
            for paths in (two, three):
                columns += [paths > 0, np.log(np.where(paths > 0, paths, 1)), np.log1p(paths)]
            columns.append(np.log(np.maximum(shared, 1)))
        if self.graph.is_directed:
            columns.append(found[2][3])  # The link the other way.
        return np.array(columns).T

    def may_link(self, first: Integers | int, second: Integers) -> np.ndarray:
        sides = self.graph.sides
        return np.not_equal(first, second) if sides is None else sides[first] != sides[second]

    @property
    def leaders(self) -> np.ndarray:
        """Whether each node can be the first of a pair."""
        sides = self.graph.sides
        return np.ones(len(self.graph), bool) if sides is None else ~sides | self.graph.is_directed

    def offsets_for(self, most: float) -> int:
        """How far round a `Ring` so many pairs reach."""
        return max(_LEAST_OFFSETS, int(most / self.leaders.sum() / (1 + self.graph.is_one_way)))

    def scan(
        self,
        job: Callable[[Pairs], Result],
        most: float,
        random: np.random.Generator,
        *,
        from_every_node: bool = False,
    ) -> Iterator[Result]:
        """`job` of each block of the unlinked pairs, or of about `most` that stand for them all.

        The sample is a `Ring`'s, with every pair that stands out. If that is still too many, only
        some nodes lead pairs, those of high degree above all.
        """
        ring = Ring.of(
            self.points, self.offsets_for(most), random, is_ordered=self.graph.is_one_way
        )
        chance, size = 1.0 * self.leaders, len(self.points)
        if (
            not (from_every_node or ring.is_whole)
            and (total := chance.sum() * _LEAST_OFFSETS) > most
        ):
            chance *= (1 + self.degrees / self.degrees[self.leaders].mean()) * most / (2 * total)
        leaders = ring.order[random.random(size) < chance[ring.order]]
        strong = (_HubPairs if self.graph.is_one_way else _ClosePairs)(self, leaders, most)

        def block(nodes: Integers) -> tuple[int, Result]:
            first, second, weight = ring.pairs_from(nodes)
            listed = np.empty((2, 0), np.int64) if ring.is_whole else strong.listed(nodes)
            listed = listed[:, ring.leads(*listed)]
            first, second = np.concatenate([listed, [first, second]], axis=1)
            weight = np.r_[np.ones(listed.shape[1]), weight] / np.minimum(chance[first], 1)
            order = np.argsort(first, stable=True)
            order = order[self.may_link(first[order], second[order])]
            pairs = self.pairs(first[order], second[order], weight[order])
            is_first_listing = ring.is_whole or (order < listed.shape[1]) | ~strong.holds(pairs)
            return len(nodes), job(pairs[is_first_listing & ~pairs.is_linked])

        load = np.cumsum(strong.room[leaders] * (not ring.is_whole) + len(ring.offsets)) // _BLOCK
        blocks = np.split(leaders, np.flatnonzero(np.diff(load)) + 1)
        threads = thread_count()
        with one_blas_thread(), progress.stage("Scoring pairs", len(leaders)) as advance:
            for done, result in map_in_order(block, blocks, threads=threads, ahead=threads):
                advance(done)
                yield result


class _ClosePairs:
    """Those whose paths of two edges are heavy. A node's weigh its degree in all."""

    def __init__(self, signals: Signals, leaders: Integers, most: float) -> None:
        self._paths, self._least = signals.paths[0], signals.degrees[leaders].sum() / (2 * most)
        bound = signals.degrees / max(self._least, 1e-30) + 1
        self.room = np.minimum(bound, len(bound)).astype(np.int64)

    def listed(self, nodes: Integers) -> Integers:
        return self._paths.strong(nodes, self._least, int(self.room[nodes].sum()))

    def holds(self, pairs: Pairs) -> np.ndarray:
        return pairs.paths[0] >= self._least


class _HubPairs:
    """Those that lead from many links out to many links in."""

    def __init__(self, signals: Signals, leaders: Integers, most: float) -> None:
        self._order = np.argsort(-signals.links_in, stable=True)
        self._rank, falling = np.argsort(self._order), -signals.links_in[self._order]
        least = 1.0
        while True:
            self.room = np.searchsorted(
                falling, -least / np.maximum(signals.links_out, 1e-9), "right"
            )
            if self.room[leaders].sum() <= most:
                break
            least *= 1.5

    def listed(self, nodes: Integers) -> Integers:
        counts = self.room[nodes]
        ranks = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.array([np.repeat(nodes, counts), self._order[ranks]])

    def holds(self, pairs: Pairs) -> np.ndarray:
        return self._rank[pairs.second] < self.room[pairs.first]
