"""Finding the nodes that a graph was copied from, and writing results onto them.

Everything that could refuse is checked before the first write. Each batch then commits by itself,
and what is already as it should be is passed over, so an interrupted run can simply be repeated.
Runs take turns, from their checks to their last write.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import NamedNodes
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.store.annotations import OUR_TYPES
from rhg_graph.store.backup_lines import is_name
from rhg_graph.store.batches import EDGE_BATCH, NODE_BATCH, VALUE_BATCH, batched, slices_by_weight
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.connection import Connection, cypher
from rhg_graph.store.own_graph import (
    OWN_FINGERPRINT,
    OWN_KEY,
    OWN_LABELS,
    fingerprint,
    node_text,
    queries_of,
    returned_today,
)

_Candidates = dict[str, list[dict[str, Any]]]


@dataclass(frozen=True)
class OwnNodes:
    """`nodes[i]` has today's `id`, and the `key` and `labels`, of the node behind `words[i]`."""

    graph: StoredGraph
    words: list[str]
    nodes: list[dict[str, Any]]
    gone: list[str]

    def read(self, query: str, size: int, **parameters: Any) -> Iterator[tuple[int, Any]]:
        for start in range(0, len(self.nodes), size):
            ids = [node["id"] for node in self.nodes[start : start + size]]
            for row in self.graph.run(query, ids=ids, **parameters):
                yield start + row["i"], row


def find_own_nodes(graph: StoredGraph, described: NamedNodes, words: list[str]) -> OwnNodes:
    """A word's node has its key and all the labels that it had. So may a stranger, such as another
    tenant's node, and Neo4j gives a deleted node's id to a new one. So the node must also have the
    fingerprint that was taken of it or, failing that, be one that the copy's query returns today.
    """
    key = shown(graph.setting("cypher_key"))
    with progress.stage("Finding your nodes"):
        candidates = _with_key_and_labels(graph, described, set(words))
        found = _unchanged(graph, described, candidates)
        doubtful = {word: nodes for word, nodes in candidates.items() if word not in found}
        queries = queries_of(graph) if doubtful else []
        returned = {node for query in queries for node in returned_today(graph.connection, query)}
    for word, nodes in doubtful.items():
        for node in (node for node in nodes if node["id"] in returned):
            if found.setdefault(word, node) is not node:
                raise InputError(
                    f"Two nodes labelled {':'.join(node['labels'])} have the {key} "
                    f"{shown(word)}, so nothing was written. Give each its own key."
                )
    present = [word for word in words if word in found]
    gone = [word for word in words if word not in found]
    if not present:
        raise InputError(
            f"None of the nodes that {graph.name!r} was copied from is found in this database, "
            f"such as the one whose {key} is {shown(gone[0])}. Load it again."
        )
    return OwnNodes(graph, present, [found[word] for word in present], gone)


def _with_key_and_labels(graph: StoredGraph, described: NamedNodes, asked: set[str]) -> _Candidates:
    keys, label_sets = _by_word(described, OWN_KEY), _by_word(described, OWN_LABELS)
    wanted: dict[Any, list[str]] = defaultdict(list)
    for word, key in keys.items():
        if word in asked and isinstance(key, str | int | float) and _are_labels(label_sets[word]):
            wanted[key].append(word)
    every_label = sorted(
        {x for words in wanted.values() for word in words for x in label_sets[word]}
    )
    candidates: _Candidates = defaultdict(list)
    rows = graph.connection.stream("own/find", *every_label, key=graph.setting("cypher_key"))
    for node, has, key in rows if wanted else ():
        for word in wanted.get(key, ()) if type(key) in (str, int, float) else ():
            if set(label_sets[word]) <= set(has):
                candidates[word].append({"id": node, "key": key, "labels": label_sets[word]})
    return candidates


def _unchanged(
    graph: StoredGraph, described: NamedNodes, candidates: _Candidates
) -> dict[str, dict[str, Any]]:
    taken = _by_word(described, OWN_FINGERPRINT)
    by_id = {node["id"]: (w, node) for w in candidates if taken[w] for node in candidates[w]}
    found = {}
    for ids in batched(list(by_id), NODE_BATCH):
        for row in graph.run("own/properties", ids=ids):
            word, node = by_id[row["id"]]
            if fingerprint(row["id"], row["properties"]) == taken[word]:
                found[word] = node
    return found


def _by_word(described: NamedNodes, attribute: str) -> dict[str, Any]:
    values = described.attributes.get(attribute, [None] * len(described))
    return dict(zip(described.words, values, strict=True))


def _are_labels(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(is_name, value))


def set_property(own: OwnNodes, name: str, values: np.ndarray, *, replace: bool) -> int:
    """Each value is a row of numbers, a text, or None for no value. Returns how many changed."""
    size = min(NODE_BATCH, max(1, VALUE_BATCH // values[:1].size))
    is_due, taken = np.array([value is not None for value in values]), []
    with _turn(own.graph.connection) as check_turn:
        for at, row in own.read("own/values", size, property=name):
            is_due[at] = row["value"] != values[at : at + 1].tolist()[0]
            taken += [at] * int(is_due[at])
        if taken and not replace:
            raise _taken(own, taken, f"another value of {shown(name)}", "property")
        for part in _batches(is_due, size, check_turn):
            given = zip(part, values[part].tolist(), strict=True)
            rows = [own.nodes[at] | {"value": value} for at, value in given]
            _write(own, "own/set", len(rows), rows=rows, property=name)
            if values.dtype == object:
                _renew_fingerprints(own, part)
    return int(is_due.sum())


def _renew_fingerprints(own: OwnNodes, rows: Integers) -> None:
    """A text that we wrote must not make the node look like a stranger."""
    word_of = {own.nodes[at]["id"]: own.words[at] for at in rows}
    found = own.graph.run("own/properties", ids=list(word_of))
    prints = [fingerprint(row["id"], row["properties"]) for row in found]
    own.graph.run("own/fingerprints", words=[word_of[x["id"]] for x in found], fingerprints=prints)


def _check_type_is_free(connection: Connection, kind: str) -> None:
    """A type that the user has anywhere in the database means something else to their queries."""
    for node, labels in list(connection.stream("own/foreign_link", kind, our_types=OUR_TYPES)):
        raise InputError(
            f"The database has relationships of the type {shown(kind)} that rhg-graph did not "
            f"write, as from {node_text(labels, node)}. Choose another {argument('relationship')}."
        )


def link_nodes(
    own: OwnNodes, kind: str, nearest: Integers, distances: Floats, *, replace: bool
) -> int:
    """Returns how many nodes changed. Relationships that we did not write are never replaced."""
    size = max(1, min(NODE_BATCH, EDGE_BATCH // nearest.shape[1]))
    is_due, taken = np.ones(len(nearest), bool), []
    with _turn(own.graph.connection) as check_turn:
        _check_type_is_free(own.graph.connection, kind)
        for at, row in own.read("own/links", size, type=kind):
            due = dict(zip((own.nodes[to]["id"] for to in nearest[at]), distances[at], strict=True))
            is_due[at] = len(row["links"]) != len(due) or dict(row["links"]) != due
            taken += [at] * int(is_due[at])
        if taken and not replace:
            what = f"other relationships of the type {shown(kind)}"
            raise _taken(own, taken, what, "relationship")
        _unlink_others(own, kind, replace)
        for part in _batches(is_due, size, check_turn):
            touched, ends = np.unique(np.column_stack([part, nearest[part]]), return_inverse=True)
            ends = ends.reshape(len(part), -1)
            _write(
                own,
                "own/link",
                nearest[part].size,
                nodes=[own.nodes[at] for at in touched],
                sources=ends[:, 0].tolist(),
                targets=ends[:, 1:].tolist(),
                distances=distances[part].tolist(),
                type=kind,
            )
    return int(is_due.sum())


def _unlink_others(own: OwnNodes, kind: str, replace: bool) -> None:
    """Remove what an earlier copy of this name wrote on nodes that this one lacks."""
    graph, present = own.graph, {node["id"] for node in own.nodes}
    linked = graph.connection.stream("own/linked", kind, graph=graph.name)
    others = [row for row in linked if row["id"] not in present]
    if replace:
        for part in slices_by_weight([row["links"] for row in others], EDGE_BATCH):
            graph.run("own/unlink", ids=[row["id"] for row in others[part]], type=kind)
    elif others:
        warn(
            f"{len(others):,} other nodes keep the {shown(kind)} links of an earlier "
            f"{graph.name!r}. To remove those, add {argument('replace', True)}."
        )


@contextmanager
def _turn(connection: Connection) -> Iterator[Callable[[], object]]:
    """Hold the server's lock on writing back, which ends with the block or with the process.

    The function yielded fails if the server has ended the lock's transaction meanwhile.
    """
    with connection.session() as session:
        transaction = session.begin_transaction()
        with progress.stage("Waiting for any other write-back"):
            transaction.run(cypher("own/lock")).consume()
        yield lambda: transaction.run(cypher("ping")).consume()
        transaction.rollback()


def _batches(is_due: np.ndarray, size: int, check_turn: Callable[[], object]) -> Iterator[Integers]:
    [due] = np.nonzero(is_due)
    with progress.stage("Writing to your nodes", len(due)) as advance:
        for part in batched(due, size):
            check_turn()
            yield part
            advance(len(part))


def _write(own: OwnNodes, query: str, expected: int, **parameters: Any) -> None:
    [(written,)] = own.graph.run(query, key=own.graph.setting("cypher_key"), **parameters)
    if written != expected:
        raise StoreError("Some of your nodes changed while this command ran. Run it again.")


def _taken(own: OwnNodes, rows: list[int], what: str, option: str) -> InputError:
    return InputError(
        f"{len(rows):,} of your nodes, such as {shown(own.words[rows[0]])}, have {what}, so "
        f"nothing was written. Add {argument('replace', True)}, or choose another "
        f"{argument(option)}."
    )
