from dataclasses import replace

import networkx as nx
import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, optimize, stats
from threadpoolctl import threadpool_limits

from rhg_graph.core import limits
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.matching.guide import logistic_guide, ppmi_guide
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.vectors.embedding import rhg_vectors
from rhg_graph.vectors.neighbours import unit_rows
from tests.fixtures.graphs import assigned, cosines, topic_graph, topic_precision, word_graph_of

GRAPH = topic_graph(10, 20)
DISC = hyperbolic_graph(len(GRAPH), mean_degree=40, seed=7)


@pytest.fixture(scope="module")
def five():
    return assigned(GRAPH, DISC, discs=5)


def likeness_to_guide(vectors, guide=ppmi_guide):
    pairs = np.triu_indices(len(GRAPH), 1)
    wanted = cosines(guide(GRAPH).for_cosines)
    return np.corrcoef(cosines(vectors)[pairs], wanted[pairs])[0, 1]


def points_of(assignment, disc):
    return sorted(zip(assignment.discs[disc].r, assignment.discs[disc].theta, strict=True))


@pytest.mark.parametrize("method", ["align", "random"])
@settings(max_examples=12)
@given(st.integers(1, 14), st.integers(0, 3), st.integers(2, 5), st.integers(0, 9))
def test_each_disc_is_a_permutation_of_points_from_the_seed(method, words, spare, discs, seed):
    graph = word_graph_of(nx.gnp_random_graph(words, 0.3, seed=seed))
    disc = hyperbolic_graph(words + spare, radius=3.0, seed=seed)
    result = assigned(graph, disc, method=method, discs=discs, seed=seed + 1)
    assert len(set(result.points.tolist())) == words
    assert np.array_equal(result.discs[0].r, disc.r[result.points])
    for k in range(1, discs):
        r, theta = sample_points(len(disc), disc.model, seed=seed, disc=k)
        assert points_of(result, k) == sorted(zip(r[:words], theta[:words], strict=True))
    vectors = rhg_vectors(disc, result)
    assert np.isfinite(vectors).all()
    assert vectors.shape == (words, discs * max(2, words - 1))


def test_other_text_gets_the_same_points(five):
    other = assigned(word_graph_of(nx.cycle_graph(len(GRAPH))), DISC, discs=3, seed=9)
    for k in range(3):
        assert points_of(other, k) == points_of(five, k)
    assert points_of(five, 1) != points_of(five, 2)


def test_each_part_is_its_discs_own_svd_times_one_weight(five):
    parts = np.hsplit(rhg_vectors(DISC, five, dim=12), [3, 6, 8, 10])
    for k, part in enumerate(parts):
        r, theta = five.discs[k].r, five.discs[k].theta
        near = distance(r[:, None], theta[:, None], r, theta) <= DISC.model.radius
        values, vectors = linalg.eigh(near - np.eye(len(r)))
        columns = (vectors * np.sqrt(np.abs(values)))[:, ::-1][:, 1 : 1 + part.shape[1]]
        expected = five.weights[k] * (columns - columns.mean(axis=0))
        error = np.linalg.norm(part @ part.T - expected @ expected.T)
        # Lanczos leaves a residual of 1%, which turns the vectors by that over the spectral gap.
        gap = 1 - values[-part.shape[1] - 2] / values[-part.shape[1] - 1]
        assert error < 2 * 0.01 / gap * np.linalg.norm(expected @ expected.T)


def test_a_points_row_is_the_same_whoever_holds_it(five):
    order = np.random.default_rng(0).permutation(len(GRAPH))
    shuffled = replace(
        five,
        points=five.points[order],
        discs=[disc[order] for disc in five.discs],
    )
    assert np.array_equal(rhg_vectors(DISC, shuffled), rhg_vectors(DISC, five)[order])


def test_a_warm_disc_draws_no_random_numbers_again():
    warm = hyperbolic_graph(len(GRAPH), mean_degree=20, temperature=0.7)
    assignment = assigned(GRAPH, warm, method="random", discs=3)
    assert np.array_equal(*(rhg_vectors(replace(warm, seed=s), assignment) for s in (0, 1)))


@pytest.mark.parametrize(
    "model", [{"mean_degree": 5}, {"mean_degree": 20, "temperature": 2, "alpha": 0.35}]
)
def test_sparse_and_warm_discs_still_carry_the_topics(model):
    disc = hyperbolic_graph(len(GRAPH), **model)
    vectors = rhg_vectors(disc, assigned(GRAPH, disc, discs=30), dim=60)
    assert topic_precision(vectors, 20) > 0.8
    assert likeness_to_guide(vectors) > 0.4


def test_more_discs_come_closer_to_the_guide():
    found = [rhg_vectors(DISC, assigned(GRAPH, DISC, discs=discs)) for discs in (1, 8, 100)]
    one, eight, hundred = map(likeness_to_guide, found)
    assert max(one, eight) < hundred
    assert hundred > 0.85
    assert topic_precision(found[-1], 20) > 0.9


def test_the_polar_readout_is_a_gaussian_function_of_each_random_point():
    assignment = assigned(GRAPH, DISC, discs=20, readout="polar")
    parts = np.hsplit(rhg_vectors(DISC, assignment) / assignment.weights.repeat(2), 20)
    for k, (part, held) in enumerate(zip(parts, assignment.discs, strict=True)):
        drawn = sample_points(len(DISC), DISC.model, seed=DISC.seed, disc=k)
        assert points_of(assignment, k) == sorted(zip(*drawn, strict=True))
        inside = (np.cosh(held.r) - 1) / (np.cosh(DISC.model.radius) - 1)
        expected = stats.rayleigh.isf(inside) * np.exp(1j * held.theta)
        assert part @ [1, 1j] == pytest.approx(expected, abs=1e-4)
    assert stats.kstest(np.ravel(parts), "norm").pvalue > 0.01


@pytest.mark.parametrize(("name", "guide"), [("ppmi", ppmi_guide), ("logistic", logistic_guide)])
def test_the_polar_readout_loses_less_of_the_guide_and_is_the_default(name, guide):
    found = {
        readout: rhg_vectors(DISC, assigned(GRAPH, DISC, discs=100, guide=name, readout=readout))
        for readout in ("svd", "polar", None)
    }
    svd, polar = (likeness_to_guide(found[key], guide) for key in ("svd", "polar"))
    assert polar > max(svd, 0.9)
    assert np.array_equal(found[None], found["polar"])


def test_gaussian_clouds_are_dealt_nearly_as_well_as_the_best_assignment():
    random = np.random.default_rng(0)
    guide, *clouds = (random.standard_normal((600, k), np.float32) for k in (8, 2, 2, 2, 2))
    rows, weights = match_clouds(unit_rows(guide), clouds, random, gaussian=True)
    found = np.hstack([w * cloud[row] for w, cloud, row in zip(weights, clouds, rows, strict=True)])
    best = [
        cloud[optimize.linear_sum_assignment(plane @ cloud.T, maximize=True)[1]]
        for plane, cloud in zip(np.hsplit(guide, 4), clouds, strict=True)
    ]
    ours, exact = (np.std(cosines(x) - cosines(guide)) for x in (found, np.hstack(best)))
    assert ours < 1.1 * exact


def test_the_default_total_grows_to_two_dimensions_a_disc():
    assignment = assigned(GRAPH, DISC, method="random", discs=110)
    assert rhg_vectors(DISC, assignment).shape == (200, 220)
    with pytest.raises(InputError, match="110 discs need at least 220 dimensions, not 200"):
        rhg_vectors(DISC, assignment, dim=200)


def test_the_threads_change_nothing(five, monkeypatch):
    for threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        with threadpool_limits(threads):
            np.testing.assert_equal(assigned(GRAPH, DISC, discs=5).table([]), five.table([]))


@pytest.mark.parametrize("method", ["umeyama", "faq", "degree"])
def test_other_methods_refuse_by_name(method):
    with pytest.raises(InputError, match=f"discs does not apply to {method}.*align"):
        assigned(GRAPH, DISC, method=method, discs=2)


def test_memory_is_estimated_first(monkeypatch):
    monkeypatch.setattr(limits, "_available_memory", lambda: 10**7)
    with pytest.raises(InputError, match=r"2,000 discs needs about .* GB"):
        assigned(GRAPH, DISC, discs=2_000)
