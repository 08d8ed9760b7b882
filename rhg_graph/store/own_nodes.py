"""Finding the nodes that a graph was copied from.

A word's node has its key and all the labels that it had. So may a stranger, such as another
tenant's node, and Neo4j gives a deleted node's id to a new one. So the node must also have the
fingerprint that was taken of it or, failing that, be one that the copy's query returns today.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import NamedNodes
from rhg_graph.errors import InputError
from rhg_graph.store.backup_lines import is_name
from rhg_graph.store.batches import NODE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.own_graph import (
    OWN_FINGERPRINT,
    OWN_KEY,
    OWN_LABELS,
    fingerprint,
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

    @property
    def key(self) -> str:
        return self.graph.setting("cypher_key")

    def read(self, query: str, size: int, **parameters: Any) -> Iterator[tuple[int, Any]]:
        for start in range(0, len(self.nodes), size):
            ids = [node["id"] for node in self.nodes[start : start + size]]
            for row in self.graph.run(query, ids=ids, **parameters):
                yield start + row["i"], row


def find_own_nodes(graph: StoredGraph, described: NamedNodes, words: list[str]) -> OwnNodes:
    key = shown(graph.setting("cypher_key"))
    with progress.stage("Finding your nodes"):
        candidates = _with_key_and_labels(graph, described, set(words))
        found = _unchanged(graph, described, candidates)
        doubtful = {word: nodes for word, nodes in candidates.items() if word not in found}
        returned = returned_today(graph.connection, graph.setting("cypher")) if doubtful else ()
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
    wanted: dict[Any, tuple[Any, list[str]]] = {
        key: (word, label_sets[word])
        for word, key in keys.items()
        if word in asked and isinstance(key, str | int | float) and _are_labels(label_sets[word])
    }
    every_label = sorted({label for _, labels in wanted.values() for label in labels})
    candidates: _Candidates = defaultdict(list)
    rows = graph.connection.stream("own/find", *every_label, key=graph.setting("cypher_key"))
    for node, has, key in rows if wanted else ():
        word, labels = wanted.get(key if type(key) in (str, int, float) else None, (None, []))
        if word is not None and set(labels) <= set(has):
            candidates[word].append({"id": node, "key": key, "labels": labels})
    return candidates


def _unchanged(
    graph: StoredGraph, described: NamedNodes, candidates: _Candidates
) -> dict[str, dict[str, Any]]:
    taken = _by_word(described, OWN_FINGERPRINT)
    by_id = {node["id"]: (w, node) for w in candidates if taken[w] for node in candidates[w]}
    ids, found = list(by_id), {}
    for start in range(0, len(ids), NODE_BATCH):
        for row in graph.run("own/properties", ids=ids[start : start + NODE_BATCH]):
            word, node = by_id[row["id"]]
            if fingerprint(row["id"], row["properties"]) == taken[word]:
                found[word] = node
    return found


def _by_word(described: NamedNodes, attribute: str) -> dict[str, Any]:
    values = described.attributes.get(attribute, [None] * len(described))
    return dict(zip(described.words, values, strict=True))


def _are_labels(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(is_name, value))
