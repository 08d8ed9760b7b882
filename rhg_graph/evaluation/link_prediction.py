"""Holding edges out of training, and ranking them afterwards."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.reconstruction import Ranking, ranking
from rhg_graph.hyperbolic.fitted.links import links_of

Graph = TypeVar("Graph", bound=WordGraph | Hierarchy)


def split_edges(graph: Graph, share: float, generator: np.random.Generator) -> tuple[Graph, Graph]:
    """The graph without a random `share` of its edges, and the graph of those edges.

    A node that lost every edge could not be placed, so each keeps one: in a hierarchy, one to an
    ancestor and one to a descendant.
    """
    if isinstance(graph, Hierarchy):
        ends = np.column_stack([graph.child, graph.ancestor + len(graph)])
    else:
        ends = np.column_stack([graph.source, graph.target])
    order = generator.permutation(len(ends))
    needed = np.unique(ends[order], return_index=True)[1] // 2
    spare = generator.permutation(np.delete(order, needed))
    wanted = max(1, round(share * len(ends)))
    if not len(spare):
        remedy = "Add --closure, or leave" if isinstance(graph, Hierarchy) else "Leave"
        raise InputError(f"Every edge is needed to place some node. {remedy} out --holdout.")
    if len(spare) < wanted:
        warn(f"Only {len(spare):,} edges are held out, not {wanted:,}, so each node keeps one.")
    held = np.zeros(len(ends), bool)
    held[spare[:wanted]] = True
    return _with_edges(graph, ~held), _with_edges(graph, held)


def link_prediction(
    graph: Graph, held_out: Graph, coordinates: Floats, *, euclidean: bool = False, seed: int = 0
) -> Ranking:
    """Rank each edge of `held_out` among the pairs that the whole `graph` does not link."""
    return ranking(links_of(held_out), links_of(graph), coordinates, euclidean=euclidean, seed=seed)


def _with_edges(graph: Graph, kept: np.ndarray) -> Graph:
    names = ("child", "ancestor", "source", "target", "pmi", "pair_counts")
    columns = {name: getattr(graph, name, None) for name in names}
    return replace(graph, **{name: at[kept] for name, at in columns.items() if at is not None})
