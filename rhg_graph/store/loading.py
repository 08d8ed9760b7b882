"""Bulk writes of nodes and edges, under a scratch name."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Graph, Hierarchy
from rhg_graph.core.nodes import properties_of
from rhg_graph.errors import StoreError
from rhg_graph.hyperbolic.model import HyperbolicGraph, points_of
from rhg_graph.store.annotations import Guard
from rhg_graph.store.batches import EDGE_BATCH, NODE_BATCH, side_by_side
from rhg_graph.store.catalogue import FORMAT, StoredGraph
from rhg_graph.store.connection import Connection
from rhg_graph.store.scratch import building

# Edges go out in square tiles of the adjacency matrix. A batch then touches few nodes, and
# Neo4j pays for each node that a transaction touches.
_TILE = 256


@dataclass(frozen=True)
class _Layer:
    """The words or the points, with the edges among them."""

    node_query: str
    nodes: list[dict[str, Any]]
    edge_query: str
    source: Integers
    target: Integers
    edge_properties: dict[str, Any] = field(default_factory=dict)


def store_graphs(
    connection: Connection,
    name: str,
    graph: Graph,
    disc: HyperbolicGraph | None = None,
    *,
    replace: bool,
    guard: Guard = Guard.ALL,
) -> StoredGraph:
    if isinstance(graph, Hierarchy):
        layers = [_Layer("load/words", word_rows(graph), "load/is_a", *graph.ends)]
    else:
        nodes = word_rows(graph, count=graph.counts, total=graph.totals)
        properties = {"pmi": graph.pmi, "count": graph.pair_counts}
        layers = [_Layer("load/words", nodes, "load/bpmi", *graph.ends, properties)]
    if disc is not None:
        nodes = _rows(
            index=np.arange(len(disc)), degree=disc.degrees(), **points_of(disc).columns()
        )
        ends, properties = (disc.source, disc.target), {"distance": disc.distances()}
        layers.append(_Layer("load/points", nodes, "load/near", *ends, properties))
    return _store(connection, name, load_settings(graph, disc), layers, replace, guard)


def load_settings(graph: Graph, disc: HyperbolicGraph | None) -> dict[str, Any]:
    settings = {**graph.settings, "kind": graph.kind.name, "directed": isinstance(graph, Hierarchy)}
    if not isinstance(graph, Hierarchy):
        settings["bpmi_mean_degree"] = graph.mean_degree
    if settings.get("subsample"):
        settings.setdefault("subsample_seed", settings.get("seed"))
    if disc is not None:
        settings |= {**asdict(disc.model), "seed": disc.seed, "rhg_mean_degree": disc.mean_degree}
    return settings


def word_rows(graph: Graph, **columns: Any) -> list[dict[str, Any]]:
    return _rows(word=graph.words, degree=graph.degrees(), **columns, **properties_of(graph))


def _rows(**columns: Any) -> list[dict[str, Any]]:
    lists = {
        key: column if isinstance(column, list) else column.tolist()
        for key, column in columns.items()
        if column is not None
    }
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def _store(
    connection: Connection,
    name: str,
    settings: dict[str, Any],
    layers: list[_Layer],
    replace: bool,
    guard: Guard,
) -> StoredGraph:
    words, *points = layers
    settings = {key: value for key, value in settings.items() if value is not None} | {
        "name": name,
        "format": FORMAT,
        "loaded_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "load_id": uuid4().hex,
        "load_words": len(words.nodes),
        "load_word_edges": len(words.source),
        "load_points": sum(len(layer.nodes) for layer in points),
        "load_point_edges": sum(len(layer.source) for layer in points),
    }
    total = sum(len(layer.source) for layer in layers)
    with (
        building(connection, settings, replace=replace, guard=guard) as scratch,
        progress.stage("Writing to Neo4j", total) as advance,
    ):
        side_by_side(*(_write_layer(connection, scratch, layer, advance) for layer in layers))
    return StoredGraph(connection, settings)


def _write_layer(
    connection: Connection, scratch: str, layer: _Layer, advance: progress.Advance
) -> Iterator[None]:
    created: list[int] = []
    for start in range(0, len(layer.nodes), NODE_BATCH):
        nodes = layer.nodes[start : start + NODE_BATCH]
        created += [
            row["id"] for row in connection.run(layer.node_query, graph=scratch, nodes=nodes)
        ]
        yield
    ids = np.array(created)
    order = _tile_order(layer.source, layer.target, len(ids))
    for start in range(0, len(order), EDGE_BATCH):
        batch = order[start : start + EDGE_BATCH]
        touched, ends = np.unique([layer.source[batch], layer.target[batch]], return_inverse=True)
        source, target = ends.reshape(2, -1).tolist()
        properties = {
            key: None if values is None else values[batch].tolist()
            for key, values in layer.edge_properties.items()
        }
        rows = connection.run(
            layer.edge_query,
            graph=scratch,
            ids=ids[touched].tolist(),
            source=source,
            target=target,
            **properties,
        )
        if rows[0]["created"] != len(batch):
            raise StoreError("Nodes were deleted while they were being loaded. Load again.")
        advance(len(batch))
        yield


def _tile_order(source: Integers, target: Integers, size: int) -> Integers:
    # Sparser graphs take larger tiles, so that a tile still holds about a batch.
    side = max(_TILE, int(size * np.sqrt(EDGE_BATCH / (2 * len(source) + 1))))
    tiles = (source // side).astype(np.int64) * (size // side + 1) + target // side
    return np.argsort(tiles, kind="stable")
