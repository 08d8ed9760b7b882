"""Kernels that find an RHG's edges. Radii are scaled by ζ and held as u = e^(ζr) − 1.

With w = 1/(1 + u), the terms of `geometry.distance` need no transcendental function and do not
cancel at any scale: sinh²(ζ(r₁−r₂)/2) = (u₁−u₂)² w₁w₂/4, and sinh ζr = u(1 + w)/2.
"""

import math

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

# The relative error allowed for in sinh²(ζd/2). The kernels' own is below 1e-10.
MARGIN = 1e-9
_TAU_REMAINDER = 2.4492935982947064e-16  # 2π − math.tau
_ANGLE_SLACK = 1e-14

kernel = compiled(error_model="numpy")


@kernel
def sort_into_cells(
    band: Integers,
    theta: Floats,
    u: Floats,
    band_start: Integers,
    cell_start: Integers,
    order: Integers,
    bounds: Floats,
) -> None:
    """Counting sort by band, then by cell. A band of m points has m cells of equal angle.

    Fills `order`, `cell_start` (zeros, of length n + 2), and each band's least and greatest u.
    """
    for i in range(len(band)):
        b = band[i]
        cell_start[cell_of(theta[i], band_start[b], band_start[b + 1]) + 2] += 1
        bounds[b, 0] = min(bounds[b, 0], u[i])
        bounds[b, 1] = max(bounds[b, 1], u[i])
    for cell in range(2, len(cell_start)):
        cell_start[cell] += cell_start[cell - 1]
    for i in range(len(band)):
        slot = cell_of(theta[i], band_start[band[i]], band_start[band[i] + 1]) + 1
        order[cell_start[slot]] = i
        cell_start[slot] += 1


@kernel
def cell_of(theta: float, start: int, stop: int) -> int:
    return min(start + int(theta * ((stop - start) / math.tau)), stop - 1)


@kernel
def half_sine(angle: float) -> float:
    """sin(angle/2) for an angle in [0, 2π], by its series to a relative error of 1e-11."""
    x = 0.5 * min(angle, math.tau - angle + _TAU_REMAINDER)
    s = x * x
    tail = 1 / 362880 - s * (1 / 39916800 - s * (1 / 6227020800 - s * (1 / 1307674368000)))
    return x * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * tail))))


@kernel
def separation_at(u1: float, w1: float, u2: float, w2: float, sine_squared: float) -> float:
    """sinh²(ζd/2) of two points, given sin²(Δθ/2)."""
    gap = u1 - u2
    return 0.25 * (gap * w1 * (gap * w2) + u1 * (1 + w1) * (u2 * (1 + w2)) * sine_squared)


@kernel
def _reach(u1: float, w1: float, u2: float, limit: float) -> float:
    """The angle up to which sinh²(ζd/2) ≤ `limit`; negative if there is none."""
    w2, gap = 1 / (1 + u2), u1 - u2
    room, scale = 4 * limit - gap * w1 * (gap * w2), u1 * (1 + w1) * (u2 * (1 + w2))
    if room < 0:
        return -1.0
    if room >= scale:
        return math.pi
    square = room / scale
    if square < 1e-6:
        return 2 * math.sqrt(square) * (1 + square * (1 / 6))
    return 2 * math.asin(math.sqrt(square))


@kernel
def _position(cell_start: Integers, base: int, size: int, cell: int) -> int:
    """Where a cell of the band at `base` starts, with the band repeated once on each side."""
    turn = size * ((cell >= size) - (cell < 0))
    return cell_start[base + cell - turn] + turn


@kernel
def threshold_edges(
    u: Floats,
    w: Floats,
    theta: Floats,
    order: Integers,
    band_start: Integers,
    cell_start: Integers,
    bounds: Floats,
    limit: float,
    start: int,
    stop: int,
    source: Integers,
    target: Integers,
) -> tuple[int, int]:
    """Join each sorted point in start … stop to the later ones with sinh²(ζd/2) ≤ `limit`.

    The ball about a point holds the disc's centre, so its angular reach falls with the radius.
    The reach at a band's outer edge gives a run of certain neighbours, and only the points
    between that and the reach at the inner edge are tested.

    Returns the number of edges, and how many of them are too close to the limit to be sure of.
    With an empty `source` it only counts.
    """
    surely, possibly = limit * (1 - MARGIN), limit * (1 + MARGIN)
    room = len(source)
    count = sure = own_band = 0
    for p in range(start, stop):
        while band_start[own_band + 1] <= p:
            own_band += 1
        u1, w1, theta1, node = u[p], w[p], theta[p], order[p]
        for band in range(own_band, len(band_start) - 1):
            base, end = band_start[band], band_start[band + 1]
            size = end - base
            if size == 0:
                continue
            outer = abs(_reach(u1, w1, bounds[band, 0], possibly)) + _ANGLE_SLACK
            inner = _reach(u1, w1, bounds[band, 1], surely) - _ANGLE_SLACK
            density = size / math.tau
            first = math.floor((theta1 - outer) * density)
            last = min(math.floor((theta1 + outer) * density) + 1, first + size)
            sure_first = min(math.floor((theta1 - inner) * density) + 1, last)
            sure_last = max(min(math.floor((theta1 + inner) * density), last), sure_first)
            a = _position(cell_start, base, size, first)
            b = _position(cell_start, base, size, sure_first)
            c = _position(cell_start, base, size, sure_last)
            d = _position(cell_start, base, size, last)
            for turn in range(-1 if a < base else 0, 2 if d > end else 1):
                shift = turn * size
                low, high = max(a - shift, base, p + 1), min(d - shift, end)
                run_low = min(max(b - shift, low), high)
                run_high = min(max(c - shift, low), high)
                run = run_high - run_low
                if room:
                    # Unsigned indices spare the check for negative ones, so this vectorises.
                    for k in range(run):
                        other = order[np.uint64(run_low + k)]
                        source[np.uint64(count + k)] = min(node, other)
                        target[np.uint64(count + k)] = max(node, other)
                count += run
                sure += run
                for k in range(low, high - run):
                    q = np.uint64(k + run * (k >= run_low))
                    sine = half_sine(abs(theta1 - theta[q]))
                    separation = separation_at(u1, w1, u[q], w[q], sine * sine)
                    # Written before it is known to be an edge: a branch here would mispredict.
                    if count < room:
                        source[np.uint64(count)] = min(node, order[q])
                        target[np.uint64(count)] = max(node, order[q])
                    count += separation <= possibly
                    sure += separation <= surely
    return count, count - sure
