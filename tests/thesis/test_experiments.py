import networkx as nx
import numpy as np
import pytest
from scipy import stats

import rhg_graph as rg
from rhg_graph.core.reuse import reusing
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.thesis import premise, simulations
from rhg_graph.thesis.premise import fit_tail
from rhg_graph.thesis.rows import ROWS, Material
from rhg_graph.thesis.run import Parts, training_sgns
from rhg_graph.thesis.verdicts import scale_free
from rhg_graph.vectors.sgns import sgns_vectors

OPTIONS = CorpusOptions(min_count=1)


@pytest.fixture(scope="module")
def corpus(topic_corpus):
    return read_corpus([topic_corpus], OPTIONS)


def as_networkx(graph):
    result = nx.empty_graph(len(graph))
    result.add_edges_from(zip(graph.source.tolist(), graph.target.tolist(), strict=True))
    return result


def test_rows_are_what_the_public_steps_give(corpus):
    counts = count_pairs(corpus, OPTIONS)
    words = bpmi_graph(counts)
    disc = hyperbolic_graph(len(words), mean_degree=words.mean_degree, seed=3)
    svd = {"readout": "svd"}
    expected = {
        **{m: rg.embed(words, method=m) for m in ("ppmi", "bpmi")},
        **{m: rg.embed(rg.match(words, method=m, seed=3)) for m in ("umeyama", "align", "random")},
        **{f"discs-{k}": rg.embed(rg.match(words, discs=k, seed=3, **svd)) for k in (2, 8, 100)},
        "euclidean": rg.control(words, seed=3),
        "gaussian-8": rg.control(words, space="gaussian", discs=8, seed=3),
    }
    material = Material(counts, words, [disc], 0.5)
    with reusing():
        for name, vectors in expected.items():
            np.testing.assert_array_equal(ROWS[name].make(material), [vectors.vectors], name)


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
