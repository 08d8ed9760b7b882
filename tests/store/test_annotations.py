import subprocess

import pytest

from rhg_graph.store.annotations import annotations_of
from rhg_graph.store.catalogue import FORMAT
from tests.formats.make_fixture import dump
from tests.formats.released import planted
from tests.store.interrupted import halted

NODES = """MATCH (w:Word {graph: $g, word: 'cat'}), (p:Point {graph: $g, index: 0}),
           (g:Graph {name: $g}) """
OUTSIDE = {
    "ABOUT": "CREATE (:Note)-[:ABOUT]->(w)",
    "CITES": "CREATE (p)-[:CITES]->(:Note)",
    "MADE": "CREATE (:Note)-[:MADE]->(g)",
    "IS_A": "CREATE (:Note {graph: $g})-[:IS_A]->(w)",
    "BPMI": "CREATE (w)-[:BPMI]->(:Note), (:Note)-[:NEAR]->(p)",
}
INSIDE = {"LIKES": "CREATE (w)-[:LIKES]->(p)", "Pet": "SET w:Pet", "note": "SET w.note = 'mine'"}


@pytest.fixture
def commands(cli, cypher, loaded, topic_corpus, tmp_path):
    cli("backup", loaded, "-o", tmp_path / "b.rhg")
    again = topic_corpus, "--name", loaded, "--replace", "--min-count", 1
    yield {
        "load": ("load", *again),
        "run": ("run", *again, "--dim", 4),
        "restore": ("restore", tmp_path / "b.rhg", "--replace"),
        "drop": ("drop", loaded, "--yes"),
    }
    cypher("MATCH (n:Note) DETACH DELETE n")


@pytest.mark.parametrize("command", ["load", "run", "restore", "drop"])
def test_links_to_other_nodes_go_only_on_request(cli, cypher, loaded, commands, command):
    count = "MATCH (:Note)--() RETURN count(*) AS links"
    for kind, edit in OUTSIDE.items():
        cypher("MATCH (n:Note) DETACH DELETE n")
        cypher(NODES + edit, g=loaded)
        message = cli.error(*commands[command])
        assert f"{kind!r} (1)" in message and "--discard-annotations" in message
        assert cypher(count) == [{"links": edit.count("->")}]
    cli(*commands[command], "--discard-annotations")
    assert cypher(count) == [{"links": 0}]


@pytest.mark.parametrize("added", INSIDE)
def test_a_new_load_spares_what_was_added_within(cli, cypher, connection, loaded, commands, added):
    cypher(NODES + INSIDE[added], g=loaded)
    before = dump(connection, [loaded])
    assert added in cli.error(*commands["load"]) and added in cli.error(*commands["run"])
    assert dump(connection, [loaded]) == before
    assert added in cli(*commands["restore"]).err
    cypher(NODES + INSIDE[added], g=loaded)
    assert added in cli(*commands["drop"]).err


def test_what_a_backup_brings_back_is_not_lost(cli, cypher, loaded, tmp_path):
    cypher(NODES + " ".join(INSIDE.values()), g=loaded)
    cli("backup", loaded, "-o", tmp_path / "b.rhg")
    assert "deleted with it" not in cli("restore", tmp_path / "b.rhg", "--replace").err


def test_a_link_made_during_the_load_is_spared(cypher, loaded, commands):
    with halted("load/nodes Word", *commands["load"], stderr=subprocess.PIPE) as loading:
        cypher(NODES + OUTSIDE["ABOUT"], g=loaded)
    assert "'ABOUT' (1)" in loading.communicate(timeout=120)[1]
    assert cypher("MATCH (:Note)-->(w) RETURN w.graph AS graph") == [{"graph": loaded}]


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_nothing_that_a_step_writes_counts(connection, cypher, loaded, version):
    with planted(version, connection, cypher) as nodes:
        for name in (node["properties"]["name"] for node in nodes if "Graph" in node["labels"]):
            assert not annotations_of(connection.run, name)
