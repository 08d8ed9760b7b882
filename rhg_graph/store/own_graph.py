"""Copying a graph from the user's own nodes. Each word remembers which node it stands for."""

import hashlib
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import neo4j
import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.names import clean_name, name_fault, shown
from rhg_graph.core.nodes import LABEL, NamedNodes, description_of
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.columns import LABELS, SIDES
from rhg_graph.io.edge_tables import EdgeTable, check_size, node_names, sides_by_column, with_sides
from rhg_graph.store.backup_lines import is_name
from rhg_graph.store.catalogue import StoredGraph, are_finite
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import WritingQueryError

# The attributes by which a word finds its node again.
OWN_LABELS, OWN_KEY, OWN_FINGERPRINT = "neo4j_labels", "neo4j_key", "neo4j_fingerprint"
_ORIGIN = "The query"
_ENDS = "source", "target"
# Looking up the free memory costs as much as reading ten rows.
_ROWS_PER_CHECK = 10_000
# Steps of a plan that can do more than read the graph, even in a read-only transaction.
_REACHING_OUT = ("LoadCSV", "ProcedureCall", "TerminateTransactions")


@dataclass(frozen=True)
class OwnGraph:
    """The rows of `query` hold nodes that the property `key` tells apart."""

    query: str
    key: str

    def __post_init__(self) -> None:
        if not isinstance(self.query, str) or not self.query.strip():
            raise InputError(f"{argument('cypher')} needs a query that returns source and target.")
        check_token("key", self.key, "the property that tells your nodes apart")


def check_token(name: str, value: object, meaning: str) -> None:
    if not is_name(value) or not str(value).strip():
        raise InputError(f"Give {argument(name)}, which names {meaning}.")


def read_own_graph(
    connection: Connection, own: OwnGraph, stored: NamedNodes | None = None
) -> EdgeTable:
    """A row with only one of the two nodes adds just that node. `stored` nodes keep their words."""
    with _reading(
        connection, own, _ENDS, "MATCH (a)-->(b) RETURN a AS source, b AS target"
    ) as rows:
        return _copied(rows, own, stored)


def read_own_vectors(
    connection: Connection, own: OwnGraph, stored: NamedNodes | None = None
) -> dict[str, Any]:
    """The `words`, `vectors`, `labels` and `attributes` of rows with a `node` and its `vector`."""
    nodes, vectors = _Nodes(own.key), list[Any]()
    example = "MATCH (n:Film) RETURN n AS node, n.embedding AS vector"
    with _reading(connection, own, ("node", "vector"), example) as rows:
        for node, vector in ((row["node"], row["vector"]) for row in _checked(rows, nodes)):
            vector = vector.to_native() if hasattr(vector, "to_native") else vector
            if nodes.number(node) < len(vectors):
                fault = "is returned twice. Return each once."
            elif not are_finite(vector) or (vectors and len(vector) != len(vectors[0])):
                fault = "has no `vector` of finite numbers, as long as the others. Leave it out."
            else:
                vectors.append(np.array(vector, np.float32))
                continue
            raise InputError(f"The node {node_text(node.labels, node.element_id)} {fault}")
    if not vectors:
        raise InputError("The query returns no row. Check its labels.")
    described = description_of(nodes.properties)
    return {"words": nodes.words(stored), "vectors": np.array(vectors), **described}


@contextmanager
def _reading(
    connection: Connection, own: OwnGraph, needed: tuple[str, str], example: str
) -> Iterator[neo4j.Result]:
    """The server enforces read-only."""
    try:
        with progress.stage("Copying your graph"), connection.streaming() as transaction:
            result = transaction.run(own.query)
            if not set(needed) <= set(result.keys()):
                raise InputError(
                    f"The query returns {shown(', '.join(result.keys()))}. It must return "
                    f"`{needed[0]}` and `{needed[1]}`, as in {example}."
                )
            yield result
    except WritingQueryError as error:
        raise InputError(
            "The query writes to the database, so it was not run. Give one that only reads."
        ) from error


def _checked(rows: neo4j.Result, nodes: "_Nodes") -> Iterator[neo4j.Record]:
    """The rows, for as long as they and the `nodes` taken from them are within the limits."""
    count = 0
    for count, row in enumerate(rows, 1):
        yield row
        if count % _ROWS_PER_CHECK == 0:
            check_size(_ORIGIN, len(nodes.keys), count)
    check_size(_ORIGIN, len(nodes.keys), count)


def queries_of(graph: StoredGraph) -> list[str]:
    """That of the first load, and those that added to it."""
    return [graph.setting("cypher"), *graph.setting("cypher_added", [])]


def returned_today(connection: Connection, query: str) -> set[str]:
    """The ids of the nodes that a copy's query returns now, or none if it cannot be run.

    The query may have come in a backup, so it is run only if it does nothing but read the graph.
    """
    with suppress(InputError), connection.streaming() as transaction:
        planned = transaction.run(f"EXPLAIN {query}").consume()
        steps = _operators(planned.plan or {})
        if planned.query_type == "r" and not any(x.startswith(_REACHING_OUT) for x in steps):
            ends = (row.get(end) for row in transaction.run(query) for end in (*_ENDS, "node"))
            return {node.element_id for node in ends if isinstance(node, neo4j.graph.Node)}
    return set()


def _operators(plan: dict[str, Any]) -> Iterator[str]:
    yield plan.get("operatorType", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def fingerprint(element_id: str, properties: Iterable[Any]) -> str:
    """Of a node's id and its properties, except for lists of floats, which `write-back` sets.

    The id holds the database's random one, so a backup gives no way to test a guess at a property.
    """
    kept = sorted(
        (name, repr(value))
        for name, value in properties
        if not (type(value) is list and all(type(item) is float for item in value))
    )
    return hashlib.sha256(ascii((element_id, kept)).encode()).hexdigest()[:16]


def node_text(labels: Iterable[str], element_id: str) -> str:
    """How a message names a user's node. Its properties may be secret."""
    return f"({''.join(f':{label}' for label in sorted(labels))}) with the elementId {element_id}"


def _kind_of(value: Any) -> str:
    """What a message says in place of a value, which may be or hold a secret."""
    if isinstance(value, neo4j.graph.Relationship):
        return "a relationship"
    names = {str: "text", dict: "a map", int: "a number", float: "a number", bool: "a boolean"}
    return names.get(type(value), f"a {type(value).__name__.lower()}")


def _copied(result: neo4j.Result, own: OwnGraph, stored: NamedNodes | None) -> EdgeTable:
    nodes, ends, weights = _Nodes(own.key), array("i"), array("d")
    columns = list(result.keys())
    places, is_weighted = [columns.index(end) for end in _ENDS], "weight" in columns
    for row in _checked(result, nodes):
        pair = [nodes.number(node) for node in map(row.__getitem__, places) if node is not None]
        if len(pair) == 2:
            ends.extend(pair)
            if is_weighted:
                weights.append(_weight(row["weight"], nodes, pair))
    if not ends:
        raise InputError("The query returns no row with two nodes. Check its labels and types.")
    first, second = np.asarray(ends).reshape(-1, 2).T
    words = nodes.words(stored)
    return EdgeTable(
        origin=_ORIGIN,
        names=words,
        first=first,
        second=second,
        numbers=np.asarray(weights) if is_weighted else None,
        place=lambda row: f"The query's edge from {shown(words[first[row]])}",
        properties=dict(zip(words, nodes.properties, strict=True)),
        remarks=(f"nodes known by {shown(own.key)}", "weighted" if is_weighted else "no weights"),
    )


def with_own_sides(table: EdgeTable, *, is_expected: bool) -> EdgeTable:
    """There are two if some label is at just one end of every edge, or else by the columns."""
    labels = [set(table.properties[name][OWN_LABELS]) for name in table.names]
    source, target = labels[table.first[0]], labels[table.second[0]]
    for label in sorted(source ^ target):
        is_second = np.array([label in own for own in labels]) != (label in source)
        if (is_second[table.first] != is_second[table.second]).all():
            sides = ([labels[node] for node in np.flatnonzero(is_second == x)] for x in (0, 1))
            one, other = (set.intersection(*side) for side in sides)
            names = min(one - other, default=SIDES[0]), min(other - one, default=SIDES[1])
            return with_sides(table, names, is_second)
    return sides_by_column(table, SIDES, is_expected=is_expected)


class _Nodes:
    """No two nodes that share a label share a key."""

    def __init__(self, key: str) -> None:
        self.keys: list[str] = []
        self.properties: list[dict[str, Any]] = []
        self._key = key
        self._numbers: dict[str, int] = {}
        self._taken: set[tuple[str, str]] = set()

    def words(self, stored: NamedNodes | None) -> list[str]:
        """The keys or, if nodes of different labels share some, each label and its key."""
        known: dict[tuple[str, str], str] = {}
        is_shared = len({*self.keys}) < len(self.keys)
        if stored is not None:
            described = (stored.attributes.get(name, ()) for name in (OWN_LABELS, OWN_KEY))
            for word, labels, key in zip(stored.words, *described, strict=False):
                key = clean_name(str(key))
                known |= {(label, key): word for label in (labels if type(labels) is list else ())}
                is_shared |= labels is not None and word != key
        used, words = set(stored.words if stored else ()), []
        for key, own in zip(self.keys, self.properties, strict=True):
            old = (known[label, key] for label in own[OWN_LABELS] if (label, key) in known)
            new = ":".join([*own[OWN_LABELS], key]) if is_shared or key in used else key
            words.append(next(old, new))
        return node_names(words, _ORIGIN)

    def number(self, node: Any) -> int:
        if not isinstance(node, neo4j.graph.Node):
            raise InputError(
                f"These must be nodes, but the query returns {_kind_of(node)}. "
                f"Return the nodes themselves, and name their key with {argument('key')}."
            )
        if node.element_id not in self._numbers:
            self._numbers[node.element_id] = len(self.keys)
            self._add(node)
        return self._numbers[node.element_id]

    def _add(self, node: neo4j.graph.Node) -> None:
        key, value = shown(self._key), node.get(self._key)
        word = clean_name(str(value))
        if "Rhg" in node.labels:
            fault = "is one of rhg-graph's own. Add WHERE NOT n:Rhg to the query."
        elif value is None or not word:
            fault = f"has no {key}. Give it one, leave it out, or use another {argument('key')}."
        elif type(value) not in (str, int, float) or value != value or name_fault(word):
            fault = f"has a {key} that is not a number or a short text. Use another key."
        elif any((label, word) in self._taken for label in node.labels):
            fault = (
                f"repeats the {key} {shown(word)}. Use a key that no two nodes of a label share."
            )
        elif not node.labels:
            fault = "has no label, by which to find it again. Give it one."
        else:
            names = (node.get(title) for title in LABELS if title != self._key)
            self.keys.append(word)
            self._taken.update((label, word) for label in node.labels)
            own = {
                LABEL: next((name for name in names if isinstance(name, str)), None),
                OWN_LABELS: sorted(node.labels),
                OWN_KEY: value,
                OWN_FINGERPRINT: fingerprint(node.element_id, node.items()),
            }
            self.properties.append(own)
            return
        raise InputError(f"The node {node_text(node.labels, node.element_id)} {fault}")


def _weight(value: Any, nodes: _Nodes, pair: list[int]) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not np.isfinite(float(value)):
        ends = " and ".join(shown(nodes.keys[end]) for end in pair)
        found = "null" if value is None else value if type(value) is float else _kind_of(value)
        raise InputError(
            f"The weight between {ends} is {found}, which is not a finite number. "
            "Return one for each edge, as by coalesce(toFloat(e.weight), 1)."
        )
    return float(value)
