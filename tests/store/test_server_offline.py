"""A large graph that is alone comes and goes with the database, so these have their own server."""

import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

import rhg_graph as rg
from rhg_graph.server import process
from rhg_graph.server.launch import claim_port
from rhg_graph.server.local import LocalServer
from rhg_graph.store import loading, offline, schema, scratch
from rhg_graph.store.connection import Connection
from tests.fixtures.waiting import wait_until
from tests.formats.make_fixture import dump
from tests.store.test_faults import LEFTOVERS

pytestmark = pytest.mark.slow
NOTES = "MATCH (n:Note) RETURN count(n) AS notes"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RHG_GRAPH_HOME", str(tmp_path_factory.mktemp("imports") / "a home, é"))
        patch.setattr(offline, "FEWEST_EDGES_OFFLINE", 1)
        yield (server := LocalServer())
        server.stop()


@pytest.fixture
def own(server):
    """A connection to it. The database is left empty, and no test may leave an import's files."""
    with Connection() as connection:
        yield connection
        assert run(connection, LEFTOVERS) == [{"nodes": 0}]
        run(connection, "MATCH (n) DETACH DELETE n")
    assert not list(server.status().home.glob("data/import*"))


def run(connection, text):
    with connection.session() as session:
        return session.run(text).data()


def interrupt(*_):
    raise KeyboardInterrupt


def members(connection, name):
    nodes = [node for node in dump(connection, [name]) if "Graph" not in node["labels"]]
    assert all(node["properties"].pop("graph") == name for node in nodes)
    return nodes


def test_an_imported_graph_equals_a_written_one_and_the_last_goes_whole(
    cli, server, own, topic_corpus
):
    for _ in range(30):  # More transactions than the new database will have seen.
        run(own, "CREATE (n:Note) WITH n DELETE n")
    pids = [server.status().pid]
    for name in ("imported", "written"):
        cli("load", topic_corpus, "--name", name, "--min-count", 1, "--word-order")
        pids.append(server.status().pid)
    assert pids[0] != pids[1] == pids[2]
    # As text, since a count of 2.0 equals one of 2.
    texts = [json.dumps(members(own, name), sort_keys=True) for name in ("imported", "written")]
    assert texts[0] == texts[1]
    indexes = run(own, "SHOW INDEXES YIELD name, type, state WHERE state = 'ONLINE'")
    assert sum(index["type"] == "LOOKUP" for index in indexes) == 2
    assert {index["name"] for index in indexes} >= {*schema.INDEXES}

    cli("drop", "written", "--yes")
    assert json.dumps(members(own, "imported"), sort_keys=True) == texts[0]
    cli("drop", "imported", "--yes")
    assert server.status().pid != pids[2]
    assert run(own, "MATCH (n) RETURN n") == []


def test_what_is_stored_during_an_import_is_kept(server, own):
    graph, pid = rg.from_edges([("a", "b"), ("b", "c")]), server.status().pid
    stored = loading.store_graphs(
        own, "g", graph, replace=False, meanwhile=lambda _: run(own, "CREATE (:Note)")
    )
    assert (run(own, NOTES), server.status().pid) == ([{"notes": 1}], pid)
    assert sum(len(node["edges"]) for node in members(own, stored.name)) == 2


def test_a_commit_after_the_last_look_is_kept_and_so_is_the_port(
    server, own, tmp_path, monkeypatch
):
    end, port = process.end, int(own.uri.rpartition(":")[2])

    def end_beside_another_homes_start(java):
        end(java)
        with claim_port(port, port) as claimed:
            assert claimed != port

    monkeypatch.setattr(process, "end", end_beside_another_homes_start)
    assert not server.replace_database(tmp_path, lambda: not run(own, "CREATE (:Note)"))
    assert run(own, NOTES) == [{"notes": 1}]


def take_port_of(connection):
    """A listener on the server's port, as soon as the server lets go of it."""

    def listener():
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))

    port = int(connection.uri.rpartition(":")[2])
    return wait_until(listener)


def was_contacted(listener):
    """Whoever connected would have sent the password."""
    return bool(select.select([listener], [], [], 0)[0])


def test_connections_wait_for_a_restart_and_follow_it_to_another_port(server, own, monkeypatch):
    end, before, meanwhile = process.end, own.uri, []

    def end_and_lose_the_port(java):
        java.terminate()
        meanwhile.append(stack.enter_context(take_port_of(own)))
        meanwhile.append(stack.enter_context(ThreadPoolExecutor()).submit(run, other, "RETURN 1"))
        end(java)

    monkeypatch.setattr(process, "end", end_and_lose_the_port)
    with Connection() as other, ExitStack() as stack:
        loading.store_graphs(own, "g", rg.from_edges([("a", "b"), ("b", "c")]), replace=False)
        listener, asked = meanwhile
        assert (asked.result(), was_contacted(listener)) == ([{"1": 1}], False)
        assert sum(len(node["edges"]) for node in members(other, "g")) == 2
        assert own.uri == other.uri == server.status().uri != before


def test_a_stopped_server_gets_no_call_and_a_half_started_one_is_found(server, own, monkeypatch):
    run(own, "CREATE (:Note)")
    loading.store_graphs(own, "g", rg.from_edges([("a", "b")]), replace=False)
    with own.session() as session, monkeypatch.context() as patch:
        patch.setattr(scratch, "MOST_EDGES_AWAITED", 0)
        # This lock keeps the deletion at work until the server stops.
        session.begin_transaction().run("MATCH ()-[e:BPMI]->() SET e.pmi = 2").consume()
        scratch.drop(own, "g")
        [deleter] = [x for x in psutil.Process().children() if scratch.__name__ in x.cmdline()]
        psutil.Process(server.status().pid).terminate()  # As `kill` would, without the lock.
        listener = take_port_of(own)
    with listener:
        with pytest.raises(rg.StoreError, match="db start"):
            run(own, NOTES)
        wait_until(lambda: not deleter.is_running())
        assert not was_contacted(listener)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(process, "wait", interrupt)
            server.start()
        assert run(own, NOTES) == [{"notes": 1}]
    scratch.drop(own, "no such graph")


def test_an_index_of_the_users_is_kept(server, own):
    pid = server.status().pid
    run(own, "CREATE INDEX mine FOR (n:Note) ON (n.text)")
    loading.store_graphs(own, "g", rg.from_edges([("a", "b")]), replace=False)
    scratch.drop(own, "g")
    assert server.status().pid == pid
    run(own, "DROP INDEX mine")


def test_an_interrupted_import_leaves_nothing(server, own):
    with pytest.raises(KeyboardInterrupt):
        loading.store_graphs(
            own, "g", rg.from_edges([("a", "b")]), replace=False, meanwhile=interrupt
        )
    [(marked, *_)] = own.run("scratch/list")
    assert not server.import_folder(marked).exists()
    server.import_folder(marked).mkdir()  # As a kill would have left it.
    server.import_folder("without a marker").mkdir()
    scratch.drop(own, "no such graph")
