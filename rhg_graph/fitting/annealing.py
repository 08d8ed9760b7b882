"""Metropolis sweeps over the points of a network, and the laws that suit them.

The rows of the tree are cut into spans, the same on any number of threads. Within a sweep, a span
sees its own nodes where they now are, and all others where they were. So a seed fixes the result.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.fitting import _likelihood_kernels as kernels
from rhg_graph.fitting._likelihood_kernels import AXES, GROWN, SHRUNK, Law, Nodes, Scratch, Tree
from rhg_graph.fitting.network import Network
from rhg_graph.fitting.weights import with_weights_fitted
from rhg_graph.linalg.threads import spans, thread_map

MIN_TEMPERATURE, MAX_TEMPERATURE = 0.05, 2.0
# The precision of a Gaussian prior on each radius, about the one that its degree suggests.
_STIFFNESS = 0.1
_MOST_SPANS, _LEAST_SPAN = 64, 256
# A refit changes T by at most this factor, since the cells were opened to suit the old one.
_MOST_CHANGE = 1.5
# A list of sources is padded to whole vector registers.
_PADDING = 24


class Annealer:
    """`r` has a row for each role of the `network`. Only the nodes that are `free` move."""

    def __init__(
        self, network: Network, r: Floats, directions: Floats, law: Law, free: np.ndarray
    ) -> None:
        self.law, self._network, self._free = law, network, free
        self._links = [network.kernel_links(role) for role in range(len(r))]
        size, degrees = len(directions), network.degrees
        self._spans = spans(size, max(_LEAST_SPAN, -(-size // _MOST_SPANS)))
        self._is_present, self._is_leaf = degrees > 0, free & (degrees.sum(axis=0) == 1)
        self._usual = network.usual_radii(directions.shape[1])
        r = np.where(self._is_present, np.minimum(r, kernels.MAX_RADIUS), kernels.MAX_RADIUS)
        radial = np.stack([np.exp(r), np.exp(-r) * self._is_present], axis=-1)
        self._plant(np.dstack([radial, [directions] * len(r)]), np.arange(size))

    @property
    def temperature(self) -> float:
        return 0.5 / self.law.slope

    def polar(self) -> tuple[Floats, Floats]:
        """Each role's radii, and each node's unit direction."""
        places = self._places[:, 0, self._trees[0].row]
        return np.log(places[..., GROWN]), places[0, :, AXES:]

    def sweep(self, heat: float, random: np.random.Generator) -> None:
        """At heat 1 the points are drawn from their posterior, and near 0 they only improve."""
        trees, law, r = self._trees, self.law, self.polar()[0][self._is_present]
        usual = self._usual + (r.mean() - self._usual[self._is_present].mean())
        nodes = Nodes(usual, _STIFFNESS, float(np.median(r)), self._free, self._is_leaf)
        # The rows are long so that no two threads write to one line of the cache.
        states = random.integers(2**64, size=(len(self._spans), 16), dtype=np.uint64)

        def move(task: tuple[tuple[int, int], Integers]) -> None:
            span, state = task
            kernels.sweep(trees, law, nodes, *span, heat, state, self._scratch())

        thread_map(move, zip(self._spans, states, strict=True))
        self._plant(self._places[:, 1], trees[0].node)

    def refit(self) -> float:
        """Move the laws towards their best, and return the log-loss for each edge."""
        distance, edges, pairs = self._histogram()

        def loss(law: Floats) -> tuple[float, Floats]:
            radius, slope = law
            z = slope * (distance - radius)
            excess = edges - pairs * expit(-z)
            value = (edges * z + pairs * np.logaddexp(0, -z)).sum()
            return value, np.array([-slope * excess.sum(), (excess * (distance - radius)).sum()])

        radius, slope = self.law[:2]
        least = max(slope / _MOST_CHANGE, 0.5 / MAX_TEMPERATURE)
        most = min(slope * _MOST_CHANGE, 0.5 / MIN_TEMPERATURE)
        bounds = (0, 2 * kernels.MAX_RADIUS), (least, most)
        best = minimize(loss, (radius, slope), jac=True, bounds=bounds, method="SLSQP", tol=1e-8)
        self.law = self.law._replace(radius=float(best.x[0]), slope=float(best.x[1]))
        if self._network.bounds is not None:
            self.law = with_weights_fitted(self.law, *self._network.sample(*self.polar()))
        self._summarise()
        return float(best.fun)

    def _histogram(self) -> tuple[Floats, Floats, Floats]:
        """Distances, with the edges and the pairs that lie at each, as shares of all edges."""

        def count(span: tuple[int, int]) -> Floats:
            bins = np.zeros((2, int(2 * kernels.MAX_RADIUS + 1) * kernels.BINS_PER_UNIT))
            kernels.tally(
                self._trees[0], self._places[0, 0], self.law, *span, bins, self._scratch()
            )
            return bins

        bins = np.sum(thread_map(count, self._spans), axis=0)
        [used] = np.nonzero(bins.any(axis=0))
        edges, pairs = bins[:, used] / bins[0].sum()
        return used / kernels.BINS_PER_UNIT, edges, pairs

    def _plant(self, places: Floats, node: Integers) -> None:
        """One tree serves both roles. A node stands in it by the one that is nearer the origin."""
        order, end, row = np.arange(len(node)), np.empty_like(node), np.empty_like(node)
        inner = places[places[..., SHRUNK].argmax(axis=0), order]
        kernels.build(inner, order, end)
        places, node = places[:, order], node[order]
        places[..., AXES:] = inner[:, AXES:]
        row[node] = np.arange(len(node))
        self._places = np.ascontiguousarray(np.stack([places, places], axis=1))
        trees = [
            Tree(seen, np.empty((len(node), places.shape[2] + 4)), end, node, row, *links)
            for seen, links in zip(self._places[::-1], self._links, strict=True)
        ]
        self._trees = trees[0], trees[-1]
        self._summarise()

    def _summarise(self) -> None:
        for tree in self._trees[: len(self._links)]:
            kernels.summarise(tree.places[0], tree.end, self.law, tree.cells)

    def _scratch(self) -> Scratch:
        roles, _, size, width = self._places.shape
        links, sources = np.zeros((2, roles, width + 1, size + _PADDING), np.float32)
        listed, distance = np.zeros(roles, np.int64), np.zeros(size + _PADDING, np.float32)
        return Scratch(np.zeros((roles, 4, width)), links, sources, listed, distance)
