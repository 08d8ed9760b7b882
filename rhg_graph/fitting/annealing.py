"""Metropolis sweeps over the points of a network, and the R and T that suit them.

The rows of the tree are cut into spans, the same on any number of threads. Within a sweep, a span
sees its own nodes where they now are, and all others where they were. So a seed fixes the result.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.fitting import _likelihood_kernels as kernels
from rhg_graph.fitting._likelihood_kernels import AXES, GROWN, Law, Tree
from rhg_graph.linalg.threads import spans, thread_map

MIN_TEMPERATURE, MAX_TEMPERATURE = 0.05, 2.0
_TOLERANCE = 0.05
# The precision of a Gaussian prior on each radius, about the one that its degree suggests.
_STIFFNESS = 0.1
_MOST_SPANS, _LEAST_SPAN = 64, 256
# A refit changes T by at most this factor, since the cells were opened to suit the old one.
_MOST_CHANGE = 1.5
# A list of sources is padded to whole vector registers.
_PADDING = 24


class Annealer:
    def __init__(
        self, adjacency: sparse.csr_array, r: Floats, directions: Floats, radius: float
    ) -> None:
        self.law = Law(radius, 1.0, _TOLERANCE)
        start, target = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.int32)
        self._links = start, target, adjacency.data.astype(np.float32)
        self._spans = spans(len(r), max(_LEAST_SPAN, -(-len(r) // _MOST_SPANS)))
        self._usual = r
        self._plant(np.column_stack([np.exp(r), np.exp(-r), directions]), np.arange(len(r)))

    @property
    def temperature(self) -> float:
        return 0.5 / self.law.slope

    def polar(self) -> tuple[Floats, Floats]:
        """Each node's radius and unit direction."""
        places = self._tree.places[0, self._tree.row]
        return np.log(places[:, GROWN]), places[:, AXES:]

    def sweep(self, heat: float, random: np.random.Generator) -> None:
        """At heat 1 the points are drawn from their posterior, and near 0 they only improve."""
        tree, law, r = self._tree, self.law, np.log(self._tree.places[0, :, GROWN])
        usual, rim = self._usual + (r.mean() - self._usual.mean()), float(np.median(r))
        # The rows are long so that no two threads write to one line of the cache.
        states = random.integers(2**64, size=(len(self._spans), 16), dtype=np.uint64)

        def move(task: tuple[tuple[int, int], Integers]) -> None:
            span, state = task
            kernels.sweep(tree, law, *span, heat, usual, _STIFFNESS, rim, state, *self._scratch())

        thread_map(move, zip(self._spans, states, strict=True))
        self._plant(tree.places[1], tree.node)

    def refit(self) -> float:
        """Move R and T towards their best, and return the log-loss for each edge."""
        distance, edges, pairs = self._histogram()

        def loss(law: Floats) -> tuple[float, Floats]:
            radius, slope = law
            z = slope * (distance - radius)
            excess = edges - pairs * expit(-z)
            value = (edges * z + pairs * np.logaddexp(0, -z)).sum()
            return value, np.array([-slope * excess.sum(), (excess * (distance - radius)).sum()])

        radius, slope, _ = self.law
        least = max(slope / _MOST_CHANGE, 0.5 / MAX_TEMPERATURE)
        most = min(slope * _MOST_CHANGE, 0.5 / MIN_TEMPERATURE)
        bounds = (0, 2 * kernels.MAX_RADIUS), (least, most)
        best = minimize(loss, (radius, slope), jac=True, bounds=bounds, method="SLSQP", tol=1e-8)
        self.law = Law(float(best.x[0]), float(best.x[1]), _TOLERANCE)
        kernels.summarise(self._tree.places[0], self._tree.end, self.law, self._tree.cells)
        return float(best.fun)

    def _histogram(self) -> tuple[Floats, Floats, Floats]:
        """Distances, with the edges and the pairs that lie at each, as shares of all edges."""

        def count(span: tuple[int, int]) -> Floats:
            bins = np.zeros((2, int(2 * kernels.MAX_RADIUS + 1) * kernels.BINS_PER_UNIT))
            kernels.tally(self._tree, self.law, *span, bins, *self._scratch())
            return bins

        bins = np.sum(thread_map(count, self._spans), axis=0)
        [used] = np.nonzero(bins.any(axis=0))
        edges, pairs = bins[:, used] / bins[0].sum()
        return used / kernels.BINS_PER_UNIT, edges, pairs

    def _plant(self, places: Floats, node: Integers) -> None:
        end, row = np.empty_like(node), np.empty_like(node)
        kernels.build(places, node, end)
        row[node] = np.arange(len(node))
        cells = np.empty((len(node), places.shape[1] + 4))
        kernels.summarise(places, end, self.law, cells)
        self._tree = Tree(np.stack([places, places]), cells, end, node, row, *self._links)

    def _scratch(self) -> tuple[Floats, Floats, Floats, Floats]:
        _, size, width = self._tree.places.shape
        links, sources = np.zeros((2, width + 1, size + _PADDING), np.float32)
        return np.zeros((4, width)), links, sources, np.zeros(size + _PADDING, np.float32)
