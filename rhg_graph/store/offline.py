"""Loading or deleting a large graph that has the private database to itself.

The server is restarted on a database that the importer has built, or on an empty one. Only a graph
under a scratch name is ever lost or gained so. It arrives with its marker, and is then published,
or swept up, like any other.
"""

import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from rhg_graph.core import progress
from rhg_graph.errors import StoreError
from rhg_graph.server.importer import Table
from rhg_graph.server.local import LocalServer
from rhg_graph.store.batches import Job, share_out
from rhg_graph.store.connection import Connection
from rhg_graph.store.schema import INDEXES, create_schema

# Fewer are written in about the time that the importer and the server take to start.
FEWEST_EDGES_OFFLINE = 4_000_000
# The marker has the id 0.
FIRST_ID = 1


@dataclass(frozen=True)
class LoneGraph:
    _connection: Connection
    _server: LocalServer
    _scratch: str
    _marker: Table

    def imported(self, tables: Sequence[Table], meanwhile: Callable[[], None]) -> bool:
        """Whether the database now holds the `tables`. If not, it is as it was."""
        folder, failures = self._server.import_folder(self._scratch), list[str]()

        def build() -> Generator[float, None, None]:
            try:
                yield from self._server.import_tables([self._marker, *tables], folder)
            except (StoreError, OSError) as error:
                failures.append(str(error))

        try:
            with closing(build()) as importing:
                share_out([Job(set(), importing)], 1, "Importing into Neo4j", None, meanwhile)
            if not failures and not self.replaced():
                failures.append("The database is in use.")
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        for failure in failures:
            progress.note(f"{failure} So the graph is written through the server, which is slower.")
        return not failures

    def replaced(self) -> bool:
        """Whether the database has given way to the imported one, or else to an empty one."""

        def is_unused() -> bool:
            # In this order, since a commit that is under way shows in one or the other.
            [(transactions,)] = self._connection.run("offline/open_transactions")
            return transactions == 1 and _lone_marker(self._connection, self._scratch) is not None

        folder = self._server.import_folder(self._scratch)
        if is_replaced := self._server.replace_database(folder, is_unused):
            create_schema(self._connection)
        return is_replaced


def lone_graph(connection: Connection, scratch: str, edges: int) -> LoneGraph | None:
    """The graph under `scratch`, if it is large and the private database holds nothing else."""
    if connection.server is None or edges < FEWEST_EDGES_OFFLINE:
        return None
    marker = connection.server.can_replace_database() and _lone_marker(connection, scratch)
    return LoneGraph(connection, connection.server, scratch, marker) if marker else None


def sweep_import_folders(connection: Connection) -> None:
    """Folders are listed first, since a load has its marker before it has a folder."""
    if (server := connection.server) and (folders := server.import_folders()):
        in_use = {server.import_folder(row["scratch"]) for row in connection.run("scratch/list")}
        for folder in folders - in_use:
            shutil.rmtree(folder, ignore_errors=True)


def _lone_marker(connection: Connection, scratch: str) -> Table | None:
    nodes = connection.run("offline/other_nodes", scratch=scratch)
    if [node["properties"].get("scratch") for node in nodes] != [scratch]:
        return None
    if connection.run("offline/other_indexes", own=INDEXES):
        return None
    [(labels, properties)] = nodes
    return Table(labels, {key: np.array([x]) for key, x in {":ID": 0, **properties}.items()})
