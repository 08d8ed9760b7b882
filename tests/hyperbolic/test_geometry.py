import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.hyperbolic.geometry import distance, poincare_coordinates

radii = st.just(0.0) | st.floats(1e-9, 150)
angles = st.just(0.0) | st.floats(1e-12, math.tau)


@given(radii, angles, radii, angles, st.sampled_from([0.01, 1.0, 2.0]))
def test_distance_is_the_law_of_cosines_at_high_precision(r1, theta1, r2, theta2, zeta):
    with mpmath.workdps(400):
        a, b = mpmath.mpf(r1) * zeta, mpmath.mpf(r2) * zeta
        cosine = mpmath.cos(mpmath.mpf(theta1 - theta2))
        cosh = mpmath.cosh(a) * mpmath.cosh(b) - mpmath.sinh(a) * mpmath.sinh(b) * cosine
        expected = float(mpmath.acosh(max(cosh, 1)) / zeta)
    found = distance(r1, theta1, r2, theta2, zeta=zeta)
    assert found == pytest.approx(expected, rel=1e-12, abs=1e-30)


def test_the_cases_where_the_law_of_cosines_fails_in_doubles():
    assert distance(20, 0, 20, 1e-8) == pytest.approx(2.0484, abs=5e-5)
    assert distance(3, 1, 3, 1) == 0


def test_poincare_coordinates_keep_distances():
    r, theta = np.array([0.7, 2.5]), np.array([0.3, 4.0])
    x, y = poincare_coordinates(r, theta, zeta=2)
    in_the_disc = math.acosh(1 + 2 * (x - y) @ (x - y) / ((1 - x @ x) * (1 - y @ y))) / 2
    assert in_the_disc == pytest.approx(distance(r[0], theta[0], r[1], theta[1], zeta=2))


@pytest.mark.parametrize("r", [36, 40, 300])
def test_far_points_stay_inside_the_ball(r):
    points = poincare_coordinates(r, np.linspace(0, math.tau, 10_000))
    assert ((points**2).sum(axis=1) < 1).all()
