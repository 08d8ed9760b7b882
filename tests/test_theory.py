import math
from dataclasses import replace
from itertools import pairwise

import mpmath
import numpy as np
import pytest
from mpmath import acos, cosh, fp, sinh
from scipy import integrate, special, stats

from rhg_graph import theory
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.theory import DiscModel

THRESHOLD = [
    DiscModel(radius=8),
    DiscModel(radius=6, alpha=1, zeta=2),
    DiscModel(radius=14, alpha=0.3),
    DiscModel(radius=9, alpha=3, zeta=0.7),
]
WARM = [DiscModel(radius=9, temperature=0.4), DiscModel(radius=20, alpha=0.3, temperature=2)]


def printed_density(r, model):
    return model.alpha * sinh(model.alpha * r) / (cosh(model.alpha * model.radius) - 1)


def printed_within(x, r, model):
    """Equation 3 as the thesis has it, for any reach x, in mpmath."""
    z, radius = model.zeta, model.radius

    def integrand(s):
        a = (cosh(z * r) * cosh(z * s) - cosh(z * x)) / (sinh(z * r) * sinh(z * s))
        return printed_density(s, model) * acos(max(-1, min(1, a))) / mpmath.pi

    return mpmath.quad(integrand, sorted({0, min(abs(x - r), radius), min(x + r, radius), radius}))


@pytest.mark.parametrize(("r", "zeta"), [(0.5, 1), (3, 2), (1e-9, 1), (100, 0.5)])
def test_area_and_length_against_mpmath(r, zeta):
    with mpmath.workdps(50):
        area = 2 * mpmath.pi * (cosh(mpmath.mpf(zeta) * r) - 1) / zeta**2
    assert theory.disc_area(r, zeta=zeta) == pytest.approx(float(area), rel=1e-12, abs=0)
    swept = integrate.quad(lambda s: theory.circle_length(s, zeta=zeta), 0, r)[0]
    assert swept == pytest.approx(float(area), rel=1e-8, abs=0)


def test_area_against_uniform_points_round_an_off_centre_place():
    r, theta = sample_points(200_000, DiscModel(radius=2, alpha=2, zeta=2), seed=0)
    share = np.mean(distance(0.7, 1, r, theta, zeta=2) < 1.2)
    small, whole = theory.disc_area([1.2, 2], zeta=2)
    assert share == pytest.approx(small / whole, rel=0.02)


@pytest.mark.parametrize("model", THRESHOLD, ids=repr)
def test_densities_against_simulation(model):
    first, second = (sample_points(200_000, model, seed=seed) for seed in (0, 1))
    lengths = distance(*first, *second, zeta=model.zeta)
    for density, sample in ((theory.radial_density, first[0]), (theory.distance_density, lengths)):
        grid = np.linspace(*np.quantile(sample, [0.001, 0.999]), 41)
        expected = integrate.cumulative_simpson(density(grid, model), x=grid) + 0.001
        assert expected == pytest.approx([np.mean(sample <= x) for x in grid[1:]], abs=0.004)


@pytest.mark.parametrize(("model", "x"), [(THRESHOLD[0], 14), (THRESHOLD[1], 4)], ids=repr)
def test_equation_2_against_mpmath(model, x):
    z, radius = model.zeta, model.radius

    def rho(r):
        return model.alpha * math.sinh(model.alpha * r) / (math.cosh(model.alpha * radius) - 1)

    def given(r):
        def integrand(s):
            scale = math.sinh(z * r) * math.sinh(z * s)
            a = (math.cosh(z * r) * math.cosh(z * s) - math.cosh(z * x)) / scale
            return rho(s) / (math.sqrt(1 - a * a) * scale) if a * a < 1 else 0

        return fp.quad(integrand, [min(abs(x - r), radius), min(x + r, radius)])

    ends = sorted({max(x - radius, 1e-3), abs(radius - x), min(x, radius), radius})
    total = sum(
        integrate.fixed_quad(np.vectorize(lambda r: rho(r) * given(r)), a, b, n=40)[0]
        for a, b in pairwise(ends)
    )
    expected = z * math.sinh(z * x) / math.pi * total
    assert theory.distance_density(x, model) == pytest.approx(expected, rel=1e-4)


def test_densities_vanish_off_their_range_and_keep_the_shape_given():
    model = THRESHOLD[0]
    assert theory.distance_density([[-1, 0], [16, math.inf]], model).tolist() == [[0, 0], [0, 0]]
    assert theory.radial_density([-1, 9], model).tolist() == [0, 0]
    assert theory.degree_distribution([], 100, model).shape == (0,)


@pytest.mark.parametrize("model", [*THRESHOLD, DiscModel(radius=60, alpha=0.6)], ids=repr)
def test_equation_3_against_mpmath(model):
    for r in (0.1 * model.radius, 0.9 * model.radius):
        with mpmath.workdps(40):
            expected = float(printed_within(mpmath.mpf(model.radius), mpmath.mpf(r), model))
        assert theory.expected_degree(r, 2, model) == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize("model", THRESHOLD + WARM, ids=repr)
def test_expected_degrees_against_simulation(model):
    first, second = (sample_points(400_000, model, seed=seed) for seed in (0, 1))

    def assert_near(found, lengths):
        sharpness = model.zeta / 2 / (model.temperature or 1e-12)
        chance = special.expit(sharpness * (model.radius - lengths))
        assert found == pytest.approx(chance.mean(), abs=4 * stats.sem(chance) + 1e-12)

    for r in (0, model.radius / 2, model.radius):
        assert_near(theory.expected_degree(r, 2, model), distance(r, 0, *first, zeta=model.zeta))
    assert_near(theory.mean_degree(2, model), distance(*first, *second, zeta=model.zeta))


def test_a_flat_disc_has_the_euclidean_density():
    flat = 1 - 3 * math.sqrt(3) / (4 * math.pi)
    assert theory.mean_degree(2, DiscModel(radius=1e-6)) == pytest.approx(flat, rel=1e-9)


@pytest.mark.parametrize("alpha", [0.3, 0.5, 0.5 + 1e-12, 0.75, 2])
def test_equation_4_is_as_printed_and_near_the_truth(alpha):
    model = DiscModel(radius=60, alpha=alpha)
    with mpmath.workdps(60):
        a = mpmath.mpf(alpha) + mpmath.mpf("1e-30")
        c = 2 / mpmath.pi * a / (a - 0.5)
        printed = float(1000 * (c * mpmath.exp(-20) - (c - 1) * mpmath.exp(-40 * a)))
    found = theory.expected_degree(40, 1000, model, approximate=True)
    assert found == pytest.approx(printed, rel=1e-10, abs=0)
    assert found == pytest.approx(theory.expected_degree(40, 1000, model), rel=0.04)


@pytest.mark.parametrize(("alpha", "zeta"), [(1, 1), (1.5, 2), (1, 2)])
def test_equation_5_is_right_in_a_large_disc(alpha, zeta):
    model = DiscModel(radius=80, alpha=alpha, zeta=zeta)
    exact = theory.mean_degree(10**9, model)
    assert theory.mean_degree(10**9, model, approximate=True) / exact == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("model", [THRESHOLD[1], WARM[0]], ids=repr)
def test_the_radius_for_a_degree_inverts_the_mean_degree(model):
    shape = {"alpha": model.alpha, "zeta": model.zeta, "temperature": model.temperature}
    found = theory.radius_for_degree(500, mean_degree=theory.mean_degree(500, model), **shape)
    assert found == pytest.approx(model.radius, rel=1e-4)


def test_the_degree_at_a_radius_is_poisson():
    model, n = DiscModel(radius=12), 500
    r, theta = (x.reshape(2000, n - 1) for x in sample_points(2000 * (n - 1), model, seed=0))
    degrees = (distance(9, 0, r, theta) <= model.radius).sum(axis=1)
    law = theory.degree_law(np.arange(40), 9, n, model)
    assert np.bincount(degrees, minlength=40) / 2000 == pytest.approx(law, abs=0.02)


@pytest.mark.parametrize(
    "shape", [{}, {"alpha": 3, "zeta": 2}, {"alpha": 0.8, "temperature": 1.5}], ids=repr
)
def test_equation_6_against_a_generated_graph(shape):
    graph = hyperbolic_graph(60_000, mean_degree=6, **shape)
    law = theory.degree_distribution(np.arange(60), len(graph), graph.model)
    assert np.bincount(graph.degrees())[:60] / len(graph) == pytest.approx(law, abs=0.005)


@pytest.mark.parametrize("model", [*THRESHOLD, DiscModel(radius=300, alpha=0.01)], ids=repr)
def test_equation_6_sums_to_one_and_has_the_mean_degree(model):
    k = np.arange(800)
    law = theory.degree_distribution(k, 500, model)
    assert law.sum() == pytest.approx(1, rel=1e-7)
    assert law @ k == pytest.approx(theory.mean_degree(500, model), rel=1e-6)


@pytest.mark.parametrize("alpha", [0.6, 1, 1.75, 6])
@pytest.mark.parametrize("n", [10, 10**6, 10**9])
def test_equation_7_against_mpmath(alpha, n):
    model, s = DiscModel(radius=28, alpha=alpha), 2 * alpha
    least = mpmath.mpf(theory.mean_degree(n, model, approximate=True)) * (s - 1) / s
    k = [0, 1, 2, 3, 10, 500, 700, 5000]
    with mpmath.workdps(40):
        law = [float(s * least**s * mpmath.gammainc(j - s, least) / mpmath.fac(j)) for j in k]
    found = theory.degree_distribution(k, n, model, approximate=True)
    assert found == pytest.approx(law, rel=1e-8, abs=1e-300)


def test_equation_7_has_the_printed_closed_form():
    model = DiscModel(radius=2 * math.log(8 * 10**6 / (10 * math.pi)))
    found = theory.degree_distribution(10, 10**6, model, approximate=True)
    assert found == pytest.approx(float(50 * mpmath.gammainc(8, 5) / mpmath.fac(10)))
    assert found == pytest.approx(0.0602, abs=5e-5)
    assert found == pytest.approx(theory.degree_distribution(10, 10**6, model), rel=1e-3)


@pytest.mark.parametrize(
    "shape",
    [{"alpha": 1}, {"alpha": 1.5, "zeta": 2}, {"alpha": 0.3}, {"alpha": 0.4, "temperature": 2}],
    ids=repr,
)
def test_the_exponent_is_the_slope_of_equation_6(shape):
    radius = theory.radius_for_degree(10**12, mean_degree=10, **shape)
    law = theory.degree_distribution([10**4, 10**5], 10**12, DiscModel(radius=radius, **shape))
    assert math.log10(law[0] / law[1]) == pytest.approx(theory.degree_exponent(**shape), abs=0.02)


@pytest.mark.parametrize(
    ("formula", "arguments", "change", "message"),
    [
        (theory.expected_degree, (1, 100), {"temperature": 0.5}, "Equation 4 .* temperature 0"),
        (theory.mean_degree, (100,), {"temperature": 0.5}, "Equation 5 .* temperature 0"),
        (theory.mean_degree, (100,), {"alpha": 0.4}, "Equation 5 needs alpha"),
        (theory.mean_degree, (100,), {"alpha": 0.5001}, "Equation 5 gives more"),
        (theory.degree_distribution, (1, 100), {"alpha": 0.5}, "Equation 7 needs alpha"),
        (theory.degree_distribution, (1, 100), {"temperature": 1}, "Equation 7 .* temperature 0"),
        (theory.degree_distribution, (1.5, 100), {}, "whole number"),
        (theory.expected_degree, (9, 100), {}, "from 0 to 8, not 9"),
        (theory.expected_degree, ([1, math.nan], 100), {}, "not nan"),
        (theory.expected_degree, ("far", 100), {}, "must be a number"),
        (theory.mean_degree, (1,), {}, "number of points"),
    ],
)
def test_a_formula_refuses_by_name(formula, arguments, change, message):
    with pytest.raises(InputError, match=message):
        formula(*arguments, replace(THRESHOLD[0], **change), approximate=True)
