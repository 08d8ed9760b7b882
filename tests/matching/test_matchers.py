import networkx as nx
import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg
from scipy.optimize import linear_sum_assignment, quadratic_assignment
from threadpoolctl import threadpool_limits

from rhg_graph.core import limits
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.model import DiscModel, HyperbolicGraph
from rhg_graph.matching.options import MATCHERS
from rhg_graph.matching.overlap import overlap
from rhg_graph.vectors.embedding import rhg_vectors
from tests.fixtures.graphs import assigned, networkx_of, topic_graph, topic_precision, word_graph_of

PLANTED = {
    "hyperbolic": networkx_of(hyperbolic_graph(200, mean_degree=14, seed=0)),
    "barabasi-albert": nx.barabasi_albert_graph(200, 4, seed=1),
    "erdos-renyi": nx.gnp_random_graph(150, 0.06, seed=1),
}


def match_nodes(graph, target, *, method, seed):
    """Match to any graph: its nodes are put at the centre, as no matcher reads coordinates."""
    zeros = np.zeros(len(target))
    disc = HyperbolicGraph(
        source=target.source,
        target=target.target,
        r=zeros,
        theta=zeros,
        model=DiscModel(radius=1),
        seed=0,
    )
    return assigned(graph, disc, method=method, seed=seed).points


def shared(graph, target, method, seed=0):
    return overlap(graph, target, match_nodes(graph, target, method=method, seed=seed))


@pytest.mark.parametrize("name", ["barabasi-albert", "erdos-renyi"])
def test_umeyama_recovers_a_planted_permutation(name):
    graph, target = word_graph_of(PLANTED[name]), word_graph_of(PLANTED[name], relabel=5)
    planted = np.random.default_rng(5).permutation(len(graph))
    assert np.array_equal(match_nodes(graph, target, method="umeyama", seed=0), planted)


def test_umeyama_follows_the_thesis():
    graphs = [nx.gnp_random_graph(40, 0.3, seed=seed) for seed in (0, 1)]
    first, second = (np.abs(linalg.svd(nx.to_numpy_array(graph))[0]) for graph in graphs)
    expected = linear_sum_assignment(first @ second.T, maximize=True)[1]
    found = match_nodes(*map(word_graph_of, graphs), method="umeyama", seed=0)
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("method", ["align", "faq"])
@pytest.mark.parametrize("name", PLANTED)
def test_far_above_chance_on_a_planted_permutation(method, name):
    result = shared(word_graph_of(PLANTED[name], relabel=1), word_graph_of(PLANTED[name]), method)
    assert result.shared_edges > 3 * result.chance_shared_edges


@pytest.mark.parametrize("seed", range(3))
def test_faq_restarts_solve_a_relabelled_cycle(seed):
    cycle = nx.cycle_graph(6)
    relabelled = nx.relabel_nodes(cycle, dict(enumerate([0, 2, 4, 1, 5, 3])))
    assert shared(word_graph_of(cycle), word_graph_of(relabelled), "faq", seed).squared_error == 0


def test_faq_is_no_worse_than_scipys():
    """Both find local optima, so either may win on one disc."""
    graph, gains = topic_graph(5, 14), []
    for seed in range(10):
        disc = hyperbolic_graph(70, mean_degree=9, seed=seed)
        matrices = graph.adjacency().toarray(), disc.adjacency().toarray()
        options = {"maximize": True, "rng": np.random.default_rng(seed)}
        peer = quadratic_assignment(*matrices, options=options)
        gains.append(2 * shared(graph, disc, "faq").shared_edges - peer.fun)
    assert np.mean(gains) >= 0


def test_align_keeps_topics_together():
    graph = topic_graph(8, 30)
    disc = hyperbolic_graph(len(graph), mean_degree=graph.mean_degree, seed=0)
    assert topic_precision(rhg_vectors(disc, assigned(graph, disc)), 30) > 0.75
    assert topic_precision(rhg_vectors(disc, assigned(graph, disc, method="random")), 30) < 0.25


def test_align_gives_hubs_to_hubs():
    graph = word_graph_of(PLANTED["barabasi-albert"], relabel=0)
    disc = hyperbolic_graph(200, mean_degree=graph.mean_degree, seed=3)
    assert shared(graph, disc, "align").degree_correlation > 0.5


def test_the_degree_target_steers_how_closely_hubs_get_hubs():
    graph = topic_graph(8, 30)
    disc = hyperbolic_graph(len(graph), mean_degree=graph.mean_degree, seed=0)
    loose, usual, tight = (
        overlap(graph, disc, assigned(graph, disc, **options).points).degree_correlation
        for options in ({"degree_target": 0}, {}, {"degree_target": 1})
    )
    assert loose <= usual < tight


def test_degree_pairs_ranks():
    graph, disc = word_graph_of(PLANTED["barabasi-albert"]), hyperbolic_graph(200, mean_degree=8)
    held = disc.degrees()[assigned(graph, disc, method="degree").points]
    assert held @ graph.degrees() == np.sort(disc.degrees()) @ np.sort(graph.degrees())


@pytest.mark.parametrize("method", MATCHERS)
@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(0, 4), st.sampled_from([0, 0.15, 0.5, 1]), st.integers(0, 9))
def test_one_to_one_and_no_point_moves(method, words, spare, density, seed):
    graph = word_graph_of(nx.gnp_random_graph(words, density, seed=seed))
    disc = hyperbolic_graph(words + spare, radius=3.0, seed=seed)
    r, theta = disc.r.copy(), disc.theta.copy()
    result = assigned(graph, disc, method=method, seed=seed)
    assert len(set(result.points.tolist())) == len(result.points) == words
    assert np.array_equal(result.discs[0].r, r[result.points])
    assert np.array_equal(result.discs[0].theta, theta[result.points])
    assert np.isfinite(rhg_vectors(disc, result)).all()


@pytest.mark.parametrize("weights", [[0.0], [-1.0], [1, 1, 1, 0, -2], [1e300], [1e-300]])
def test_align_takes_any_finite_weights(weights):
    graph = word_graph_of(networkx_of(topic_graph(4, 20)), weights=weights)
    result = shared(graph, hyperbolic_graph(80, mean_degree=12), "align")
    assert result.shared_edges > 2 * result.chance_shared_edges


@pytest.mark.parametrize("method", ["align", "umeyama", "faq"])
def test_the_threads_change_nothing(method, monkeypatch):
    graph = topic_graph(22, 50) if method == "align" else topic_graph(3, 60)
    disc = hyperbolic_graph(len(graph), mean_degree=graph.mean_degree, seed=0)
    results = []
    for threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        with threadpool_limits(threads):
            results.append(assigned(graph, disc, method=method, seed=4).points)
    assert np.array_equal(*results)


@pytest.mark.parametrize("method", ["align", "degree", "random"])
def test_the_seed_matters(method):
    graph, disc = topic_graph(4, 20), hyperbolic_graph(80, mean_degree=12)
    assert not np.array_equal(
        *(assigned(graph, disc, method=method, seed=s).points for s in (0, 1))
    )


@pytest.mark.parametrize("method", ["umeyama", "faq"])
def test_dense_methods_refuse_with_the_figure(method, monkeypatch):
    graph = word_graph_of(nx.path_graph(50_000))
    monkeypatch.setattr(limits, "_available_memory", lambda: 16 * 10**9)
    with pytest.raises(InputError, match=rf"50,000 words by {method} needs about [\d.]+ GB.*align"):
        match_nodes(graph, graph, method=method, seed=0)


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (3, {}, "4 words cannot each have one of 3 points"),
        (4, {"method": "best"}, "one of align"),
        (4, {"seed": -1}, "seed"),
        (4, {"discs": 0}, "discs must be"),
    ],
)
def test_bad_input_is_named(points, options, cause):
    with pytest.raises(InputError, match=cause):
        assigned(word_graph_of(nx.path_graph(4)), hyperbolic_graph(points, radius=2.0), **options)
