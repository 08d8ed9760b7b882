"""Sarkar's construction (2011): a tree in the Poincaré disc, with distortion at most 1 + ε.

Every edge gets one length τ, and the edges at a node share the full turn evenly. Distortion is the
largest ratio of disc distance to tree distance over the smallest. It falls as τ grows, but points
then crowd the boundary, where float64 cannot tell them apart. So it is measured on the very
coordinates returned, over all pairs, with an allowance for rounding.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.fitting._distortion_kernels import extremes
from rhg_graph.fitting.forests import Forest, centred, cut_at, tree_of
from rhg_graph.fitting.options import MAX_EPSILON, FitOptions
from rhg_graph.linalg.threads import thread_map

MAX_NODES = 200_000
# When no ε is asked for, the least that can be had is taken, unless it is above this.
DEFAULT_CEILING = 1.0
_LEAST_ROOM = 1e-14
_LONGEST_EDGE = 34.0
_SEARCH_PAIRS = 1e7
_PAIRS_PER_TASK = 5e7


def by_construction(
    graph: Graph, options: FitOptions, start: None, random: np.random.Generator
) -> tuple[Floats, dict[str, Any]]:
    """The shortest edges that meet `epsilon`; without it, the least distortion to be had."""
    tree, epsilon = tree_of(graph), options.epsilon
    if len(tree) > MAX_NODES:
        raise InputError(
            f"Sarkar's construction checks every pair, so it takes up to {MAX_NODES:,} nodes, "
            f"not {len(tree):,}. Use the method poincare."
        )
    bound = 1 + (DEFAULT_CEILING if epsilon is None else epsilon)
    with progress.stage("Placing the tree"):
        layout = _Layout(centred(tree))
        best = layout.best_length()
        lengths = [best]
        if epsilon is not None:
            shorter = np.linspace(min(1, best), best, 256).tolist()
            first = bisect_left(shorter, True, key=lambda tau: layout.distortion(tau) <= bound)
            lengths = [*shorter[first : first + 1], best]
        for length in lengths:
            if (distortion := layout.distortion(length, every_pair=True)) <= bound:
                return layout.place(length), {"distortion": distortion, "edge_length": length}
        raise _out_of_reach(tree, bound, distortion)


@dataclass(frozen=True, eq=False)
class _Layout:
    tree: Forest

    @cached_property
    def turns(self) -> np.ndarray:
        """Each node's direction from its parent, as a rotation of the way the parent came."""
        parent = self.tree.parent
        order = np.lexsort((-self.tree.sizes, parent))
        rank = np.empty(len(parent), np.int64)
        rank[order] = np.arange(len(parent)) - np.searchsorted(parent[order], parent[order])
        children = np.bincount(parent + 1)[parent + 1]
        # Sharp turns shorten paths, so the largest subtrees go most nearly straight on.
        slot = (children + 1) // 2 + np.where(rank % 2, 1, -1) * ((rank + 1) // 2)
        return -np.exp(2j * np.pi * slot / (children + (self.tree.depth > 1)))

    def place(self, length: float) -> Floats:
        """Map the origin to each parent z by w ↦ (w + z)/(1 + z̄w), and its children with it."""
        size, reach = len(self.tree), math.tanh(length / 2)
        point, heading, room = np.zeros(size, complex), np.ones(size, complex), np.ones(size)
        for level in self.tree.levels[1:]:
            above = self.tree.parent[level]
            direction = heading[above] * self.turns[level]
            divisor = 1 + point[above].conj() * reach * direction
            # 1 − |z|² is carried along, as computing it from z would lose its digits.
            point[level] = point[above] + room[above] * reach * direction / divisor
            room[level] = room[above] / (math.cosh(length / 2) * np.abs(divisor)) ** 2
            heading[level] = direction * divisor.conj() / divisor
        return np.column_stack([point.real, point.imag])

    def best_length(self) -> float:
        lengths = np.geomspace(_LONGEST_EDGE / 2 / len(self.tree.levels), _LONGEST_EDGE, 4096)
        first_unfit = bisect_left(lengths.tolist(), True, key=lambda tau: not self._fits(tau))
        longest = lengths[max(first_unfit - 1, 0)]
        return min((longest * np.linspace(1, 0.7, 11)).tolist(), key=self.distortion)

    def distortion(self, length: float, *, every_pair: bool = False) -> float:
        """Without `every_pair`, a large tree is judged from a sample of its nodes."""
        size, places = len(self.tree), self.tree.places
        order = np.argsort(places)
        points = self.place(length)[order]
        room = 1 - np.vecdot(points, points)
        if not room.min() >= _LEAST_ROOM:
            return math.inf
        parent = np.append(-1, places[self.tree.parent[order[1:]]])
        sources = np.arange(size)
        if not every_pair:
            sources = np.random.default_rng(0).permutation(size)[: int(2 * _SEARCH_PAIRS / size)]
        longest = 2 * len(self.tree.levels)

        def measure(part: Integers) -> tuple[Floats, Floats]:
            least, most = np.full(longest, np.inf), np.zeros(longest)
            extremes(points, 1 / room, parent, part, np.empty(size, np.int32), least, most)
            return least, most

        parts = np.array_split(sources, math.ceil(len(sources) * size / _PAIRS_PER_TASK))
        lows, highs = zip(*thread_map(measure, parts), strict=True)
        hops = np.flatnonzero(np.isfinite(np.min(lows, axis=0)))
        rounding = 2 * np.finfo(float).eps / room.min()
        shrunk = ((_distance(np.min(lows, axis=0)[hops]) - rounding) / hops).min()
        stretched = ((_distance(np.max(highs, axis=0)[hops]) + rounding) / hops).max()
        return float(stretched / shrunk) if shrunk > 0 else math.inf

    def _fits(self, length: float) -> bool:
        with np.errstate(all="ignore"):
            points = self.place(length)
            return bool((1 - np.vecdot(points, points) >= _LEAST_ROOM).all())


def _distance(sinh_squared: Floats) -> Floats:
    return 2 * np.arcsinh(np.sqrt(sinh_squared))


def _out_of_reach(tree: Forest, bound: float, least: float) -> InputError:
    def fails(depth: int) -> bool:
        layout = _Layout(centred(cut_at(tree, depth)))
        return layout.distortion(layout.best_length(), every_pair=True) > bound

    height = len(tree.levels) - 1
    depth = bisect_left(range(1, height), True, key=fails)
    ways = [f"cut it to depth {depth:,}"] if depth else []
    if least - 1 < MAX_EPSILON / 2:
        unit = 10.0 ** (math.floor(math.log10(least - 1)) - 1)
        enough = float(f"{(math.floor((least - 1) / unit) + 1) * unit:.2g}")
        ways.append(f"use {argument('epsilon', enough)}")
    return InputError(
        f"Float64 coordinates cannot hold this tree, of depth {height:,}, within an epsilon of "
        f"{bound - 1:g}. {', or '.join([*ways, 'use the method poincare']).capitalize()}."
    )
