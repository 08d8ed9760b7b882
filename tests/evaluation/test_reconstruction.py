import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.evaluation.reconstruction import reconstruction, split_edges
from rhg_graph.fitting.links import transitive_closure
from tests.fixtures.graphs import word_graph_of
from tests.fixtures.hierarchies import balanced, edge_set, random_hierarchy, textbook_distance


def points_for(graph, seed):
    return np.random.default_rng(seed).uniform(-0.57, 0.57, (len(graph), 3))


def slow_scores(asked, known, points, distance=textbook_distance):
    ranks, precisions = [], []
    for u in {u for u, _ in asked}:
        others = [v for v in range(len(points)) if v != u and (u, v) not in known - asked]
        linked, far = (
            np.array([(u, v) in asked for v in others]),
            distance(points[u], points[others]),
        )
        ranks += [1 + np.sum(far[~linked] < each) for each in far[linked]]
        precisions.append(average_precision_score(linked, -far))
    return pytest.approx((np.mean(ranks), np.mean(precisions)))


@given(size=st.integers(2, 12), seed=st.integers(0, 1000))
def test_a_hierarchy_scores_as_in_scikit_learn(size, seed):
    graph = transitive_closure(random_hierarchy(size, seed, second_parents=0.3))
    points, edges = points_for(graph, seed), edge_set(graph)
    result = reconstruction(graph, points)
    assert (result.mean_rank, result.map) == slow_scores(edges, edges, points)
    assert (result.nodes, result.links, result.sampled) == (size - 1, len(edges), False)


def test_a_word_graph_is_ranked_from_both_ends_in_euclidean_space():
    graph = nx.gnp_random_graph(60, 0.5, seed=0)
    points, edges = 10 * points_for(graph, 0), set(graph.to_directed().edges)
    result = reconstruction(word_graph_of(graph), points, euclidean=True)
    expected = slow_scores(edges, edges, points, lambda u, v: np.linalg.norm(u - v, axis=1))
    assert (result.mean_rank, result.map) == expected


def test_collapsed_points_get_the_worst_rank():
    assert reconstruction(balanced(2, 3), np.zeros((15, 2))).mean_rank == 14


def test_a_graph_too_large_is_sampled_and_says_so():
    graph = transitive_closure(balanced(2, 10))
    whole = reconstruction(graph, points_for(graph, 0))
    part = reconstruction(graph, points_for(graph, 0), work=1)
    assert (whole.sampled, part.sampled, part.nodes) == (False, True, 1000)
    assert part.mean_rank == pytest.approx(whole.mean_rank, rel=0.05)


@pytest.mark.parametrize("points", [np.zeros((2, 2)), np.full((3, 2), np.nan), np.ones((3, 2))])
def test_unusable_coordinates_are_refused(points):
    with pytest.raises(InputError, match="coordinates must"):
        reconstruction(balanced(2, 1), points)


def test_held_out_edges_are_ranked_among_true_non_edges():
    graph = transitive_closure(balanced(2, 4))
    kept, held = split_edges(graph, 0.25, np.random.default_rng(0))
    assert len(held.child) == round(len(graph.child) / 4)
    assert edge_set(kept) == edge_set(graph) - edge_set(held)
    result = reconstruction(held, points := points_for(graph, 0), whole=graph)
    assert (result.mean_rank, result.map) == slow_scores(edge_set(held), edge_set(graph), points)


def test_every_node_keeps_an_edge():
    with pytest.warns(RhgWarning, match="each node keeps one"):
        kept, _ = split_edges(word_graph_of(nx.cycle_graph(30)), 0.9, np.random.default_rng(0))
    assert kept.degrees().min() == 1
    with pytest.raises(InputError, match="closure"):
        split_edges(balanced(2, 3), 0.1, np.random.default_rng(0))
