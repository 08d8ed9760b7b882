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
from rhg_graph.store.catalogue import FORMAT, StoredGraph, check_format, is_numbers, require_graph
from rhg_graph.store.connection import Connection, Transaction
from rhg_graph.store.driver_errors import ReadOnlyError
from rhg_graph.store.results import write_polar


def open_graph(connection: Connection, name: str) -> StoredGraph:
    """The graph in today's format or, on a server that allows no writes, in its own."""
    graph = require_graph(connection, name)
    if graph.setting("format") == FORMAT:
        return graph
    try:
        with progress.stage("Upgrading the graph"), graph.writing() as (run, current):
            # Another command may have held the lock first.
            check_format(current.settings)
            migrate(run, graph.name, current.setting("format"))
            run("graphs/update", graph=graph.name, settings={"format": FORMAT})
    except ReadOnlyError:
        return graph
    progress.note(f"Upgraded {graph.name!r} to format {FORMAT}, which older releases cannot open.")
    return StoredGraph(connection, current.settings | {"format": FORMAT})


def migrate(run: Transaction, graph: str, version: int) -> None:
    """Bring the nodes of `graph`, which may be a scratch name, up from format `version`."""
    for earlier in range(version, FORMAT):
        _MIGRATIONS[earlier](run, graph)


def _add_polar_coordinates(run: Transaction, graph: str) -> None:
    """Format 2's other additions are optional: a `label` or `attr_NAME` that a user set counts."""
    _free_names(run, graph, ("total", "fit_r", "fit_theta", "fit_direction"))
    by_dimension = defaultdict(list)
    for row in run("read/vectors", graph=graph, property="poincare"):
        # What a user has overwritten with something else stays as it is.
        if (
            isinstance(row["word"], str)
            and is_numbers(row["vector"])
            and np.isfinite(row["vector"]).all()
        ):
            by_dimension[len(row["vector"])].append(row)
    for rows in by_dimension.values():
        points = np.array([row["vector"] for row in rows], np.float64)
        write_polar(run, graph, [row["word"] for row in rows], from_ball(points))


def _free_names(run: Transaction, graph: str, names: tuple[str, ...]) -> None:
    """Move the user's properties of these names to attributes that no word has."""
    used = {row["key"] for row in run("migrations/word_properties", graph=graph)}
    moves = []
    for old in (name for name in names if name in used):
        choices = chain([f"attr_{old}"], (f"attr_{old}_{number}" for number in count(2)))
        new = next(name for name in choices if name not in used)
        run("migrations/rename_property", graph=graph, old=old, new=new)
        moves.append(f"{old} to {new}")
    if moves:
        warn(
            "Words had properties of your own whose names are now in use, so yours were renamed "
            f"to start with attr_: {', '.join(moves)}."
        )


# Each takes the nodes of a graph from the format of its key to the next.
_MIGRATIONS = {1: _add_polar_coordinates}
