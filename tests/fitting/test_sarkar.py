import re
from itertools import combinations

import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhg_graph import fit
from rhg_graph.errors import InputError
from rhg_graph.fitting import sarkar as module
from rhg_graph.fitting.links import transitive_closure
from tests.fixtures.graphs import word_graph_of
from tests.fixtures.hierarchies import balanced, hierarchy_of


def sarkar(graph, epsilon=None):
    return fit(graph, method="sarkar", epsilon=epsilon)


def exact_distortion(tree, coordinates):
    hops = dict(nx.all_pairs_shortest_path_length(tree))
    with mpmath.workdps(60):
        z = [mpmath.mpc(*point) for point in coordinates]
        ratios = [
            mpmath.atanh(abs(z[u] - z[v]) / abs(1 - z[u].conjugate() * z[v])) / hops[u][v]
            for u, v in combinations(tree, 2)
        ]
        return float(max(ratios) / min(ratios))


@pytest.mark.parametrize(
    ("tree", "epsilon"),
    [
        (nx.path_graph(2), 1e-6),
        (nx.path_graph(50), 1e-3),
        (nx.star_graph(30), 0.1),
        (nx.balanced_tree(2, 4), 0.1),
        (nx.balanced_tree(3, 3), 0.1),
        (nx.balanced_tree(3, 3), 2.0),
    ],
)
def test_the_coordinates_meet_the_bound(tree, epsilon):
    result = sarkar(word_graph_of(tree), epsilon=epsilon)
    assert (
        exact_distortion(tree, result.coordinates) <= result.settings["distortion"] <= 1 + epsilon
    )


@settings(max_examples=12)
@given(size=st.integers(3, 25), seed=st.integers(0, 1000))
def test_the_least_distortion_is_reported_truly_at_the_edge_of_float64(size, seed):
    tree = nx.random_labeled_tree(size, seed=seed)
    result = sarkar(word_graph_of(tree))
    exact = exact_distortion(tree, result.coordinates)
    assert exact <= result.settings["distortion"] < exact + 0.01


def test_a_search_on_a_sample_still_meets_the_bound_on_every_pair(monkeypatch):
    monkeypatch.setattr(module, "_SEARCH_PAIRS", 40)
    tree = nx.random_labeled_tree(40, seed=1)
    assert exact_distortion(tree, sarkar(word_graph_of(tree), epsilon=0.3).coordinates) <= 1.3


def test_a_closure_is_embedded_as_its_tree():
    tree = balanced(2, 3)
    closed = sarkar(transitive_closure(tree), epsilon=0.2)
    np.testing.assert_array_equal(closed.coordinates, sarkar(tree, epsilon=0.2).coordinates)


def test_a_refusal_gives_the_depth_and_the_epsilon_that_work():
    with pytest.raises(InputError, match="of depth 7") as refusal:
        sarkar(balanced(2, 7), epsilon=0.03)
    depth, epsilon = re.search(r"to depth (\d+).*epsilon=([\d.]+)", str(refusal.value)).groups()
    assert sarkar(balanced(2, int(depth)), epsilon=0.03).settings["distortion"] <= 1.03
    assert sarkar(balanced(2, 7), epsilon=float(epsilon)).settings["distortion"] <= 1 + float(
        epsilon
    )
    with pytest.raises(InputError):
        sarkar(balanced(2, int(depth) + 1), epsilon=0.03)


@pytest.mark.parametrize(
    ("graph", "fault"),
    [
        (
            transitive_closure(hierarchy_of([(1, 0), (2, 0), (4, 1), (4, 2), (3, 4)])),
            "'w4' has two parents, 'w2' and 'w1'",
        ),
        (hierarchy_of([(1, 0), (3, 2)]), "no path joins 'w0' and 'w2'"),
        (word_graph_of(nx.Graph([(0, 1), (2, 3)])), "no path joins 'w0' and 'w2'"),
        (word_graph_of(nx.lollipop_graph(3, 2)), "cycle, 'w0' -> 'w2' -> 'w1' -> 'w0'"),
    ],
)
def test_what_is_not_a_tree_is_named(graph, fault):
    with pytest.raises(InputError, match=fault):
        sarkar(graph)
