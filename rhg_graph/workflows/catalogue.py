"""`list` and `drop`, and what they say of a graph."""

from typing import Any

from rhg_graph.store import scratch
from rhg_graph.store.catalogue import FORMAT, SIZES, StoredGraph, check_name, open_graph
from rhg_graph.store.connection import Connection


def describe(graph: StoredGraph) -> dict[str, Any]:
    """Today's sizes and every setting. Of a format that is too new, only its name and number."""
    if graph.settings.get("format") != FORMAT:
        return {"name": graph.name, "format": graph.settings.get("format"), **dict.fromkeys(SIZES)}
    return {"name": graph.name, **graph.sizes(), **dict(sorted(graph.settings.items()))}


def drop(connection: Connection, name: str) -> None:
    if not scratch.drop(connection, check_name(name)):
        open_graph(connection, name)
