"""`export`: a stored result as a file."""

from pathlib import Path
from typing import Any

import numpy as np

from rhg_graph.api.options import EXPORTS
from rhg_graph.core import limits
from rhg_graph.core.kinds import DOCUMENTS
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.hyperbolic.geometry import in_tangent_space
from rhg_graph.io.graph_writers import GRAPH_EXTENSIONS, ExportedGraph, as_network, write_graph
from rhg_graph.io.table_writers import TABLE_EXTENSIONS, write_table
from rhg_graph.io.vector_writers import VECTOR_EXTENSIONS, write_vectors
from rhg_graph.io.writing import check_extension
from rhg_graph.neighbours.clusters import NONE
from rhg_graph.neighbours.topics import mixtures
from rhg_graph.store import reads
from rhg_graph.store.catalogue import StoredGraph, sparing_sources

# Below this 1 − ‖x‖², at a radius of 13, float32 has less than two digits of it.
_LEAST_SINGLE_ROOM = 1e-5


def export_stored(graph: StoredGraph, what: str, path: str | Path) -> int:
    """Return how many vectors, assignments or edges were written."""
    limits.check_choice(argument("what"), what, EXPORTS)
    with sparing_sources(graph):
        return _export(graph, what, path)


def _export(graph: StoredGraph, what: str, path: str | Path) -> int:
    if what in ("vectors", "poincare", "tangent"):
        check_extension(path, VECTOR_EXTENSIONS, what)
        vectors = stored_rows(graph, what)
        write_vectors(vectors, path)
        return len(vectors.words)
    tables = {
        "polar": _polar,
        "assignments": stored_assignments,
        "nodes": _nodes,
        "topics": _topics,
    }
    if what in tables:
        check_extension(path, TABLE_EXTENSIONS, what)
        table = tables[what](graph)
        write_table(table, path)
        return len(next(iter(table.values())))
    extension = check_extension(path, GRAPH_EXTENSIONS, "a graph")
    with graph.reading("match"):
        network = _network(graph, what, with_nodes=extension == ".graphml")
    write_graph(network, path)
    return len(network.source)


def stored_rows(graph: StoredGraph, what: str) -> WordVectors:
    """Vectors or coordinates, as a row of numbers for each word."""
    if what == "vectors":
        return reads.read_stored_vectors(graph)
    if what == "poincare":
        ball = reads.read_stored_vectors(graph, "fit")
        _warn_of_single_precision(ball)
        return ball
    words, points = unit_points(graph)
    polar = np.column_stack([points.r, points.bearing])
    return WordVectors(words, polar if what == "polar" else in_tangent_space(points))


def unit_points(graph: StoredGraph) -> tuple[list[str], Points]:
    """The map's nodes and points, in a space of curvature −1."""
    words, points, zeta = reads.read_points(graph, graph.map_step)
    return words, points.scaled(zeta)


def _warn_of_single_precision(ball: WordVectors) -> None:
    if unsafe := np.count_nonzero(1 - np.vecdot(ball.matrix, ball.matrix) < _LEAST_SINGLE_ROOM):
        warn(
            f"{unsafe:,} points lie too near the rim for float32, in which their distances come "
            "out wrong or NaN. Read them as float64, which gensim does only if given "
            f"datatype=numpy.float64, or use {argument('what', 'tangent')} or polar."
        )


def stored_assignments(graph: StoredGraph) -> dict[str, Any]:
    graph.require("match")
    with graph.reading("match"):
        graph.warn_if_edited("match")
        words, disc = reads.read_words(graph), reads.read_disc(graph, with_edges=False)
        assignment = reads.read_assignment(graph, words, disc)
    return assignment.table(words) | {"point": disc.indices[assignment.points]}


def _polar(graph: StoredGraph) -> dict[str, Any]:
    words, points = unit_points(graph)
    return {"word": words, **points.flat_columns()}


def _topics(graph: StoredGraph) -> dict[str, Any]:
    """A whole document has the topic of most of its text, and then the weight of each."""
    graph.require("topics")
    with graph.reading("topics"):
        nodes = reads.read_graph(graph) if graph.kind is DOCUMENTS else None
        words = nodes.words if nodes else reads.read_words(graph)
        found, _ = reads.read_topics(graph, words)
    if nodes is None:
        return {"word": words, "topic": found}
    names = [*dict.fromkeys([*graph.setting("topics_names"), *filter(None, found)])]
    number = {name: at for at, name in enumerate(names)}
    keys, _, shares = mixtures(nodes, np.array([number.get(name, NONE) for name in found]))
    shares.resize((len(keys), len(names)))
    weights = shares.toarray()
    table = {"document": keys, "topic": [names[x.argmax()] if x.any() else None for x in weights]}
    return table | {f"{x} (weight)" if x in table else x: weights[:, number[x]] for x in names}


def _nodes(graph: StoredGraph) -> dict[str, Any]:
    with graph.reading():
        return as_network(reads.read_graph(graph)).node_table()


def _placement(graph: StoredGraph) -> dict[str, Any]:
    """The assignment, if there is one that edits have left whole."""
    try:
        return stored_assignments(graph) if graph.has("match") else {}
    except InputError as error:
        warn(f"The assignment is left out. {error}")
        return {}


def _is_of_first_disc(column: str) -> bool:
    """The columns of further discs end in _2, _3, and so on."""
    return column != "word" and "_" not in column


def _network(graph: StoredGraph, what: str, *, with_nodes: bool) -> ExportedGraph:
    if what == "hierarchy":
        if not graph.is_hierarchy:
            raise InputError(f"{graph.name!r} is not a hierarchy. Use {argument('what', 'bpmi')}.")
        return as_network(reads.read_stored_hierarchy(graph))
    if graph.is_hierarchy:
        raise InputError(f"{graph.name!r} is a hierarchy. Use {argument('what', 'hierarchy')}.")
    placed = _placement(graph) if with_nodes else {}
    if what == "bpmi":
        words = reads.read_graph(graph, with_pair_counts=True)
        return as_network(
            words, nodes={key: placed[key] for key in placed if _is_of_first_disc(key)}
        )
    disc = reads.read_disc(graph)
    nodes = {}
    if placed:
        held = dict(zip(np.asarray(placed["point"]).tolist(), placed["word"], strict=True))
        nodes["word"] = [held.get(index, "") for index in disc.indices.tolist()]
    return as_network(disc.graph, ids=disc.indices.tolist(), nodes=nodes)
