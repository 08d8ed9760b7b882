"""First angles for a network: communities within communities, each level ordered round a circle."""

from itertools import pairwise

import numpy as np
from graspologic_native import leiden_csr
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.fitting._circle_kernels import arrange, chain
from rhg_graph.linalg.threads import thread_map

_SMALLEST_SPLIT = 8
_NODES_PER_TASK = 2_000
# Looks at a link, for each end of an edge, in one pass over one level.
_EFFORT = 60


def angles_by_community(adjacency: sparse.csr_array, random: np.random.Generator) -> Floats:
    """Evenly spaced angles, in which every community has an arc of its own.

    The entries of `adjacency` are positive, and about 1 on average.
    """
    size = adjacency.shape[0]
    edges = sparse.triu(adjacency).tocoo().astype(np.float64)
    degrees = np.diff(adjacency.indptr).astype(np.float64)
    # The share of the circle within which an edge's ends would be linked anyway.
    reach = degrees[edges.row] * degrees[edges.col] / adjacency.nnz
    block, centre = np.zeros(size, np.int64), np.array([0.5])
    while len(centre) < size:
        parts = _split(edges, block, random)
        weights = edges.data / (1 + reach * (parts.max() + 1))
        centre = _ordered(edges, weights, degrees, block, centre, parts, random)
        block = parts
    return 2 * np.pi * centre[block]


def _split(edges: sparse.coo_array, block: Integers, random: np.random.Generator) -> Integers:
    """Each block's communities, numbered block by block. One without any falls into its nodes."""
    size, sizes = len(block), np.bincount(block)
    nodes = np.argsort(block, kind="stable")
    place = np.argsort(nodes)
    owner = block[edges.row]
    inside = (owner == block[edges.col]) & (sizes[owner] >= _SMALLEST_SPLIT)
    volumes = np.bincount(owner[inside], edges.data[inside], len(sizes))
    # Blocks of equal weight, at a resolution of their number, each get their own modularity.
    weights = edges.data[inside] * (volumes.max() / volumes[owner[inside]])
    ends = place[edges.row[inside]], place[edges.col[inside]]
    within = sparse.csr_array((weights, ends), shape=(size, size))
    within = within + within.T
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    cuts = np.unique([*np.searchsorted(bounds, range(0, size, _NODES_PER_TASK)), len(sizes)])

    def communities(task: tuple[tuple[int, int], int]) -> Integers:
        (first, stop), seed = task
        low, high = bounds[first], bounds[stop]
        part = within[low:high, low:high]
        if not part.nnz:
            return np.arange(low, high)
        _, found = leiden_csr(
            part.indptr.astype(np.int64),
            part.indices.astype(np.int32),
            part.data,
            high - low,
            resolution=np.count_nonzero(volumes[first:stop]),
            seed=seed,
        )
        return low + np.array([found[node] for node in range(high - low)])

    seeds = random.integers(2**63, size=len(cuts) - 1).tolist()
    label = np.concatenate(thread_map(communities, zip(pairwise(cuts), seeds, strict=True)))[place]
    _, member, label = np.unique(block * size + label, return_index=True, return_inverse=True)
    whole = np.bincount(block[member])[block] == 1
    return np.unique(label * size + np.where(whole, place, 0), return_inverse=True)[1]


def _ordered(
    edges: sparse.coo_array,
    weights: Floats,
    degrees: Floats,
    block: Integers,
    block_centre: Floats,
    part: Integers,
    random: np.random.Generator,
) -> Floats:
    """The centre of each part, once those of each block have been ordered within its arc."""
    width = np.bincount(part) / len(part)
    count = len(width)
    parent = np.empty(count, np.int64)
    parent[part] = block
    family = np.searchsorted(parent, np.arange(len(block_centre) + 1))
    between = part[edges.row] != part[edges.col]
    ends = part[edges.row[between]], part[edges.col[between]]
    links = sparse.csr_array((weights[between], ends), shape=(count, count))
    links = links + links.T
    order, slot = np.empty(count, np.int64), np.full(count, -1)
    blocks = links.indptr.astype(np.int64), links.indices.astype(np.int64), links.data, width
    chain(*blocks, family, order, slot)
    centre = block_centre[parent]
    left = block_centre - np.bincount(parent, width) / 2
    budget = _EFFORT * np.bincount(block, degrees).astype(np.float64)
    # In the second pass, every family sees where the parts of the others went.
    for heat in (1.0, 0.3):
        trial, moved = np.empty_like(order), centre.copy()
        arrange(*blocks, family, order, slot, centre, left, budget, heat, random, trial, moved)
    return centre
