"""Counting the nodes that lie closer to a node than its links do."""

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

_BLOCK = 1024


@compiled(error_model="numpy")
def rank_links(
    origins: Floats,
    columns: Floats,
    scale: Floats,
    nodes: Integers,
    start: Integers,
    target: Integers,
    known_start: Integers,
    known_target: Integers,
    keys: Floats,
    bounds: Floats,
    closer: Integers,
) -> None:
    """For each node's links, nearest first, write how many unlinked nodes are at least as close.

    From u, the key ‖u − v‖²·scale[v] grows with the distance. `columns` is the transposed points,
    and `origins` has a row for each u.
    `closer` comes zeroed, one entry a link; `keys` and `bounds` are scratch, one entry a node.
    """
    dim, size = columns.shape
    for node in nodes:
        for low in range(0, size, _BLOCK):
            block = keys[low : low + _BLOCK]
            block[:] = 0.0
            for k in range(dim):
                row, x = columns[k, low : low + _BLOCK], origins[node, k]
                for j in range(len(block)):
                    block[j] += (row[j] - x) ** 2
        for other in range(size):
            keys[other] *= scale[other]
        first, degree = start[node], start[node + 1] - start[node]
        for j in range(degree):
            bounds[j] = keys[target[first + j]]
        _sort(bounds, degree)
        keys[node] = np.inf
        for edge in range(known_start[node], known_start[node + 1]):
            keys[known_target[edge]] = np.inf
        farthest = bounds[degree - 1]
        for key in keys:
            if key <= farthest:
                low, span = 0, degree
                while span > 1:
                    half = span >> 1
                    low += half * (bounds[low + half - 1] < key)
                    span -= half
                closer[first + low] += 1
        for edge in range(first + 1, first + degree):
            closer[edge] += closer[edge - 1]


@compiled()
def _sort(values: Floats, count: int) -> None:
    """Shell's sort, which compiles in a fraction of the time of numba's own."""
    gap = count
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for j in range(gap, count):
            value, place = values[j], j
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
