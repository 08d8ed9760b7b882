from dataclasses import replace
from itertools import compress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rhg_graph as rg
from rhg_graph.evaluation.rewiring import rewired
from tests.fixtures.graphs import networkx_of, word_graph_of
from tests.fixtures.hierarchies import balanced
from tests.fixtures.planted import planted

GRAPH, POINTS = planted(400)
TRUTH = pd.DataFrame({"word": GRAPH.words, **POINTS.flat_columns()})


@pytest.fixture(scope="module")
def fitted():
    return rg.fit(GRAPH, method="likelihood", holdout=0.1)


def scored(points, graph=GRAPH):
    [row] = rg.evaluate(points, graph=graph).to_dict("records")
    return row


def test_rows_are_joined_to_nodes_by_name():
    row = scored(TRUTH)
    assert row["temperature"] == approx(0.4, abs=0.04)
    assert scored(TRUTH.sample(frac=1, random_state=0)) == row
    spaced = replace(GRAPH, words=[word.replace("n", "n ") for word in GRAPH.words])
    assert scored(TRUTH.assign(word=TRUTH.word.str.replace("n", "n_")), spaced) == row


def test_nodes_without_coordinates_are_left_out_aloud():
    with pytest.warns(rg.RhgWarning, match="left out: 100, such as 'n0300'"):
        row = scored(TRUTH[:300])
    assert row["links"] == 2 * networkx_of(GRAPH).subgraph(range(300)).number_of_edges()
    with pytest.raises(rg.InputError, match="place no edge"):
        scored(TRUTH.assign(word="x" + TRUTH.word))


def test_a_match_is_measured_in_its_own_curvature():
    disc = rg.hyperbolic_graph(200, mean_degree=8, alpha=1.6, zeta=2, temperature=0.3)
    same = word_graph_of(networkx_of(disc))
    [row] = rg.evaluate(rg.Matching.from_permutation(same, disc, range(200))).to_dict("records")
    assert row["radius"] == approx(disc.model.radius, rel=0.03)
    assert row["temperature"] == approx(0.3, abs=0.05)


def test_a_map_is_scored_on_pairs_only_when_asked(fitted):
    assert list(rg.evaluate(fitted).task) == ["reconstruction"]
    assert rg.evaluate(fitted, "WS353").pairs[0] == "WS353"
    assert scored(fitted.to_frame()) == scored(fitted)


def test_pairs_are_scored_beyond_the_precision_of_the_ball():
    far = pd.DataFrame({"word": [*"abcd"], "r": [60, 61, 63, 67], "theta": 1.0})
    pairs = [("a", "b", 3), ("a", "c", 2), ("a", "d", 1)]
    assert rg.evaluate(far, pairs, graph=rg.from_edges(pairs)).spearman[0] == approx(1)


def test_every_route_arrives_on_sarkars_tree_and_a_line_can_be_measured():
    tree = balanced(3, 3)
    exact = rg.fit(tree, method="sarkar").measures
    assert (exact.greedy_success, exact.stretch) == (1, 1)
    assert rg.fit(tree, dim=1, epochs=20).measures.log_loss > exact.log_loss


def test_prediction_is_above_its_baselines(fitted):
    ours, *others = fitted.prediction.scores.values()
    assert all(ours.auc > other.auc for other in others)
    assert all(ours.average_precision > other.average_precision for other in others)


def test_predicted_links_are_new_and_about_as_likely_as_they_claim():
    # A dense network gives many true links for each fit, which is what steadies the ratio.
    whole = networkx_of(planted(500, mean_degree=30)[0])
    ratios = []
    for seed in range(3):
        # As `probability` supposes, each link is missing by its own chance.
        is_missing = np.random.default_rng(seed).random(len(whole.edges)) < 0.1
        seen = whole.copy()
        seen.remove_edges_from(compress(whole.edges, is_missing))
        found = rg.predict(rg.fit(word_graph_of(seen), epochs=12, seed=seed), top=1_500)
        ends = [(int(a[1:]), int(b[1:])) for a, b in zip(found.source, found.target, strict=True)]
        assert not any(seen.has_edge(*pair) for pair in ends)
        assert found.probability.is_monotonic_decreasing
        ratios.append(sum(whole.has_edge(*pair) for pair in ends) / found.probability.sum())
    # It is about 0.86. Taking the links that are missing for non-edges would make it 1.23.
    assert 0.7 < np.mean(ratios) < 1.1


@pytest.mark.filterwarnings("ignore::rhg_graph.RhgWarning")
def test_in_a_bipartite_network_the_predicted_links_cross():
    sides = nx.Graph(edge for edge in networkx_of(GRAPH).edges if sum(edge) % 2)
    found = rg.predict(rg.fit(rg.from_edges(sides), method="likelihood"), top=30)
    assert ((found.source.astype(int) + found.target.astype(int)) % 2).all()


@pytest.mark.parametrize(
    "parts",
    [
        [nx.gnm_random_graph(100, 400, seed=seed) for seed in (0, 1)],
        [nx.gnp_random_graph(size, 6 / size, seed=size) for size in (15, 30, 50, 90)],
        [nx.random_regular_graph(4, 60, seed=seed) for seed in range(3)],
        [nx.complete_graph(6)] * 10,
        [nx.gnm_random_graph(400, 300, seed=2)],
        [nx.random_labeled_tree(size, seed=size) for size in (2, 5, 40, 150)],
    ],
)
def test_separate_random_graphs_have_nothing_that_their_degrees_do_not_explain(parts):
    graph = word_graph_of(nx.disjoint_union_all(parts), relabel=0)
    assert not rg.geometry(graph, copies=4)["geometric"]
    network, copy = networkx_of(graph), networkx_of(rewired(graph, np.random.default_rng(0)))
    assert dict(copy.degree) == dict(network.degree)
    assert list(nx.connected_components(copy)) == list(nx.connected_components(network))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("method", ["poincare", "likelihood"])
def test_any_fit_of_a_network_is_evaluated_as_the_command_does(cli, name, method, directed):
    graph = rg.from_edges(nx.bfs_tree(nx.balanced_tree(3, 3), 0).reverse(), directed=directed)
    with rg.Database() as database:
        database.load(name, graph)
        found = database.fit(name, method=method, dim=2, epochs=5)
    [row] = rg.evaluate(found).to_dict("records")
    assert [approx(row)] == cli.json("evaluate", name) and row["greedy_success"] > 0


def test_a_euclidean_fit_of_a_network_is_evaluated_by_its_ranking():
    found = rg.fit(GRAPH, method="euclidean", dim=2, epochs=5)
    assert rg.evaluate(found)["map"].tolist() == [approx(found.reconstruction.map)]


def test_a_planted_network_is_geometric_and_its_rewiring_is_not():
    found = rg.geometry(GRAPH, copies=4)
    assert found["geometric"]
    assert found["evidence"][-1]["network"] == approx(nx.average_clustering(networkx_of(GRAPH)))
    shuffled = word_graph_of(networkx_of(rewired(GRAPH, np.random.default_rng(9))))
    assert not rg.geometry(shuffled, copies=4)["geometric"]


@pytest.mark.parametrize("network", [nx.path_graph(2), nx.star_graph(5), nx.complete_graph(5)])
def test_a_network_that_its_degrees_fix_is_not_geometric(network):
    assert not rg.geometry(word_graph_of(network), copies=2)["geometric"]


@pytest.mark.filterwarnings("ignore::rhg_graph.RhgWarning")
@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (balanced(2, 2), {}, "whose parents are wanted"),
        (word_graph_of(nx.cycle_graph(9)), {"method": "euclidean"}, "no hyperbolic coordinates"),
        (word_graph_of(nx.path_graph(9)), {"method": "sarkar"}, "method='likelihood'"),
        (word_graph_of(nx.star_graph(9)), {}, "none can be hidden"),
        (word_graph_of(nx.complete_graph(6)), {}, "no link to predict"),
    ],
)
def test_what_cannot_be_predicted_is_named(graph, options, message):
    with pytest.raises(rg.InputError, match=message):
        rg.predict(rg.fit(graph, **options))


def test_bad_arguments_are_named(fitted):
    for message, call in {
        "`fit` returns": lambda: rg.predict(GRAPH),
        "top must be": lambda: rg.predict(fitted, top=0),
        "Did you mean": lambda: rg.predict(fitted, word="n001"),
        "copies must be": lambda: rg.geometry(GRAPH, copies=1),
        "no edges": lambda: rg.geometry(word_graph_of(nx.empty_graph(3))),
        "Expected a WordGraph": lambda: rg.evaluate(fitted, graph=nx.path_graph(3)),
    }.items():
        with pytest.raises(rg.InputError, match=message):
            call()
