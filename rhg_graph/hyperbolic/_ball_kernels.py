"""Kernels that find an RHG's edges in the ball. Radii are held as u and w, as in `_edge_kernels`.

For unit directions a and b, sin(Δθ/2) = ‖a − b‖/2, so the separation sinh²(ζd/2) is
(u₁−u₂)² w₁w₂/4 + sinh ζr₁ · sinh ζr₂ · ‖a − b‖²/4.

The points lie in a k-d tree whose nodes are numbered depth first. Node k holds the sorted positions
`runs[k, 0]` … `runs[k, 1]`, and `runs[k, 2]` is the first node after its subtree. `low[k]` and
`high[k]` bound its points' directions and, in the last place, their u.
"""

import math

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.hyperbolic._edge_kernels import MARGIN, kernel, separation_at
from rhg_graph.hyperbolic._thermal_kernels import GOLDEN, mix, probability, uniform

LEAF = 128
# A subtree expected to offer fewer candidates than this is sampled, and not entered.
_FEW = 2.0


@kernel
def build_tree(
    rows: Floats, order: Integers, band: float, runs: Integers, low: Floats, high: Floats
) -> int:
    """Sort `rows`, each a direction and then u, and `order` with them. Returns the node count.

    A node whose 1 + u spans more than the factor `band` is cut by radius, so that a hub does not
    spoil the bounds of the points around it. Any other is cut across its widest side. No cut leaves
    less than a quarter on one side.
    """
    last = rows.shape[1] - 1
    pending = [(0, len(rows))]
    count = 0
    while pending:
        start, stop = pending.pop()
        runs[count, 0], runs[count, 1] = start, stop
        least, most = low[count], high[count]
        least[:], most[:] = np.inf, -np.inf
        for p in range(start, stop):
            for axis in range(last + 1):
                least[axis] = min(least[axis], rows[p, axis])
                most[axis] = max(most[axis], rows[p, axis])
        count += 1
        if stop - start <= LEAF:
            continue
        widest, cut = last, start + (stop - start + 3) // 4
        if 1 + most[last] <= band * (1 + least[last]):
            widest, cut = 0, (start + stop) // 2
            for axis in range(last):
                if most[axis] - least[axis] > most[widest] - least[widest]:
                    widest = axis
        _partition(rows, order, widest, start, stop - 1, cut)
        pending.append((cut, stop))
        pending.append((start, cut))
    for node in range(count - 1, -1, -1):
        is_leaf = runs[node, 1] - runs[node, 0] <= LEAF
        runs[node, 2] = node + 1 if is_leaf else runs[runs[node + 1, 2], 2]
    return count


@kernel
def _partition(rows: Floats, order: Integers, axis: int, first: int, last: int, cut: int) -> None:
    """Hoare's selection: afterwards no row before `cut` is greater on `axis` than one after."""
    while first < last:
        pivot, i, j = rows[cut, axis], first, last
        while i <= j:
            while rows[i, axis] < pivot:
                i += 1
            while rows[j, axis] > pivot:
                j -= 1
            if i <= j:
                order[i], order[j] = order[j], order[i]
                for k in range(rows.shape[1]):
                    rows[i, k], rows[j, k] = rows[j, k], rows[i, k]
                i, j = i + 1, j - 1
        if j < cut:
            first = i
        if cut < i:
            last = j


@kernel
def _closest(own: Floats, u1: float, w1: float, low: Floats, high: Floats, node: int) -> float:
    """A lower bound on the separation between a point and those of `node`."""
    last, square = len(own), 0.0
    for axis in range(last):
        gap = max(low[node, axis] - own[axis], own[axis] - high[node, axis], 0.0)
        square += gap * gap
    least = low[node, last]
    nearest = min(max(u1, least), high[node, last])
    radial = separation_at(u1, w1, nearest, 1 / (1 + nearest), 0.0)
    return radial + u1 * (1 + w1) * (least * (1 + 1 / (1 + least))) * (square / 16)


@kernel
def _measure(
    axes: Floats, u: Floats, w: Floats, p: int, first: int, size: int, out: Floats
) -> None:
    """The separations from point p to the `size` points from `first`."""
    out[:size] = 0
    # Unsigned indices spare the check for negative ones, so these loops vectorise.
    for axis in range(len(axes)):
        own = axes[axis, p]
        for k in range(size):
            gap = axes[axis, np.uint64(first + k)] - own
            out[k] += gap * gap
    u1, w1 = u[p], w[p]
    for k in range(size):
        q = np.uint64(first + k)
        out[k] = separation_at(u1, w1, u[q], w[q], 0.25 * out[k])


@kernel
def ball_edges(
    axes: Floats,
    u: Floats,
    w: Floats,
    order: Integers,
    runs: Integers,
    low: Floats,
    high: Floats,
    scaled_radius: float,
    temperature: float,
    key: np.uint64,
    start: int,
    stop: int,
    source: Integers,
    target: Integers,
) -> tuple[int, int, int]:
    """Join each sorted point in start … stop to later ones. `axes` has a row for each dimension.

    At temperature 0, subtrees out of reach are skipped and the other leaves are measured. At a
    temperature, the least separation of a run of points bounds their probabilities: jump a
    geometric number of points, and accept with the true probability over the bound (Miller and
    Hagberg, 2011). Each node has its own random stream.

    Returns the number of edges, how many are too close to R to be sure of, and the first point
    not done: it stops early when `source` might be too short for another point.
    """
    limit = math.sinh(scaled_radius / 2) ** 2
    surely, possibly = limit * (1 - MARGIN), limit * (1 + MARGIN)
    own, found = np.empty(len(axes)), np.empty(LEAF)
    count = doubts = 0
    for p in range(start, stop):
        if count + len(u) > len(source):
            return count, doubts, p
        for axis in range(len(axes)):
            own[axis] = axes[axis, p]
        u1, w1, name = u[p], w[p], order[p]
        state = mix(key + np.uint64(name) * GOLDEN)
        following = 0
        while following < len(runs):
            node = following
            first, end, following = max(runs[node, 0], p + 1), runs[node, 1], runs[node, 2]
            size, is_leaf = end - first, following == node + 1
            if size <= 0:
                continue
            closest = _closest(own, u1, w1, low, high, node)
            if temperature:
                bound = probability(closest, scaled_radius, temperature)
                enter = bound * size > _FEW
            else:
                bound, enter = 0.0, closest <= possibly
            if enter and not is_leaf:
                following = node + 1
                continue
            if enter:
                _measure(axes, u, w, p, first, size, found)
                if temperature:
                    closest = np.inf
                    for k in range(size):
                        closest = min(closest, found[k])
                    bound = probability(closest, scaled_radius, temperature)
                else:
                    for k in range(size):
                        if found[k] <= possibly:
                            other = order[first + k]
                            source[count], target[count] = min(name, other), max(name, other)
                            count += 1
                            doubts += found[k] > surely
            if bound == 0:
                continue
            q, per_log = first, 1 / math.log1p(-bound)
            while True:
                state += GOLDEN
                jump = math.log(uniform(state)) * per_log
                if not jump < end - q:
                    break
                q += int(jump)
                if not enter:
                    _measure(axes, u, w, p, q, 1, found)
                chance = probability(found[q - first if enter else 0], scaled_radius, temperature)
                state += GOLDEN
                if uniform(state) * bound <= chance:
                    source[count], target[count] = min(name, order[q]), max(name, order[q])
                    count += 1
                q += 1
    return count, doubts, stop
