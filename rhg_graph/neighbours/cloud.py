"""Whether vectors fall into groups, or are one cloud.

The nearest neighbours of any cloud make a graph with communities, so a rewired graph is no measure.
The vectors are compared with Gaussian clouds of their own mean and covariance instead, as in
SigClust (Liu et al. 2008).
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.evaluation.communities import FEWEST_TESTED, stands_out
from rhg_graph.evaluation.geometric import copies_for
from rhg_graph.vectors.neighbours import unit_rows

# The small sample settles a plain case at little cost.
_SAMPLES = 400, 2_000
_AXES, _NEIGHBOURS, _GAPS = 32, 10, 4
_ROUNDS = 8
# Of the three `_figures`. No real cloud is quite Gaussian, so a trifle would be significant.
_LEAST_LEADS = 0.3, 0.1, 0.15
# With fewer neighbours, a cloud's graph may fall apart too.
_ENOUGH_TO_JOIN = 5


def has_groups(graph: NeighbourGraph, seed: int) -> bool:
    nodes, random = graph.distinct, np.random.default_rng(seed)
    if len(nodes) < FEWEST_TESTED or _falls_apart(graph):
        return True
    nodes = random.permutation(nodes)
    sizes = sorted({min(size, len(nodes)) for size in _SAMPLES})
    return any(_beats_clouds(graph.vectors[nodes[:size]], random) for size in sizes)


def _falls_apart(graph: NeighbourGraph) -> bool:
    """This shows groups that are too many for a sample to hold several of each."""
    pieces = connected_components(graph.adjacency(), directed=False)[1][graph.distinct]
    is_joinable = graph.settings["neighbours"] >= _ENOUGH_TO_JOIN and graph.vectors.shape[1] > 2
    return bool(is_joinable and 2 * np.bincount(pieces).max() <= len(pieces))


def _beats_clouds(vectors: Floats, random: np.random.Generator) -> bool:
    left, values, _ = np.linalg.svd(unit_rows(vectors.astype(np.float64)), full_matrices=False)
    units = unit_rows((left * values)[:, : min(_AXES, len(vectors) // 2)])
    count = copies_for(_NEIGHBOURS * len(units))
    clouds = np.array([_figures(_cloud_like(units, random)) for _ in range(count)])
    figures = zip(_figures(units), clouds.T, _LEAST_LEADS, strict=True)
    return any(own > each.mean() + lead and stands_out(own, each) for own, each, lead in figures)


def _cloud_like(units: Floats, random: np.random.Generator) -> Floats:
    """Scaling rows to length 1 changes the mean and the covariance, so they are set repeatedly."""
    mean = units.mean(axis=0)
    _, values, axes = np.linalg.svd(units - mean, full_matrices=False)
    cloud: Floats = random.standard_normal(units.shape)
    for _ in range(_ROUNDS):
        left, _, right = np.linalg.svd(cloud - cloud.mean(axis=0), full_matrices=False)
        cloud = unit_rows(left @ (right @ axes.T * values @ axes) + mean)
    return cloud


def _figures(units: Floats) -> tuple[float, float, float]:
    """Minus the logarithms of three shares, each of which is small if there are groups.

    One is the spectral gap of the neighbours' graph, which a bottleneck narrows. One is the
    geometric mean of the first few gaps, which several faint groups narrow a little each. The last
    is the variance along the leading axis that the best cut in two leaves.
    """
    size = len(units)
    count = min(_NEIGHBOURS, size // 5) + 1
    links = np.zeros((size, size))
    np.put_along_axis(links, np.argpartition(units @ units.T, -count)[:, -count:], 1, axis=1)
    np.fill_diagonal(links, 0)
    links += links.T
    scale = links.sum(axis=1) ** -0.5
    links *= np.outer(scale, scale)
    wanted = size - 1 - _GAPS, size - 2
    leading = eigh(links, eigvals_only=True, subset_by_index=wanted, overwrite_a=True)
    along = np.sort(np.linalg.svd(units - units.mean(axis=0), full_matrices=False)[0][:, 0])
    before = np.arange(1, size)
    explained = (np.cumsum(along)[:-1] ** 2 * size / before / (size - before)).max()
    *gaps, left = -np.log(np.maximum([*(1 - leading), 1 - explained], size**-2))
    return gaps[-1], float(np.mean(gaps)), left
