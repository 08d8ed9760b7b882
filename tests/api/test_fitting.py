import networkx as nx
import numba
import numpy as np
import pytest
from gensim.models.poincare import PoincareKeyedVectors
from scipy.stats import spearmanr

from rhg_graph.api.fit import fit
from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.fitting.links import deepest_parents
from rhg_graph.hyperbolic.geometry import poincare_coordinates
from tests.fixtures.geometry import poincare_distance
from tests.fixtures.graphs import topic_graph, word_graph_of
from tests.fixtures.hierarchies import balanced, hierarchy_of, random_hierarchy
from tests.fixtures.ontologies import facets

TREE = balanced(3, 4)


def inside(result):
    return (np.linalg.norm(result.coordinates, axis=1) < 1).all()


@pytest.mark.parametrize("update", ["exponential", "project"])
@pytest.mark.parametrize("dim", [2, 5])
def test_ranking_recovers_a_hierarchy(update, dim):
    graph = random_hierarchy(150, 0, 0.02)
    result = fit(graph, dim=dim, closure=True, update=update, objective="ranking")
    assert result.reconstruction.map > 0.9
    assert inside(result)


@pytest.mark.parametrize("graph", [TREE, random_hierarchy(400, 0, 0.05), facets()])
def test_the_default_keeps_a_hierarchys_shape(graph):
    result = fit(graph)
    assert (result.settings["objective"], result.settings["closure"]) == ("structure", True)
    assert min(result.reconstruction.map, result.shape.parent) > 0.8
    # Radii never tie as depths do, which lowers the best correlation that they can have.
    depths = np.sort(deepest_parents(graph)[1])
    assert result.shape.depth > 0.9 * spearmanr(depths, np.arange(len(graph))).statistic


def test_a_leaf_meets_its_ancestors_from_the_parent_upwards():
    result = fit(TREE, repeatable=True)
    parent, depth = deepest_parents(TREE)
    points, in_order = result.coordinates, []
    for leaf in np.flatnonzero(depth == depth.max()):
        line = [parent[leaf]]
        while parent[line[-1]] >= 0:
            line.append(parent[line[-1]])
        lengths = PoincareKeyedVectors.vector_distance_batch(points[leaf], points[line])
        in_order.append((np.diff(lengths) > 0).all())
    assert len(line) > 2 and np.mean(in_order) > 0.9


def test_structure_is_safe_in_single_precision_and_a_long_chain_is_not_closed():
    points = fit(hierarchy_of((u + 1, u) for u in range(150)), dim=2, epochs=20).coordinates
    assert (1 - np.square(points.astype(np.float32)).sum(axis=1)).min() > 1e-5
    chain = fit(hierarchy_of((u + 1, u) for u in range(5_000)), epochs=1)
    assert (chain.settings["objective"], chain.reconstruction.links) == ("ranking", 5_000)


def test_a_tree_fits_the_disc_far_better_than_the_plane_but_fits_a_wide_space():
    curved, flat, wide = (
        fit(TREE, dim=dim, closure=True, method=method).reconstruction.map
        for method, dim in [("poincare", 2), ("euclidean", 2), ("euclidean", 50)]
    )
    assert min(curved, wide) > 0.85 and flat < 0.6


@pytest.mark.parametrize("size", [12, 70])
def test_topics_are_found_in_sparse_and_dense_word_graphs(size):
    points = fit(topic_graph(4, size), dim=3, epochs=100).coordinates
    nearest = poincare_distance(points[:, None], points).argsort(axis=1)[:, 1]
    assert np.mean(nearest // size == np.arange(4 * size) // size) > 0.95


def test_heavier_edges_end_shorter_in_any_unit():
    graph = nx.random_regular_graph(6, 60, seed=0)
    light, heavy = (word_graph_of(graph, weights=[-unit, unit]) for unit in (1e-9, 1e200))
    points = fit(light, method="poincare", epochs=200).coordinates
    lengths = poincare_distance(points[light.source], points[light.target])
    assert lengths[1::2].mean() < 0.9 * lengths[::2].mean()
    np.testing.assert_array_equal(points, fit(heavy, method="poincare", epochs=200).coordinates)


def test_held_out_edges_are_predicted_only_where_there_is_structure():
    assert fit(TREE, closure=True, holdout=0.1).link_prediction.mean_rank < 5
    graph = word_graph_of(nx.gnm_random_graph(100, 400, seed=0))
    noise = fit(graph, method="poincare", holdout=0.2, epochs=200)
    assert noise.reconstruction.mean_rank < 20 and noise.link_prediction.mean_rank > 35


def test_a_repeatable_fit_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    def points(threads, **options):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        return fit(balanced(4, 5), dim=3, closure=True, epochs=30, **options)

    once = points(1, repeatable=True)
    np.testing.assert_array_equal(once.coordinates, points(2, repeatable=True).coordinates)
    assert not np.array_equal(once.coordinates, points(1, repeatable=True, seed=1).coordinates)
    assert points(2).reconstruction.map == pytest.approx(once.reconstruction.map, abs=0.1)


@pytest.mark.parametrize("options", [{}, {"update": "project"}, {"method": "euclidean"}])
def test_no_learning_rate_gives_nan(options):
    for rate in (1e-300, 1.0):
        assert np.isfinite(fit(TREE, epochs=20, learning_rate=rate, **options).coordinates).all()
    for rate in (100.0, 1e6, 1e308):
        with pytest.raises(InputError, match="diverged in epoch"):
            fit(TREE, epochs=20, learning_rate=rate, **options)


def test_a_start_at_the_boundary_stays_inside_and_is_not_changed():
    start = poincare_coordinates(np.full(len(TREE), 40), np.arange(len(TREE)))
    copy = start.copy()
    result = fit(TREE, start=start)
    assert inside(result)
    assert result.reconstruction.map > result.before.map
    np.testing.assert_array_equal(start, copy)


@pytest.mark.parametrize("dim", [1, 2, 64])
@pytest.mark.parametrize(
    "graph",
    [
        hierarchy_of([(0, 1)]),
        hierarchy_of([(0, 1), (3, 4)]),
        word_graph_of(nx.complete_graph(20)),
        word_graph_of(nx.disjoint_union(nx.complete_graph(4), nx.empty_graph(2))),
    ],
)
def test_degenerate_graphs_get_points(graph, dim):
    result = fit(graph, dim=dim, epochs=20)
    assert result.coordinates.shape == (len(graph), dim)
    assert inside(result)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (TREE, {"dim": 0}, "dim"),
        (TREE, {"learning_rate": float("nan")}, "learning_rate"),
        (TREE, {"holdout": 10}, "holdout"),
        (TREE, {"epsilon": 0.1}, "does not apply to poincare"),
        (TREE, {"method": "sarkar", "dim": 3}, "two dimensions"),
        (TREE, {"start": np.ones((len(TREE), 2))}, "inside the unit ball"),
        (TREE, {"start": "matched"}, "inside the unit ball"),
        (TREE, {"start": np.zeros((len(TREE), 2)), "dim": 3}, "has 2 dimensions"),
        (hierarchy_of([(0, 1), (1, 0)]), {}, "cycle"),
        (word_graph_of(nx.path_graph(3)), {"closure": True}, "needs a hierarchy"),
        (word_graph_of(nx.path_graph(3)), {"objective": "structure"}, "needs a hierarchy"),
        (word_graph_of(nx.empty_graph(3)), {}, "no edges"),
    ],
)
def test_bad_input_is_named(graph, options, message):
    with pytest.raises(InputError, match=message):
        fit(graph, **options)


def test_swapped_columns_are_noticed():
    with pytest.warns(RhgWarning, match="81 nodes have no ancestor and only 1"):
        fit(hierarchy_of(zip(TREE.ancestor, TREE.child, strict=True)), epochs=1)
