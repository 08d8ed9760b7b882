"""A point for a new vector, from the points of its nearest. No other point moves."""

from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.points import Points
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.neighbours.search import nearest
from rhg_graph.vectors.neighbours import unit_rows

_SAME = 1 - 1e-6


def place_new(vectors: Floats, graph: Any, points: Points, is_placed: Any = None) -> Points:
    """Each goes beside the one of its nearest that lies closest to the others.

    A mean of their points would fall between two groups, and far towards the middle. A copy takes
    its original's point. `points` are those of the graph's nodes, or of each that `is_placed`.
    """
    is_placed = np.ones(len(graph), bool) if is_placed is None else is_placed
    has_vector = graph.vectors.any(axis=1)
    [known] = np.nonzero(is_placed & has_vector)
    known = known[np.sort(np.unique(graph.originals[known], return_index=True)[1])]
    asked, among = (unit_rows(each.astype(np.float32)) for each in (vectors, graph.vectors[known]))
    rows, cosines = nearest(asked, among, graph.settings["neighbours"])
    rows = known[np.where(rows < 0, rows[:, :1], rows)]
    # Zeros are like nothing, and take the place of those that were fitted, if there were any.
    for blank in np.flatnonzero(is_placed & ~has_vector)[:1]:
        rows[~vectors.any(axis=1)], cosines[~vectors.any(axis=1)] = blank, 1
    trust = 1 / np.sqrt(1 + np.arange(rows.shape[1]))
    apart = np.stack([distances(points[rows], points[column[:, None]]) for column in rows.T], 1)
    best = (apart @ trust).argmin(axis=1)
    each, is_copy = np.arange(len(rows)), cosines[:, 0] >= _SAME
    to_others = np.where(np.arange(rows.shape[1]) == best[:, None], np.inf, apart[each, best])
    first = points[np.where(is_copy, rows[:, 0], rows[each, best])]
    second = points[np.where(is_copy, rows[:, 0], rows[each, to_others.argmin(axis=1)])]
    if points.space_dim > 2:
        bearing = unit_rows(2 * first.bearing + second.bearing)
    else:
        turn = (second.theta - first.theta + np.pi) % (2 * np.pi) - np.pi
        bearing = np.where(is_copy, first.theta, (first.theta + turn / 3) % (2 * np.pi))
    return Points(np.where(is_copy, first.r, np.median(points.r[rows], axis=1)), bearing)
