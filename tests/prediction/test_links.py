import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from rhg_graph.evaluation.reconstruction import split_edges
from rhg_graph.linalg.regression import logistic_regression
from rhg_graph.prediction import link_signals, links
from rhg_graph.prediction.link_signals import Signals
from rhg_graph.prediction.links import WEIGHTS, likely_links, score_prediction
from tests.fixtures.graphs import networkx_of
from tests.fixtures.planted import distance_table, planted

RANDOM = np.random.default_rng(0)
SOME_WEIGHTS = np.r_[-4, RANDOM.uniform(0, 0.5, WEIGHTS - 1)]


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


def test_paths_agree_with_matrix_products():
    graph, points = planted(150)
    _, pairs = unlinked(graph, points)
    links = graph.adjacency().toarray().astype(float)
    walk = links / np.maximum(graph.degrees(), 1)
    assert pairs.shared == approx((links @ links)[pairs.first, pairs.second])
    assert pairs.three == approx((walk @ walk @ links)[pairs.first, pairs.second])


@pytest.mark.parametrize("most_paths", [1e9, 5e3], ids=["every path", "hubs skipped"])
def test_scores_agree_with_networkx_and_scikit_learn(monkeypatch, most_paths):
    monkeypatch.setattr(link_signals, "_MOST_PATHS", most_paths)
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
    assert sum(pairs.weight @ pairs.two for pairs in blocks) == approx(two, rel=0.1)
