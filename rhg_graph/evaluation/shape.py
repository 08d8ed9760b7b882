"""Whether points keep a hierarchy's shape, which a high MAP does not show."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph, csr_array

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.core.points import Points
from rhg_graph.evaluation.bootstrap import correlation
from rhg_graph.fitting.links import (
    deepest_parents,
    direct_links,
    is_shallow,
    links_of,
    transitive_closure,
)
from rhg_graph.hyperbolic.geometry import distances

# All pairs of 1,400 nodes. A larger hierarchy measures from a sample of nodes to a sample.
_MOST_PAIRS = 2_000_000
_SOURCES = 100


@dataclass(frozen=True, kw_only=True)
class Shape:
    """A measure is None where the hierarchy is too flat to have it.

    Attributes:
        parent: Of the nodes with several ancestors, the share whose nearest one is a parent.
        tree: Spearman's correlation of distance with the length of the path over direct links.
        depth: Spearman's correlation of the radius with the longest path to a root.
        tree_sampled: Whether `tree` comes from a sample of the pairs.
    """

    parent: float | None
    tree: float | None
    depth: float | None
    tree_sampled: bool


def shape(hierarchy: Hierarchy, points: Points | Floats, *, seed: int) -> Shape:
    """Rows that are not `Points` lie in flat space."""
    above = parents = links_of(hierarchy)
    if is_shallow(hierarchy):
        above = links_of(transitive_closure(hierarchy))
        parents = direct_links(above)
    radii = points.r if isinstance(points, Points) else np.linalg.norm(points, axis=1)
    sampled = len(hierarchy) ** 2 > _MOST_PAIRS
    return Shape(
        parent=_parent_share(above, parents, points),
        tree=_tree_correlation(parents, points, np.random.default_rng(seed) if sampled else None),
        depth=correlation(radii, deepest_parents(hierarchy)[1]),
        tree_sampled=sampled,
    )


def _parent_share(above: csr_array, parents: csr_array, points: Points | Floats) -> float | None:
    several = np.diff(above.indptr) > 1
    if not several.any():
        return None
    child, ancestor = above.nonzero()
    is_parent = parents[child, ancestor] > 0
    # A tie counts against the parent.
    order = np.lexsort([is_parent, _lengths(points, child, ancestor), child])
    return float(is_parent[order[above.indptr[:-1][several]]].mean())


def _tree_correlation(
    parents: csr_array, points: Points | Floats, random: np.random.Generator | None
) -> float | None:
    """Pairs that no path joins are left out."""
    sources = targets = np.arange(parents.shape[0])
    if random:
        sources = random.permutation(sources)[:_SOURCES]
        targets = random.permutation(targets)[: _MOST_PAIRS // _SOURCES]
    edges, paths, lengths = parents + parents.T, [], []
    for source in sources:
        hops = csgraph.dijkstra(edges, indices=source, unweighted=True)[targets]
        joined = np.isfinite(hops) & (targets != source if random else targets > source)
        paths.append(hops[joined])
        lengths.append(_lengths(points, np.array([source]), targets[joined]))
    return correlation(np.concatenate(lengths), np.concatenate(paths))


def _lengths(points: Points | Floats, first: Integers, second: Integers) -> Floats:
    if isinstance(points, Points):
        return distances(points[first], points[second])
    return np.linalg.norm(points[first] - points[second], axis=-1)
