"""A picture of a neighbour graph that fills the disc.

Such a graph has no hubs, so its map is a thin ring. Here each topic has a sector as wide as its
share of the nodes, and its stretch of the ring is laid along the sector, a subtopic at a time.
Then, in turn, each node moves to the mean of its neighbours there and all are spread evenly again.
A few last moves open gaps between groups. So near means alike, but no distance is the map's.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.sectors import Topic

# Sectors are too narrow to read inside this share of the radius, which is left for words.
INMOST = 0.3
_ROUNDS, _LAST_MOVES = 10, 10
# In gaps between evenly spread nodes.
_REACH, _LAST_REACH = 3, 1
_KEPT_APART = 0.5


def overview(
    graph: NeighbourGraph, theta: Floats, topics: Sequence[Topic]
) -> tuple[Floats, Floats]:
    """Each node's share of the disc's radius, and its angle. One without a topic gets NaN."""
    row_of = {key: row for row, key in enumerate(graph.words)}
    radius, angle = np.full((2, len(graph)), np.nan)
    links, part = graph.shares(), np.zeros(len(graph), np.int64)
    for topic in topics:
        for at, subtopic in enumerate(topic.subtopics):
            part[[row_of[key] for key in subtopic.members]] = at
        nodes = np.array([row_of[key] for key in topic.members])
        is_own = graph.originals[nodes] == nodes
        own = nodes[is_own] if is_own.any() else nodes
        turns = np.exp(1j * theta[own])
        order = np.argsort(np.lexsort((np.angle(turns * np.conj(turns.sum())), part[own])))
        across, outwards = _spread_in(links[own][:, own], order, topic.width).T
        radius[own] = np.sqrt(INMOST**2 + (1 - INMOST**2) * outwards)
        angle[own] = topic.start + topic.width * across
    copied = np.where(np.isnan(radius), graph.originals, np.arange(len(graph)))
    return radius[copied], angle[copied] % (2 * np.pi)


def _spread_in(links: sparse.csr_array, order: Integers, width: float) -> Floats:
    """Places in the unit square, across the sector and outwards."""
    size, shape = len(order), width * (1 + INMOST) / 2 / (1 - INMOST)
    bands = int(np.clip(np.sqrt(size * max(shape, 1 / shape)), 1, size))
    gap = np.array([1 / bands, bands / size])
    edges = (links + sparse.eye_array(size)).tocoo()

    def moved(places: Floats, reach: float) -> Floats:
        """Far neighbours count for little, or they would draw every group to the middle."""
        apart = (((places[edges.row] - places[edges.col]) / gap) ** 2).sum(axis=1)
        pull = sparse.csr_array((edges.data / (1 + apart / reach**2), edges.coords))
        return pull @ places / pull.sum(axis=1)[:, None]

    places = _evenly(np.column_stack([order, np.arange(size)]), bands)
    for _ in range(_ROUNDS):
        places = _evenly(moved(places, _REACH), bands)
    drawn = places
    for _ in range(_LAST_MOVES):
        drawn = moved(drawn, _LAST_REACH)
    # Half of the way back, so that no node hides another.
    places = drawn + _KEPT_APART * (places - drawn)
    return places if shape > 1 else places[:, ::-1]


def _evenly(places: Floats, bands: int) -> Floats:
    """By rank along the first axis, and along the second by rank within each band of that."""
    rank = np.argsort(np.argsort(places[:, 0], kind="stable"))
    band = rank * bands // len(rank)
    sizes = np.bincount(band)
    within = np.argsort(np.lexsort((places[:, 1], band))) - (np.cumsum(sizes) - sizes)[band]
    return np.column_stack([(rank + 0.5) / len(rank), (within + 0.5) / sizes[band]])
