"""Bulk writes of nodes and edges: a new graph under a scratch name, or more of a stored one."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import accumulate
from typing import Any
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import (
    Graph,
    Hierarchy,
    NeighbourGraph,
    WordGraph,
    digest_of,
    newly_linked,
)
from rhg_graph.core.kinds import HIERARCHY, NETWORK
from rhg_graph.core.nodes import properties_of
from rhg_graph.documents.encoders import TermEncoder
from rhg_graph.errors import StoreError
from rhg_graph.fitting.links import deepest_parents
from rhg_graph.hyperbolic.model import HyperbolicGraph, points_of
from rhg_graph.io.edge_tables import check_size
from rhg_graph.server.importer import Table
from rhg_graph.store.annotations import Guard
from rhg_graph.store.batches import (
    NODE_BATCH,
    VALUE_BATCH,
    Job,
    batched,
    share_out,
    slices_by_weight,
)
from rhg_graph.store.catalogue import FORMAT, RELATIONSHIPS, StoredGraph, UnpublishedGraph
from rhg_graph.store.connection import Connection
from rhg_graph.store.offline import FIRST_ID, lone_graph
from rhg_graph.store.scratch import building
from rhg_graph.store.tiles import BLOCKS, edge_jobs, writer_count
from rhg_graph.store.word_order import order_columns

_DELETED = "Nodes were deleted while they were being loaded. Load again."


@dataclass(frozen=True)
class _Layer:
    """The graph's own nodes or its points, with the edges among them."""

    label: str
    nodes: list[dict[str, Any]]
    relationship: str
    source: Integers
    target: Integers
    edge_properties: dict[str, Any]
    angles: Floats | None = None


def store_graphs(
    connection: Connection,
    name: str,
    graph: Graph,
    disc: HyperbolicGraph | None = None,
    *,
    replace: bool,
    guard: Guard = Guard.ALL,
    meanwhile: Callable[[StoredGraph], None] = lambda _: None,
    add_results: Callable[[StoredGraph], None] = lambda _: None,
) -> StoredGraph:
    """`meanwhile` runs during the writing, and `add_results` after it, given the graph to be.

    Only then does it take its name. So if either fails, any graph of that name stays as it was.
    """
    weights = {_weight_name(graph): graph.pmi, "count": graph.pair_counts}
    nodes = _word_rows(graph, properties_of(graph))
    layers = [_Layer("Word", nodes, RELATIONSHIPS[graph.kind], *graph.ends, weights)]
    if isinstance(encoder := getattr(graph, "encoder", None), TermEncoder):
        nodes, none = _rows(term=encoder.terms, vector=list(encoder.rows)), np.empty(0, np.int32)
        layers.append(_Layer("Term", nodes, "", none, none, {}))
    if disc is not None:
        points = points_of(disc)
        nodes = _rows(index=np.arange(len(disc)), degree=disc.degrees(), **points.columns())
        # In a ball, the angle in the plane of the first two axes.
        angles = np.arctan2(points.directions[:, 1], points.directions[:, 0])
        distances = {"distance": disc.distances()}
        layers.append(_Layer("Point", nodes, "NEAR", *disc.ends, distances, angles))
    settings = {k: v for k, v in load_settings(graph, disc).items() if v is not None} | {
        "name": name,
        "format": FORMAT,
        "loaded_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "load_id": uuid4().hex,
        "load_words": len(graph),
        "load_word_edges": graph.edge_count,
        "load_points": len(disc) if disc else 0,
        "load_point_edges": disc.edge_count if disc else 0,
    }
    with building(connection, settings, replace=replace, guard=guard) as scratch:
        unpublished = UnpublishedGraph(connection, settings, scratch=scratch)
        _write_layers(connection, scratch, layers, partial(meanwhile, unpublished))
        add_results(unpublished)
    return StoredGraph(connection, settings)


def load_settings(graph: Graph, disc: HyperbolicGraph | None) -> dict[str, Any]:
    settings = {**graph.settings, "kind": graph.kind.name, "directed": graph.kind is HIERARCHY}
    if isinstance(graph, NeighbourGraph):
        own = {"method": graph.settings.get("encoder", "given"), "dim": graph.vectors.shape[1]}
        settings |= {f"embed_{key}": value for key, value in (own | {"id": uuid4().hex}).items()}
    elif graph.kind is not HIERARCHY:
        settings["bpmi_mean_degree"] = graph.mean_degree
        if graph.sides is not None and graph.side_name:
            settings["first_side"] = str(graph.attributes[graph.side_name][graph.sides.argmin()])
        settings |= {"load_digests": [digest_of(graph)]} if graph.kind is NETWORK else {}
        settings |= {"keep_direction": True} if graph.is_directed else {}
    if settings.get("subsample"):
        settings.setdefault("subsample_seed", settings.get("seed"))
    if disc is not None:
        settings |= {**asdict(disc.model), "seed": disc.seed, "rhg_mean_degree": disc.mean_degree}
    return settings


def _word_rows(graph: Graph, properties: dict[str, Any], start: int = 0) -> list[dict[str, Any]]:
    """A row for each node from `start` on."""
    counted: dict[str, Any] = {
        "degree": graph.degrees(),
        "count": graph.counts,
        "total": graph.totals,
        **order_columns(graph),
    }
    if isinstance(graph, NeighbourGraph):
        counted |= {"vector": list(graph.vectors), "text": graph.texts}
        counted["document"] = graph.wholes if graph.texts else None
    columns = {"word": graph.words, **counted, **properties}
    return _rows(**{key: each[start:] for key, each in columns.items() if each is not None})


def _rows(**columns: Any) -> list[dict[str, Any]]:
    lists = {
        key: column if isinstance(column, list) else column.tolist()
        for key, column in columns.items()
    }
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def _node_batches(nodes: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    """Vectors become lists a batch at a time, since a list takes eight times the memory."""
    values = (len(node.get("vector", ())) + 2 * len(node.get("next_words", ())) for node in nodes)
    for part in slices_by_weight((max(x, VALUE_BATCH // NODE_BATCH) for x in values), VALUE_BATCH):
        yield [x | {"vector": x["vector"].tolist()} if "vector" in x else x for x in nodes[part]]


def _write_layers(
    connection: Connection, scratch: str, layers: list[_Layer], meanwhile: Callable[[], None]
) -> None:
    nodes, edges = sum(len(x.nodes) for x in layers), sum(len(x.source) for x in layers)
    writing = writer_count(connection), "Writing to Neo4j"
    jobs = (job for layer in layers for job in _layer_jobs(connection, scratch, layer))
    if (alone := lone_graph(connection, scratch, edges)) is None:
        share_out(jobs, *writing, nodes + edges, meanwhile)
        return
    firsts = accumulate((len(layer.nodes) for layer in layers), initial=FIRST_ID)
    placed = list(zip(layers, firsts, strict=False))
    if alone.imported([x for each in placed for x in _bare_tables(scratch, *each)], meanwhile):
        share_out([Job(set(), _describe(connection, scratch, *x)) for x in placed], *writing, nodes)
    else:
        share_out(jobs, *writing, nodes + edges)


def _bare_tables(scratch: str, layer: _Layer, first: int) -> Iterator[Table]:
    """The nodes' properties are left to Cypher, which takes values of any type."""
    ids = first + np.arange(len(layer.nodes))
    yield Table(["Rhg", layer.label], {":ID": ids, "graph": np.broadcast_to(scratch, len(ids))})
    if len(layer.source):
        ends = {":START_ID": first + layer.source, ":END_ID": first + layer.target}
        present = {key: x for key, x in layer.edge_properties.items() if x is not None}
        yield Table([layer.relationship], ends | present)


def _describe(connection: Connection, scratch: str, layer: _Layer, first: int) -> Iterator[float]:
    for nodes in _node_batches(layer.nodes):
        [(found,)] = connection.run("offline/describe", graph=scratch, first=first, nodes=nodes)
        if found != len(nodes):
            raise StoreError(_DELETED)
        first += len(nodes)
        yield len(nodes)


def _layer_jobs(connection: Connection, scratch: str, layer: _Layer) -> Iterator[Job]:
    run, ids = partial(connection.run, graph=scratch), np.empty(len(layer.nodes), np.int64)

    def write_nodes() -> Iterator[float]:
        done = 0
        for nodes in _node_batches(layer.nodes):
            [(ids[done : done + len(nodes)],)] = run("load/nodes", layer.label, nodes=nodes)
            done += len(nodes)
            yield len(nodes)

    def write_edges(batch: Integers) -> None:
        touched, ends = np.unique([layer.source[batch], layer.target[batch]], return_inverse=True)
        source, target = ends.reshape(2, -1).tolist()
        columns = {"ids": ids[touched].tolist(), "source": source, "target": target}
        for key in ("pmi", "count", "distance", "similarity"):
            values = layer.edge_properties.get(key)
            columns[key] = None if values is None else values[batch].tolist()
        if run("load/edges", layer.relationship, **columns)[0]["created"] != len(batch):
            raise StoreError(_DELETED)

    yield Job({(layer.label, block) for block in BLOCKS}, write_nodes())
    yield from edge_jobs(layer.label, layer.source, layer.target, layer.angles, write_edges)


def add_to_hierarchy(graph: StoredGraph, old: Hierarchy, whole: Hierarchy) -> tuple[int, int]:
    """As `add_edges`, but a cycle is refused."""
    check_size("The whole hierarchy", len(whole), whole.edge_count)
    deepest_parents(whole)
    return _add(graph, old, whole, {})


def add_edges(
    graph: StoredGraph, old: WordGraph, whole: WordGraph, **settings: Any
) -> tuple[int, int]:
    """Add in one transaction, and return the numbers of new nodes and edges.

    In `whole`, what is new follows the `old` nodes and edges. An old edge takes the weight that it
    has there, and an old node the label and the attributes.
    """
    check_size("The whole graph", len(whole), whole.edge_count)
    return _add(graph, old, whole, settings)


def _add(graph: StoredGraph, old: Graph, whole: Graph, settings: dict[str, Any]) -> tuple[int, int]:
    properties = properties_of(whole)
    nodes, described = _word_rows(whole, properties, len(old)), _described_anew(old, properties)
    new, weight = np.arange(old.edge_count, whole.edge_count), _weight_name(whole)
    changed = (
        new[:0] if whole.pmi is None else np.flatnonzero(whole.pmi[: old.edge_count] != old.pmi)
    )

    def write(query: str, edges: Integers, **more: Any) -> None:
        for rows in batched(edges, NODE_BATCH):
            source, target = ([whole.words[node] for node in end[rows]] for end in whole.ends)
            weights = dict.fromkeys(["pmi", "similarity"]) | {
                weight: None if whole.pmi is None else whole.pmi[rows].tolist()
            }
            if graph.run(query, source=source, target=target, **weights, **more)[0][0] != len(rows):
                raise StoreError("Nodes were deleted while this command ran. Run it again.")

    if nodes or described or len(new) or len(changed):
        with progress.stage("Writing to Neo4j"), graph.writing() as graph:
            for batch in _node_batches(nodes):
                graph.run("load/nodes", "Word", nodes=batch)
            for batch in _node_batches(described):
                graph.run("load/describe", nodes=batch)
            write("load/edges_by_word", new)
            write("load/weights", changed, is_directed=whole.is_directed)
            if whole.kind is NETWORK:
                has_radii = old.is_directed and graph.run("load/has_radii")[0][0]
                graph.run("load/unplace", words=[*newly_linked(old, whole, has_radii=has_radii)])
            graph.run("graphs/refresh_degrees")
            sizes = {"load_words": len(whole), "load_word_edges": whole.edge_count}
            graph.update(settings | sizes | {"load_id": uuid4().hex})
    if described:
        progress.note(f"Old nodes whose label or attributes changed: {len(described):,}.")
    return len(nodes), len(new)


def _described_anew(old: Graph, properties: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each old node whose label or attributes differ, with just those."""
    before, changes = properties_of(old), [{"word": word} for word in old.words]
    for key, values in properties.items():
        for at, was in enumerate(before.get(key, [None] * len(old))):
            if values[at] != was:
                changes[at][key] = values[at]
    return [row for row in changes if len(row) > 1]


def _weight_name(graph: Graph) -> str:
    return "similarity" if graph.kind.has_vectors else "pmi"
