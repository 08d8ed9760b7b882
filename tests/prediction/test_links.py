import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from rhg_graph.evaluation.reconstruction import split_edges
from rhg_graph.linalg.regression import logistic_regression
from rhg_graph.prediction import links, paths
from rhg_graph.prediction.link_signals import Signals
from rhg_graph.prediction.links import Predictor, score_prediction
from rhg_graph.prediction.ridge import Ridge
from tests.fixtures.graphs import networkx_of
from tests.fixtures.planted import distance_table, one_way, planted

RANDOM = np.random.default_rng(0)
_WEIGHTS = np.r_[-4, RANDOM.uniform(0, 0.1, 99)]
SOME_WEIGHTS = _WEIGHTS[: Predictor(*planted(150)).weight_count]


def likely_links(graph, points, weights, *, node, top):
    return Predictor(graph, points).likeliest(weights, node, np.ones(len(graph), bool), top)


def split(size):
    graph, points = planted(size)
    return *split_edges(graph, 0.1, np.random.default_rng(0)), points


def unlinked(graph, points):
    signals = Signals(graph, points, RANDOM)
    return signals, signals.pairs(*np.nonzero(np.triu(graph.adjacency().toarray() == 0, 1)))


def log_odds(signals, pairs):
    return SOME_WEIGHTS[0] + signals.features(pairs) @ SOME_WEIGHTS[1:]


def test_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    features, weights = random.normal(3, 1, (500, 3)), random.uniform(1, 9, 500)
    linked = random.random(500) < expit(features @ [1, -2, 0])
    model = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-10)
    model.fit(features, linked, weights)
    found, _ = logistic_regression(features, linked, weights, penalty=2)
    assert found == approx(np.r_[model.intercept_, model.coef_[0]], abs=1e-3)


def test_regression_finds_the_law_of_links_of_which_only_some_are_marked():
    random = np.random.default_rng(1)
    features = random.normal(size=(40_000, 2))
    linked = random.random(len(features)) < 0.4 * expit(features @ [3, -1] - 1)
    found, _ = logistic_regression(features, linked, np.ones(len(linked)), penalty=1, marked=0.4)
    assert found == approx([-1, 3, -1], abs=0.3)


def test_paths_agree_with_matrix_products():
    graph, points = planted(150)
    _, pairs = unlinked(graph, points)
    links = graph.adjacency().toarray().astype(float)
    walk = links / np.maximum(graph.degrees(), 1)
    assert pairs.paths[1] == approx((links @ links)[pairs.first, pairs.second])
    assert pairs.paths[2] == approx((walk @ walk @ links)[pairs.first, pairs.second])


@pytest.mark.parametrize("most_paths", [1e9, 5e3], ids=["every path", "hubs skipped"])
def test_scores_agree_with_networkx_and_scikit_learn(monkeypatch, most_paths):
    monkeypatch.setattr(paths, "_MOST_PATHS", most_paths)
    seen, held_out, points = split(150)
    signals, pairs = unlinked(seen, points)
    network, ends = networkx_of(seen), np.column_stack([pairs.first, pairs.second]).tolist()
    truth = held_out.adjacency().toarray()[pairs.first, pairs.second]
    expected = {
        "combined": log_odds(signals, pairs),
        "map": -distance_table(points)[pairs.first, pairs.second],
        "resource_allocation": [x for *_, x in nx.resource_allocation_index(network, ends)],
        "degree_product": [x for *_, x in nx.preferential_attachment(network, ends)],
    }
    found = score_prediction(seen, held_out, points, SOME_WEIGHTS, seed=0)
    assert (found.links, found.non_edges) == (truth.sum(), len(truth) - truth.sum())
    for key, values in expected.items():
        values = np.round(values, 10)
        assert found.scores[key].auc == approx(roc_auc_score(truth, values))
        assert found.scores[key].average_precision == approx(average_precision_score(truth, values))


def test_the_likeliest_links_are_those_of_a_full_table():
    graph, points = planted(150)
    signals, pairs = unlinked(graph, points)
    odds = log_odds(signals, pairs)
    has_edges = (graph.degrees()[pairs.first] > 0) & (graph.degrees()[pairs.second] > 0)
    pairs, odds = pairs[has_edges], odds[has_edges]
    ranked = [(pairs.first[at], pairs.second[at]) for at in np.argsort(-odds)]
    first, second, chances = likely_links(graph, points, SOME_WEIGHTS, node=None, top=25)
    assert list(zip(first, second, strict=True)) == ranked[:25]
    assert chances == approx(expit(np.sort(odds)[:-26:-1]))
    first, second, _ = likely_links(graph, points, SOME_WEIGHTS, node=70, top=1000)
    assert set(first) == {70}
    assert list(second) == [a + b - 70 for a, b in ranked if 70 in (a, b)]


def test_a_large_network_loses_little_to_sampling(monkeypatch):
    seen, held_out, points = split(1000)

    def results():
        scores = score_prediction(seen, held_out, points, SOME_WEIGHTS, seed=0)
        return scores, np.array(likely_links(seen, points, SOME_WEIGHTS, node=None, top=20))

    exact, best = results()
    monkeypatch.setattr(links, "_MOST_PAIRS", 60_000)
    rough, shortlisted = results()
    assert (exact.sampled, rough.sampled) == (False, True)
    assert shortlisted == approx(best)
    for key in ("combined", "map", "resource_allocation"):
        assert vars(rough.scores[key]) == approx(vars(exact.scores[key]), rel=0.03)


def test_a_sample_from_some_nodes_stands_for_every_non_edge():
    graph, points = planted(3000)
    blocks = list(
        Signals(graph, points, RANDOM).scan(lambda x: x, 70_000, np.random.default_rng(0))
    )
    walk = graph.adjacency() / np.maximum(graph.degrees(), 1) @ graph.adjacency()
    two = (walk.sum() - walk.diagonal().sum() - (walk * graph.adjacency()).sum()) / 2
    assert len({node for pairs in blocks for node in pairs.first}) < 2000
    assert sum(pairs.weight.sum() for pairs in blocks) == approx(3000 * 2999 / 2, rel=0.1)
    assert sum(pairs.weight @ pairs.paths[0] for pairs in blocks) == approx(two, rel=0.1)


@pytest.mark.parametrize("is_turned", [False, True])
def test_the_ridge_scores_are_those_of_ease(is_turned):
    links = one_way(150, is_directed=False)[0].links()
    links = links.T.tocsr() if is_turned else links
    dense = links.toarray().astype(float)
    first, second = np.nonzero((dense == 0) & np.outer(dense.any(axis=1), dense.any(axis=0)))

    def ease(matrix):
        inverse = np.linalg.inv(matrix.T @ matrix + 2 * links.nnz / 150 * np.eye(150))
        return matrix @ (np.eye(150) - inverse / inverse.diagonal())

    found = np.array(Ridge(links, True).features(first, second))
    for expected in (ease(dense), ease(dense.T).T):
        assert np.abs(found - expected[first, second]).max(axis=1).min() < 1e-4


@pytest.mark.parametrize("is_directed", [True, False], ids=["directed", "two-sided"])
def test_one_way_pairs_are_all_scored_once_or_fairly_sampled(monkeypatch, is_directed):
    graph, points = one_way(300, is_directed=is_directed)
    seen, held_out = split_edges(graph, 0.1, np.random.default_rng(0))
    predictor = Predictor(seen, points)
    weights = _WEIGHTS[: predictor.weight_count]
    allowed = ~np.eye(300, dtype=bool) if is_directed else np.outer(~graph.sides, graph.sides)
    first, second = np.nonzero(allowed & (seen.links().toarray() == 0))
    chances = predictor.chances(weights, first, second)
    expected = average_precision_score(held_out.links()[first, second], chances)
    exact = score_prediction(seen, held_out, points, weights, seed=0)
    assert exact.non_edges + exact.links == len(first)
    assert exact.scores["combined"].average_precision == approx(expected, rel=1e-3)
    *ends, best = predictor.likeliest(weights, None, np.ones(300, bool), 10)
    assert best == approx(np.sort(chances)[:-11:-1]) and allowed[tuple(ends)].all()
    monkeypatch.setattr(links, "_MOST_PAIRS", 9_000)
    rough = score_prediction(seen, held_out, points, weights, seed=0)
    assert rough.sampled
    assert vars(rough.scores["map"]) == approx(vars(exact.scores["map"]), rel=0.03)
