"""How good a map of a graph is, by hyperbolic distance alone."""

import warnings
from dataclasses import asdict, dataclass

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.graphs import Graph, WordGraph, undirected
from rhg_graph.core.points import Points
from rhg_graph.errors import RhgWarning
from rhg_graph.evaluation.log_loss import LogLoss, log_loss
from rhg_graph.evaluation.routing import Routing, greedy_routing
from rhg_graph.fitting.options import FitOptions
from rhg_graph.hyperbolic.geometry import from_ball


@dataclass(frozen=True, kw_only=True)
class Measures(LogLoss, Routing):
    """Greedy routing and the log-loss."""


def measures(graph: Graph, points: Points, *, seed: int) -> Measures:
    """Edges count without their weights, and a hierarchy's in both directions."""
    network = graph if isinstance(graph, WordGraph) else undirected(graph)
    routing, sampling = np.random.default_rng(seed).spawn(2)
    with progress.stage("Measuring the map"):
        return Measures(
            **asdict(greedy_routing(network, points, routing)),
            **asdict(log_loss(network, points, sampling)),
        )


def trial_map(graph: Graph, options: FitOptions, random: np.random.Generator) -> Points:
    """A map that the user never sees, so that its warnings would be no news."""
    with warnings.catch_warnings(action="ignore", category=RhgWarning):
        found, _ = options.algorithm.run(graph, options, None, random)
    return found if isinstance(found, Points) else from_ball(found)
