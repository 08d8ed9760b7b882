import numpy as np
import pytest
from scipy.spatial.distance import pdist

from rhg_graph.matching.controls import (
    SPACES,
    gaussian_plane_vectors,
    geometric_graph,
    geometric_graph_vectors,
)
from tests.fixtures.graphs import topic_graph, topic_precision


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("edges", [0, 1, 300, 1_770])
def test_a_geometric_graph_joins_the_nearest_pairs(space, edges):
    graph = geometric_graph(60, edges, space=space, seed=0)
    joined = graph.adjacency().toarray()[np.triu_indices(60, 1)]
    assert set(np.flatnonzero(joined)) == set(np.argsort(pdist(graph.positions))[:edges])


@pytest.mark.parametrize("space", SPACES)
def test_align_works_without_hyperbolic_geometry(space):
    assert topic_precision(geometric_graph_vectors(topic_graph(8, 30), space=space), 30) > 0.75


def test_gaussian_planes_keep_topics_together():
    vectors = gaussian_plane_vectors(topic_graph(8, 30), discs=10)
    assert vectors.shape == (240, 20)
    assert topic_precision(vectors, 30) > 0.9
