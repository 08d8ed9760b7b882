import networkx as nx
import numpy as np
import pytest

POINTS = "MATCH (p:Rhg:Point {graph: $g}) RETURN p.index, p.r, p.theta ORDER BY p.index"
ASSIGNED = "MATCH (w {graph: $g})-[a:ASSIGNED_TO]->(p) RETURN w, a.method AS method, p"


def stored_graphs(cypher, name):
    """The word graph and the permuted RHG, both with words as nodes."""
    words, permuted = nx.Graph(), nx.Graph()
    for row in cypher("MATCH (w:Word {graph: $g}) RETURN w.word AS word ORDER BY word", g=name):
        words.add_node(row["word"])
        permuted.add_node(row["word"])
    words.add_weighted_edges_from(
        row.values()
        for row in cypher(
            "MATCH (a {graph: $g})-[e:BPMI]->(b) RETURN a.word, b.word, e.pmi", g=name
        )
    )
    permuted.add_edges_from(
        tuple(row.values())
        for row in cypher(
            "MATCH (a {graph: $g})-[:ASSIGNED_TO]->()-[:NEAR]->()<-[:ASSIGNED_TO]-(b) "
            "RETURN a.word, b.word",
            g=name,
        )
    )
    return words, permuted


def stored_vectors(cypher, name):
    rows = cypher("MATCH (w:Word {graph: $g}) RETURN w.vector AS v ORDER BY w.word", g=name)
    return np.array([row["v"] for row in rows])


def assert_is_svd(vectors, matrix):
    left, values, _ = np.linalg.svd(matrix)
    expected = (left * np.sqrt(values))[:, : vectors.shape[1]]
    np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T, atol=2e-3)


@pytest.mark.parametrize("method", ["align", "umeyama", "faq", "degree", "random"])
def test_match_replaces_the_assignment_and_moves_no_point(cli, cypher, loaded, method):
    points = cypher(POINTS, g=loaded)
    cli("match", loaded, "--method", "random", "--seed", 5)
    result = cli.json("match", loaded, "--method", method)
    rows = cypher(ASSIGNED, g=loaded)
    assert len(rows) == len({row["w"]["word"] for row in rows}) == 60
    assert len({row["p"]["index"] for row in rows}) == 60
    for row in rows:
        word, point = row["w"], row["p"]
        assert row["method"] == method
        assert (word["r"], word["theta"]) == (point["r"], point["theta"])
        assert (word["disc_r"], word["disc_theta"]) == ([point["r"]], [point["theta"]])
    assert cypher(POINTS, g=loaded) == points
    a, b = (nx.to_numpy_array(graph, weight=None) for graph in stored_graphs(cypher, loaded))
    assert result["squared_error"] == ((a - b) ** 2).sum()
    assert result["shared_edges"] == (a * b).sum() / 2
    assert result["chance_shared_edges"] == pytest.approx(a.sum() * b.sum() / (2 * 60 * 59))


@pytest.mark.parametrize("method", ["rhg", "ppmi", "bpmi"])
def test_stored_vectors_are_the_svd_of_the_stored_graph(cli, cypher, loaded, method):
    cli("match", loaded)
    cli("embed", loaded, "--method", method, "--dim", 6)
    words, permuted = stored_graphs(cypher, loaded)
    matrix = nx.to_numpy_array(
        permuted if method == "rhg" else words, weight="weight" if method == "ppmi" else None
    )
    assert_is_svd(stored_vectors(cypher, loaded), matrix)


def test_deleted_words_leave_spare_points(cli, cypher, loaded):
    cypher("MATCH (w:Word {graph: $g}) WHERE w.word < 'c' DETACH DELETE w", g=loaded)
    matched = cli("match", loaded)
    assert "words 60 -> 54" in matched.err
    assert "6 points spare" in matched.out
    wrong = "MATCH (w:Word {graph: $g}) WHERE w.degree <> COUNT { (w)-[:BPMI]-() } RETURN w"
    assert cypher(wrong, g=loaded) == []
    cypher("MATCH (w:Word {graph: $g, word: 'cat'}) DETACH DELETE w", g=loaded)
    assert "edited since `match`" in cli("embed", loaded, "--dim", 6).err
    vectors = stored_vectors(cypher, loaded)
    assert len(vectors) == 53
    assert_is_svd(vectors, nx.to_numpy_array(stored_graphs(cypher, loaded)[1]))
    cypher("MATCH (w:Word {graph: $g, word: 'dog'}) DETACH DELETE w", g=loaded)
    assert f"embed {loaded} --method rhg --dim 6` to catch up" in cli("evaluate", loaded).err


def test_a_word_whose_point_was_deleted_is_named(cli, cypher, loaded):
    cli("match", loaded, "--method", "degree")
    cypher("MATCH ({graph: $g, word: 'cat'})-[:ASSIGNED_TO]->(p) DETACH DELETE p", g=loaded)
    assert "'cat' has no point" in cli.error("embed", loaded)
    assert "59" in cli.error("match", loaded)


def test_an_edited_graph_can_still_be_exported(cli, cypher, loaded, tmp_path):
    cli("match", loaded, "--method", "degree")
    cypher("CREATE (:Rhg:Word {graph: $g, word: 'kitten'})", g=loaded)
    exported = cli("export", loaded, "--what", "bpmi", "--output", tmp_path / "out.graphml")
    assert "assignment is left out" in exported.err
    assert "kitten" in nx.read_graphml(tmp_path / "out.graphml")


def test_overwritten_lists_are_named(cli, cypher, loaded):
    cli("match", loaded, "--discs", 2)
    cli("embed", loaded, "--dim", 4)
    cypher("MATCH (w:Word {graph: $g, word: 'cat'}) SET w.vector = 1, w.disc_r = 2.0", g=loaded)
    assert "edited" in cli.error("evaluate", loaded)
    assert "--discs 2" in cli.error("embed", loaded)


def test_a_deleted_graph_node_does_not_block_the_name(cli, cypher, loaded, topic_corpus):
    delete = "MATCH (g:Rhg:Graph {name: $g}) DELETE g"
    cypher(delete, g=loaded)
    assert "--replace" in cli.error("load", topic_corpus, "--name", loaded)
    cli("load", topic_corpus, "--name", loaded, "--replace")
    cypher(delete, g=loaded)
    cli("drop", loaded, "--yes")
    assert cypher("MATCH (n {graph: $g}) RETURN n", g=loaded) == []


def test_a_new_assignment_removes_only_vectors_made_from_the_old(cli, cypher, loaded):
    vectors = "MATCH (w:Word {graph: $g}) RETURN count(w.vector) AS n"
    cli("match", loaded, "--method", "degree")
    cli("embed", loaded, "--dim", 4)
    cli("match", loaded, "--method", "random")
    assert cypher(vectors, g=loaded) == [{"n": 0}]
    assert f"rhg-graph embed {loaded}" in cli.error("evaluate", loaded, "--what", "vectors")
    cli("embed", loaded, "--dim", 4, "--method", "ppmi")
    cli("match", loaded, "--method", "degree")
    assert cypher(vectors, g=loaded) == [{"n": 60}]
