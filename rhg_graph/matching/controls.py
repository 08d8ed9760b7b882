"""The same matchers on spaces that are not hyperbolic, to show what the curvature contributes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from rhg_graph.core import limits
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import UndirectedGraph, WordGraph
from rhg_graph.matching.align import align
from rhg_graph.matching.baselines import matcher_stream
from rhg_graph.matching.guide import guide_for
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.matching.options import CONTROLS, ControlOptions, readout_for
from rhg_graph.vectors.disc_columns import assigned_vectors
from rhg_graph.vectors.embedding import dimensions_for
from rhg_graph.vectors.options import LEAST_COLUMNS, POLAR

_PROBES = 64


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class GeometricGraph(UndirectedGraph):
    """Node i lies at the Cartesian `positions[i]`, and the nearest pairs are joined."""

    positions: Floats

    def __len__(self) -> int:
        return len(self.positions)


def geometric_graph(
    n: int, edges: int, *, space: str, seed: int, space_dim: int = 2
) -> GeometricGraph:
    """Uniform points in a flat ball or on a sphere, with the `edges` nearest pairs joined.

    `space_dim` is the space's own dimension, so a sphere's points have one coordinate more.
    """
    random = np.random.default_rng(seed)
    positions = random.standard_normal((n, space_dim + (space == "sphere")))
    positions /= np.linalg.norm(positions, axis=1, keepdims=True)
    if space == "plane":
        positions *= random.random((n, 1)) ** (1 / space_dim)
    tree = KDTree(positions)
    # A few points' distances to all the others say how far to look.
    probes = cdist(positions[:_PROBES], positions)
    reach = max(np.quantile(probes, min(1, (2.1 * edges + n) / n**2)), 1e-6)
    while len(pairs := tree.query_pairs(reach, output_type="ndarray")) < edges:
        reach *= 1.2 ** (1 / space_dim)
    lengths = np.linalg.norm(positions[pairs[:, 0]] - positions[pairs[:, 1]], axis=1)
    source, target = pairs[np.argsort(lengths)[:edges]].astype(np.int32).T
    return GeometricGraph(source=source, target=target, positions=positions)


def control_vectors(graph: WordGraph, options: ControlOptions, *, seed: int) -> Floats:
    """What `match` by align and `embed` give, with the discs replaced by a space of CONTROLS."""
    return CONTROLS[options.space].run(graph, options, limits.check_seed(seed))


def in_space(graph: WordGraph, options: ControlOptions, seed: int) -> Floats:
    target = geometric_graph(
        len(graph), graph.edge_count, space=options.space, seed=seed, space_dim=options.space_dim
    )
    alike, random = guide_for(graph, options.guide).for_neighbours, matcher_stream(seed)
    points = align(alike, graph.degrees(), target, random, space_dim=options.space_dim)
    return assigned_vectors(target, points, dimensions_for(len(graph), options.dim))


def on_planes(graph: WordGraph, options: ControlOptions, seed: int) -> Floats:
    discs, random = options.discs, np.random.default_rng(seed)
    clouds = list(random.standard_normal((discs, len(graph), LEAST_COLUMNS), np.float32))
    # The planes are dealt out as that many discs would be, so that only the points differ.
    as_polar = readout_for(options.readout, discs) == POLAR
    alike = guide_for(graph, options.guide).for_cosines
    rows, weights = match_clouds(alike, clouds, matcher_stream(seed), gaussian=as_polar)
    return np.hstack([float(weights[k]) * clouds[k][rows[k]] for k in range(discs)])
