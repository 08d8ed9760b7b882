"""Every point's nearest others by hyperbolic distance, found exactly by comparing all pairs."""

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.points import Points
from rhg_graph.hyperbolic.geometry import distances, in_half_space
from rhg_graph.linalg.compiling import compiled
from rhg_graph.linalg.threads import spans, thread_map

# A block of points stays in the cache while a task's own points are compared with it.
_BLOCK, _TASK = 512, 256


def nearest_others(
    points: Points, count: int, is_answer: np.ndarray | bool = True
) -> tuple[Integers, Floats]:
    """A row for each point: its `count` nearest answers, in order, and their distances."""
    columns = np.ascontiguousarray(in_half_space(points).T)
    size = columns.shape[1]
    found, keys = np.zeros((size, count), np.int64), np.full((size, count), np.inf)
    scale = np.where(is_answer, 1 / columns[-1], np.inf)
    with progress.stage("Finding neighbours", size) as advance:

        def search(span: tuple[int, int]) -> None:
            rows = slice(*span)
            _search(columns, scale, *span, found, keys, np.empty(_BLOCK))
            keys[rows] = distances(points[np.arange(*span)[:, None]], points[found[rows]])
            advance(span[1] - span[0])

        thread_map(search, spans(size, _TASK))
    return found, keys


@compiled(error_model="numpy")
def _search(
    columns: Floats, scale: Floats, low: int, high: int, found: Integers, keys: Floats, work: Floats
) -> None:
    """From u, the key ‖u − v‖²·scale[v] grows with the distance. Ties go to the earlier point."""
    last = keys.shape[1] - 1
    for start in range(0, len(scale), _BLOCK):
        weights = scale[start : start + _BLOCK]
        for node in range(low, high):
            work[:] = 0.0
            for k in range(len(columns)):
                row, x = columns[k, start : start + _BLOCK], columns[k, node]
                for j in range(len(row)):
                    work[j] += (row[j] - x) ** 2
            worst = keys[node, last]
            for j in range(len(weights)):
                key = work[j] * weights[j]
                if key < worst and start + j != node:
                    place = last
                    while place and keys[node, place - 1] > key:
                        keys[node, place] = keys[node, place - 1]
                        found[node, place] = found[node, place - 1]
                        place -= 1
                    keys[node, place], found[node, place] = key, start + j
                    worst = keys[node, last]
