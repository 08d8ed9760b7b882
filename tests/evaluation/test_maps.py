from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.metrics import log_loss as their_log_loss

from rhg_graph.core.points import Points
from rhg_graph.evaluation import log_loss as log_loss_module
from rhg_graph.evaluation import routing
from rhg_graph.evaluation.maps import measures
from rhg_graph.evaluation.reconstruction import reconstruction
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.evaluation.ring import Ring
from tests.fixtures.graphs import networkx_of, word_graph_of
from tests.fixtures.planted import distance_table, planted
from tests.fixtures.routes import routed_network


def routes_by_hand(network, table):
    """For each pair that a path joins, the stretch of its route, or None if that fails."""
    shortest = dict(nx.shortest_path_length(network))
    for start, goal in permutations(network, 2):
        if goal in shortest[start]:
            hops = [start]
            while hops[-1] != goal and len(set(hops)) == len(hops):
                hops.append(min(network[hops[-1]], key=lambda other: table[other, goal]))
            yield (len(hops) - 1) / shortest[start][goal] if hops[-1] == goal else None


def assert_routes(graph, points, table):
    expected = list(routes_by_hand(networkx_of(graph), table))
    arrived = [each for each in expected if each]
    found = measures(graph, points, seed=0)
    assert (found.routes, found.routes_sampled) == (len(expected), False)
    assert found.greedy_success == approx(len(arrived) / len(expected))
    assert found.stretch == approx(np.mean(arrived))
    assert found.greedy_success < 1 < found.stretch


@pytest.mark.parametrize("dim", [2, 3])
def test_routes_agree_with_networkx_across_several_components(dim):
    graph, points = planted(100, mean_degree=2, temperature=0.6, space_dim=dim)
    assert not nx.is_connected(networkx_of(graph))
    assert_routes(graph, points, distance_table(points))


def test_routes_and_map_agree_with_mpmath_where_the_ball_has_lost_its_digits():
    far = routed_network(2)
    graph = word_graph_of(nx.convert_node_labels_to_integers(far.graph))
    table = np.array([[far.distance(a, b) for b in far.graph] for a in far.graph])
    assert_routes(graph, far.points, table)
    linked, others = graph.adjacency().toarray(), ~np.eye(len(graph), dtype=bool)
    precisions = [
        average_precision_score(linked[node, others[node]], -table[node, others[node]])
        for node in np.flatnonzero(graph.degrees())
    ]
    assert reconstruction(graph, far.points).map == approx(np.mean(precisions))


@pytest.mark.parametrize(("size", "dim"), [(150, 2), (151, 3)])
def test_log_loss_agrees_with_scikit_learn(size, dim):
    graph, points = planted(size, space_dim=dim)
    upper = np.triu_indices(size, 1)
    lengths, linked = distance_table(points)[upper][:, None], graph.adjacency().toarray()[upper]
    model = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-10).fit(lengths, linked)
    expected = their_log_loss(linked, model.predict_proba(lengths), normalize=False)
    found, slope = measures(graph, points, seed=0), model.coef_[0, 0]
    assert found.log_loss == approx(expected / graph.edge_count, rel=1e-3)
    assert found.radius == approx(-model.intercept_[0] / slope, rel=1e-3)
    assert found.temperature == approx(-0.5 / slope, rel=1e-3)


def test_samples_stay_near_the_exact_figures(monkeypatch):
    graph, points = planted(3000)
    exact = measures(graph, points, seed=0)
    monkeypatch.setattr(log_loss_module, "_MOST_WORK", 1)
    monkeypatch.setattr(routing, "_MOST_WORK", 1_000_000)
    rough = measures(graph, points, seed=1)
    assert (exact.log_loss_sampled, rough.log_loss_sampled) == (False, True)
    assert rough.log_loss == approx(exact.log_loss, rel=0.02)
    assert rough.routes < exact.routes / 2
    assert rough.greedy_success == approx(exact.greedy_success, abs=0.03)
    assert rough.stretch == approx(exact.stretch, abs=0.03)


@pytest.mark.parametrize("size", [2, 3, 40, 41])
@pytest.mark.parametrize("offsets", [1, 7, 19, 20])
def test_a_ring_stands_for_each_pair_once(size, offsets):
    random = np.random.default_rng(0)
    ring = Ring.of(Points(np.ones(size), random.uniform(0, 7, size)), offsets, random)
    first, second, weights = ring.pairs_from(np.arange(size))
    assert len(set(map(frozenset, zip(first, second, strict=True)))) == len(first)
    assert ring.weights.sum() == size // 2
    assert np.array_equal(ring.weight(second, first), weights)
    assert ring.is_whole == (len(first) == size * (size - 1) // 2)


def test_maps_that_say_nothing_or_everything():
    heap = Points(np.zeros(6), np.zeros(6))
    blind = measures(word_graph_of(nx.path_graph(6)), heap, seed=0)
    assert blind.log_loss == approx(np.log(3) + 2 * np.log(1.5))
    assert (blind.radius, blind.temperature) == (None, None)
    assert measures(word_graph_of(nx.complete_graph(6)), heap, seed=0).log_loss == 0
    sharp = measures(*planted(150, temperature=0), seed=0)
    assert sharp.log_loss < 0.01 and sharp.temperature < 0.01


def test_a_sparse_graph_is_rewired_without_loops_or_double_edges():
    graph, _ = planted(3000)
    copy = rewired(graph, np.random.default_rng(0))
    assert np.array_equal(copy.degrees(), graph.degrees())
    assert (copy.source < copy.target).all()
    assert networkx_of(copy).number_of_edges() == graph.edge_count
    assert (copy.adjacency() * graph.adjacency()).nnz < 0.2 * graph.edge_count
