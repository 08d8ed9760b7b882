import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from rhg_graph.api import embed, match
from rhg_graph.api.graphs import word_graph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.store import loading, scratch
from tests.fixtures.waiting import wait_until
from tests.formats.make_fixture import dump
from tests.store.interrupted import command_line

LEFTOVERS = """
MATCH (n:Rhg) WHERE n:Scratch OR n.graph STARTS WITH '\x1f' RETURN count(n) AS nodes
"""


def killed(query, *arguments):
    command = command_line(query, signal.SIGKILL, *arguments)
    assert subprocess.run(command, timeout=120).returncode == -signal.SIGKILL


def assert_swept(connection, cypher):
    """The server takes a moment to notice that a connection has died."""

    def is_swept():
        scratch.drop(connection, "no such graph")
        return cypher(LEFTOVERS) == [{"nodes": 0}]

    wait_until(is_swept, seconds=20)


@pytest.fixture
def embedded(cli, loaded):
    cli("match", loaded, "--method", "degree")
    cli("embed", loaded, "--dim", 4)
    return loaded


@pytest.mark.parametrize("moment", ["load/edges NEAR", "graphs/create", "scratch/unmark"])
def test_a_load_killed_before_its_commit_leaves_the_old_graph(
    cypher, connection, embedded, topic_corpus, moment
):
    before = dump(connection, [embedded])
    killed(moment, "load", topic_corpus, "--name", embedded, "--replace", "--min-count", 60)
    assert dump(connection, [embedded]) == before
    assert cypher(LEFTOVERS)[0]["nodes"] > 1
    assert_swept(connection, cypher)
    assert dump(connection, [embedded]) == before


def test_a_load_killed_after_its_commit_leaves_the_new_graph(
    cli, cypher, connection, embedded, topic_corpus
):
    killed(
        "scratch/delete_nodes", "load", topic_corpus, "--name", embedded, "--replace", "--seed", 7
    )
    [graph] = [graph for graph in cli.json("list") if graph["name"] == embedded]
    assert (graph["seed"], graph["point_edges"]) == (7, graph["load_point_edges"])
    assert_swept(connection, cypher)


@pytest.mark.parametrize(
    ("moment", "step", "flags"),
    [
        ("results/assignment", "match", ["--method", "random"]),
        ("graphs/refresh_degrees", "match", ["--method", "random"]),
        ("graphs/update", "embed", ["--dim", 6]),
        ("graphs/update", "fit", ["--epochs", 2]),
        ("graphs/delete", "drop", ["--yes"]),
    ],
)
def test_a_killed_step_changes_nothing(connection, embedded, moment, step, flags):
    before = dump(connection, [embedded])
    killed(moment, step, embedded, *flags)
    assert dump(connection, [embedded]) == before


def test_a_killed_drop_is_finished_by_the_next_run(cypher, connection, embedded):
    killed("scratch/delete_edges", "drop", embedded, "--yes")
    assert dump(connection, [embedded]) == []
    assert_swept(connection, cypher)


@pytest.mark.parametrize("can_start", [True, False])
def test_a_long_drop_goes_on_in_the_background_if_it_can(
    cli, cypher, connection, loaded, finished, monkeypatch, can_start
):
    before = dump(connection, [finished])
    assert_swept(connection, cypher)
    monkeypatch.setattr(scratch, "MOST_EDGES_AWAITED", 100)
    if not can_start:
        monkeypatch.setattr("sys.executable", "false")
    assert ("in the background" in cli("drop", loaded, "--yes").err) == can_start
    assert dump(connection, [loaded]) == []
    wait_until(lambda: cypher(LEFTOVERS) == [{"nodes": 0}], seconds=60 if can_start else 0)
    assert dump(connection, [finished]) == before


@pytest.mark.parametrize("replace", [False, True])
def test_two_loads_of_one_name_leave_one_whole_graph(
    cli, cypher, connection, name, topic_corpus, monkeypatch, replace
):
    words = word_graph(topic_corpus, min_count=1)
    both_written, share_out = Barrier(2, timeout=60), loading.share_out
    monkeypatch.setattr(loading, "share_out", lambda *work: (share_out(*work), both_written.wait()))

    def load(seed):
        disc = hyperbolic_graph(60, mean_degree=10 + seed, seed=seed)
        try:
            loading.store_graphs(connection, name, words, disc, replace=replace)
        except InputError:
            return None
        return seed, disc.edge_count

    with ThreadPoolExecutor(2) as pool:
        winners = [result for result in pool.map(load, (0, 1)) if result]
    assert len(winners) == 1 + replace
    [graph] = [graph for graph in cli.json("list") if graph["name"] == name]
    assert (graph["seed"], graph["point_edges"]) in winners
    assert (graph["words"], graph["word_edges"]) == (60, words.edge_count)
    assert cypher(LEFTOVERS) == [{"nodes": 0}]


def test_a_sweep_spares_a_load_in_progress(cli, connection, name, topic_corpus, monkeypatch):
    share_out = loading.share_out
    monkeypatch.setattr(
        loading, "share_out", lambda *work: (share_out(*work), scratch.drop(connection, "x"))
    )
    assert cli.json("load", topic_corpus, "--name", name, "--min-count", 1)["words"] == 60


def meanwhile(monkeypatch, module, function, action):
    original = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *a, **k: (action(), original(*a, **k))[1])


def test_a_load_during_a_match_wins(cli, cypher, loaded, topic_corpus, monkeypatch):
    reload = ("load", topic_corpus, "--name", loaded, "--replace", "--min-count", 1, "--seed", 3)
    meanwhile(monkeypatch, match, "match_words", lambda: cli(*reload))
    assert "Another `load`" in cli.error("match", loaded)
    assert cypher("MATCH ({graph: $g})-[a:ASSIGNED_TO]->() RETURN a", g=loaded) == []


def test_a_match_during_an_embed_leaves_no_stale_vectors(cli, embedded, monkeypatch):
    meanwhile(
        monkeypatch,
        embed,
        "embed_words",
        lambda: cli("match", embedded, "--method", "random"),
    )
    assert "Another `match`" in cli.error("embed", embedded)
    assert "no vectors" in cli.error("evaluate", embedded, "--what", "vectors")
