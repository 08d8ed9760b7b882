"""The RHG that goes with a given graph: as large and as dense, or more like it still.

R sets the mean degree, α the spread of degrees, and the temperature the clustering. For each
temperature tried, α and R come from theory, and the clustering from a graph that is drawn.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.graphs import UndirectedGraph, WordGraph
from rhg_graph.core.limits import check_seed
from rhg_graph.errors import InputError, RhgWarning, warn
from rhg_graph.hyperbolic.generate import hyperbolic_graph, warn_if_missed
from rhg_graph.hyperbolic.link_probability import link_probability, nodes
from rhg_graph.hyperbolic.model import MAX_RATE, MIN_RADIUS, MIN_RATE, DiscModel, HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.hyperbolic.radial_law import radial_pdf
from rhg_graph.hyperbolic.radius import expected_radius
from rhg_graph.linalg.triangles import clustering

_PROMISED_GAP = 0.03
_CLOSE_ENOUGH = 0.003
# The spread of degrees is given up only for a gap in clustering larger than this.
_GIVE_WAY = 0.01
# Past this, the angle has almost no say in who is joined, and R nears its limit.
_HOTTEST = 5.0
# Bounds on the steepness α·max(T, 1)/ζ, which is half of the degree exponent less one.
_FLATTEST, _STEEPEST = 0.3, 8.0
_STEEPNESS_GRID = np.array([_FLATTEST, 0.45, 0.6, 0.8, 1.2, 2.5, _STEEPEST])
_ORDER = 25
_MAX_TRIALS = 12


def disc_for(words: WordGraph, options: DiscOptions, *, seed: int) -> HyperbolicGraph:
    """An RHG with a point for each word and, unless a radius is given, their mean degree."""
    if not words.edge_count:
        raise InputError("The word graph has no edges, so there is nothing to match or embed.")
    if options.fit_model:
        return fit_model(words, zeta=options.zeta, seed=seed)
    with progress.stage(
        f"Throwing points {'on the disc' if options.space_dim == 2 else 'in the ball'}"
    ):
        return hyperbolic_graph(
            len(words),
            mean_degree=words.mean_degree if options.radius is None else None,
            radius=options.radius,
            alpha=options.alpha,
            zeta=options.zeta,
            temperature=options.temperature,
            space_dim=options.space_dim,
            seed=seed,
        )


def fit_model(graph: UndirectedGraph, *, zeta: float = 1.0, seed: int = 0) -> HyperbolicGraph:
    """An RHG with `graph`'s size, mean degree and mean clustering, and a like spread of degrees.

    Its `model` holds the chosen α, temperature and R. Where the clustering and the spread cannot
    both be had, the spread gives way. If the clustering is still more than 0.03 off, the nearest
    graph is returned with a warning. So is one whose temperature has reached the cap of 5.

    Args:
        graph: The `WordGraph` or `HyperbolicGraph` to resemble.
        zeta: The curvature is −zeta².
        seed: The seed of the points and of the edges.
    """
    if not isinstance(graph, UndirectedGraph):
        raise InputError(f"Give a WordGraph, not a {type(graph).__name__}: see from_edges.")
    if len(graph) < 3 or not graph.edge_count:
        raise InputError("Fitting a model needs a graph of at least three nodes and one edge.")
    with progress.stage("Fitting the hyperbolic model"), warnings.catch_warnings():
        # A trial that misses the mean degree is no news; the graph returned is checked below.
        warnings.simplefilter("ignore", RhgWarning)
        search = _Search(graph, DiscModel(radius=MIN_RADIUS, zeta=zeta).zeta, check_seed(seed))
        fitted, gap = search.run()
    warn_if_missed(fitted, graph.mean_degree)
    if abs(gap) > _PROMISED_GAP:
        warn(
            f"No random hyperbolic graph of this size and density was found with the mean "
            f"clustering {search.clustering:.3f}. Using the nearest, {search.clustering + gap:.3f}."
        )
    if math.isclose(fitted.model.temperature, _HOTTEST):
        warn(
            f"The temperature reached its cap of {_HOTTEST:g}, so it is no estimate: degrees alone "
            "give an RHG this much clustering. `geometry` tests whether the network is geometric."
        )
    return fitted


class _Search:
    def __init__(self, graph: UndirectedGraph, zeta: float, seed: int) -> None:
        self.n, self.edges, self.zeta, self.seed = len(graph), graph.edge_count, zeta, seed
        self.clustering = clustering(graph).mean
        self.spread = float(np.log1p(graph.degrees()).std())
        self._gaps: dict[tuple[float, float], float] = {}
        self._best: tuple[HyperbolicGraph, float]

    def run(self) -> tuple[HyperbolicGraph, float]:
        """The best graph drawn, and by how much its clustering is too high."""
        steepness = cache(self._steepness_for_spread)

        # Clustering is nearly linear in 1/(1 + T).
        def by_coldness(coldness: float) -> float:
            temperature = 1 / coldness - 1
            return self._gap(temperature, steepness(temperature))

        hottest = 1 / (1 + _HOTTEST)
        if by_coldness(1) < -_GIVE_WAY:
            self._vary_steepness(0, steepness(0))
        elif by_coldness(hottest) > _GIVE_WAY:
            self._vary_steepness(_HOTTEST, steepness(_HOTTEST))
        else:
            _find_zero(by_coldness, hottest, 1)
        return self._best

    def _vary_steepness(self, temperature: float, start: float) -> None:
        """Go outwards from `start`. Hubs raise the clustering until they leave others isolated."""

        def gap(log_ratio: float) -> float:
            return self._gap(temperature, start * math.exp(log_ratio))

        for log_ratio in sorted(np.log(_STEEPNESS_GRID / start), key=abs):
            if gap(log_ratio) * gap(0) <= 0:
                _find_zero(gap, 0, log_ratio)
                return

    def _shape(self, temperature: float, steepness: float) -> DiscModel:
        alpha = max(steepness * self.zeta / max(temperature, 1), MIN_RATE)
        return DiscModel(
            radius=MIN_RADIUS, alpha=min(alpha, MAX_RATE), zeta=self.zeta, temperature=temperature
        )

    def _gap(self, temperature: float, steepness: float) -> float:
        """The excess clustering of a graph drawn with these settings; 0 if close enough."""
        if (temperature, steepness) not in self._gaps:
            drawn = hyperbolic_graph(
                self.n,
                mean_degree=2 * self.edges / self.n,
                alpha=self._shape(temperature, steepness).alpha,
                zeta=self.zeta,
                temperature=temperature,
                seed=self.seed,
            )
            trial = drawn, clustering(drawn).mean - self.clustering
            if not self._gaps or self._badness(*trial) < self._badness(*self._best):
                self._best = trial
            self._gaps[temperature, steepness] = trial[1] if abs(trial[1]) > _CLOSE_ENOUGH else 0
        return self._gaps[temperature, steepness]

    def _badness(self, drawn: HyperbolicGraph, gap: float) -> tuple[float, float]:
        """The mean degree comes first."""
        return max(abs(drawn.edge_count / self.edges - 1), 0.01), abs(gap)

    def _steepness_for_spread(self, temperature: float) -> float:
        @cache
        def excess(log_steepness: float) -> float:
            shape = self._shape(temperature, math.exp(log_steepness))
            model = replace(shape, radius=expected_radius(self.n, self.edges, shape))
            return _expected_spread(self.n, model) - self.spread

        return math.exp(_find_zero(excess, math.log(_FLATTEST), math.log(_STEEPEST)))


def _expected_spread(n: int, model: DiscModel) -> float:
    """The standard deviation of log(1 + degree), each degree being binomial given the radius."""
    r, weights = nodes(0, model.radius, _ORDER)
    weights = weights * radial_pdf(r, model)
    chance = link_probability(r, model, _ORDER)
    degree = (n - 1) * chance
    centred = np.log1p(degree) - np.average(np.log1p(degree), weights=weights)
    noise = degree * (1 - chance) / (1 + degree) ** 2
    return math.sqrt(np.average(centred**2 + noise, weights=weights))


def _find_zero(function: Callable[[float], float], low: float, high: float) -> float:
    """A zero between `low` and `high`, or else the better end. `function` should be cached."""
    from scipy.optimize import brentq  # Slow to import, and a plain load does not need it.

    if function(low) * function(high) >= 0:
        return min(low, high, key=lambda end: abs(function(end)))
    return brentq(function, low, high, xtol=1e-3, maxiter=_MAX_TRIALS, disp=False)
