"""Vectors become a graph: each is joined to its nearest, and a copy to its original alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from rhg_graph.core import limits
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.errors import InputError
from rhg_graph.neighbours.search import nearest
from rhg_graph.vectors.neighbours import unit_rows


def neighbour_graph(words: list[str], vectors: Floats, count: int, **fields: Any) -> NeighbourGraph:
    """`fields` are any others of the graph. A vector of zeros gets no edge."""
    limits.check_memory(
        3 * vectors.size * 4 + 200 * count * len(words),
        f"Joining {len(words):,} vectors to their {count:,} nearest",
        "Use fewer vectors or neighbours.",
    )
    none = np.empty(0, np.int32)
    settings = fields.pop("settings", {}) | {"neighbours": count}
    graph = NeighbourGraph(
        words=words,
        vectors=vectors.astype(np.float32, copy=False),
        source=none,
        target=none,
        pmi=np.empty(0),
        settings=settings,
        **fields,
    )
    if len(graph.distinct) < 2:
        raise InputError("A map needs at least two different documents or vectors. Give more.")
    return with_links_from(graph, 0)


def with_links_from(graph: NeighbourGraph, first: int) -> NeighbourGraph:
    """The graph, with edges added for the nodes from `first` on. Theirs follow the old edges."""
    among, count = graph.distinct, graph.settings["neighbours"]
    units = unit_rows(graph.vectors[among]).astype(np.float32, copy=False)
    start = np.searchsorted(among, first)
    [copies] = np.nonzero((graph.originals != np.arange(len(graph))) & graph.vectors.any(axis=1))
    copies = copies[copies >= first]
    ends, cosines = [np.array([graph.originals[copies], copies])], [np.ones(len(copies))]
    if start < len(among):
        rows, found = nearest(units[start:], units, count + 1)
        own = np.broadcast_to(np.arange(start, len(among))[:, None], rows.shape)
        kept = (rows != own) & (rows >= 0)
        kept &= kept.cumsum(axis=1) <= count
        ends.append(np.sort([among[own[kept]], among[rows[kept]]], axis=0))
        cosines.append(found[kept].clip(-1, 1))
    source, target = np.hstack(ends).astype(np.int32)
    _, once = np.unique(source.astype(np.int64) << 32 | target, return_index=True)
    return replace(
        graph,
        source=np.concatenate([graph.source, source[once]]),
        target=np.concatenate([graph.target, target[once]]),
        pmi=np.concatenate([graph.pmi, np.concatenate(cosines)[once]]),
    )
