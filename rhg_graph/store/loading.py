"""Bulk writes of nodes and edges, under a scratch name."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Hierarchy, WordGraph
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
    words: WordGraph,
    disc: HyperbolicGraph,
    *,
    replace: bool,
    guard: Guard = Guard.ALL,
) -> StoredGraph:
    settings = load_settings(words, disc)
    layers = [
        _word_layer(words),
        _Layer(
            "load/points",
            _rows(index=np.arange(len(disc)), degree=disc.degrees(), **points_of(disc).columns()),
            "load/near",
            disc.source,
            disc.target,
            {"distance": disc.distances()},
        ),
    ]
    return _store(connection, name, settings, layers, replace, guard)


def store_words(
    connection: Connection,
    name: str,
    words: WordGraph,
    *,
    seed: int,
    replace: bool,
    guard: Guard = Guard.ALL,
) -> StoredGraph:
    settings = _word_settings(words) | {"seed": seed}
    return _store(connection, name, settings, [_word_layer(words)], replace, guard)


def load_settings(words: WordGraph, disc: HyperbolicGraph) -> dict[str, Any]:
    of_disc = {**asdict(disc.model), "seed": disc.seed, "rhg_mean_degree": disc.mean_degree}
    return _word_settings(words) | of_disc


def _word_settings(words: WordGraph) -> dict[str, Any]:
    settings = {**words.settings, "directed": False, "bpmi_mean_degree": words.mean_degree}
    if words.settings.get("subsample"):
        settings.setdefault("subsample_seed", words.settings.get("seed"))
    return settings


def _word_layer(words: WordGraph) -> _Layer:
    nodes = word_rows(words, count=words.counts, total=words.totals)
    properties = {"pmi": words.pmi, "count": words.pair_counts}
    return _Layer("load/words", nodes, "load/bpmi", words.source, words.target, properties)


def store_hierarchy(
    connection: Connection,
    name: str,
    hierarchy: Hierarchy,
    *,
    replace: bool,
    guard: Guard = Guard.ALL,
) -> StoredGraph:
    nodes = word_rows(hierarchy)
    layer = _Layer("load/words", nodes, "load/is_a", hierarchy.child, hierarchy.ancestor)
    return _store(
        connection, name, {**hierarchy.settings, "directed": True}, [layer], replace, guard
    )


def word_rows(graph: WordGraph | Hierarchy, **columns: Any) -> list[dict[str, Any]]:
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
