"""Bringing a graph of an earlier format up to date, when it is opened or restored.

All of a graph's migrations and its new format number commit in one transaction, so a command that
is killed leaves the graph as it was.
"""

from collections import defaultdict
from itertools import chain, count

import numpy as np

from rhg_graph.core import progress
from rhg_graph.errors import warn
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.store.catalogue import FORMAT, StoredGraph, are_finite, check_format, require_graph
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import ReadOnlyError
from rhg_graph.store.results import write_polar


def open_graph(connection: Connection, name: str) -> StoredGraph:
    """The graph in today's format or, on a server that allows no writes, in its own."""
    graph = require_graph(connection, name)
    if graph.setting("format") == FORMAT:
        return graph
    try:
        with progress.stage("Upgrading the graph"), graph.writing() as current:
            # Another command may have held the lock first.
            check_format(current.settings)
            migrate(current, current.setting("format"))
            current.update({"format": FORMAT})
    except ReadOnlyError:
        return graph
    progress.note(f"Upgraded {graph.name!r} to format {FORMAT}, which older releases cannot open.")
    return StoredGraph(connection, current.settings | {"format": FORMAT})


def migrate(graph: StoredGraph, version: int) -> None:
    """Bring the nodes of `graph`, whose name may be a scratch one, up from format `version`."""
    for earlier in range(version, FORMAT):
        _MIGRATIONS[earlier](graph)


def _add_polar_coordinates(graph: StoredGraph) -> None:
    """Format 2's other additions are optional: a `label` or `attr_NAME` that a user set counts."""
    _free_names(graph, ("total", "fit_r", "fit_theta", "fit_direction"))
    by_dimension: dict[int, dict[str, list[float]]] = defaultdict(dict)
    for _, word, _, vector in graph.run("read/vectors", property="poincare"):
        # What a user has overwritten with something else stays as it is.
        if isinstance(word, str) and are_finite(vector):
            by_dimension[len(vector)][word] = vector
    for points in by_dimension.values():
        write_polar(graph, list(points), from_ball(np.array(list(points.values()), np.float64)))


def _free_names(graph: StoredGraph, names: tuple[str, ...]) -> None:
    """Move the user's properties of these names to attributes that no word has."""
    used = {row["key"] for row in graph.run("migrations/word_properties")}
    moves = []
    for old in (name for name in names if name in used):
        choices = chain([f"attr_{old}"], (f"attr_{old}_{number}" for number in count(2)))
        new = next(name for name in choices if name not in used)
        graph.run("migrations/rename_property", old=old, new=new)
        moves.append(f"{old} to {new}")
    if moves:
        warn(
            "Nodes had properties of your own whose names are now in use, so yours were renamed "
            f"to start with attr_: {', '.join(moves)}."
        )


# Each takes the nodes of a graph from the format of its key to the next.
# Format 3 adds documents and vectors, and 4 directed networks. They change no earlier node.
_MIGRATIONS = {1: _add_polar_coordinates, 2: lambda graph: None, 3: lambda graph: None}
