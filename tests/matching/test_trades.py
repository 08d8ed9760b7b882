import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import kneighbors_graph

import rhg_graph as rg
from rhg_graph.matching.align import align
from rhg_graph.matching.bearings import own_bearings
from rhg_graph.matching.trades import Likeness
from rhg_graph.vectors.disc_columns import assigned_vectors
from rhg_graph.vectors.neighbours import unit_rows


@pytest.mark.parametrize("spare", [0, 20])
def test_a_point_is_worth_the_ranks_of_its_cosines_with_the_neighbours(spare):
    random, size = np.random.default_rng(0), 90
    disc = rg.hyperbolic_graph(size + spare, mean_degree=30, seed=0)
    points, words = random.permutation(len(disc))[:size], np.arange(size)
    kernel = sparse.random_array((size, size), density=0.2, rng=random, dtype=np.float32).tocsr()
    kernel = sparse.csr_array(kernel / kernel.sum(axis=1)[:, None])
    cosines = cosine_similarity(assigned_vectors(disc, points, size))
    shares = stats.rankdata(cosines).reshape(size, size) / size**2
    found = Likeness(kernel, words, disc, points).given(points)(words[:30], points[30:])
    assert found == pytest.approx((kernel @ shares)[:30, 30:], abs=0.01)


def test_the_last_rounds_give_neighbours_closer_vectors_and_keep_their_angles():
    random, size = np.random.default_rng(0), 800
    guide = unit_rows(random.standard_normal((size, 4), np.float32))
    degrees = random.integers(5, 50, size)
    disc, bearings = rg.hyperbolic_graph(size, mean_degree=30, seed=0), own_bearings(guide, degrees)
    neighbours = kneighbors_graph(guide, 30).nonzero()

    def closeness(points):
        cosines = cosine_similarity(assigned_vectors(disc, points, 200))
        return stats.rankdata(cosines).reshape(size, size)[neighbours].mean() / size**2

    hasty, whole = (
        align(guide, degrees, disc, random, bearings=bearings, brief=x) for x in (True, False)
    )
    assert closeness(whole) > closeness(hasty) + 0.015
    assert np.median(np.cos(disc.theta[whole] - disc.theta[hasty])) > np.cos(np.radians(10))


@pytest.mark.parametrize("seed", range(2))
def test_a_degree_target_that_ties_put_out_of_reach_does_not_scramble_the_map(seed):
    cliques = nx.caveman_graph(30, 20)
    cliques.add_edge(0, 20)
    graph = rg.from_edges(cliques)
    usual, unsteered = (
        rg.match(graph, seed=seed, **options).overlap["shared_edges"]
        for options in ({}, {"degree_target": 0})
    )
    assert usual > 0.95 * unsteered
