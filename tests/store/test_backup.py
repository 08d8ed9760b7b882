import gzip
import json
import subprocess

import pytest

from rhg_graph.store import backup_file
from rhg_graph.store.catalogue import FORMAT
from tests.formats.make_fixture import dump
from tests.formats.released import FOLDER


def without_load_id(nodes):
    for node in nodes:
        node["properties"].pop("load_id", None)
    return nodes


@pytest.fixture
def saved(cli, finished, tmp_path):
    cli("backup", finished, "--output", tmp_path / "saved.rhg")
    return tmp_path / "saved.rhg"


def test_everything_comes_back_edits_included(
    cli, cypher, connection, loaded, tmp_path, monkeypatch
):
    monkeypatch.setattr(backup_file, "EDGE_BATCH", 50)
    monkeypatch.setattr(backup_file, "NODE_BATCH", 40)
    cli("match", loaded, "--discs", 3)
    cli("embed", loaded, "--dim", 6)
    cypher(
        "MATCH (a:Word {graph: $g, word: 'cat'}), (b:Word {graph: $g, word: 'dog'}) "
        "SET a:`Pet ``s`, a.name = 'Tom', a.whole = 1.0, a.tags = ['x'] "
        "CREATE (a)-[:`FEARS $x` {since: 3}]->(b)",
        g=loaded,
    )
    before = dump(connection, [loaded])
    cli("backup", loaded, "--output", tmp_path / "file")
    assert "--replace" in cli.error("restore", tmp_path / "file")
    cli("drop", loaded, "--yes")
    cli("restore", tmp_path / "file")
    after = dump(connection, [loaded])
    assert json.dumps(without_load_id(after), sort_keys=True) == json.dumps(
        without_load_id(before), sort_keys=True
    )


def test_restore_under_another_name(cli, finished, saved, name):
    cli("restore", saved, "--name", name)
    assert cli.json("evaluate", name) == cli.json("evaluate", finished)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: len(data) * 2 // 3], "cut short"),
        (lambda data: data[:-8] + bytes(8), "damaged"),
        (lambda data: b"word\tword\n", "not written by"),
        (lambda data: gzip.compress(gzip.decompress(data) + b"{}\n"), "damaged"),
        (
            lambda data: gzip.compress(
                gzip.decompress(data).replace(b'"format":%d' % FORMAT, b'"format":9')
            ),
            "format 9",
        ),
    ],
)
def test_a_bad_file_replaces_nothing(cli, connection, saved, loaded, damage, cause):
    before = dump(connection, [loaded])
    saved.write_bytes(damage(saved.read_bytes()))
    assert cause in cli.error("restore", saved, "--name", loaded, "--replace")
    assert dump(connection, [loaded]) == before


def test_the_default_file_stays_in_the_folder(cli, topic_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("load", topic_corpus, "--name", "../up", "--replace")
    cli("backup", "../up")
    assert [path.name for path in tmp_path.iterdir()] == ["_up.rhg"]
    assert "--output" in cli.error("backup", "../up")
    cli("drop", "../up", "--yes")


def test_a_value_that_cannot_be_saved_is_named(cli, cypher, loaded, tmp_path):
    cypher("MATCH (w:Word {graph: $g, word: 'cat'}) SET w.seen = date('2020-01-02')", g=loaded)
    assert "2020-01-02" in cli.error("backup", loaded, "--output", tmp_path / "file")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", ["duration('P1D')", "point({x: 1, y: 2})", "[date()]"])
def test_values_that_look_like_lists_are_not_saved_as_lists(cli, cypher, loaded, tmp_path, value):
    cypher(f"MATCH (w:Word {{graph: $g, word: 'cat'}}) SET w.odd = {value}", g=loaded)
    assert "'cat' has odd" in cli.error("backup", loaded, "--output", tmp_path / "file")


@pytest.mark.parametrize("version", [1, 2])
def test_a_cut_or_repeated_file_replaces_nothing(cli, connection, saved, loaded, version):
    source = FOLDER / "format1.rhg" if version == 1 else saved
    lines = gzip.decompress(source.read_bytes()).splitlines(keepends=True)
    before = dump(connection, [loaded])
    for at in range(1, len(lines)):
        for changed in (lines[:at], lines + lines[at:]):
            saved.write_bytes(gzip.compress(b"".join(changed)))
            cli.error("restore", saved, "--name", loaded, "--replace")
    assert dump(connection, [loaded]) == before


def test_an_old_file_in_doubt_restores_under_a_free_name(cli, name, tmp_path):
    lines = gzip.decompress((FOLDER / "format1.rhg").read_bytes()).splitlines(keepends=True)
    (tmp_path / "file").write_bytes(gzip.compress(b"".join(lines[:-1])))
    assert "0 of about 29 NEAR" in cli("restore", tmp_path / "file", "--name", name).err
    assert "another --name" in cli.error("restore", tmp_path / "file", "--name", name, "--replace")


def test_additions_to_the_graph_node_are_kept_and_outside_links_named(
    cli, cypher, loaded, tmp_path
):
    both = "MATCH (g:Graph {name: $g}), (w:Word {graph: $g, word: 'cat'})"
    cypher(
        f"{both} SET g:Mine CREATE (g)-[:STARS {{n: 1}}]->(w)-[:IN]->(g)-[:SELF]->(g), "
        "(g)-[:BY]->(o:Outsider)-[:OWNS]->(g), (o)-[:LIKES]->(w)-[:SEES]->(o)",
        g=loaded,
    )
    warning = cli("backup", loaded, "--output", tmp_path / "file").err
    cypher("MATCH (o:Outsider) DETACH DELETE o")
    assert all(f"1 {kind}" in warning for kind in ("BY", "OWNS", "LIKES", "SEES"))
    cli("restore", tmp_path / "file", "--replace")
    [found] = cypher(
        f"{both} MATCH (g)-[:STARS {{n: 1}}]->(w)-[:IN]->(g)-[:SELF]->(g) "
        "RETURN labels(g) AS labels, g.graph AS graph",
        g=loaded,
    )
    assert (sorted(found["labels"]), found["graph"]) == (["Graph", "Mine", "Rhg"], None)


def test_a_backup_can_come_through_a_pipe(cli, saved, name):
    with subprocess.Popen(["cat", saved], stdout=subprocess.PIPE) as sender:
        pipe = f"/dev/fd/{sender.stdout.fileno()}"
        assert cli.json("restore", pipe, "--name", name)["words"] == 60
