"""`write-back`: results go onto the nodes that a graph was copied from."""

from typing import Any

import numpy as np

from rhg_graph.api.export import stored_rows, unit_points
from rhg_graph.api.options import WRITTEN_BACK
from rhg_graph.api.where import failing
from rhg_graph.core import limits
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.hyperbolic.nearest import nearest_others
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.own_graph import check_token
from rhg_graph.store.reads import read_isolated, read_nodes, read_topics, read_words
from rhg_graph.store.write_back import OwnNodes, find_own_nodes, link_nodes, set_property

_MAX_NEIGHBOURS = 1_000


def write_back(
    graph: StoredGraph,
    what: str | None,
    property: Any,
    neighbours: Any,
    kind: Any,
    where: Any,
    replace: bool,
) -> dict[str, Any]:
    to_link = neighbours is not None or kind is not None
    if to_link == (what is not None or property is not None):
        raise InputError(
            f"Give either {argument('what')} and {argument('property')}, or "
            f"{argument('neighbours')} and {argument('relationship')}."
        )
    if to_link:
        return _write_neighbours(graph, neighbours, kind, where, replace)
    if where:
        raise InputError(f"{argument('where')} goes with {argument('neighbours')}. Leave it out.")
    return _write_property(graph, what, property, replace)


def _write_property(
    graph: StoredGraph, what: str | None, name: Any, replace: bool
) -> dict[str, Any]:
    check_token("property", name, "the property to set")
    what = what or {"embed": "vectors", "fit": "poincare", "match": "polar"}[graph.usual_step]
    limits.check_choice(argument("what"), what, WRITTEN_BACK)
    if name == _key_of(graph):
        raise InputError(
            f"{shown(name)} is your nodes' key. Choose another {argument('property')}."
        )
    words, values = _values(graph, what)
    own, rows = _found(graph, words)
    written = set_property(own, name, values[rows], replace=replace)
    return _summary(own, written, what=what, property=name)


def _values(graph: StoredGraph, what: str) -> tuple[list[str], np.ndarray]:
    if what != "topics":
        found = stored_rows(graph, what)
        return found.words, found.matrix
    graph.require("topics")
    with graph.reading("topics"):
        words = read_words(graph)
        return words, np.array([x and str(x) for x in read_topics(graph, words)[0]], object)


def _write_neighbours(
    graph: StoredGraph, count: Any, kind: Any, where: Any, replace: bool
) -> dict[str, Any]:
    """A node that has gone, or that has no edges, is nobody's neighbour and gets none."""
    check_token("relationship", kind, "the type of the relationships to write")
    count = limits.check_integer(argument("neighbours"), count, 1, _MAX_NEIGHBOURS)
    _key_of(graph)
    words, points = unit_points(graph)
    isolated, others = read_isolated(graph), failing(graph, where)
    [linked] = np.nonzero([word not in isolated for word in words])
    own, rows = _found(graph, [words[row] for row in linked])
    is_answer = np.array([word not in others for word in own.words])
    if count >= is_answer.sum():
        raise InputError(
            f"{is_answer.sum():,} nodes cannot each have {count:,} neighbours. Ask for fewer."
        )
    job = f"Finding {count:,} neighbours of {len(rows):,} nodes"
    limits.check_memory(16 * count * len(rows), job, "Ask for fewer.")
    nearest = nearest_others(points[linked[rows]], count, is_answer)
    written = link_nodes(own, kind, *nearest, replace=replace)
    return _summary(own, written, neighbours=count, relationship=kind)


def _key_of(graph: StoredGraph) -> str:
    if "cypher_key" not in graph.settings:
        raise InputError(
            f"{graph.name!r} was not copied from your own nodes, so there are none to write to. "
            f"Load a graph with {argument('cypher')}."
        )
    return graph.setting("cypher_key")


def _found(graph: StoredGraph, words: list[str]) -> tuple[OwnNodes, np.ndarray]:
    with graph.reading():
        own = find_own_nodes(graph, read_nodes(graph), words)
    if own.gone:
        warn(
            "Nodes that have gone, lost their key or a label, or left the query, are passed over: "
            f"{len(own.gone):,}, such as {', '.join(map(shown, own.gone[:5]))}."
        )
    present = set(own.words)
    return own, np.flatnonzero([word in present for word in words])


def _summary(own: OwnNodes, written: int, **asked: Any) -> dict[str, Any]:
    counts = {"written": written, "unchanged": len(own.words) - written, "gone": own.gone}
    return {"name": own.graph.name, **asked, **counts}
