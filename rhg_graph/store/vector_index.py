"""Neo4j's vector index on a graph's vectors.

An index covers one label in one dimension, so each graph gives its words a label of its own.
"""

import hashlib

from rhg_graph.store.connection import Connection, cypher

MAX_INDEXED_DIM = 4_096


def index_label(graph: str) -> str:
    return "RhgIndexed" + hashlib.sha256(graph.encode()).hexdigest()[:16]


def indexed_dim(connection: Connection, graph: str) -> int | None:
    rows = connection.run("index/find", name=_name(graph))
    return rows[0]["dim"] if rows else None


def create_index(connection: Connection, graph: str, dim: int) -> None:
    label = index_label(graph)
    connection.run("index/mark", graph=graph, label=label, indexed=True)
    with connection.session() as session:
        session.run(cypher("index/create", label), name=_name(graph), dim=dim).consume()
    connection.run("index/await", name=_name(graph))


def drop_index(connection: Connection, graph: str) -> None:
    # Asking first spares the accounts that may not manage indexes.
    if indexed_dim(connection, graph):
        connection.run("index/drop", name=_name(graph))
        connection.run("index/mark", graph=graph, label=index_label(graph), indexed=False)


def _name(graph: str) -> str:
    """As the saved query `indexed_vectors` spells it."""
    return f"rhg_vectors {graph}"
