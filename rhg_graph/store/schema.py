"""The constraints and the index that every graph relies on."""

from contextlib import suppress

from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import ConflictError

_RULES = "graph_name", "word", "point", "members"
INDEXES = [f"rhg_{rule}" for rule in _RULES]


def create_schema(connection: Connection) -> None:
    for rule in _RULES:
        with suppress(ConflictError):
            connection.run(f"schema/{rule}")
    connection.run("schema/await", names=INDEXES)
