import math

import mpmath
import numba
import numpy as np
import pytest
from scipy import stats

import rhg_graph as rg
from rhg_graph import theory
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError, RhgWarning, TooLargeError
from rhg_graph.hyperbolic.edges import connect
from rhg_graph.hyperbolic.geometry import distances, in_ball
from rhg_graph.hyperbolic.model import DiscModel, points_of
from rhg_graph.hyperbolic.radial_law import radii_at
from rhg_graph.hyperbolic.sampling import sample_points
from tests.fixtures.geometry import poincare_distance


def pairs(source, target):
    return sorted(zip(source.tolist(), target.tolist(), strict=True))


def near_pairs(points, model):
    lengths = distances(points[:, None], points, zeta=model.zeta)
    return pairs(*np.nonzero(np.triu(lengths <= model.radius, 1)))


@pytest.mark.parametrize("dim", [3, 4, 7, 16])
@pytest.mark.parametrize(("alpha", "zeta"), [(1, 1), (0.2, 1), (6, 2)])
def test_edges_are_those_of_brute_force(dim, alpha, zeta):
    graph = rg.hyperbolic_graph(900, mean_degree=9, space_dim=dim, alpha=alpha, zeta=zeta)
    assert graph.theta is None and graph.direction.shape == (900, dim)
    assert graph.mean_degree == pytest.approx(9, rel=0.01)
    assert pairs(graph.source, graph.target) == near_pairs(points_of(graph), graph.model)


def test_edges_agree_with_the_poincare_ball():
    graph = rg.hyperbolic_graph(400, mean_degree=30, space_dim=5, zeta=0.5)
    ball = in_ball(points_of(graph), zeta=0.5)
    lengths = poincare_distance(ball[:, None], ball) / 0.5
    near = np.nonzero(np.triu(lengths <= graph.model.radius, 1))
    assert pairs(graph.source, graph.target) == pairs(*near)
    np.testing.assert_allclose(graph.distances(), lengths[graph.source, graph.target])


@pytest.mark.parametrize("radius", [1e-6, 3, 300])
def test_repeated_points_and_pairs_at_exactly_the_radius(radius):
    model = DiscModel(radius=radius, space_dim=3)
    r = np.tile([0, radius / 2, radius, radius], 100)
    points = Points(r, np.repeat(np.vstack([np.eye(3), -np.eye(3)[:1]]), 100, axis=0))
    assert pairs(*connect(r, points.bearing, model)) == near_pairs(points, model)


@pytest.mark.parametrize("radius", [1e-7, 2, 20, 40, 299])
@pytest.mark.parametrize("angle", [0, 1e-15, 1e-8, 1, math.pi])
def test_distances_keep_their_digits(radius, angle):
    a, b = np.eye(5)[0], np.array([math.cos(angle), 0, math.sin(angle), 0, 0])
    other = radius * (1 - 1e-6)
    with mpmath.workdps(400):
        cosine = mpmath.cos(mpmath.atan2(b[2], b[0]))
        exact = mpmath.acosh(
            mpmath.cosh(radius) * mpmath.cosh(other)
            - mpmath.sinh(radius) * mpmath.sinh(other) * cosine
        )
    found = distances(Points(np.array(radius), a), Points(np.array(other), b))
    assert found == pytest.approx(float(exact), rel=1e-12, abs=0)


@pytest.mark.parametrize("dim", [3, 4, 15, 16])
@pytest.mark.parametrize("radius", [1e-9, 0.5, 1.5, 150])
def test_radii_invert_the_distribution_function(dim, radius):
    model, shares = DiscModel(radius=radius, alpha=2, space_dim=dim), [1e-15, 1e-4, 0.5, 0.999]

    def mass(r):
        square, m = mpmath.sinh(2 * mpmath.mpf(r)) ** 2, mpmath.mpf(dim - 1)
        return square ** ((m + 1) / 2) * mpmath.hyp2f1(0.5, (m + 1) / 2, (m + 3) / 2, -square)

    found = [float(mass(r) / mass(radius)) for r in radii_at(np.array(shares), model)]
    np.testing.assert_allclose(found, shares, rtol=1e-10)
    assert 0 <= radii_at(np.zeros(1), model)[0] < radii_at(np.array(shares), model)[0]


def test_points_have_the_stated_law():
    model = DiscModel(radius=3, alpha=0.6, space_dim=5)
    r, direction = sample_points(20_000, model, seed=0)
    grid = np.linspace(0, 3, 3001)
    mass = np.cumsum(np.sinh(0.6 * grid) ** 4)
    assert stats.kstest(r, lambda at: np.interp(at, grid, mass / mass[-1])).pvalue > 0.01
    assert stats.kstest((direction[:, 2] + 1) / 2, stats.beta(2, 2).cdf).pvalue > 0.01
    assert abs(np.corrcoef(r, direction[:, 0])[0, 1]) < 0.03


@pytest.mark.parametrize(("dim", "temperature"), [(3, 1e-3), (3, 0.3), (8, 0.1), (4, 2)])
def test_each_pair_is_joined_with_its_probability(dim, temperature):
    graph = rg.hyperbolic_graph(700, mean_degree=12, space_dim=dim, temperature=temperature)
    assert graph.mean_degree == pytest.approx(12, rel=0.01)
    points, upper, draws = points_of(graph), np.triu_indices(700, 1), 20
    excess = distances(points[:, None], points)[upper] - graph.model.radius
    chance, seen = stats.logistic.sf(excess / (2 * temperature)), np.zeros((700, 700))
    for seed in range(1, draws + 1):
        edges = connect(graph.r, graph.direction, graph.model, seed=seed)
        assert len(set(pairs(*edges))) == len(edges[0])
        seen[edges] += 1
    group = np.digitize(chance, [1e-4, 1e-3, 1e-2, 0.1, 0.5, 0.9])
    error = np.bincount(group, seen[upper] - draws * chance)
    assert (abs(error) <= 4 * np.bincount(group, draws * chance * (1 - chance)) ** 0.5 + 1).all()


@pytest.mark.parametrize(
    ("dim", "alpha", "temperature", "exponent"),
    [(3, 1, 0, 3), (3, 0.75, 0, 2.5), (5, 0.75, 0, 2.5), (3, 0.75, 0.2, 2.5), (4, 0.25, 1, 2.5)],
)
def test_the_degree_exponent(dim, alpha, temperature, exponent):
    """γ = 1 + 2α/ζ · max(1, (D − 1)·T), by Hill's estimator."""
    graph = rg.hyperbolic_graph(
        30_000, mean_degree=10, space_dim=dim, alpha=alpha, temperature=temperature
    )
    tail = np.sort(graph.degrees())[-600:]
    assert 1 + 1 / np.log(tail / (tail[0] - 0.5)).mean() == pytest.approx(exponent, abs=0.25)


@pytest.mark.parametrize(("dim", "radius", "temperature"), [(3, 7, 0), (9, 2.3, 0.05)])
def test_the_exact_theory_holds(dim, radius, temperature):
    shape = {"radius": radius, "space_dim": dim, "temperature": temperature}
    graphs = [rg.hyperbolic_graph(8_000, seed=seed, **shape) for seed in range(5)]
    degrees, model = np.concatenate([graph.degrees() for graph in graphs]), graphs[0].model
    assert degrees.mean() == pytest.approx(theory.mean_degree(8_000, model), rel=0.05)
    shares = np.bincount(degrees)[:100] / len(degrees)
    expected = theory.degree_distribution(np.arange(100), 8_000, model)
    assert np.abs(np.cumsum(shares - expected)).max() < 0.04


def test_the_planar_theory_is_refused():
    model = DiscModel(radius=9, space_dim=3)
    for formula in (
        lambda: theory.distance_density(1, model),
        lambda: theory.expected_degree(1, 100, model, approximate=True),
        lambda: theory.mean_degree(100, model, approximate=True),
        lambda: theory.degree_distribution(1, 100, model, approximate=True),
    ):
        with pytest.raises(InputError, match="2 dimensions only"):
            formula()


@pytest.mark.parametrize("temperature", [0, 0.2])
def test_threads_and_a_given_radius_change_nothing(monkeypatch, temperature):
    shape = {"space_dim": 4, "temperature": temperature, "seed": 3}
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    first = rg.hyperbolic_graph(3_000, mean_degree=8, **shape)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    second = rg.hyperbolic_graph(3_000, radius=first.model.radius, **shape)
    for name in ("r", "direction", "source", "target"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))


def test_a_density_out_of_reach_gives_the_flat_ball():
    with pytest.warns(RhgWarning, match="lower space_dim"):
        graph = rg.hyperbolic_graph(500, mean_degree=300, space_dim=3)
    assert graph.mean_degree / 499 == pytest.approx(15 / 32, abs=0.03)


@pytest.mark.parametrize("n", [1, 2])
def test_the_smallest_graphs(n):
    assert len(rg.hyperbolic_graph(n, radius=1, space_dim=16)) == n


def test_what_cannot_be_drawn_is_refused():
    for dim in (1, 17, 2.5, True):
        with pytest.raises(InputError, match="space_dim must be a whole number from 2 to 16"):
            rg.hyperbolic_graph(10, radius=1, space_dim=dim)
    with pytest.raises(TooLargeError, match="16 dimensions may have 300,000 points"):
        rg.hyperbolic_graph(1_000_000, mean_degree=5, space_dim=16)
    graph = rg.hyperbolic_graph(10, radius=1)
    with pytest.raises(InputError, match="direction of 3"):
        rg.HyperbolicGraph(**vars(graph) | {"model": DiscModel(radius=1, space_dim=3)})
