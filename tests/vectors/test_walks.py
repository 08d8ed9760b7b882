import networkx as nx
import numpy as np
import pytest
from scipy import linalg

import rhg_graph as rg
from rhg_graph.core import limits
from rhg_graph.errors import InputError, TooLargeError
from rhg_graph.vectors.neighbours import unit_rows
from rhg_graph.vectors.walks import STEPS, step_weights, walk_ppmi, walk_vectors
from tests.fixtures.graphs import topic_graph, word_graph_of

CLUB = nx.karate_club_graph()
WEIGHTS = np.array([weight for *_, weight in CLUB.edges(data="weight")], float)


def dense_ppmi(links):
    step = links / links.sum(axis=1, keepdims=True)
    visits = np.mean([np.linalg.matrix_power(step, t + 1) for t in range(STEPS)], axis=0)
    return np.log(np.maximum(visits * links.sum() / links.sum(axis=0), 1))


def cosines(vectors):
    return unit_rows(vectors) @ unit_rows(vectors).T


def share_nearest_own_class(vectors, classes, known):
    """Of the other nodes, when each class is the mean of its `known` nodes."""
    rows = unit_rows(vectors)
    means = np.array([rows[known & (classes == each)].mean(axis=0) for each in np.unique(classes)])
    return ((rows @ means.T).argmax(axis=1) == classes)[~known].mean()


@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_many_walks_give_the_dense_ppmi(weights):
    graph = word_graph_of(CLUB, weights=weights)
    links = graph.adjacency(graph.pmi)
    found = walk_ppmi(links, 10_000, seed=0).toarray()
    np.testing.assert_allclose(found, dense_ppmi(links.toarray()), atol=0.08)


def test_the_vectors_are_those_of_the_dense_computation():
    graph = word_graph_of(nx.connected_caveman_graph(6, 8), weights=[1.0, 2.0, 5.0], relabel=0)
    links = graph.adjacency(step_weights(graph.pmi)).toarray()
    left, singular, _ = linalg.svd(dense_ppmi(links))
    step = links / links.sum(axis=1, keepdims=True)
    expected = (step + step @ step) / 2 @ (left * np.sqrt(singular))[:, :6]
    expected = expected @ linalg.null_space([links.sum(axis=0) @ expected])
    found = walk_vectors(graph, dim=5)
    assert found.dtype == np.float32 and found.shape == (48, 5)
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=0.15)
    np.testing.assert_allclose(cosines(found), cosines(expected), atol=0.1)


def test_the_seed_fixes_the_result_and_units_do_not_matter():
    def vectors(weights, seed=0):
        return walk_vectors(word_graph_of(CLUB, weights=weights), dim=4, seed=seed)

    for same in (WEIGHTS * 1e-300, WEIGHTS * 1e300, 10**WEIGHTS, WEIGHTS + 273):
        assert np.array_equal(vectors(same), vectors(WEIGHTS))
    assert not np.array_equal(vectors(WEIGHTS, seed=1), vectors(WEIGHTS))


@pytest.mark.parametrize(
    "scale",
    [np.exp, lambda x: np.exp(20 * x), lambda x: x - 99, lambda x: x - 1, lambda x: x.clip(2) - 2],
    ids=["plain", "heavy-tailed", "negative", "signed", "mostly zero"],
)
def test_groups_planted_in_the_weights_of_a_complete_graph_are_found(scale):
    complete, classes = nx.complete_graph(120), np.arange(120) % 4
    is_inside = np.equal(*classes[np.array(complete.edges).T])
    weights = scale(np.random.default_rng(0).normal(1.5 * is_inside))
    vectors = walk_vectors(word_graph_of(complete, weights=weights), dim=16)
    assert share_nearest_own_class(vectors, classes, np.arange(120) < 12) > 0.95
    assert cosines(vectors)[classes[:, None] != classes].mean() < 0


def test_what_is_learnt_on_one_side_holds_on_the_other():
    classes, is_film = np.arange(260) % 4, np.arange(260) < 60
    chance = np.where(classes[:, None] == classes, 0.4, 0.02) * np.outer(is_film, ~is_film)
    seen = nx.from_numpy_array(np.random.default_rng(0).random(chance.shape) < chance)
    vectors = walk_vectors(word_graph_of(seen), dim=32)
    for known in (is_film, ~is_film):
        assert share_nearest_own_class(vectors, classes, known) > 0.95


def test_only_nodes_without_edges_get_zeros_and_small_components_stay_apart():
    parts = [nx.empty_graph(1), CLUB, *[nx.path_graph(2)] * 3, nx.empty_graph(1)]
    graph = word_graph_of(nx.disjoint_union_all(parts), weights=[*WEIGHTS, 1, 0, -1])
    vectors = walk_vectors(graph)
    assert vectors.shape == (42, 42)
    assert np.array_equal(vectors.any(axis=1), graph.degrees() > 0)
    np.testing.assert_allclose(cosines(vectors[35:41]), np.kron(np.eye(3), [[1, 1]] * 2), atol=0.3)
    with pytest.raises(InputError, match="no edges"):
        walk_vectors(word_graph_of(nx.empty_graph(3)))


def test_a_hub_does_not_fill_the_matrix():
    links = word_graph_of(nx.star_graph(3_000)).adjacency()
    assert walk_ppmi(links, 5, seed=0).nnz <= 2 * 5 * STEPS * 3_001


def test_too_little_memory_is_refused_and_fewer_dimensions_fit(monkeypatch):
    monkeypatch.setattr(limits, "_available_memory", lambda: 75_000)
    with pytest.raises(TooLargeError, match=r"34 nodes .* fewer dimensions"):
        walk_vectors(word_graph_of(CLUB))
    assert walk_vectors(word_graph_of(CLUB), dim=4).shape == (34, 4)


def test_it_is_the_default_of_a_network_and_not_of_words(topic_corpus):
    network, words = topic_graph(4, 10), rg.word_graph(topic_corpus)
    for source, method in [(network, "walks"), (words, "ppmi")]:
        expected = rg.embed(source, method=method, dim=4).vectors
        assert np.array_equal(rg.embed(source, dim=4).vectors, expected)


def test_a_stored_network_gets_walks_until_it_is_matched(cli, name, cypher, tmp_path):
    cypher("UNWIND range(0, 33) AS i CREATE (:Walker {id: i})")
    try:
        cypher(
            "UNWIND $edges AS e MATCH (a:Walker {id: e[0]}), (b:Walker {id: e[1]}) "
            "CREATE (a)-[:MEETS {w: e[2]}]->(b)",
            edges=list(CLUB.edges(data="weight")),
        )
        query = "MATCH (a:Walker)-[e:MEETS]->(b) RETURN a AS source, b AS target, e.w AS weight"
        cli("load", "--cypher", query, "--key", "id", "--name", name, "--seed", 5)
        write_back = "write-back", name, "--what", "vectors", "--property", "features"
        assert f"First run `rhg-graph embed {name}`." in cli.error(*write_back)
        printed = cli("embed", name, "--dim", 4).out
        assert "by walks" in printed and f"export {name} --output vectors.csv" in printed
        cli(*write_back)
        written = cypher("MATCH (n:Walker) RETURN toString(n.id) AS id, n.features AS features")
    finally:
        cypher("MATCH (n:Walker) DETACH DELETE n")
    with rg.Database() as database:
        expected = rg.embed(database.word_graph(name), dim=4, seed=5)
        assert np.array_equal(database.embed(name, dim=4).vectors, expected.vectors)
    assert {row["id"]: row["features"] for row in written} == {
        str(node): expected[str(node)].tolist() for node in CLUB
    }
    cli("export", name, "--output", tmp_path / "vectors.csv")
    assert len((tmp_path / "vectors.csv").read_text().splitlines()) == 35
    nearest = [row["word"] for row in cli.json("similar", name, "5", "--top", 3)]
    assert nearest == [word for word, _ in expected.most_similar("5", topn=3)]
    cli("match", name, "--method", "degree")
    assert cli.json("embed", name, "--dim", 4)["method"] == "rhg"
    assert f"embed {name} --method walks" in cli("similar", name, "5").err
