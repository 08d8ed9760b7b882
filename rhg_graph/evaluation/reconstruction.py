"""How well the distances between points give back a graph's links, held-out ones too."""

from dataclasses import dataclass

import numpy as np

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import AnyGraph, Graph, Hierarchy, WordGraph, shares_below, with_edges
from rhg_graph.core.kinds import NETWORK
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation._rank_kernels import rank_links
from rhg_graph.fitting.links import kernel_rows, links_of
from rhg_graph.hyperbolic.geometry import in_half_space, room
from rhg_graph.linalg.threads import spans, thread_map

# In coordinates compared. WordNet's 82,115 nouns are ranked in full up to 20 dimensions.
_MOST_WORK = 1.5e11
# A likelihood map is fitted in near-linear time, which ranking it should not outlast.
QUICK_WORK = 2e8
_LEAST_SAMPLE = 1_000
_WORK_PER_TASK = 2e8

# Rows of the Poincaré ball or of flat space, or polar points.
Coordinates = Floats | Points


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """Each node with links ranks all others by their distance from it.

    A link's rank is 1 plus the number of unlinked nodes that are as close or closer. `mean_rank`
    averages that over the `links`, and `map` is the mean of the `nodes`' average precisions. If
    `sampled`, the graph was too large to rank from every node, and these were drawn at random.

    Across two sides, a node ranks only the other side. With direction, it ranks for its links out.
    In a weighted network, `weight_correlation` is Spearman's between weight and nearness.
    """

    mean_rank: float
    map: float
    nodes: int
    links: int
    sampled: bool
    weight_correlation: float | None = None


def reconstruction(
    graph: Graph,
    coordinates: Coordinates,
    *,
    whole: Graph | None = None,
    euclidean: bool = False,
    seed: int = 0,
    work: float = _MOST_WORK,
) -> Ranking:
    """Rank each node's ancestors or neighbours. Row i of `coordinates` is node i's.

    If the edges were held out of a `whole` graph, they rank among the nodes that it does not link.
    """
    asked = links_of(graph)
    known = asked if whole is None else links_of(whole)
    size, sides = len(graph), (whole or graph).sides
    origins, points, scale = _rows_and_scale(coordinates, size, euclidean)
    degrees = np.diff(asked.indptr)
    nodes = np.flatnonzero(degrees)
    if not len(nodes):
        raise InputError("The graph has no edges to rank. Use one that has some.")
    most = max(_LEAST_SAMPLE, int(work / points.size))
    sampled = len(nodes) > most
    if sampled:
        nodes = np.sort(np.random.default_rng(limits.check_seed(seed)).permutation(nodes)[:most])
    columns, closer = np.ascontiguousarray(points.T), np.zeros(asked.nnz, np.int32)
    arrays = *kernel_rows(asked), *kernel_rows(known)

    with progress.stage("Ranking", len(nodes)) as advance:

        def rank(part: Integers) -> None:
            scales = scale if sides is None else np.where(sides == sides[part[0]], np.inf, scale)
            scratch = np.empty(size), np.empty(size)
            rank_links(origins, columns, scales, part, *arrays, *scratch, closer)
            advance(len(part))

        groups = [nodes] if sides is None else [nodes[sides[nodes]], nodes[~sides[nodes]]]
        width = int(np.clip(_WORK_PER_TASK / points.size, 1, 512))
        thread_map(
            rank, [each[slice(*span)] for each in groups for span in spans(len(each), width)]
        )

    sources = np.repeat(np.arange(size), degrees)
    found = np.arange(1, len(sources) + 1) - asked.indptr[sources]
    precision = np.bincount(sources, found / (found + closer))[nodes] / degrees[nodes]
    count = int(degrees[nodes].sum())
    return Ranking(
        mean_rank=1 + int(closer.sum(dtype=np.int64)) / count,
        map=float(precision.mean()),
        nodes=len(nodes),
        links=count,
        sampled=sampled,
        weight_correlation=_weight_correlation(graph, origins, points, scale),
    )


def _weight_correlation(graph: Graph, origins: Floats, rows: Floats, scale: Floats) -> float | None:
    if not (isinstance(graph, WordGraph) and graph.kind is NETWORK and graph.is_weighted):
        return None
    apart = origins[graph.source] - rows[graph.target]
    # The starts of a directed network's links have a scale of their own, as rows of the half-space.
    own = scale if origins is rows else 1 / origins[:, -1]
    keys = np.vecdot(apart, apart) * own[graph.source] * scale[graph.target]
    ranks = [np.add(*shares_below(each)) for each in (graph.pmi, -keys)]
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(keys) else 0.0


def _rows_and_scale(
    coordinates: Coordinates, size: int, euclidean: bool
) -> tuple[Floats, Floats, Floats]:
    """Rows for u and for v. From any u, ‖u − v‖²·scale[v] grows with the distance to v."""
    if isinstance(coordinates, Points):
        points = in_half_space(coordinates.arriving)
        origins = points if coordinates.radii is None else in_half_space(coordinates.leaving)
        return origins, points, 1 / points[:, -1]
    points = np.asarray(coordinates, np.float64)
    if points.ndim != 2 or len(points) != size or not np.isfinite(points).all():
        raise InputError(f"The coordinates must be {size:,} rows of finite numbers, one a node.")
    points = np.ascontiguousarray(points)
    return points, points, np.ones(size) if euclidean else 1 / room(points)


def split_edges(
    graph: AnyGraph, share: float, generator: np.random.Generator
) -> tuple[AnyGraph, AnyGraph]:
    """The graph without a random `share` of its edges, and the graph of those edges.

    A node that lost every edge could not be placed, so each keeps one: in a hierarchy, one to an
    ancestor and one to a descendant.
    """
    first, second = graph.ends
    ends = np.column_stack([first, second + len(graph) * isinstance(graph, Hierarchy)])
    order = generator.permutation(len(ends))
    needed = np.unique(ends[order], return_index=True)[1] // 2
    spare = generator.permutation(np.delete(order, needed))
    wanted = max(1, round(share * len(ends)))
    if not len(spare):
        closure = f"Add {argument('closure', True)}, or leave"
        remedy = closure if isinstance(graph, Hierarchy) else "Leave"
        raise InputError(
            f"Every edge is needed to place some node. {remedy} out {argument('holdout')}."
        )
    if len(spare) < wanted:
        warn(f"Only {len(spare):,} edges are held out, not {wanted:,}, so each node keeps one.")
    held = np.zeros(len(ends), bool)
    held[spare[:wanted]] = True
    return with_edges(graph, ~held), with_edges(graph, held)
