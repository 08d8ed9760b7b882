"""Weights, two sides, direction and growth, in the one likelihood."""

from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, normalized_mutual_info_score

import rhg_graph as rg
from rhg_graph.core.graphs import among, without_weights
from rhg_graph.evaluation.maps import measures
from rhg_graph.evaluation.reconstruction import reconstruction
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.fitting._likelihood_kernels import Law
from rhg_graph.fitting.weights import bounds_of, with_weights_fitted
from tests.fixtures.planted import distance_table, grouped, one_way, planted

pytestmark = pytest.mark.filterwarnings("ignore:The temperature reached")
EITHER = pytest.mark.parametrize("is_directed", [True, False], ids=["directed", "two-sided"])


@cache
def fitted(is_directed):
    return rg.fit(one_way(300, is_directed=is_directed)[0])


def possible(graph):
    if graph.is_directed:
        return ~np.eye(len(graph), dtype=bool)
    return np.not_equal.outer(graph.sides, graph.sides)


@pytest.mark.parametrize(("size", "density"), [(80, 1), (200, 0.25)])
def test_groups_planted_in_the_weights_are_the_topics(size, density):
    graph, group = grouped(size, 4, density=density)
    found = rg.fit(graph)
    topic = {word: at for at, words in enumerate(rg.topics(found).words) for word in words}
    assert normalized_mutual_info_score(group, [*map(topic.get, graph.words)]) > 0.95
    nearness = -distance_table(found.places)[graph.ends]
    assert found.reconstruction.weight_correlation == approx(spearmanr(graph.pmi, nearness)[0])
    assert found.reconstruction.weight_correlation > 0.5


def test_no_change_of_units_moves_a_point_and_unweighted_ignores_them():
    graph, _ = grouped(40, 2, density=0.5)
    first = rg.fit(graph, epochs=8).to_frame()
    for weights in (graph.pmi * 1e-9, np.log(graph.pmi) - 5):
        assert rg.fit(replace(graph, pmi=weights), epochs=8).to_frame().equals(first)
    plain = rg.fit(without_weights(graph), epochs=8).to_frame()
    assert rg.fit(graph, epochs=8, unweighted=True).to_frame().equals(plain)
    assert not plain.equals(first)


def test_with_two_weights_their_law_is_a_logistic_regression():
    random = np.random.default_rng(0)
    distance = random.uniform(5, 12, 2_000)
    is_heavy = random.logistic(size=2_000) + 6 > 0.8 * distance
    law = with_weights_fitted(Law(10, 1), bounds_of(is_heavy * 1.0), distance)
    expected = LogisticRegression(C=1e9).fit(distance[:, None], is_heavy)
    assert law.decay == approx(-expected.coef_[0, 0], rel=0.01)


@EITHER
def test_the_planted_points_are_found_again(is_directed):
    (graph, truth), found = one_way(300, is_directed=is_directed), fitted(is_directed)
    assert found.measures.log_loss < measures(graph, truth, seed=0).log_loss
    assert found.settings["loss"] == approx(found.measures.log_loss, rel=0.05)
    joined = graph.degrees() > 2
    turns = [np.exp(1j * (found.places.theta + sign * truth.theta))[joined] for sign in (1, -1)]
    assert max(abs(each.mean()) for each in turns) > 0.85
    if is_directed:
        gaps = [np.diff(points.radii)[joined, 0] for points in (found.places, truth)]
        assert np.corrcoef(gaps)[0, 1] > 0.7


@EITHER
def test_the_measures_count_only_the_pairs_that_can_be_linked(is_directed):
    graph, points = one_way(300, is_directed=is_directed)
    table, allowed = distance_table(points), possible(graph)
    links = (graph.links() if is_directed else graph.adjacency()).toarray() > 0
    precisions = [
        average_precision_score(row[kept], -far[kept])
        for row, far, kept in zip(links, table, allowed, strict=True)
        if row.any()
    ]
    assert reconstruction(graph, points).map == approx(np.mean(precisions))
    lengths, truth = table[allowed][:, None], links[allowed]
    chances = LogisticRegression(C=1e9).fit(lengths, truth).predict_proba(lengths)
    expected = log_loss(truth, chances, normalize=False) / truth.sum()
    assert measures(graph, points, seed=0).log_loss == approx(expected, rel=1e-3)


def test_greedy_routes_follow_the_direction():
    graph, points = one_way(120, is_directed=True)
    network, table = nx.DiGraph(zip(*graph.ends, strict=True)), distance_table(points)
    stretches = []
    for start, lengths in nx.all_pairs_shortest_path_length(network):
        for goal in lengths.keys() - {start}:
            route = [start]
            while route[-1] != goal and len(set(route)) == len(route):
                ways = [x for x in network[route[-1]] if x == goal or network[x]] or [route[-1]]
                route.append(goal if goal in ways else min(ways, key=table[:, goal].__getitem__))
            stretches.append((len(route) - 1) / lengths[goal] if route[-1] == goal else np.nan)
    found = measures(graph, points, seed=0)
    assert (found.routes, found.routes_sampled) == (len(stretches), False)
    assert found.greedy_success == approx(np.isfinite(stretches).mean())
    assert found.stretch == approx(np.nanmean(stretches))


def test_rewiring_keeps_the_two_sides():
    graph, _ = one_way(300, is_directed=False)
    copy = rewired(graph, np.random.default_rng(0))
    assert (copy.sides == graph.sides).all() and (copy.degrees() == graph.degrees()).all()
    assert (copy.adjacency() * graph.adjacency()).nnz < graph.edge_count


@pytest.mark.parametrize("kind", ["plain", "directed", "two-sided"])
def test_new_nodes_are_placed_and_a_refit_does_not_turn(kind):
    graph = planted(300)[0] if kind == "plain" else one_way(300, is_directed=kind == "directed")[0]
    is_old = np.random.default_rng(0).random(300) > 0.1
    old = rg.fit(among(graph, np.flatnonzero(is_old)))
    grown, again = (rg.fit(graph, start=old, new_only=each) for each in (True, False))
    assert grown.to_frame()[is_old].reset_index(drop=True).equals(old.to_frame())
    assert grown.settings["placed"] == (~is_old).sum()
    to_new = ~is_old[graph.source] | ~is_old[graph.target]
    lengths = [distance_table(x.places)[graph.ends][to_new].mean() for x in (grown, again)]
    assert lengths[0] < lengths[1] + 1
    joined = old.graph.degrees() > 2
    turn = np.exp(1j * (again.places.theta[is_old] - old.places.theta))[joined].mean()
    assert abs(turn) > 0.85 and abs(np.angle(turn)) < 0.2


def test_a_new_component_gets_points_too():
    network = nx.karate_club_graph()
    old = rg.fit(rg.from_edges(network))
    network.add_edges_from([("x", "y"), ("y", "z"), (0, "p"), ("p", "q")])
    network.add_node("alone")
    grown = rg.fit(rg.from_edges(network), start=old, new_only=True)
    assert np.isfinite(grown.coordinates).all()
    assert "p" in [row["word"] for row in rg.similar(grown, "q", top=2)]
