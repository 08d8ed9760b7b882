"""`geometry`: a network beside rewired copies of it."""

from typing import Any

from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import Graph, undirected
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.evaluation.geometric import compare_with_rewired
from rhg_graph.maps.map import Map, graph_of
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import read_graph

_MAX_COPIES = 1_000


def geometry(graph: Graph | Map, *, copies: int | None = None, seed: int = 0) -> dict[str, Any]:
    """Whether a network has more structure than its degrees explain, of any kind that a map shows.

    If so, `geometric` is true: its likelihood map's log-loss lies below that of copies rewired
    within components, by a `gain` of 5% or more, with a `p_value` under 0.01. Each row of
    `evidence` has a `measure`, its value for the `network`, and its mean and standard deviation
    over the copies, `rewired` and `spread`.

    Args:
        graph: The network, or a map of it. Directions and weights are ignored.
        copies: How many rewired copies to map. Default: from 4 to 20, the most for a small network.
        seed: The seed of the rewiring and of the maps.
    """
    graph = graph_of(graph)
    if copies is not None:
        copies = limits.check_integer(argument("copies"), copies, 2, _MAX_COPIES)
    if not graph.edge_count:
        raise InputError("The graph has no edges to rewire. Use one that has some.")
    network = undirected(graph)
    found = compare_with_rewired(network, copies=copies, seed=limits.check_seed(seed))
    return {"words": len(network), "edges": network.edge_count, **found}


def geometry_stored(graph: StoredGraph, *, copies: int | None, seed: int) -> dict[str, Any]:
    with graph.reading(), progress.stage("Reading the graph"):
        graph.warn_if_edited("load")
        network = read_graph(graph)
    return {"name": graph.name, **geometry(network, copies=copies, seed=seed)}
