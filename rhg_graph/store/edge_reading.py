"""Millions of relationships, streamed into arrays."""

from array import array
from typing import Any

import numpy as np

from rhg_graph.arrays import Integers
from rhg_graph.store.catalogue import StoredGraph


def read_edges(
    graph: StoredGraph,
    query: str,
    ids: Integers,
    columns: dict[str, type],
    *,
    directed: bool = False,
    **parameters: Any,
) -> tuple[Integers, Integers, dict[str, Any]]:
    """Edges as sorted pairs of positions in `ids`, with their `columns`.

    Loops, repeats and edges that leave the graph, which only an edit can make, are left out.
    """
    sources, lengths, targets = [], [], array("q")
    values = {key: array(np.dtype(dtype).char) for key, dtype in columns.items()}
    for row in graph.connection.stream(query, graph=graph.name, **parameters):
        sources.append(row["source"])
        lengths.append(len(row["targets"]))
        targets.extend(row["targets"])
        for key, column in values.items():
            column.extend(row[key])
    source = np.repeat(_positions(ids, np.array(sources, np.int64)), lengths)
    target = _positions(ids, np.asarray(targets))
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    valid = np.flatnonzero((source >= 0) & (target >= 0) & (source != target))
    _, first = np.unique(source[valid].astype(np.int64) * len(ids) + target[valid], True)
    kept = valid[first]
    return source[kept], target[kept], {key: np.asarray(values[key])[kept] for key in values}


def _positions(ids: Integers, wanted: Integers) -> Integers:
    """Where each wanted id stands in `ids`, or −1."""
    order = np.argsort(ids).astype(np.int32)
    found = order[np.searchsorted(ids[order], wanted).clip(max=len(ids) - 1)]
    return np.where(ids[found] == wanted, found, np.int32(-1))
