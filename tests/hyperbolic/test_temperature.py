import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.hyperbolic.edges import connect, count_edges
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.sampling import sample_points


def pair_probabilities(r, theta, model):
    lengths = distance(r[:, None], theta[:, None], r, theta, zeta=model.zeta)
    return np.triu(special.expit(model.zeta * (model.radius - lengths) / 2 / model.temperature), 1)


@pytest.mark.parametrize(
    "model",
    [
        DiscModel(radius=6, temperature=0.1),
        DiscModel(radius=4, alpha=1.2, zeta=2, temperature=0.5),
        DiscModel(radius=9, alpha=0.4, temperature=1),
        DiscModel(radius=30, alpha=0.1, temperature=4),
        DiscModel(radius=0.5, temperature=0.05),
    ],
    ids=repr,
)
def test_every_pair_is_drawn_independently_with_its_own_probability(model):
    n, draws = 60, 1000
    r, theta = sample_points(n, model, seed=2)
    chance, seen, totals = pair_probabilities(r, theta, model), np.zeros((n, n)), []
    for seed in range(draws):
        source, target = count_edges(r, theta, model, seed=seed).edges()
        np.add.at(seen, (source, target), 1)
        totals.append(len(source))
    tails = np.minimum(
        stats.binom.cdf(seen, draws, chance), stats.binom.sf(seen - 1, draws, chance)
    )
    assert tails.min() > 1e-6
    variance = (chance * (1 - chance)).sum()
    assert np.mean(totals) == pytest.approx(chance.sum(), abs=4 * (variance / draws) ** 0.5)
    assert np.var(totals) == pytest.approx(variance, rel=0.18)


def test_long_edges_of_a_large_graph_are_as_common_as_they_should_be():
    graph = hyperbolic_graph(1500, mean_degree=40, temperature=0.7, seed=1)
    lengths = distance(graph.r[:, None], graph.theta[:, None], graph.r, graph.theta)
    bins = np.linspace(0.6, 2, 15) * graph.model.radius
    chance = pair_probabilities(graph.r, graph.theta, graph.model)
    expected = np.histogram(lengths, bins, weights=chance)[0]
    found = np.histogram(graph.distances(), bins)[0]
    assert (abs(found - expected) < 4 * np.sqrt(expected)).all()


@pytest.mark.parametrize("temperature", [1e-12, 5e-324])
def test_a_cold_graph_is_the_threshold_graph(temperature):
    r, theta = sample_points(2500, DiscModel(radius=1), seed=0)
    cold = connect(r, theta, DiscModel(radius=1, temperature=temperature))
    exact = connect(r, theta, DiscModel(radius=1))
    assert np.array_equal(np.sort(cold[0] * 2500 + cold[1]), np.sort(exact[0] * 2500 + exact[1]))


def test_edges_depend_on_the_seed_and_the_disc_but_not_on_threads(monkeypatch):
    model = DiscModel(radius=12, temperature=0.5)
    points = sample_points(2000, model, seed=0)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(connect(*points, model))
    assert np.array_equal(*results)
    assert not np.array_equal(results[0], connect(*points, model, seed=1))


@settings(max_examples=12)
@given(
    n=st.integers(100, 400),
    density=st.floats(0.02, 0.4),
    temperature=st.floats(0.01, 5),
    seed=st.integers(0, 1000),
)
def test_the_mean_degree_is_met_and_the_radius_gives_the_graph_again(n, density, temperature, seed):
    graph = hyperbolic_graph(
        n, mean_degree=density * n, alpha=0.8, temperature=temperature, seed=seed
    )
    assert graph.mean_degree == pytest.approx(density * n, rel=0.01)
    assert np.array_equal(connect(graph.r, graph.theta, graph.model, seed=seed)[0], graph.source)


def test_a_cool_graph_can_be_denser_than_a_half_and_a_hot_one_cannot():
    graph = hyperbolic_graph(400, mean_degree=215, temperature=0.01)
    assert graph.mean_degree == pytest.approx(215, rel=0.01)
    with pytest.warns(RhgWarning, match="temperature 3"):
        graph = hyperbolic_graph(400, mean_degree=215, temperature=3)
    assert graph.mean_degree == pytest.approx(200, rel=0.02)


@pytest.mark.parametrize("temperature", [-1, 101, float("nan")])
def test_a_bad_temperature_is_refused(temperature):
    with pytest.raises(InputError, match="temperature"):
        hyperbolic_graph(10, radius=5, temperature=temperature)
