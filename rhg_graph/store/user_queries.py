"""Cypher that a user types, and the saved queries that a user picks by name.

Those in `cypher/explore/` also run as they are in Browser, which cannot run a pasted query that has
parameters. So the files hold literals instead:

- The first line is a comment that sums the query up.
- `8 AS top  // $top` marks the line's first literal as the default of a parameter.
- `// Browser only` marks a line that a terminal has no use for, but for a leading RETURN.
- What comes before `CALL (*)` chooses the graph and the nodes, and says `why` if they do not suit.
"""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import neo4j

from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.errors import InputError
from rhg_graph.store.connection import Connection, cypher

Value = str | int | float | None

NODE_PARAMETERS = ("word", "other")
BODY = "CALL (*)"
_MARKED = re.compile(r"(?P<literal>'[^'\n]*'|null|\b\d[\d.]*)(?P<rest>.*// \$(?P<name>\w+).*)")
_DRAWING = re.compile(r"^(RETURN)?.*// Browser only", re.MULTILINE)
_LARGEST_COUNT = 2**31 - 1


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


@dataclass(frozen=True)
class Exploration:
    summary: str
    text: str
    defaults: dict[str, Value]

    def filled(self, values: Mapping[str, Value]) -> str:
        """The text for Browser's editor, with `values` in place of the defaults."""

        def fill(marked: re.Match[str]) -> str:
            if marked["name"] not in values:
                return marked[0]
            # JSON's strings and numbers are Cypher's too.
            return json.dumps(values[marked["name"]], ensure_ascii=False) + marked["rest"]

        return _MARKED.sub(fill, self.text)


@cache
def explorations() -> dict[str, Exploration]:
    names = sorted(path.stem for path in (CYPHER_FOLDER / "explore").glob("*.cypher"))
    return {name: _parse(cypher(f"explore/{name}")) for name in names}


def prepare(name: str, given: Mapping[str, str]) -> tuple[str, dict[str, Value]]:
    """The query's text and parameters. Each value in `given` is read as its default's type.

    >>> prepare("neighbours", {"top": "3"})[1]
    {'graph': '', 'word': '', 'top': 3}
    """
    if name not in explorations():
        raise InputError(f"There is no query named {name!r}. Choose: {', '.join(explorations())}.")
    exploration = explorations()[name]
    parameters = dict(exploration.defaults)
    for key, text in given.items():
        if key not in parameters:
            known = ", ".join(parameters) or "none"
            raise InputError(f"The query {name} has no parameter {key!r}. It takes: {known}.")
        parameters[key] = _read_like(parameters[key], key, text)
    text = _MARKED.sub(r"$\g<name>\g<rest>", exploration.text)
    return _DRAWING.sub(r"\1", text), parameters


def choices(connection: Connection, text: str, parameters: dict[str, Value]) -> dict[str, Any]:
    """The `graph` and nodes that a prepared query would use, what it `needs`, and `why` not."""
    nodes = "".join(f", {key}" for key in NODE_PARAMETERS if key in parameters)
    asked = f"{text.partition(BODY)[0]} RETURN g.name AS graph, needs, why{nodes}"
    return run_query(connection, asked, parameters, write=False)[1][0]


def _parse(text: str) -> Exploration:
    defaults = {
        name: literal[1:-1] if literal.startswith("'") else json.loads(literal)
        for literal, _, name in _MARKED.findall(text)
    }
    return Exploration(text.partition("\n")[0].removeprefix("// "), text, defaults)


def _read_like(default: Value, key: str, text: str) -> Value:
    if isinstance(default, str):
        return unicodedata.normalize("NFC", text)
    try:
        number = int(text) if isinstance(default, int) else float(text)
    except ValueError:
        number = math.nan
    if isinstance(default, int) and not 1 <= number <= _LARGEST_COUNT:
        raise InputError(f"{key} must be a whole number from 1 to {_LARGEST_COUNT}, not {text!r}.")
    if not math.isfinite(number):
        raise InputError(f"{key} must be a number such as 0.5, not {text!r}.")
    return number
