import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rhg_graph as rg
from rhg_graph.store.catalogue import FORMAT
from tests.formats.make_fixture import dump
from tests.formats.released import FOLDER, planted
from tests.store.interrupted import command_line

NAMES = ["format1-edges", "format1-text", "format1-tree"]
ADDED = ("fit_r", "fit_theta", "format")


@pytest.fixture
def old(connection, cypher, loaded):
    with planted(1, connection, cypher) as nodes:
        yield nodes


def without_additions(nodes):
    return [
        node | {"properties": {k: v for k, v in node["properties"].items() if k not in ADDED}}
        for node in nodes
    ]


def assert_migrated(connection, name):
    nodes = [node["properties"] for node in dump(connection, [name])]
    assert [node["format"] for node in nodes if "format" in node] == [FORMAT]
    words = [node for node in nodes if "poincare" in node]
    assert words
    for word in words:
        position = np.tanh(word["fit_r"] / 2) * np.exp(1j * word["fit_theta"])
        assert position == pytest.approx(complex(*word["poincare"]), abs=1e-12)


def test_opening_adds_to_a_graph_and_changes_nothing_else(cli, connection, old):
    assert {graph["format"] for graph in cli.json("list") if graph["name"] in NAMES} == {1}
    for name in NAMES:
        assert f"Upgraded {name!r}" in cli("stats", name).err
        assert "Upgraded" not in cli("stats", name).err
    assert without_additions(dump(connection, NAMES)) == without_additions(old)
    assert_migrated(connection, "format1-text")
    assert_migrated(connection, "format1-tree")


@pytest.mark.parametrize("query", ["results/polar", "graphs/update"])
def test_a_killed_migration_leaves_format_1_and_the_next_finishes(cli, connection, old, query):
    command = command_line(query, signal.SIGKILL, "show", "format1-text", "cat")
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert dump(connection, NAMES) == old
    cli("show", "format1-text", "cat")
    assert_migrated(connection, "format1-text")


def test_commands_that_open_a_graph_at_once_migrate_it_once(connection, old):
    with rg.Database() as database, ThreadPoolExecutor(4) as pool:
        list(pool.map(database.vectors, ["format1-text"] * 4))
    assert without_additions(dump(connection, NAMES)) == without_additions(old)
    assert_migrated(connection, "format1-text")


def test_what_a_user_added_in_format_1_is_kept(cli, cypher, old):
    word = "MATCH (w:Word {graph: 'format1-text', word: $word})"
    cypher(f"{word} SET w.label = 7, w.attr_kind = 'pet', w.fit_r = 'mine'", word="cat")
    cypher(f"{word} SET w.total = 3", word="king")
    cypher(f"{word} SET w.poincare = 'edited'", word="dog")
    assert "renamed to start with attr_" in cli("stats", "format1-text").err
    shown = cli.json("show", "format1-text", "cat")
    assert (shown["label"], shown["attributes"]) == ("7", {"fit_r": "mine", "kind": "pet"})
    assert cli.json("show", "format1-text", "dog")["poincare"] == "edited"
    assert cli.json("show", "format1-text", "king")["attributes"] == {"total": 3}
    assert "--replace" in cli.error("embed", "format1-text", "--method", "logistic")


@pytest.mark.parametrize("key", ["total", "fit_r", "fit_theta", "fit_direction"])
def test_a_renamed_property_takes_no_name_that_is_in_use(cli, cypher, old, key):
    edit = "MATCH (w:Word {graph: 'format1-text', word: $word}) SET w += $mine"
    cypher(edit, word="cat", mine={key: 5, f"attr_{key}": 9})
    cypher(edit, word="dog", mine={key: 6, f"attr_{key}_2": 7})
    assert f"{key} to attr_{key}_3" in cli("stats", "format1-text").err
    cat, dog = (cli.json("show", "format1-text", word)["attributes"] for word in ("cat", "dog"))
    assert (cat, dog) == ({key: 9, f"{key}_3": 5}, {f"{key}_2": 7, f"{key}_3": 6})


def test_an_old_backup_is_migrated_as_it_is_restored(cli, connection, name):
    cli("restore", FOLDER / "format1.rhg", "--name", name)
    assert_migrated(connection, name)


def test_a_new_fit_leaves_no_coordinate_of_the_last(cli, cypher, loaded):
    for dim in (2, 3):
        cli("fit", loaded, "--dim", dim, "--epochs", 5)
    for row in cypher("MATCH (w:Word {graph: $g}) RETURN properties(w) AS w", g=loaded):
        word = row["w"]
        assert "fit_theta" not in word
        position = np.tanh(word["fit_r"] / 2) * np.array(word["fit_direction"])
        assert position == pytest.approx(word["poincare"], abs=1e-12)
