"""The thesis's premise: that the word graph is scale-free and clustered, as an RHG is.

Tails are fitted after Clauset, Shalizi and Newman (2009).
"""

import warnings

import numpy as np
import powerlaw

from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import UndirectedGraph
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.linalg.triangles import clustering
from rhg_graph.thesis.findings import NetworkFigures, Tail

RIVALS = ("lognormal", "exponential")
_LEAST_NODES = 50
_LEAST_VALUES = 10
_STARTS = 60
# powerlaw would otherwise hold the exponent at or below 3, and so find what the thesis expects.
_RANGES = {"alpha": [1, None]}


def measure(graph: UndirectedGraph, *, with_tail: bool = True) -> NetworkFigures:
    triangles, degrees = clustering(graph), graph.degrees()
    return NetworkFigures(
        degrees=degrees,
        mean_clustering=triangles.mean,
        transitivity=triangles.transitivity,
        tail=fit_tail(degrees) if with_tail else None,
        model=graph.model if isinstance(graph, HyperbolicGraph) else None,
    )


def measure_rewired(graph: UndirectedGraph, *, seed: int) -> NetworkFigures:
    return measure(rewired(graph, np.random.default_rng(seed)), with_tail=False)


def fit_tail(degrees: Integers) -> Tail | None:
    """The fit whose start gives the least Kolmogorov distance; None if there is too little tail."""
    ordered = np.sort(degrees[degrees > 0])
    values = np.unique(ordered)
    if len(ordered) < _LEAST_NODES or len(values) < _LEAST_VALUES:
        return None
    # Trying every degree as the start, as powerlaw does, takes seconds on a dense graph.
    sizes = np.geomspace(_LEAST_NODES, len(ordered), _STARTS).round().astype(int)
    starts = np.unique(np.minimum(ordered[-sizes], values[-_LEAST_VALUES]))
    # Its optimiser warns whenever it tries a parameter that overflows.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        fits = [
            powerlaw.Fit(ordered, discrete=True, xmin=start, parameter_ranges=_RANGES, verbose=0)
            for start in starts
        ]
        fit = min(fits, key=lambda each: np.nan_to_num(each.power_law.D, nan=np.inf))
        rivals = {
            law: fit.distribution_compare("power_law", law, normalized_ratio=True) for law in RIVALS
        }
    if not np.isfinite([fit.power_law.alpha, *np.ravel(list(rivals.values()))]).all():
        return None
    return Tail(
        exponent=float(fit.power_law.alpha),
        error=float(fit.power_law.standard_err),
        start=int(fit.xmin),
        end=int(ordered[-1]),
        size=int(fit.n),
        rivals={law: (float(ratio), float(p)) for law, (ratio, p) in rivals.items()},
    )
