import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rhg_graph as rg


@pytest.fixture(scope="module")
def database():
    with rg.Database() as database:
        yield database


@pytest.fixture(scope="module")
def words(topic_corpus):
    return rg.word_graph(topic_corpus, min_count=1)


@pytest.mark.parametrize("discs", [1, 3])
def test_memory_and_neo4j_give_the_same_result(database, words, name, discs):
    matching = rg.match(words, discs=discs, seed=4)
    database.load(name, words, seed=4)
    assert database.match(name, discs=discs).shared_edges == matching.shared_edges
    pd.testing.assert_frame_equal(database.assignments(name), matching.to_frame())
    stored, expected = database.embed(name, dim=6), rg.embed(matching, dim=6)
    assert stored.index_to_key == expected.index_to_key == words.words
    np.testing.assert_allclose(stored.vectors, expected.vectors, atol=1e-4)
    np.testing.assert_array_equal(database.vectors(name).vectors, stored.vectors)


def test_graphs_come_back_whole(database, words, name):
    disc = rg.hyperbolic_graph(70, mean_degree=8, temperature=0.4, seed=2)
    database.load(name, words, disc)
    for ours, stored in (
        (words, database.word_graph(name)),
        (disc, database.hyperbolic_graph(name)),
    ):
        assert nx.utils.graphs_equal(rg.to_networkx(ours), rg.to_networkx(stored))
    assert database.hyperbolic_graph(name).model == disc.model
    assert database.graphs().set_index("name").loc[name, "points"] == 70
    assert database.stats(name).loc["rhg", "edges"] == disc.edge_count


def test_a_hierarchy_is_fitted_and_scored(database, cli, name):
    tree = nx.bfs_tree(nx.balanced_tree(2, 3), 0).reverse()
    database.load(name, rg.from_edges(tree))
    fitted = database.fit(name, dim=2, closure=True)
    assert database.coordinates(name).shape == (15, 2)
    [scored] = cli.json("evaluate", name)
    assert (scored["map"], scored["links"]) == (fitted.reconstruction.map, 34)
    assert cli.json("similar", name, "7", "--top", 1)[0]["word"] in {"3", "1", "0", "8"}
    assert cli.json("show", name, "7")["neighbours"] == [{"word": "3", "relation": "ancestor"}]


def test_a_shift_gives_shifted_ppmi(cli, database, topic_corpus, name):
    cli("load", topic_corpus, "--name", name, "--min-count", 1, "--shift", 2)
    graph = database.word_graph(name)
    values = np.linalg.svd(graph.adjacency(graph.pmi - np.log(2)).toarray(), compute_uv=False)
    vectors = database.embed(name, method="ppmi", dim=5).vectors
    np.testing.assert_allclose((vectors**2).sum(axis=0), values[:5], rtol=1e-3)


def test_evaluate_takes_files_and_tables(words, topic_pairs):
    vectors = rg.embed(words, dim=6)
    table = pd.read_csv(topic_pairs, sep="\t", header=None)
    scores = [rg.evaluate(vectors, pairs).spearman[0] for pairs in (topic_pairs, table)]
    assert scores[0] == scores[1] > 0.5
    assert rg.evaluate(rg.fit(words, dim=3), topic_pairs).spearman[0] > 0.4
    with pytest.raises(rg.InputError, match="outside the Poincaré ball"):
        rg.evaluate({"a": [2.0, 0.0], "b": [0.0, 1.0]}, graph=words)


def test_a_numpy_matrix_is_a_safe_parameter(database):
    sums = sparse.csr_matrix(np.eye(2)).sum(axis=1)
    assert database.query("RETURN $m AS m", {"m": sums}).m[0] == [[1.0], [1.0]]


def test_wrong_kinds_are_named(database, words, name):
    with pytest.raises(rg.InputError, match="from_edges"):
        rg.match(nx.path_graph(3))
    with pytest.raises(rg.InputError, match="ppmi"):
        rg.embed(words, method="rhg")
    with pytest.raises(rg.InputError, match="power"):
        rg.embed(rg.match(words, discs=2), power=float("nan"))
    with pytest.raises(rg.InputError, match="URI"):
        rg.Database(password="unused")
    with pytest.raises(rg.InputError, match="as many points"):
        database.load(name, words, rg.hyperbolic_graph(10, mean_degree=2))
