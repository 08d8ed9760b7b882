"""The kernel that draws an RHG's edges at a temperature. Notation is that of `_edge_kernels`."""

import math

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.hyperbolic._edge_kernels import cell_of, half_sine, kernel, separation_at

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@kernel
def mix(state: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def uniform(state: np.uint64) -> float:
    """A number in (0, 1]."""
    return float(np.int64(mix(state) >> np.uint64(11)) + 1) * 2.0**-53


@kernel
def probability(separation: float, scaled_radius: float, temperature: float) -> float:
    """1 / (1 + e^(ζ(d − R)/2T)), from sinh²(ζd/2)."""
    half_distance = math.log(math.sqrt(separation) + math.sqrt(1 + separation))
    return 1 / (1 + math.exp((half_distance - 0.5 * scaled_radius) / temperature))


@kernel
def _first_from(angle: float, theta: Floats, cell_start: Integers, base: int, end: int) -> int:
    """The band's first position whose θ is at least `angle`."""
    position = np.int64(cell_start[cell_of(angle, base, end)])
    while position < end and theta[position] < angle:
        position += 1
    return int(position)


@kernel
def thermal_edges(
    u: Floats,
    w: Floats,
    theta: Floats,
    order: Integers,
    band_start: Integers,
    cell_start: Integers,
    bounds: Floats,
    scaled_radius: float,
    temperature: float,
    key: np.uint64,
    start: int,
    stop: int,
    source: Integers,
    target: Integers,
) -> tuple[int, int, int]:
    """Join each sorted point in start … stop to each later one, independently, by `probability`.

    Bands must be wholly sorted by angle. Cut at the point's own angle and at the opposite one, a
    band falls into three runs, each walked so that the angle to the point grows. The probability
    at the band's least possible distance then bounds all that remain: jump a geometric number of
    points, and accept with the true probability over the bound (Miller and Hagberg, 2011).

    Each node has its own random stream. Returns what `ball_edges` does, with no edge in doubt.
    """
    count = own_band = 0
    for p in range(start, stop):
        if count + len(u) > len(source):
            return count, 0, p
        while band_start[own_band + 1] <= p:
            own_band += 1
        u1, w1, theta1, node = u[p], w[p], theta[p], order[p]
        state = mix(key + np.uint64(node) * GOLDEN)
        upper_half = theta1 >= math.pi
        early = theta1 - math.pi if upper_half else theta1
        for band in range(own_band, len(band_start) - 1):
            base, end = band_start[band], band_start[band + 1]
            if base == end:
                continue
            least, nearest = bounds[band, 0], max(bounds[band, 0], u1)
            radial = separation_at(u1, w1, nearest, 1 / (1 + nearest), 0.0)
            angular = 0.25 * u1 * (1 + w1) * (least * (1 + 1 / (1 + least)))
            later = max(base, p + 1)
            cuts = (
                later,
                max(later, _first_from(early, theta, cell_start, base, end)),
                max(later, _first_from(early + math.pi, theta, cell_start, base, end)),
                end,
            )
            for run in range(3):
                left = cuts[run + 1] - cuts[run]
                step = 1 if (run == 1) != upper_half else -1
                q = cuts[run] if step == 1 else cuts[run + 1] - 1
                bound, per_log, accepted = 1.0, 0.0, False
                while left > 0:
                    # Any earlier bound still holds, so pay for a new one only after a miss.
                    if not accepted:
                        sine = half_sine(abs(theta1 - theta[q]))
                        closest = radial + angular * (sine * sine)
                        bound = probability(closest, scaled_radius, temperature)
                        per_log = 1 / math.log1p(-bound)
                    state += GOLDEN
                    jump = math.log(uniform(state)) * per_log
                    if not jump < left:
                        break
                    q += step * int(jump)
                    sine = half_sine(abs(theta1 - theta[q]))
                    separation = separation_at(u1, w1, u[q], w[q], sine * sine)
                    chance = probability(separation, scaled_radius, temperature)
                    state += GOLDEN
                    accepted = uniform(state) * bound <= chance
                    if accepted:
                        source[count], target[count] = min(node, order[q]), max(node, order[q])
                        count += 1
                    left -= int(jump) + 1
                    q += step
    return count, 0, stop
