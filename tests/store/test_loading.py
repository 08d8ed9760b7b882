from itertools import combinations

import pytest

from rhg_graph.api.graphs import word_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.store import loading, tiles
from rhg_graph.store.catalogue import FORMAT


def test_words_and_edges_are_stored_once_each(cli, name, cypher, topic_corpus, monkeypatch):
    monkeypatch.setattr(tiles, "EDGE_BATCH", 17)
    monkeypatch.setattr(loading, "NODE_BATCH", 7)
    cli("load", topic_corpus, "--name", name, "--min-count", 1)
    expected = word_graph(topic_corpus, min_count=1)
    words = cypher("MATCH (w:Rhg:Word {graph: $g}) RETURN w.word, w.count, w.degree", g=name)
    assert sorted(tuple(row.values()) for row in words) == sorted(
        zip(expected.words, expected.counts, expected.degrees(), strict=True)
    )
    edges = cypher(
        "MATCH (a {graph: $g})-[e:BPMI]->(b) RETURN a.word, b.word, e.pmi, e.count", g=name
    )
    columns = expected.source, expected.target, expected.pmi, expected.pair_counts
    assert sorted(tuple(row.values()) for row in edges) == sorted(
        (expected.words[a], expected.words[b], pmi, count)
        for a, b, pmi, count in zip(*columns, strict=True)
    )


def test_a_drop_in_tiles_spares_what_the_graph_is_joined_to(
    cli, name, cypher, loaded, topic_corpus, monkeypatch
):
    monkeypatch.setattr(tiles, "EDGE_BATCH", 17)
    monkeypatch.setattr(tiles, "thread_count", lambda: 4)
    other, before = f"{name} too", cli.json("stats", loaded, "--exact")
    cli("load", topic_corpus, "--name", other, "--min-count", 1)
    assert cli.json("stats", other, "--exact") == before
    cypher(
        "MATCH (p:Point {graph: $other, index: 0}), (w:Word {graph: $g, word: 'cat'}) "
        "SET p.theta = 'spoilt' CREATE (p)-[:NEAR]->(w), (p)-[:NEAR]->(:Mine)-[:NEAR]->(:Mine)",
        other=other,
        g=loaded,
    )
    cli("drop", other, "--yes", "--discard-annotations")
    mine = cypher("MATCH (a:Mine)-->(b:Mine) DETACH DELETE a, b RETURN count(*) AS pairs")
    assert mine == [{"pairs": 1}]
    assert cli.json("stats", loaded, "--exact") == before


def test_near_edges_equal_brute_force(loaded, cypher):
    graph = cypher("MATCH (g:Rhg:Graph {name: $g}) RETURN g", g=loaded)[0]["g"]
    points = [row["p"] for row in cypher("MATCH (p:Rhg:Point {graph: $g}) RETURN p", g=loaded)]
    expected = {
        frozenset((a["index"], b["index"])): float(x)
        for a, b in combinations(points, 2)
        if (x := distance(a["r"], a["theta"], b["r"], b["theta"])) <= graph["radius"]
    }
    stored = cypher(
        "MATCH (a {graph: $g})-[e:NEAR]->(b) RETURN [a.index, b.index] AS ends, e.distance AS x",
        g=loaded,
    )
    assert len(stored) == len(expected)
    assert {frozenset(row["ends"]): row["x"] for row in stored} == pytest.approx(expected)
    assert graph["rhg_mean_degree"] == pytest.approx(2 * len(stored) / 60)
    assert graph["rhg_mean_degree"] == pytest.approx(graph["bpmi_mean_degree"], rel=0.01)
    assert (graph["format"], graph["alpha"], graph["zeta"], graph["seed"]) == (FORMAT, 1, 1, 0)


def test_edge_list_names_stay_text(cli, name, cypher, tmp_path):
    path = tmp_path / "my edges.tsv"
    path.write_text("null\tnan\t2.5\n007\tnull\t1\nnew york\t`a' $b\t3\n")
    cli("load", path, "--edges", "--name", name)
    edges = cypher("MATCH (a {graph: $g})-[e:BPMI]->(b) RETURN a, b, properties(e) AS e", g=name)
    assert {frozenset((row["a"]["word"], row["b"]["word"])): row["e"] for row in edges} == {
        frozenset(("null", "nan")): {"pmi": 2.5},
        frozenset(("007", "null")): {"pmi": 1.0},
        frozenset(("new york", "`a' $b")): {"pmi": 3.0},
    }


def test_hierarchy_has_only_is_a_edges(cli, name, cypher, tmp_path):
    path = tmp_path / "tree.tsv"
    path.write_text("dog\tmammal\ncat\tmammal\nmammal\tanimal\n")
    cli("load", path, "--edges", "--directed", "--name", name)
    edges = cypher("MATCH (a {graph: $g})-[e]->(b) RETURN a.word, type(e), b.word", g=name)
    assert sorted(" ".join(row.values()) for row in edges) == [
        "cat IS_A mammal",
        "dog IS_A mammal",
        "mammal IS_A animal",
    ]
    assert cli.json("stats", name)["is_a"]["edges"] == 3
    assert "hierarchy" in cli.error("match", name)


def test_existing_name_needs_replace_which_forgets_vectors(cli, loaded, cypher, topic_corpus):
    cli("embed", loaded, "--method", "ppmi", "--dim", 4)
    assert "--replace" in cli.error("load", topic_corpus, "--name", loaded)
    cli("evaluate", loaded)
    cli("load", topic_corpus, "--name", loaded, "--min-count", 60, "--replace")
    assert "embed" in cli.error("evaluate", loaded)
    [stored] = cypher(
        "MATCH (w:Word {graph: $g}) RETURN min(w.count) AS least, count(w.vector) AS vectors",
        g=loaded,
    )
    assert stored == {"least": 60, "vectors": 0}


@pytest.mark.parametrize("odd", ["a'b\"c`d", "$graph", "../x", "[red]<b>x</b>", "x}) DELETE n //"])
def test_graph_names_stay_text(cli, topic_corpus, odd):
    cli("load", topic_corpus, "--name", odd, "--min-count", 1, "--replace")
    assert odd in cli("list").out
    assert cli.json("match", odd, "--method", "degree")["name"] == odd
    cli("drop", odd, "--yes")
    assert odd not in [graph["name"] for graph in cli.json("list")]


def test_strangers_nodes_are_not_changed_counted_or_deleted(cli, name, cypher, topic_corpus):
    cypher(
        "CREATE (:Graph:Theirs {name: $g}), (a:Word:Theirs {graph: $g, word: 'cat', vector: [1]}),"
        " (:Word:Theirs {graph: $g, word: 'cat'})-[:BPMI]->(a),"
        " (a)-[:ASSIGNED_TO]->(:Point:Theirs {graph: $g, index: 0})",
        g=name,
    )
    theirs = "MATCH (n:Theirs) RETURN n, labels(n), COUNT { (n)--() } ORDER BY elementId(n)"
    try:
        before = cypher(theirs)
        for _ in range(2):
            result = cli.json("run", topic_corpus, "--name", name, "--min-count", 1, "--replace")
        assert result["stats"]["bpmi"]["nodes"] == result["stats"]["rhg"]["nodes"] == 60
        cli("drop", name, "--yes")
        assert cypher(theirs) == before
        assert cypher("MATCH (n:Rhg {graph: $g}) RETURN n", g=name) == []
    finally:
        cypher("MATCH (n:Theirs) DETACH DELETE n")
