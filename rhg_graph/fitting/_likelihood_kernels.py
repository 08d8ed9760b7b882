"""The likelihood of an RHG, one node at a time.

With z = (d − R)/2T, a node's energy is Σ z over its neighbours plus Σ log(1 + e^−z) over all other
nodes. That is the negative log-likelihood of its pairs. An edge that is only partly there has that
`share` of its z. The second sum is taken over a tree of cells, as by Barnes and Hut (1986).

A place is a row: e^r, e^−r, then a unit direction. The tree is a list of nodes in preorder. The
cell of row i is the rows from i to `end[i]`, and i is the one nearest the origin. So hubs are met
singly, and what is left in a far cell is in the tail of p, where one point can stand for it.

These stay in one file, as numba's cache of a caller misses changes to a callee in another.
"""

import math
from typing import Any, NamedTuple, cast

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

# The columns of a place. Those of a cell and the rows of a list of sources begin alike.
GROWN, SHRUNK, AXES = 0, 1, 2
# From the end: how many nodes a source stands for; a cell's spread, extent and pull.
COUNT, SPREAD, EXTENT, PULL = -1, -2, -3, -4
BINS_PER_UNIT = 50
# Two factors of e^r must fit single precision, and doubles resolve angles of e^−36.
MAX_RADIUS = 36.0
_LANES = 8
_STEPS, _LEAPS = 8, 3
_SETTLING_HEAT = 0.2

single: Any = np.float32
# The kernels allocate nothing. Counting references to shared arrays would make threads contend.
kernel = compiled(error_model="numpy", fastmath=True, _nrt=False)


class Tree(NamedTuple):
    """`places[0]` is where the nodes were as the tree was built, and `places[1]` where they go."""

    places: Floats
    cells: Floats
    end: Integers
    node: Integers
    row: Integers
    start: Integers
    target: Integers
    share: Floats


class Law(NamedTuple):
    """p = 1/(1 + e^(slope·(d − radius))). Cells of less energy than `tolerance` stay closed."""

    radius: float
    slope: float
    tolerance: float


@kernel
def _uniform(state: Integers) -> float:
    """A linear congruential draw from (0, 1), with Knuth's constants."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (np.int64(state[0] >> np.uint64(12)) + 0.5) * 2.0**-52


@kernel
def _log(x: float) -> float:
    """log x to 1e-5. Unlike the library's, this and `_exp` vectorise."""
    power = np.int32(single(x).view(np.int32) - np.int32(0x3F3504F3)) >> np.int32(23)
    rest = np.int32(single(x).view(np.int32) - (power << np.int32(23))).view(single)
    t = (rest - single(1)) / (rest + single(1))
    series = single(2) + t * t * (single(2 / 3) + t * t * single(0.41))
    return single(np.int32(power)) * single(math.log(2)) + t * series


@kernel
def _exp(x: float) -> float:
    """e^x for x ≤ 0, to 1e-4 of itself."""
    x = max(x, single(-60))
    power = np.int32(x * single(1 / math.log(2)) - single(0.5))
    t = x - single(power) * single(math.log(2))
    series = single(1 / 2) + t * (single(0.1675) + t * single(1 / 24))
    scale = np.int32((power + np.int32(127)) << np.int32(23)).view(single)
    return scale * (single(1) + t * (single(1) + t * series))


@kernel
def build(places: Floats, node: Integers, end: Integers) -> None:
    """Reorder `places` and `node` into a tree. A cell is halved across its longest side."""
    size, width = places.shape
    end[0] = size
    for top in range(size):
        stop, inmost = end[top], top
        for i in range(top + 1, stop):
            if places[i, GROWN] < places[inmost, GROWN]:
                inmost = i
        _swap(places, node, top, inmost)
        if stop == top + 1:
            continue
        axis, longest, middle = AXES, -1.0, 0.0
        for k in range(AXES, width):
            least, most = 1.0, -1.0
            for i in range(top + 1, stop):
                least, most = min(least, places[i, k]), max(most, places[i, k])
            if most - least > longest:
                axis, longest, middle = k, most - least, (least + most) / 2
        low, high = top + 1, stop - 1
        while low <= high:
            if places[low, axis] < middle:
                low += 1
            elif places[high, axis] >= middle:
                high -= 1
            else:
                _swap(places, node, low, high)
        if low == top + 1 or low == stop:
            low = (top + stop + 2) // 2
        end[top + 1] = low
        if low < stop:
            end[low] = stop


@kernel
def _swap(places: Floats, node: Integers, i: int, j: int) -> None:
    node[i], node[j] = node[j], node[i]
    for k in range(places.shape[1]):
        places[i, k], places[j, k] = places[j, k], places[i, k]


@kernel
def summarise(places: Floats, end: Integers, law: Law, cells: Floats) -> None:
    """Give each cell the point that stands for it: the mean, by each node's mass e^(−slope·r).

    With the count that keeps the mass, the tail's sum and its derivative in T are right to first
    order. A cell's pull is the e^−r of one point with all the mass.
    """
    size, width = places.shape
    # Until the last loop, GROWN holds the mean radius and PULL the logarithm of the mass.
    for top in range(size - 1, -1, -1):
        r = math.log(places[top, GROWN])
        for k in range(AXES, width):
            cells[top, k] = places[top, k]
        mass, mean, spread, child = 1.0, r, 0.0, top + 1
        while child < end[top]:
            added = math.exp(cells[child, PULL] + law.slope * r)
            mass += added
            share, apart = added / mass, 0.0
            for k in range(AXES, width):
                step = cells[child, k] - cells[top, k]
                cells[top, k] += share * step
                apart += step * step
            spread += share * (cells[child, SPREAD] + (1 - share) * apart - spread)
            mean += share * (cells[child, GROWN] - mean)
            child = end[child]
        extent, child = math.sqrt(_apart(places, top, cells, top, width)), top + 1
        while child < end[top]:
            apart = _apart(cells, child, cells, top, width)
            extent = max(extent, math.sqrt(apart) + cells[child, EXTENT])
            child = end[child]
        cells[top, GROWN], cells[top, PULL] = mean, math.log(mass) - law.slope * r
        cells[top, SPREAD], cells[top, EXTENT] = spread, extent
    for top in range(size):
        mean, mass = cells[top, GROWN], cells[top, PULL]
        cells[top, GROWN] = math.exp(mean)
        cells[top, SHRUNK] = 1 / cells[top, GROWN]
        cells[top, COUNT] = math.exp(mass + law.slope * mean)
        cells[top, PULL] = math.exp(mass / law.slope)


@kernel
def _apart(first: Floats, i: int, second: Floats, j: int, width: int) -> float:
    """The squared chord between two rows' directions."""
    total = 0.0
    for k in range(AXES, width):
        total += (first[i, k] - second[j, k]) ** 2
    return total


@kernel
def _gather(
    tree: Tree, law: Law, me: int, low: int, high: int, spots: Floats, at: int, sources: Floats
) -> int:
    """List all nodes but `me` as seen from `spots[at]`: the near ones singly, the rest by cells.

    The rows from `low` to `high` are this thread's, and are read where they now are. Directions are
    listed as offsets from the spot, which single precision can hold. Returns the list's length.
    """
    places, cells, end = tree.places, tree.cells, tree.end
    width = places.shape[2]
    degree = tree.start[tree.node[me] + 1] - tree.start[tree.node[me]]
    # A cell is far if all its mass, at its nearest edge, would have less energy than the tolerance.
    margin = math.log(law.tolerance * math.sqrt(degree)) / law.slope
    limit = 4 * math.exp(law.radius - margin) * spots[at, SHRUNK]
    count = i = 0
    while i < len(end):
        if end[i] > i + 1:
            gap = math.sqrt(_apart(cells, i, spots, at, width)) - cells[i, EXTENT]
            if gap > 0 and gap * gap > limit * cells[i, PULL] and not i <= me < end[i]:
                sources[GROWN, count], sources[SHRUNK, count] = cells[i, GROWN], cells[i, SHRUNK]
                for k in range(AXES, width):
                    sources[k, count] = cells[i, k] - spots[at, k]
                sources[COUNT, count] = cells[i, COUNT]
                count += 1
                i = end[i]
                continue
        if i != me:
            _list(places, int(low <= i < high), i, spots, at, sources, count)
            count += 1
        i += 1
    return count


@kernel
def _neighbours(
    tree: Tree, me: int, low: int, high: int, spots: Floats, at: int, sources: Floats
) -> int:
    """List the neighbours of `me`, as `_gather` lists all nodes."""
    first, stop = tree.start[tree.node[me]], tree.start[tree.node[me] + 1]
    for link in range(first, stop):
        i = tree.row[tree.target[link]]
        _list(tree.places, int(low <= i < high), i, spots, at, sources, link - first)
        sources[COUNT, link - first] = tree.share[link]
    return stop - first


@compiled(error_model="numpy", _nrt=False, forceinline=True)
def _list(
    places: Floats, side: int, i: int, spots: Floats, at: int, sources: Floats, slot: int
) -> None:
    sources[GROWN, slot], sources[SHRUNK, slot] = places[side, i, GROWN], places[side, i, SHRUNK]
    for k in range(AXES, places.shape[2]):
        sources[k, slot] = places[side, i, k] - spots[at, k]
    sources[COUNT, slot] = 1


@kernel
def _distances(
    sources: Floats, count: int, spots: Floats, at: int, origin: int, out: Floats
) -> None:
    """From `spots[at]` to sources that were listed from `spots[origin]`.

    4 sinh²(d/2) = e^(r−r′) + e^(r′−r) − 2 + sinh r · sinh r′ · chord²
    """
    count = -(-count // _LANES) * _LANES
    for j in range(count):
        out[j] = 0
    for k in range(AXES, spots.shape[1]):
        offset = single(spots[at, k] - spots[origin, k])
        for j in range(count):
            step = sources[k, j] - offset
            out[j] += step * step
    grown, shrunk = single(spots[at, GROWN]), single(spots[at, SHRUNK])
    half_sinh = single((spots[at, GROWN] - spots[at, SHRUNK]) / 4)
    for j in range(count):
        radial = grown * sources[SHRUNK, j] + shrunk * sources[GROWN, j] - single(2)
        s = max(radial + half_sinh * (sources[GROWN, j] - sources[SHRUNK, j]) * out[j], single(0))
        near = min(s, single(1e4))
        out[j] = _log(single(1) + s + (np.sqrt(near * (near + single(4))) - near) / single(2))


@kernel
def _softplus(sources: Floats, count: int, distance: Floats, radius: float, slope: float) -> float:
    """Σ log(1 + e^(slope·(radius − d))) over the sources."""
    total, offset, rate = single(0), single(radius), single(slope)
    counts = len(sources) + COUNT
    padded = -(-count // _LANES) * _LANES
    for j in range(count, padded):
        sources[counts, j] = 0
    for j in range(padded):
        x = rate * (offset - distance[j])
        small = _exp(-abs(x))
        t = small / (small + single(2))
        rest = t * (single(2) + t * t * (single(0.664) + t * t * single(0.46)))
        total += sources[counts, j] * (max(x, single(0)) + rest)
    return total


@kernel
def _energy(
    law: Law, links: Floats, degree: int, sources: Floats, count: int,
    spots: Floats, at: int, origin: int, distance: Floats,
) -> float:  # fmt: skip
    _distances(links, degree, spots, at, origin, distance)
    length = 0.0
    for j in range(degree):
        length += links[COUNT, j] * (distance[j] - law.radius)
    _distances(sources, count, spots, at, origin, distance)
    crowding = _softplus(sources, count, distance, law.radius, law.slope)
    return law.slope * length + crowding


@kernel
def _step(spots: Floats, origin: int, to: int, turn: float, rise: float, state: Integers) -> None:
    """Set `spots[to]` about `turn` radians from `spots[origin]`, and `rise` further out."""
    width = spots.shape[1]
    along = norm = 0.0
    for k in range(AXES, width):
        spots[to, k] = _uniform(state) - 0.5
        along += spots[to, k] * spots[origin, k]
    for k in range(AXES, width):
        spots[to, k] -= along * spots[origin, k]
        norm += spots[to, k] ** 2
    scale, norm = turn / math.sqrt(norm + 1e-30), 0.0
    for k in range(AXES, width):
        spots[to, k] = spots[origin, k] + scale * spots[to, k]
        norm += spots[to, k] ** 2
    scale = 1 / math.sqrt(norm)
    for k in range(AXES, width):
        spots[to, k] *= scale
    grown = spots[origin, GROWN] * (2 + rise) / (2 - rise)
    spots[to, GROWN] = min(max(grown, 1.0), math.exp(MAX_RADIUS))
    spots[to, SHRUNK] = 1 / spots[to, GROWN]


@kernel
def _copy(source: Floats, i: int, target: Floats, j: int) -> None:
    for k in range(source.shape[1]):
        target[j, k] = source[i, k]


# The rows of `spots`. numba would compile a kernel again for each plain int that it is passed.
HERE, TRIAL, ORIGIN, ANCHOR = cast(list[int], np.arange(4))


@kernel
def _leap(
    tree: Tree, law: Law, me: int, low: int, high: int, spots: Floats, state: Integers
) -> None:
    """Set the trial spot within linking range of a random neighbour."""
    first, stop = tree.start[tree.node[me]], tree.start[tree.node[me] + 1]
    other = tree.row[tree.target[first + int(_uniform(state) * (stop - first))]]
    _copy(tree.places[int(low <= other < high)], other, spots, ANCHOR)
    reach = 2 * math.sqrt(math.exp(law.radius) * spots[HERE, SHRUNK] * spots[ANCHOR, SHRUNK])
    spots[ANCHOR, GROWN] = spots[HERE, GROWN]
    turn = min(reach, 2.0) * _uniform(state) ** 2
    _step(spots, ANCHOR, TRIAL, turn, 2 * _uniform(state) - 1, state)


@kernel
def _pull_of_leaves(tree: Tree, law: Law, me: int, distance: Floats) -> float:
    """The energy of the edges from `me` to nodes that have no other. `distance` is by edge."""
    first, total = tree.start[tree.node[me]], 0.0
    for link in range(first, tree.start[tree.node[me] + 1]):
        other = tree.target[link]
        if tree.start[other + 1] - tree.start[other] == 1:
            z = single(law.slope * (distance[link - first] - law.radius))
            total += tree.share[link] * (max(z, single(0)) + _log(single(1) + _exp(-abs(z))))
    return total


@kernel
def _prior(spots: Floats, at: int, usual: float, stiffness: float) -> float:
    return stiffness * (_log(single(spots[at, GROWN])) - usual) ** 2 / 2


@kernel
def sweep(
    tree: Tree, law: Law, low: int, high: int, heat: float, usual: Floats, stiffness: float,
    rim: float, state: Integers, spots: Floats, links: Floats, sources: Floats, distance: Floats,
) -> None:  # fmt: skip
    """Metropolis moves for the rows from `low` to `high`: small steps, then leaps."""
    for me in range(low, high):
        _copy(tree.places[1], me, spots, HERE)
        _copy(spots, HERE, spots, ORIGIN)
        mean = usual[tree.node[me]]
        degree = _neighbours(tree, me, low, high, spots, ORIGIN, links)
        count = _gather(tree, law, me, low, high, spots, ORIGIN, sources)
        now = _energy(law, links, degree, sources, count, spots, HERE, ORIGIN, distance)
        now += _prior(spots, HERE, mean, stiffness)
        # Steps stay within the range at which a typical node links, where the list is exact.
        reach = min(1.0, 2 * math.sqrt(math.exp(law.radius - rim) * spots[HERE, SHRUNK]))
        for attempt in range(_STEPS):
            size = _exp(single(-3 * _uniform(state))) / math.sqrt(degree)
            turn = 2 * reach * size if attempt % 3 else 0.0
            rise = 0.0 if attempt % 3 == 1 else min(1.0, 3 * size) * (2 * _uniform(state) - 1)
            _step(spots, HERE, TRIAL, turn, rise, state)
            then = _energy(law, links, degree, sources, count, spots, TRIAL, ORIGIN, distance)
            then += _prior(spots, TRIAL, mean, stiffness)
            if then < now - heat * _log(single(_uniform(state))):
                _copy(spots, TRIAL, spots, HERE)
                now = then
        # Leaves would pin their node. While they have time to follow it, a leap leaves them out.
        is_free = heat > _SETTLING_HEAT
        if is_free:
            _distances(links, degree, spots, HERE, ORIGIN, distance)
            now -= _pull_of_leaves(tree, law, me, distance)
        for _ in range(min(degree, _LEAPS)):
            _leap(tree, law, me, low, high, spots, state)
            _neighbours(tree, me, low, high, spots, TRIAL, links)
            _distances(links, degree, spots, TRIAL, TRIAL, distance)
            allowed = now - heat * _log(single(_uniform(state)))
            allowed += _pull_of_leaves(tree, law, me, distance) if is_free else 0.0
            allowed -= _prior(spots, TRIAL, mean, stiffness)
            # The edges alone rule out most leaps.
            if _softplus(links, degree, distance, law.radius, -law.slope) < allowed:
                count = _gather(tree, law, me, low, high, spots, TRIAL, sources)
                then = _energy(law, links, degree, sources, count, spots, TRIAL, TRIAL, distance)
                if then < allowed:
                    _copy(spots, TRIAL, spots, HERE)
                    break
        _copy(spots, HERE, tree.places[1], me)


@kernel
def tally(
    tree: Tree, law: Law, low: int, high: int, bins: Floats,
    spots: Floats, links: Floats, sources: Floats, distance: Floats,
) -> None:  # fmt: skip
    """Add the distances of the rows' edges to `bins[0]`, and of all their pairs to `bins[1]`."""
    for me in range(low, high):
        _copy(tree.places[0], me, spots, HERE)
        for kind in range(2):
            if kind:
                count = _gather(tree, law, me, low, low, spots, HERE, sources)
            else:
                count = _neighbours(tree, me, low, low, spots, HERE, sources)
            _distances(sources, count, spots, HERE, HERE, distance)
            for j in range(count):
                bins[kind, int(distance[j] * BINS_PER_UNIT + 0.5)] += sources[COUNT, j]
