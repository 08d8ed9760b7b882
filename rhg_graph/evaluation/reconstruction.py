"""How well the distances between points give back a graph's links."""

from dataclasses import dataclass

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.evaluation._rank_kernels import rank_links
from rhg_graph.hyperbolic.fitted.distances import room
from rhg_graph.hyperbolic.fitted.links import Links, links_of
from rhg_graph.threads import spans, thread_map

# In coordinates compared. WordNet's 82,115 nouns are ranked in full up to 20 dimensions.
_MOST_WORK = 1.5e11
_LEAST_SAMPLE = 1_000
_WORK_PER_TASK = 2e8


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """Each node with links ranks all others by their distance from it.

    A link's rank is 1 plus the number of unlinked nodes that are as close or closer. `mean_rank`
    averages that over the `links`, and `map` is the mean of the `nodes`' average precisions. If
    `sampled`, the graph was too large to rank from every node, and these were drawn at random.
    """

    mean_rank: float
    map: float
    nodes: int
    links: int
    sampled: bool


def reconstruction(
    graph: WordGraph | Hierarchy, coordinates: Floats, *, euclidean: bool = False, seed: int = 0
) -> Ranking:
    """Rank each node's ancestors, or each word's neighbours. Row i of `coordinates` is node i's."""
    links = links_of(graph)
    return ranking(links, links, coordinates, euclidean=euclidean, seed=seed)


def ranking(
    asked: Links, known: Links, coordinates: Floats, *, euclidean: bool, seed: int
) -> Ranking:
    """Rank the links `asked` among the nodes that `known`, which includes them, does not link."""
    points = np.asarray(coordinates, np.float64)
    size = asked.nodes
    if points.ndim != 2 or len(points) != size or not np.isfinite(points).all():
        raise InputError(f"The coordinates must be {size:,} rows of finite numbers, one a node.")
    scale = np.ones(size) if euclidean else 1 / room(points)
    degrees = asked.degrees()
    nodes = np.flatnonzero(degrees)
    if not len(nodes):
        raise InputError("The graph has no edges to rank. Use one that has some.")
    most = max(_LEAST_SAMPLE, int(_MOST_WORK / points.size))
    sampled = len(nodes) > most
    if sampled:
        nodes = np.sort(np.random.default_rng(limits.check_seed(seed)).permutation(nodes)[:most])
    columns, closer = np.ascontiguousarray(points.T), np.zeros(len(asked.target), np.int32)
    arrays = asked.start, asked.target, known.start, known.target

    with progress.stage("Ranking", len(nodes)) as advance:

        def rank(span: tuple[int, int]) -> None:
            part = nodes[slice(*span)]
            rank_links(columns, scale, part, *arrays, np.empty(size), np.empty(size), closer)
            advance(len(part))

        thread_map(rank, spans(len(nodes), int(np.clip(_WORK_PER_TASK / points.size, 1, 512))))

    sources = asked.sources()
    found = np.arange(1, len(sources) + 1) - asked.start[sources]
    precision = np.bincount(sources, found / (found + closer))[nodes] / degrees[nodes]
    count = int(degrees[nodes].sum())
    return Ranking(
        mean_rank=1 + int(closer.sum(dtype=np.int64)) / count,
        map=float(precision.mean()),
        nodes=len(nodes),
        links=count,
        sampled=sampled,
    )
