import networkx as nx
import numpy as np
import pytest
from scipy import stats

from rhg_graph.corpus.build import bpmi_graph
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.graph import DiscModel
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.matching.guide import unit_rows
from rhg_graph.matching.matchers import match
from rhg_graph.report.thesis.verdicts import scale_free
from rhg_graph.vectors.embedding import rhg_vectors
from rhg_graph.vectors.sgns import sgns_vectors
from rhg_graph.vectors.svd import one_blas_thread
from rhg_graph.workflows.reproduce import premise, simulations
from rhg_graph.workflows.reproduce.baseline import training_sgns
from rhg_graph.workflows.reproduce.parts import Parts
from rhg_graph.workflows.reproduce.point_vectors import PointVectors
from rhg_graph.workflows.reproduce.rewiring import rewired
from rhg_graph.workflows.reproduce.tails import fit_tail

OPTIONS = CorpusOptions(min_count=1)


@pytest.fixture(scope="module")
def corpus(topic_corpus):
    return read_corpus([topic_corpus], OPTIONS)


@pytest.fixture(scope="module")
def points(corpus):
    graph = bpmi_graph(count_pairs(corpus, OPTIONS))
    return PointVectors(graph, [hyperbolic_graph(60, mean_degree=graph.mean_degree, seed=3)])


def as_networkx(graph):
    result = nx.empty_graph(len(graph))
    result.add_edges_from(zip(graph.source.tolist(), graph.target.tolist(), strict=True))
    return result


@pytest.mark.parametrize("method", ["align", "umeyama", "random"])
def test_shared_decompositions_give_what_match_and_embed_give(points, method):
    disc = points.discs[0]
    expected = rhg_vectors(disc, match(points.graph, disc, method=method, seed=3))
    with one_blas_thread():
        assert np.array_equal(getattr(points, method)()[0], expected)


def test_many_discs_have_the_cosines_of_match_and_embed(points):
    disc = points.discs[0]
    expected = unit_rows(rhg_vectors(disc, match(points.graph, disc, discs=100, seed=3)))
    with one_blas_thread():
        found = unit_rows(points.many_discs(100)[0])
    assert found.shape == expected.shape
    assert np.abs(found @ found.T - expected @ expected.T).mean() < 0.05


def test_sgns_in_the_background_repeats_exactly(corpus):
    with training_sgns(corpus, OPTIONS, Parts()) as training:
        assert np.array_equal(training.result(), sgns_vectors(corpus, OPTIONS, threads=1).matrix)


def test_rewiring_keeps_degrees_and_leaves_the_clustering_that_networkx_leaves():
    graph = hyperbolic_graph(400, mean_degree=10, seed=1)
    shuffled = rewired(graph, np.random.default_rng(0))
    assert np.array_equal(shuffled.degrees(), graph.degrees())
    assert (shuffled.source < shuffled.target).all()
    assert as_networkx(shuffled).number_of_edges() == graph.edge_count
    expected = nx.double_edge_swap(as_networkx(graph), 10_000, 10**6, seed=0)
    found = premise.measure_rewired(graph, seed=0).mean_clustering
    assert found == pytest.approx(nx.average_clustering(expected), abs=0.03)


@pytest.mark.parametrize(("exponent", "outcome"), [(2.5, "supported"), (4.5, "contradicted")])
def test_a_planted_exponent_is_found_even_above_three(exponent, outcome):
    degrees = (20 * stats.pareto.rvs(exponent - 1, size=3000, random_state=0)).round().astype(int)
    tail = fit_tail(degrees)
    assert tail.exponent == pytest.approx(exponent, abs=3 * tail.error)
    assert scale_free(tail).outcome == outcome


def test_an_erdos_renyi_graph_is_not_scale_free_and_a_regular_one_has_no_tail():
    degrees = np.random.default_rng(0).poisson(20, 3000)
    assert scale_free(fit_tail(degrees)).outcome == "contradicted"
    assert fit_tail(np.full(3000, 20)) is None


def test_pmi_is_recognised_as_shifted_distance_only_when_it_is():
    model = DiscModel(radius=6)
    r, theta = sample_points(40_000, model, seed=0)
    closeness = model.radius - distance(r[::2], theta[::2], r[1::2], theta[1::2])
    alike = simulations.compare_pmi(closeness + 3, model)
    assert alike.shift == pytest.approx(3, abs=0.05) and alike.gap < 0.02
    assert simulations.compare_pmi(-closeness, model).gap > 0.05
