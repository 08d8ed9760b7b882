"""The same matchers on spaces that are not hyperbolic, to show what the curvature contributes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from rhg_graph import limits
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.matching.align import align
from rhg_graph.matching.guide import Guide, guide_vectors
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.matching.matchers import matcher_stream
from rhg_graph.vectors.disc_columns import DEFAULT_DIM, LEAST_COLUMNS, assigned_vectors

SPACES = ("plane", "sphere")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class GeometricGraph(UndirectedGraph):
    """Node i lies at the Cartesian `positions[i]`, and the nearest pairs are joined."""

    positions: Floats

    def __len__(self) -> int:
        return len(self.positions)


def geometric_graph(n: int, edges: int, *, space: str, seed: int) -> GeometricGraph:
    """Uniform points on a flat disc or a sphere, with the `edges` nearest pairs joined."""
    limits.check_choice("The space", space, SPACES)
    random = np.random.default_rng(limits.check_seed(seed))
    positions = random.standard_normal((n, 2 if space == "plane" else 3))
    positions /= np.linalg.norm(positions, axis=1, keepdims=True)
    if space == "plane":
        positions *= np.sqrt(random.random((n, 1)))
    tree = KDTree(positions)
    # Within a distance x lie x²/4 of the sphere, and at most x² of the disc.
    reach = (2 if space == "sphere" else 1) * (2 * edges) ** 0.5 / n
    while len(pairs := tree.query_pairs(reach, output_type="ndarray")) < edges:
        reach *= 1.1
    lengths = np.linalg.norm(positions[pairs[:, 0]] - positions[pairs[:, 1]], axis=1)
    source, target = pairs[np.argsort(lengths)[:edges]].astype(np.int32).T
    return GeometricGraph(source=source, target=target, positions=positions)


def geometric_graph_vectors(
    graph: WordGraph,
    *,
    space: str,
    dim: int | None = None,
    seed: int = 0,
    guide: Guide | None = None,
) -> Floats:
    """The vectors of one disc, but from a random geometric graph with as many edges as `graph`."""
    target = geometric_graph(len(graph), graph.edge_count, space=space, seed=seed)
    guide = guide_vectors(graph) if guide is None else guide
    points = align(guide.for_neighbours(), graph.degrees(), target, matcher_stream(seed))
    return assigned_vectors(target, points, DEFAULT_DIM if dim is None else dim)


def gaussian_plane_vectors(
    graph: WordGraph, *, discs: int, seed: int = 0, guide: Guide | None = None
) -> Floats:
    """The vectors of many discs, but from as many Gaussian clouds of two dimensions each."""
    discs = limits.check_integer("The number of discs", discs, 1, limits.MAX_DISCS)
    random = np.random.default_rng(limits.check_seed(seed))
    clouds = list(random.standard_normal((discs, len(graph), LEAST_COLUMNS), np.float32))
    guide = guide_vectors(graph) if guide is None else guide
    rows, weights = match_clouds(guide.for_cosines(), clouds, matcher_stream(seed))
    parts = [float(weights[k]) * clouds[k][rows[k]] for k in range(discs)]
    return np.hstack(parts)
