"""A large first load, which builds a new database beside the private server's empty one.

The server is then restarted on the new one. The graph arrives under its scratch name and with its
marker, so it is published, or swept up, like any other.
"""

import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

import numpy as np

from rhg_graph.core import progress
from rhg_graph.errors import StoreError
from rhg_graph.server.importer import Table
from rhg_graph.store.batches import Job, share_out
from rhg_graph.store.connection import Connection
from rhg_graph.store.scratch import INDEXES

# Fewer are written in about the time that the importer and the server take to start.
FEWEST_EDGES_IMPORTED = 4_000_000


def imported(
    connection: Connection,
    scratch: str,
    marker: Table,
    tables: Sequence[Table],
    meanwhile: Callable[[], None],
) -> bool:
    """Whether the database now holds the `marker` and the `tables`. If not, it is as it was."""
    server = connection.server
    assert server
    folder, failures = server.import_folder(scratch), list[str]()

    def build() -> Generator[float, None, None]:
        try:
            yield from server.import_tables([marker, *tables], folder)
        except (StoreError, OSError) as error:
            failures.append(str(error))

    def is_unused() -> bool:
        # In this order, since a commit that is under way shows in one or the other.
        [(open_transactions,)] = connection.run("importing/open_transactions")
        return open_transactions == 1 and lone_marker(connection, scratch) is not None

    try:
        with closing(build()) as importing:
            share_out([Job(set(), importing)], 1, "Importing into Neo4j", None, meanwhile)
        if not failures and not server.replace_database(folder, is_unused):
            failures.append("The database is in use.")
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    if failures:
        progress.note(f"{failures[0]} So the graph is written through the server, which is slower.")
    return not failures


def lone_marker(connection: Connection, scratch: str) -> Table | None:
    """The marker of `scratch`, if the database holds nothing else that anyone would miss.

    Its id is 0.
    """
    nodes = connection.run("importing/nodes")
    if [node["properties"].get("scratch") for node in nodes] != [scratch]:
        return None
    if connection.run("importing/other_indexes", own=[*INDEXES.values()]):
        return None
    [(labels, properties)] = nodes
    return Table(labels, {key: np.array([x]) for key, x in {":ID": 0, **properties}.items()})
