"""The thesis's premise: that the word graph is scale-free and clustered, as an RHG is."""

import numpy as np

from rhg_graph.clustering import clustering
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.hyperbolic.model_fit import fit_model
from rhg_graph.report.thesis.findings import Network
from rhg_graph.workflows.reproduce.rewiring import rewired
from rhg_graph.workflows.reproduce.tails import fit_tail


def fitted_discs(graph: WordGraph, seeds: list[int]) -> list[HyperbolicGraph]:
    """An RHG for each seed, with α and the temperature fitted once, at the first."""
    first = fit_model(graph, seed=seeds[0])
    alpha, temperature = first.model.alpha, first.model.temperature
    return [first] + [
        hyperbolic_graph(
            len(graph), mean_degree=graph.mean_degree, alpha=alpha, temperature=temperature, seed=s
        )
        for s in seeds[1:]
    ]


def measure(graph: UndirectedGraph) -> Network:
    triangles, degrees = clustering(graph), graph.degrees()
    return Network(
        degrees=degrees,
        mean_clustering=triangles.mean,
        transitivity=triangles.transitivity,
        tail=fit_tail(degrees),
        model=graph.model if isinstance(graph, HyperbolicGraph) else None,
    )


def measure_rewired(graph: UndirectedGraph, *, seed: int) -> Network:
    triangles = clustering(rewired(graph, np.random.default_rng(seed)))
    return Network(
        degrees=graph.degrees(), mean_clustering=triangles.mean, transitivity=triangles.transitivity
    )
