"""All-or-nothing loads and drops.

Work too large for one transaction happens under a scratch name, which no graph can have. A load
builds there and takes its real name in one transaction; a drop gives the real name up in one,
then deletes in batches. A `Scratch` node records who owns each such name, so that whatever an
interrupted command left can be told from another command's work in progress, and swept up.
On the private server, a long deletion is handed to a process of its own, which runs this module.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, StoreError
from rhg_graph.server.local import LocalServer
from rhg_graph.store.annotations import (
    Annotation,
    Guard,
    annotations_of,
    check_annotations,
    warn_of_loss,
)
from rhg_graph.store.batches import (
    NODE_BATCH,
    VALUE_BATCH,
    Job,
    batched,
    share_out,
    side_by_side,
    slices_by_weight,
)
from rhg_graph.store.catalogue import check_format, find_graph
from rhg_graph.store.connection import Connection, Rows, Transaction, cypher
from rhg_graph.store.driver_errors import ConflictError
from rhg_graph.store.offline import lone_graph, sweep_import_folders
from rhg_graph.store.schema import create_schema
from rhg_graph.store.tiles import edge_jobs, writer_count
from rhg_graph.store.vector_index import drop_index

# Graph names hold no control characters.
_SCRATCH_PREFIX = "\x1fscratch "
_PUBLISH_ATTEMPTS = 3
_HEARTBEAT_SECONDS = 5
# Deleting an edge costs Neo4j about as much as writing it, so this many take some ten seconds.
MOST_EDGES_AWAITED = 1_000_000
# A retired graph's scratch name, and the annotations that go with it.
_Retired = tuple[str | None, Counter[Annotation]]


@dataclass(frozen=True)
class _Owner:
    connection: Connection
    id: str

    def mark(self, run: Transaction, scratch: str) -> None:
        run("scratch/mark", scratch=scratch, owner=self.id, account=self.connection.username)

    def claim(self, run: Transaction, scratch: str, previous: str) -> bool:
        mine = {"owner": self.id, "account": self.connection.username}
        rows = run("scratch/claim", scratch=scratch, previous=previous, **mine)
        return bool(rows) and rows[0]["owner"] == self.id


def is_taken(connection: Connection, name: str) -> bool:
    return bool(find_graph(connection, name)) or _has_members(connection.run, name)


def check_free(
    connection: Connection, name: str, *, replace: bool, guard: Guard = Guard.ALL
) -> None:
    if is_taken(connection, name):
        if not replace:
            raise _name_taken(name)
        check_annotations(connection.run, name, guard)


@contextmanager
def building(
    connection: Connection, settings: dict[str, Any], *, replace: bool, guard: Guard = Guard.ALL
) -> Iterator[str]:
    """Yield a scratch name to build under; on success, make its nodes the graph of `settings`."""
    create_schema(connection)
    scratch = _new_scratch()
    with _ownership(connection) as owner:
        _sweep(owner)
        owner.mark(connection.run, scratch)
        try:
            yield scratch
            replaced, lost = _publish(owner, scratch, settings, replace, guard)
        except InputError:
            _delete(owner, scratch, "Removing the unfinished load")
            raise
        if replaced:
            drop_index(connection, settings["name"])
            _delete(owner, replaced, "Deleting the replaced graph")
    warn_of_loss(settings["name"], lost)


def drop(connection: Connection, name: str, guard: Guard = Guard.NOTHING) -> bool:
    """Delete the graph and any leftovers; False if there was no such graph."""
    with _ownership(connection) as owner:
        with connection.transaction() as run:
            dropped, lost = _retire(run, name, owner, guard)
        drop_index(connection, name)
        if dropped:
            _delete(owner, dropped, "Deleting the graph")
        _sweep(owner)
    warn_of_loss(name, lost)
    return dropped is not None


def _publish(
    owner: _Owner, scratch: str, settings: dict[str, Any], replace: bool, guard: Guard
) -> _Retired:
    """Give the scratch nodes their real name, and retire the graph that had it."""
    name = settings["name"]
    # A rival load may take the name between our retiring the old graph and creating the new.
    for _ in range(_PUBLISH_ATTEMPTS if replace else 1):
        with suppress(ConflictError), owner.connection.transaction() as run:
            if not owner.claim(run, scratch, owner.id):
                raise StoreError(f"The load of {name!r} lost its connection. Run it again.")
            replaced, lost = _retire(run, name, owner, guard) if replace else (None, Counter())
            # The constraint on names holds within one format only.
            if not replace and run("graphs/find", graph=name):
                break
            run("graphs/create", scratch=scratch, settings=settings)
            run("graphs/rename_members", old=scratch, new=name)
            run("scratch/unmark", scratch=scratch)
            # A backup may bring them back.
            return replaced, lost and lost - annotations_of(run, name)
    raise _name_taken(name)


def _name_taken(name: str) -> InputError:
    return InputError(
        f"A graph named {name!r} exists. "
        f"Add {argument('replace', True)}, or choose another {argument('name')}."
    )


def _new_scratch() -> str:
    return _SCRATCH_PREFIX + uuid4().hex


@contextmanager
def _ownership(connection: Connection) -> Iterator[_Owner]:
    """An identity that the server shows as alive until this block ends or the process dies."""
    owner, done = _Owner(connection, uuid4().hex), Event()
    outcomes: SimpleQueue[Exception | None] = SimpleQueue()

    def stay_alive() -> None:
        # Pings keep a proxy from dropping the transaction as idle. If it ends anyway, as when the
        # server times it out, another is opened. None is ever committed.
        while not done.is_set():
            try:
                with connection.session() as session:
                    transaction = session.begin_transaction({"rhg_owner": owner.id})
                    while not done.is_set():
                        transaction.run(cypher("ping")).consume()
                        outcomes.put(None)
                        done.wait(_HEARTBEAT_SECONDS)
            except Exception as error:
                outcomes.put(error)
                done.wait(_HEARTBEAT_SECONDS / 10)

    thread = Thread(target=stay_alive, daemon=True)
    try:
        thread.start()
        if error := outcomes.get():
            raise error
        yield owner
    finally:
        done.set()
        if thread.is_alive():
            thread.join(_HEARTBEAT_SECONDS)


def _has_members(run: Transaction, name: str) -> bool:
    """True also of words and points whose `Graph` node a user has deleted."""
    return run("graphs/has_members", graph=name)[0]["found"]


def _retire(run: Transaction, name: str, owner: _Owner, guard: Guard) -> _Retired:
    """Move the graph's nodes, if it exists, to a new scratch name."""
    rows = run("graphs/lock", graph=name)
    if rows:
        check_format(rows[0]["settings"])
    elif not _has_members(run, name):
        return None, Counter()
    lost = check_annotations(run, name, guard)
    scratch = _new_scratch()
    owner.mark(run, scratch)
    run("graphs/rename_members", old=name, new=scratch)
    run("graphs/delete", graph=name)
    return scratch, lost


def _sweep(owner: _Owner) -> None:
    """An account may see only its own transactions, so it judges only its own markers."""
    connection = owner.connection
    # Markers first: an owner is alive before its marker exists.
    markers = connection.run("scratch/list")
    judged: set[str | None] = {connection.username}
    # Earlier releases did not record the account.
    unsigned = any(marker["account"] is None for marker in markers)
    if unsigned and connection.run("scratch/sees_everyone")[0]["sees"]:
        judged.add(None)
    markers = [marker for marker in markers if marker["account"] in judged]
    alive = {row["owner"] for row in connection.run("scratch/live_owners")} if markers else set()
    for scratch, previous, _ in markers:
        if previous not in alive and owner.claim(connection.run, scratch, previous):
            _delete(owner, scratch, "Sweeping up after an interrupted command")
    sweep_import_folders(connection)


def _delete(owner: _Owner, scratch: str, title: str) -> None:
    """Edges go in the tiles that they came in, so a batch has few chains to mend."""
    connection = owner.connection
    members = connection.run("scratch/members", scratch=scratch)
    edges, jobs = sum(node["edges"] for node in members), list[Job]()
    if (alone := lone_graph(connection, scratch, edges)) and alone.replaced():
        return
    server = connection.server
    if server and edges > MOST_EDGES_AWAITED and _handed_over(owner, scratch, server):
        progress.note(f"{title} goes on in the background ({edges:,} relationships).")
        return
    layers = {
        label: [node for node in members if node["is_point"] == (label == "Point")]
        for label in ("Word", "Point")
    }
    with progress.stage("Finding the edges to delete", edges) as advance:
        side_by_side(
            *(_plan(connection, scratch, *layer, jobs, advance) for layer in layers.items())
        )
    share_out(jobs, writer_count(connection), title, edges)
    with progress.stage("Deleting its nodes", len(members)) as advance:
        for ids in batched([node["id"] for node in members], NODE_BATCH):
            connection.run("scratch/delete_nodes", scratch=scratch, ids=ids)
            advance(len(ids))
    connection.run("scratch/unmark", scratch=scratch)


def _plan(
    connection: Connection,
    scratch: str,
    label: str,
    nodes: Rows,
    jobs: list[Job],
    advance: progress.Advance,
) -> Iterator[None]:
    """Add the `jobs` that delete the edges which leave these nodes."""
    found = [np.empty((3, 0), np.int64)]
    for part in slices_by_weight([node["edges"] for node in nodes], VALUE_BATCH / 3):
        [row] = connection.run("scratch/edges", ids=[node["id"] for node in nodes[part]])
        found.append(np.array(row, np.int64))
        advance(found[-1].shape[1])
        yield
    edges, *ends = np.hstack(found)
    # A user's edge may lead to some other node. It is then tiled as if to one of these.
    ids = np.array([node["id"] for node in nodes])
    source, target = (np.searchsorted(ids[:-1], end) for end in ends)
    angles = np.array([node["angle"] for node in nodes]) if label == "Point" else None

    def delete(batch: Integers) -> None:
        connection.run("scratch/delete_edges", scratch=scratch, ids=edges[batch].tolist())

    jobs += edge_jobs(label, source, target, angles, delete)


def _handed_over(owner: _Owner, scratch: str, server: LocalServer) -> bool:
    """Whether another process now owns the deletion.

    It is given the server's address, so it ends with the server, and never starts one.
    """
    connection, home = owner.connection, str(server.status().home)
    login = connection.uri, connection.username, connection.password, connection.database
    with suppress(OSError):
        child = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        Thread(target=child.wait, daemon=True).start()  # Leaves no zombie in a notebook.
        assert child.stdin
        assert child.stdout
        with child.stdout:
            with child.stdin:
                child.stdin.write(json.dumps([scratch, owner.id, home, *login]).encode())
            return child.stdout.readline().strip() == b"claimed"
    return False


def _take_over() -> None:
    scratch, previous, home, uri, username, password, database = json.load(sys.stdin)
    login = {"username": username, "password": password, "database": database}
    with (
        Connection(uri, **login, follows=LocalServer(Path(home))) as connection,
        _ownership(connection) as owner,
    ):
        if owner.claim(connection.run, scratch, previous):
            print("claimed", flush=True)
            _delete(owner, scratch, "Deleting")


if __name__ == "__main__":
    _take_over()
