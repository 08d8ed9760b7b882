"""Writing results onto the user's own nodes.

Everything that could refuse is checked before the first write. Each batch then commits by itself,
and what is already as it should be is passed over, so an interrupted run can simply be repeated.
Runs take turns, from their checks to their last write.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.store.annotations import OUR_TYPES
from rhg_graph.store.batches import EDGE_BATCH, NODE_BATCH, VALUE_BATCH, slices_by_weight
from rhg_graph.store.connection import Connection, cypher
from rhg_graph.store.own_graph import node_text
from rhg_graph.store.own_nodes import OwnNodes


def set_property(own: OwnNodes, name: str, values: Floats, *, replace: bool) -> int:
    """Returns how many nodes changed."""
    size = min(NODE_BATCH, max(1, VALUE_BATCH // values.shape[1]))
    is_due, taken = np.ones(len(values), bool), []
    with _turn(own.graph.connection) as check_turn:
        for at, row in own.read("own/values", size, property=name):
            is_due[at] = row["value"] != values[at].tolist()
            taken += [at] * int(is_due[at])
        if taken and not replace:
            raise _taken(own, taken, f"another value of {shown(name)}", "property")
        for part in _batches(is_due, size, check_turn):
            rows = [own.nodes[at] | {"value": values[at].tolist()} for at in part]
            _write(own, "own/set", len(rows), rows=rows, property=name)
    return int(is_due.sum())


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
        for start in range(0, len(due), size):
            check_turn()
            yield (part := due[start : start + size])
            advance(len(part))


def _write(own: OwnNodes, query: str, expected: int, **parameters: Any) -> None:
    if own.graph.run(query, key=own.key, **parameters)[0]["written"] != expected:
        raise StoreError("Some of your nodes changed while this command ran. Run it again.")


def _taken(own: OwnNodes, rows: list[int], what: str, option: str) -> InputError:
    return InputError(
        f"{len(rows):,} of your nodes, such as {shown(own.words[rows[0]])}, have {what}, so "
        f"nothing was written. Add {argument('replace', True)}, or choose another "
        f"{argument(option)}."
    )
