import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import huber
from scipy.stats import ortho_group

from rhg_graph.errors import InputError
from rhg_graph.fitting._training_kernels import AIM, WORK_ROWS, Shaping, move, step
from rhg_graph.fitting.structure import NO_SHAPING
from rhg_graph.fitting.training import MODES
from rhg_graph.hyperbolic.geometry import distances, from_ball, room
from tests.fixtures.geometry import poincare_distance
from tests.fixtures.hierarchies import textbook_distance

WEIGHTS, AIMS = np.array([0.5, 1.5]), np.array([1.0, 7.0])


def cloud(seed, dim=3):
    """A node, its two links and three negatives."""
    generator = np.random.default_rng(seed)
    points = generator.standard_normal((6, dim))
    return points / np.linalg.norm(points, axis=1)[:, None] * generator.uniform(0.1, 0.9, (6, 1))


def scales(points, mode):
    return np.ones(len(points)) if mode == "euclidean" else 1 / (1 - np.sum(points**2, axis=1))


def stepped(points, rate, mode, shaping=NO_SHAPING, is_fixed=()):
    rows, work = np.column_stack([points, scales(points, mode)]), np.zeros((WORK_ROWS, 8))
    work[0, :2] = WEIGHTS
    work[AIM, 3:5] = AIMS
    others, is_fixed = np.arange(1, 6, dtype=np.int32), np.array(is_fixed, bool)
    loss, _ = step(rows, 0, others, 2, 5, rate, MODES[mode], work, shaping, is_fixed)
    return rows[:, :-1], loss


def loss_of(points, mode):
    flat = np.linalg.norm(points[0] - points[1:], axis=1)
    near = np.exp(-(flat if mode == "euclidean" else textbook_distance(points[0], points[1:])))
    return -WEIGHTS @ np.log(near[:2] / (near[:2] + near[2:].sum()))


def gradient_of(points, mode):
    """The Riemannian gradient, by finite differences."""
    slopes = approx_fprime(points.ravel(), lambda x: loss_of(x.reshape(points.shape), mode))
    metric = 1 if mode == "euclidean" else 4 * scales(points, mode)[:, None] ** 2
    return slopes.reshape(points.shape) / metric


@pytest.mark.parametrize("mode", MODES)
@given(seed=st.integers(0, 1000))
def test_a_short_step_follows_the_gradient(mode, seed):
    points = cloud(seed)
    moved, loss = stepped(points, 1e-7, mode)
    assert loss == pytest.approx(loss_of(points, mode))
    np.testing.assert_allclose((points - moved) / 1e-7, gradient_of(points, mode), atol=1e-5)


@given(seed=st.integers(0, 1000))
def test_a_shaped_step_follows_the_gradient_of_its_four_terms(seed):
    def total(flat):
        x = flat.reshape(points.shape)
        d = textbook_distance(x[0], x[1:])
        ranking = WEIGHTS @ np.log1p(np.exp(3 * (d[:2, None] - d[2:])).sum(axis=1)) / 3
        order = np.logaddexp(0, 3 * (d[1] - d[0])) / 3
        radius = textbook_distance(x[0], 0 * x[0])
        return ranking + 2 * order + 0.4 * huber(2, d[3:] - AIMS).sum() + 0.7 * huber(2, radius - 3)

    points, shaping = cloud(seed), Shaping(np.array([3.0, 1, 2, 0, 0, 0]), 3, 2.0, 0.5, 0.4, 0.7)
    moved, loss = stepped(points, 1e-7, "exponential", shaping)
    slopes = approx_fprime(points.ravel(), total).reshape(points.shape)
    assert loss == pytest.approx(total(points))
    expected = slopes / (4 * scales(points, "exponential")[:, None] ** 2)
    np.testing.assert_allclose((points - moved) / 1e-7, expected, atol=1e-4)


@given(seed=st.integers(0, 1000), is_fixed=st.lists(st.booleans(), min_size=6, max_size=6))
def test_fixed_nodes_stay_and_the_others_move_as_they_would(seed, is_fixed):
    points = cloud(seed)
    expected = np.where(np.c_[is_fixed], points, stepped(points, 0.1, "exponential")[0])
    moved, _ = stepped(points, 0.1, "exponential", is_fixed=is_fixed)
    np.testing.assert_allclose(moved, expected, atol=1e-12)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("determinant", [1, -1])
@given(seed=st.integers(0, 1000), rate=st.sampled_from([0.01, 0.5, 5.0]))
def test_a_step_commutes_with_rotations_and_reflections(mode, determinant, seed, rate):
    turn, points = ortho_group.rvs(3, random_state=seed), cloud(seed)
    turn[0] *= determinant * np.sign(np.linalg.det(turn))
    first, second = stepped(points @ turn, rate, mode)[0], stepped(points, rate, mode)[0] @ turn
    np.testing.assert_allclose(first, second, atol=1e-10)


@pytest.mark.parametrize("rate", [0.05, 2.0])
def test_the_exponential_update_is_the_map_of_ganea_and_others(rate):
    x = cloud(1)
    v, scale = -rate * gradient_of(x, "exponential"), scales(x, "exponential")[:, None]
    length = np.linalg.norm(v, axis=1, keepdims=True)
    y = np.tanh(scale * length) * v / length
    xy, xx, yy = (np.sum(a * b, axis=1, keepdims=True) for a, b in ((x, y), (x, x), (y, y)))
    expected = ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)
    np.testing.assert_allclose(stepped(x, rate, "exponential")[0], expected, atol=1e-5)


@pytest.mark.parametrize("length", [1e-3, 0.19, 0.21, 7.0])
def test_the_exponential_map_travels_the_length_asked(length):
    x, direction = np.array([0.6, 0.7]), np.array([0.8, -0.6])
    ahead, radial = move(length, x @ direction, 1 - x @ x, MODES["exponential"])
    reached = x + ahead * direction + radial * x
    assert poincare_distance(x, reached) == pytest.approx(length, rel=1e-10)


def test_the_projected_update_adds_then_pulls_back():
    points = cloud(2)
    expected = points - 6 * gradient_of(points, "project")
    norms = np.linalg.norm(expected, axis=1, keepdims=True)
    assert (norms > 1).any() and (norms < 1).any()
    expected = np.where(norms >= 1, expected / norms * (1 - 1e-5), expected)
    np.testing.assert_allclose(stepped(points, 6.0, "project")[0], expected, atol=1e-5)


@pytest.mark.parametrize("mode", MODES)
def test_points_that_coincide_give_no_nan(mode):
    moved, loss = stepped(np.full((6, 2), 0.3), 0.1, mode)
    assert np.isfinite(moved).all()
    assert loss == pytest.approx(2 * np.log(4))


@pytest.mark.parametrize(("norm", "angle"), [(0.3, 2.0), (0.5, 1e-12), (1 - 1e-8, 1e-9), (0.9, 0)])
def test_distances_agree_with_mpmath(norm, angle):
    u, v = np.array([norm, 0]), norm * np.array([np.cos(angle), np.sin(angle)])
    with mpmath.workdps(60):
        a, b = mpmath.mpc(*u), mpmath.mpc(*v)
        expected = float(2 * mpmath.atanh(abs(a - b) / abs(1 - a.conjugate() * b)))
    [found] = distances(from_ball(u[None]), from_ball(v[None]))
    assert found == pytest.approx(expected, rel=1e-7, abs=0)


def test_a_point_outside_the_ball_is_refused():
    with pytest.raises(InputError, match="inside the unit ball"):
        room(np.array([1.0, 0.0]))
