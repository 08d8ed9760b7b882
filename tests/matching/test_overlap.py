from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from rhg_graph.matching.overlap import overlap
from tests.fixtures.graphs import word_graph_of


@given(st.integers(12, 30), st.integers(0, 5), st.integers(0, 99))
def test_equals_the_dense_definition(words, spare, seed):
    graph = nx.gnp_random_graph(words, 0.3, seed=seed)
    target = nx.gnp_random_graph(words + spare, 0.4, seed=seed + 1)
    points = np.random.default_rng(seed).permutation(words + spare)[:words]
    a, p = nx.to_numpy_array(graph), np.eye(words + spare)[points]
    b = p @ nx.to_numpy_array(target) @ p.T
    result = overlap(word_graph_of(graph), word_graph_of(target), points)
    assert result.squared_error == np.square(a - b).sum()
    assert result.shared_edges == (a * b).sum() / 2
    assert result.degree_correlation == pytest.approx(spearmanr(a.sum(0), b.sum(0)).statistic)


def test_chance_is_the_mean_over_all_permutations():
    graph, target = word_graph_of(nx.path_graph(5)), word_graph_of(nx.bull_graph())
    results = [overlap(graph, target, np.array(points)) for points in permutations(range(5))]
    means = np.mean([(result.shared_edges, result.squared_error) for result in results], axis=0)
    assert (results[0].chance_shared_edges, results[0].chance_squared_error) == pytest.approx(means)


@pytest.mark.parametrize("graph", [nx.cycle_graph(5), nx.empty_graph(1)])
def test_equal_degrees_have_no_correlation(graph):
    words = word_graph_of(graph)
    assert overlap(words, words, np.arange(len(words))).degree_correlation is None
