import json

import networkx as nx
import numpy as np
import pytest
from gensim.models import KeyedVectors

from rhg_graph import Database
from rhg_graph.api.maps import read_map
from rhg_graph.store import scratch
from rhg_graph.store.catalogue import FORMAT, require_graph
from tests.formats.make_fixture import FLIGHTS, build, dump
from tests.formats.released import FOLDER, planted


@pytest.fixture(params=range(1, FORMAT + 1))
def released(request, connection, cypher, loaded):
    with planted(request.param, connection, cypher) as nodes:
        yield f"format{request.param}", nodes


def stored(nodes, graph, key):
    members = (node["properties"] for node in nodes)
    return {n["word"]: n[key] for n in members if n.get("graph") == graph and "word" in n}


def test_released_graphs_open_whole(cli, released, tmp_path):
    prefix, nodes = released
    text = f"{prefix}-text"
    assert cli.json("stats", text, "--exact")["bpmi"]["nodes"] == len(stored(nodes, text, "word"))
    assert cli.json("stats", f"{prefix}-edges")["bpmi"]["edges"] == 3
    assert cli.json("stats", f"{prefix}-tree")["is_a"]["edges"] == 3
    cli("export", text, "--output", tmp_path / "out.vec")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    assert {word: exported[word].tolist() for word in exported.index_to_key} == stored(
        nodes, text, "vector"
    )


def test_released_discs_and_coordinates_open_whole(released):
    prefix, nodes = released
    with Database() as database:
        for name in (f"{prefix}-text", f"{prefix}-tree"):
            assert database.coordinates(name).T.to_dict("list") == stored(nodes, name, "poincare")
        table = database.assignments(f"{prefix}-text").set_index("word")
    assert table[["r", "r_2"]].T.to_dict("list") == stored(nodes, f"{prefix}-text", "disc_r")


def test_released_documents_keep_their_names_and_find_a_new_text(cli, connection, cypher, loaded):
    with planted(3, connection, cypher):
        assert [topic["name"] for topic in cli.json("topics", "format3-documents")] == ["All"]
        [nearest, *_] = cli.json("similar", "format3-documents", "--text", "queen of the castle")
        assert int(nearest["word"]) % 6 == 2
        assert cli.json("similar", "format3-vectors", "1")[0]["word"] in {*"3579", "11"}


def test_released_direction_and_sides_outlive_a_backup(cli, connection, cypher, name, tmp_path):
    def held(graph):
        found = read_map(require_graph(connection, graph), "fit")
        return found.graph, found.to_frame().set_index("word")

    with planted(4, connection, cypher) as nodes:
        for kind in ("directed", "sides"):
            cli("backup", f"format4-{kind}", "--output", tmp_path / f"{kind}.rhg")
    cli("restore", tmp_path / "directed.rhg", "--name", name)
    graph, table = held(name)
    flights = nx.parse_edgelist(FLIGHTS.splitlines(), data=[("w", float)], create_using=nx.DiGraph)
    links = {
        (graph.words[a], graph.words[b], w) for a, b, w in zip(*graph.ends, graph.pmi, strict=True)
    }
    assert graph.is_directed
    assert links == {*flights.edges(data="w"), ("e", "f", 2)}
    for key in ("r_out", "r_in"):
        assert table[key].to_dict() == stored(nodes, "format4-directed", f"fit_{key}")
    cli("restore", tmp_path / "sides.rhg", "--name", name, "--replace")
    graph, table = held(name)
    assert (graph.is_directed, len(graph), graph.sides.sum()) == (False, 9, 5)
    assert table.r.to_dict() == stored(nodes, "format4-sides", "fit_r")


def test_a_released_backup_restores(cli, loaded, released):
    prefix, _ = released
    cli("restore", FOLDER / f"{prefix}.rhg", "--name", loaded, "--replace")
    assert cli.json("show", loaded, "café") == cli.json("show", f"{prefix}-text", "café")


def test_a_released_assignment_gives_its_vectors_again(cli, cypher, released):
    prefix, nodes = released
    cli("embed", f"{prefix}-text", "--dim", 4)
    rows = cypher("MATCH (w:Word {graph: $g}) RETURN w.word, w.vector", g=f"{prefix}-text")
    before = stored(nodes, f"{prefix}-text", "vector")
    old = np.array([before[row["w.word"]] for row in rows])
    new = np.array([row["w.vector"] for row in rows])
    np.testing.assert_allclose(new @ new.T, old @ old.T, atol=1e-3)


def test_half_counts_outlive_every_step_and_a_backup(cli, cypher, connection, loaded, tmp_path):
    read = "MATCH (a {graph: $g})-[e:BPMI]->(b) RETURN a.word + ' ' + b.word AS ends, e.half_count"
    name, file = "format2-like", tmp_path / "like.rhg"

    def halves(graph):
        return {row["ends"]: row["e.half_count"] for row in cypher(read, g=graph)}

    with planted(2, connection, cypher):
        before = halves(name)
        assert any(before.values())
        cli("match", name, "--like", "format2-topics")
        assert all(each["words"] for each in cli.json("topics", name, "--count", 2))
        cli("embed", name, "--method", "logistic", "--dim", 2)
        cli("fit", name, "--dim", 2, "--epochs", 5)
        cli("export", name, "--what", "bpmi", "--output", tmp_path / "edges.csv")
        cli("plot", name, "--output", tmp_path / "map.html")
        cli("stats", name)
        cli("backup", name, "--output", file)
    cli("restore", file, "--name", loaded, "--replace")
    assert halves(loaded) == before


def test_the_fixture_covers_all_that_is_stored_today(cli, connection, tmp_path):
    def shape(nodes):
        return {(*node["labels"], key) for node in nodes for key in node["properties"]} | {
            (edge["type"], *sorted(edge["properties"])) for node in nodes for edge in node["edges"]
        }

    names = build(cli, tmp_path)
    today = shape(dump(connection, names))
    for name in names:
        scratch.drop(connection, name)
    assert today <= shape(json.loads((FOLDER / f"format{FORMAT}.json").read_text()))


def test_a_newer_format_is_refused_and_untouched(cli, cypher, connection, loaded, topic_corpus):
    set_format = "MATCH (g:Rhg:Graph {name: $g}) SET g.format = $format"
    cypher(set_format, g=loaded, format=FORMAT + 1)
    try:
        before = dump(connection, [loaded])
        for command in (
            *([step, loaded] for step in ("stats", "match", "embed", "evaluate")),
            ["drop", loaded, "--yes"],
            ["load", topic_corpus, "--name", loaded, "--replace"],
        ):
            assert f"{loaded!r} is stored in format {FORMAT + 1}" in cli.error(*command)
        assert "needs a newer rhg-graph" in cli("list").out
        assert dump(connection, [loaded]) == before
    finally:
        cypher(set_format, g=loaded, format=FORMAT)
