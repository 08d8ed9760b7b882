import networkx as nx
import numba
import numpy as np
import pytest
from sklearn.decomposition import NMF

from rhg_graph.errors import InputError
from rhg_graph.vectors.nmf import factorise, nmf_vectors
from tests.fixtures.graphs import topic_graph, topic_precision, word_graph_of


def test_the_loss_falls_to_that_of_scikit_learn():
    graph = topic_graph(6, 20)
    matrix, factors = graph.adjacency().toarray(), factorise(graph, dim=12)
    error = np.linalg.norm(matrix - factors.left @ factors.right.T)
    assert error**2 == pytest.approx(factors.errors[-1], rel=1e-4)
    assert np.diff(factors.errors).max() < 1e-5 * factors.errors[-1]
    assert error < 1.01 * NMF(12, max_iter=1000, random_state=0).fit(matrix).reconstruction_err_
    assert min(factors.left.min(), factors.right.min()) == 0


def test_vectors_find_the_topics_alike_on_one_and_two_threads(monkeypatch):
    results = []
    for threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(nmf_vectors(topic_graph(10, 30), dim=12))
    np.testing.assert_array_equal(*results)
    assert results[0].dtype == np.float32
    assert topic_precision(results[0], 30) > 0.95


def test_an_isolated_word_gets_zeros_and_a_rank_above_the_size_is_cut():
    graph = word_graph_of(nx.disjoint_union(nx.path_graph(3), nx.empty_graph(1)))
    factors = factorise(graph)
    assert factors.left.shape == (4, 4)
    assert factors.left.any(axis=1).tolist() == [True, True, True, False]
    product = factors.left @ factors.right.T
    np.testing.assert_allclose(product, graph.adjacency().toarray(), atol=0.02)


def test_a_graph_without_edges_is_refused():
    with pytest.raises(InputError, match="no edges"):
        nmf_vectors(word_graph_of(nx.empty_graph(3)))
