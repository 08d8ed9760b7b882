import math

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.edges import connect
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.sampling import sample_points


def assert_brute_force_agrees(r, theta, model):
    lengths = distance(r[:, None], theta[:, None], r, theta, zeta=model.zeta)
    expected = np.flatnonzero(np.triu(lengths <= model.radius, 1))
    source, target = connect(r, theta, model)
    assert source.dtype == target.dtype == np.int32
    assert np.array_equal(np.sort(source * len(r) + target), expected)


@settings(max_examples=150)
@given(
    n=st.integers(1, 300),
    scaled_radius=st.floats(0.001, 14) | st.floats(14, 300),
    alpha=st.sampled_from([0.01, 0.3, 0.5, 0.8, 1.0]),
    zeta=st.sampled_from([0.1, 0.5, 1.0]),
    seed=st.integers(0, 1000),
)
def test_edges_are_the_brute_force_ones(n, scaled_radius, alpha, zeta, seed):
    model = DiscModel(radius=scaled_radius, alpha=alpha, zeta=zeta)
    assert_brute_force_agrees(*sample_points(n, model, seed=seed), model)


@pytest.mark.parametrize("radius", [1e-6, 1.0, 8.0, 40.0, 300.0])
def test_a_grid_full_of_ties_repeats_and_extremes(radius):
    angles = [*np.linspace(0, math.tau, 13), 0, 1e-70, 1e-9, math.tau - 1e-9]
    r, theta = np.meshgrid(np.linspace(0, radius, 11), angles)
    assert_brute_force_agrees(r.ravel(), theta.ravel(), DiscModel(radius=radius))


def test_pairs_within_rounding_of_the_radius():
    touching = 2 * math.asin(math.sinh(5) / math.sinh(9))
    theta = np.append(0, touching * (1 + np.arange(-100, 100) * 1e-15))
    assert_brute_force_agrees(np.full(len(theta), 9.0), theta, DiscModel(radius=10))


def test_a_large_graph_is_the_same_on_any_number_of_threads(monkeypatch):
    model = DiscModel(radius=16)
    r, theta = sample_points(30_000, model, seed=1)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(connect(r, theta, model))
    assert np.array_equal(*results)
    source, target = results[0]
    for node in range(0, len(r), 500):
        found = np.sort([node, *source[target == node], *target[source == node]])
        assert np.array_equal(found, np.flatnonzero(distance(r[node], theta[node], r, theta) <= 16))


def test_no_points_have_no_edges():
    source, target = connect(np.empty(0), np.empty(0), DiscModel(radius=1))
    assert len(source) == len(target) == 0


@pytest.mark.parametrize(
    ("r", "theta", "message"),
    [
        ([1, 6], [0, 1], "r must be a number from 0 to 5"),
        ([1, math.nan], [0, 1], "r must be a number"),
        ([1, 2], [0, -1], "theta must be a number"),
    ],
)
def test_points_off_the_disc_are_refused(r, theta, message):
    with pytest.raises(InputError, match=message):
        connect(np.array(r), np.array(theta), DiscModel(radius=5))
