"""Cypher that a user typed or picked by name, with its rows as plain values."""

from typing import Any

from rhg_graph.errors import InputError
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver import neo4j


def run_query(
    connection: Connection, text: str, parameters: dict[str, Any], *, write: bool
) -> tuple[list[str], list[dict[str, Any]], dict[str, int]]:
    """The columns, the rows, and counts of what changed. The server enforces read-only."""
    if not text.strip():
        raise InputError("The query is empty.")
    with connection.session(read_only=not write) as session:
        try:
            result = session.run(text, _without_matrices(parameters))
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(f"Neo4j cannot take the query or a parameter: {error}.") from error
        columns = list(result.keys())
        rows = [{key: _plain(value) for key, value in row.items()} for row in result]
        counters = vars(result.consume().counters)
    changes = {key: count for key, count in counters.items() if type(count) is int and count}
    return columns, rows, changes


def _without_matrices(value: Any) -> Any:
    """Arrays become lists, as a numpy.matrix crashes the driver's compiled encoder."""
    if isinstance(value, dict):
        return {key: _without_matrices(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_matrices(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case neo4j.graph.Node():
            return _plain(dict(value))
        case neo4j.graph.Relationship():
            return {"type": value.type, **_plain(dict(value))}
        case neo4j.graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return _plain([value.start_node, *(part for step in steps for part in step)])
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | neo4j.spatial.Point() | bytes() | bytearray():
            return [_plain(item) for item in value]
    return str(value)
