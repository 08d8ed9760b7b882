"""The likelihood of an RHG, one node at a time.

With z = (d − R)/2T, a node's energy is Σ z over its neighbours plus Σ log(1 + e^−z) over all other
nodes. That is the negative log-likelihood of its pairs. An edge that is only partly there has that
`share` of its z. The second sum is taken over a tree of cells, as by Barnes and Hut (1986). An
edge's weight adds the energy that `weights.py` describes.

Where links lead one way, a node has two roles, as their start and as their end. The two share a
direction, and each has a radius. A role meets only the other role of the other nodes, and one
without any link is absent. That covers two sides too: each node then has just one role.

A place is a row: e^r, e^−r or 0 if it is absent, then a unit direction. The tree is a list of nodes
in preorder. The cell of row i is the rows from i to `end[i]`, and i is the one nearest the origin.
So hubs are met singly, and what is left in a far cell is in the tail of p, where one point can
stand for it.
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
# A weight counts for more than its likelihood, since all of a node's unlinked pairs pull against
# it. More would shorten strong links further, and cost neighbours.
_EMPHASIS = 1.75

single: Any = np.float32
# The kernels allocate nothing. Counting references to shared arrays would make threads contend.
kernel = compiled(error_model="numpy", fastmath=True, _nrt=False)


class Tree(NamedTuple):
    """What one role sees: the other role's places and cells, and its own links.

    `places[0]` is where the nodes were as the tree was built, and `places[1]` where they go.
    `bounds` has no columns unless the links have weights.
    """

    places: Floats
    cells: Floats
    end: Integers
    node: Integers
    row: Integers
    start: Integers
    target: Integers
    share: Floats
    bounds: Floats


class Law(NamedTuple):
    """p = 1/(1 + e^(slope·(d − radius))). Cells of less energy than `tolerance` stay closed.

    The rest is the law of the weights.
    """

    radius: float
    slope: float
    tolerance: float = 0.05
    decay: float = 0.0
    level: float = 0.0
    scale: float = 1.0


class Nodes(NamedTuple):
    """The prior of each role's radii, which nodes may move, and which of those are leaves."""

    usual: Floats
    stiffness: float
    rim: float
    is_free: np.ndarray
    is_leaf: np.ndarray


class Scratch(NamedTuple):
    """Each but `distance` has an entry for each role. `listed` is the length of its `sources`."""

    spots: Floats
    links: Floats
    sources: Floats
    listed: Integers
    distance: Floats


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
    order. A cell's pull is the e^−r of one point with all the mass. An empty one's extent is −1.
    """
    size, width = places.shape
    # Until the last loop, GROWN holds the mean radius and PULL the logarithm of the mass.
    for top in range(size - 1, -1, -1):
        r = math.log(places[top, GROWN])
        for k in range(AXES, width):
            cells[top, k] = places[top, k]
        is_present = places[top, SHRUNK] > 0
        mass, mean, spread, child = 1.0 * is_present, r, 0.0, top + 1
        while child < end[top]:
            if cells[child, EXTENT] < 0:
                child = end[child]
                continue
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
        extent = math.sqrt(_apart(places, top, cells, top, width)) if is_present else -1.0
        child = top + 1
        while child < end[top]:
            if cells[child, EXTENT] >= 0:
                apart = _apart(cells, child, cells, top, width)
                extent = max(extent, math.sqrt(apart) + cells[child, EXTENT])
            child = end[child]
        cells[top, GROWN], cells[top, PULL] = mean, math.log(mass or 1.0) - law.slope * r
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
def _degree(tree: Tree, me: int) -> int:
    return tree.start[tree.node[me] + 1] - tree.start[tree.node[me]]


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
    degree = _degree(tree, me)
    # A cell is far if all its mass, at its nearest edge, would have less energy than the tolerance.
    margin = math.log(law.tolerance * math.sqrt(degree)) / law.slope
    limit = 4 * math.exp(law.radius - margin) * spots[at, SHRUNK]
    count = i = 0
    while i < len(end):
        if end[i] > i + 1:
            if cells[i, EXTENT] < 0:
                i = end[i]
                continue
            gap = math.sqrt(_apart(cells, i, spots, at, width)) - cells[i, EXTENT]
            if gap > 0 and gap * gap > limit * cells[i, PULL] and not i <= me < end[i]:
                sources[GROWN, count], sources[SHRUNK, count] = cells[i, GROWN], cells[i, SHRUNK]
                for k in range(AXES, width):
                    sources[k, count] = cells[i, k] - spots[at, k]
                sources[COUNT, count] = cells[i, COUNT]
                count += 1
                i = end[i]
                continue
        if i != me and places[0, i, SHRUNK] > 0:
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


@compiled(error_model="numpy", fastmath=True, _nrt=False, forceinline=True)
def _softplus(x: float) -> float:
    """log(1 + e^x)"""
    small = _exp(-abs(x))
    t = small / (small + single(2))
    return max(x, single(0)) + t * (single(2) + t * t * (single(0.664) + t * t * single(0.46)))


@kernel
def _crowding(sources: Floats, count: int, distance: Floats, radius: float, slope: float) -> float:
    """Σ log(1 + e^(slope·(radius − d))) over the sources."""
    total, offset, rate = single(0), single(radius), single(slope)
    counts = len(sources) + COUNT
    padded = -(-count // _LANES) * _LANES
    for j in range(count, padded):
        sources[counts, j] = 0
    for j in range(padded):
        total += sources[counts, j] * _softplus(rate * (offset - distance[j]))
    return total


@kernel
def _misfit(tree: Tree, law: Law, first: int, stop: int, distance: Floats) -> float:
    """The energy of the weights of the links from `first` to `stop`, whose lengths are given."""
    lower, upper = tree.bounds[0][first:stop], tree.bounds[1][first:stop]
    total, decay, level, scale = single(0), single(law.decay), single(law.level), single(law.scale)
    for j in range(len(lower)):
        expected = level - decay * distance[j]
        total += _softplus(scale * lower[j] - expected) + _softplus(expected - scale * upper[j])
    return _EMPHASIS * total


@kernel
def _energy(tree: Tree, law: Law, me: int, work: Scratch, role: int, at: int, origin: int) -> float:
    """Of a role at `spots[at]`, whose links and sources were listed from `spots[origin]`."""
    spots, links, sources = work.spots[role], work.links[role], work.sources[role]
    first, degree, distance = tree.start[tree.node[me]], _degree(tree, me), work.distance
    _distances(links, degree, spots, at, origin, distance)
    length = 0.0
    for j in range(degree):
        length += links[COUNT, j] * (distance[j] - law.radius)
    misfit = _misfit(tree, law, first, first + degree, distance)
    _distances(sources, work.listed[role], spots, at, origin, distance)
    crowding = _crowding(sources, work.listed[role], distance, law.radius, law.slope)
    return law.slope * length + crowding + misfit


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
    _lift(spots, origin, to, rise)


@kernel
def _lift(spots: Floats, origin: int, to: int, rise: float) -> None:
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
    tree: Tree, law: Law, link: int, low: int, high: int, spots: Floats, state: Integers
) -> None:
    """Set the trial spot within linking range of a neighbour."""
    other = tree.row[tree.target[link]]
    _copy(tree.places[int(low <= other < high)], other, spots, ANCHOR)
    reach = 2 * math.sqrt(math.exp(law.radius) * spots[HERE, SHRUNK] * spots[ANCHOR, SHRUNK])
    spots[ANCHOR, GROWN] = spots[HERE, GROWN]
    turn = min(reach, 2.0) * _uniform(state) ** 2
    _step(spots, ANCHOR, TRIAL, turn, 2 * _uniform(state) - 1, state)


@kernel
def _follow(spots: Floats, leader: int, rise: float) -> None:
    """Give the other role's trial spot the direction of the leader's."""
    _copy(spots[leader], TRIAL, spots[1 - leader], TRIAL)
    _lift(spots[1 - leader], HERE, TRIAL, rise)


@kernel
def _pull_of_leaves(tree: Tree, law: Law, me: int, nodes: Nodes, distance: Floats) -> float:
    """The energy of the edges from `me` to nodes that have no other. `distance` is by edge."""
    first, total = tree.start[tree.node[me]], 0.0
    for link in range(first, first + _degree(tree, me)):
        if nodes.is_leaf[tree.target[link]]:
            z = single(law.slope * (distance[link - first] - law.radius))
            total += tree.share[link] * _softplus(z)
            total += _misfit(tree, law, link, link + 1, distance[link - first :])
    return total


@kernel
def _prior(nodes: Nodes, node: int, spots: Floats, role: int, at: int) -> float:
    r = _log(single(spots[role, at, GROWN]))
    return nodes.stiffness * (r - nodes.usual[role, node]) ** 2 / 2


@kernel
def sweep(
    trees: tuple[Tree, Tree], law: Law, nodes: Nodes, low: int, high: int, heat: float,
    state: Integers, work: Scratch,
) -> None:  # fmt: skip
    """Metropolis moves for the rows from `low` to `high`: small steps, then leaps.

    Without direction there is one role, and the two trees are the same.
    """
    spots, links, sources, listed, distance = work
    for me in range(low, high):
        node = trees[0].node[me]
        if not nodes.is_free[node]:
            continue
        # The node's roles are those from `first` up to `stop`.
        first = int(_degree(trees[0], me) == 0)
        stop = 1 + int(len(spots) == 2 and _degree(trees[1], me) > 0)
        now, degree, shrunk = 0.0, 0, 0.0
        for role in range(first, stop):
            tree, own = trees[role], spots[role]
            _copy(trees[1 - role].places[1], me, own, HERE)
            _copy(own, HERE, own, ORIGIN)
            degree += _neighbours(tree, me, low, high, own, ORIGIN, links[role])
            listed[role] = _gather(tree, law, me, low, high, own, ORIGIN, sources[role])
            now += _energy(tree, law, me, work, role, HERE, ORIGIN)
            now += _prior(nodes, node, spots, role, HERE)
            shrunk = max(shrunk, own[HERE, SHRUNK])
        # Steps stay within the range at which a typical node links, where the list is exact.
        reach = min(1.0, 2 * math.sqrt(math.exp(law.radius - nodes.rim) * shrunk))
        for attempt in range(_STEPS):
            size = _exp(single(-3 * _uniform(state))) / math.sqrt(degree)
            turn, then = 2 * reach * size if attempt % 3 else 0.0, 0.0
            for role in range(first, stop):
                most = min(1.0, 3 * size * math.sqrt(degree / _degree(trees[role], me)))
                rise = 0.0 if attempt % 3 == 1 else most * (2 * _uniform(state) - 1)
                if role == first:
                    _step(spots[role], HERE, TRIAL, turn, rise, state)
                else:
                    _follow(spots, first, rise)
                then += _energy(trees[role], law, me, work, role, TRIAL, ORIGIN)
                then += _prior(nodes, node, spots, role, TRIAL)
            if then < now - heat * _log(single(_uniform(state))):
                for role in range(first, stop):
                    _copy(spots[role], TRIAL, spots[role], HERE)
                now = then
        # Leaves would pin their node. While they have time to follow it, a leap leaves them out.
        is_early = heat > _SETTLING_HEAT
        for role in range(first, stop if is_early else first):
            _distances(links[role], _degree(trees[role], me), spots[role], HERE, ORIGIN, distance)
            now -= _pull_of_leaves(trees[role], law, me, nodes, distance)
        for _ in range(min(degree, _LEAPS)):
            link, leader = int(_uniform(state) * degree), first
            if link >= _degree(trees[first], me):
                link, leader = link - _degree(trees[first], me), first + 1
            link += trees[leader].start[node]
            _leap(trees[leader], law, link, low, high, spots[leader], state)
            if stop - first == 2:
                _follow(spots, leader, 0.0)
            allowed, least = now - heat * _log(single(_uniform(state))), 0.0
            for role in range(first, stop):
                tree, own = trees[role], spots[role]
                count = _neighbours(tree, me, low, high, own, TRIAL, links[role])
                _distances(links[role], count, own, TRIAL, TRIAL, distance)
                allowed += _pull_of_leaves(tree, law, me, nodes, distance) if is_early else 0.0
                allowed -= _prior(nodes, node, spots, role, TRIAL)
                least += _crowding(links[role], count, distance, law.radius, -law.slope)
                least += _misfit(tree, law, tree.start[node], tree.start[node + 1], distance)
            # The edges alone rule out most leaps.
            if least >= allowed:
                continue
            for role in range(first, stop):
                tree = trees[role]
                listed[role] = _gather(tree, law, me, low, high, spots[role], TRIAL, sources[role])
                allowed -= _energy(tree, law, me, work, role, TRIAL, TRIAL)
            if allowed > 0:
                for role in range(first, stop):
                    _copy(spots[role], TRIAL, spots[role], HERE)
                break
        for role in range(first, stop):
            _copy(spots[role], HERE, trees[1 - role].places[1], me)


@kernel
def tally(
    tree: Tree, own: Floats, law: Law, low: int, high: int, bins: Floats, work: Scratch
) -> None:
    """Add the distances of the rows' links to `bins[0]`, and of all their pairs to `bins[1]`."""
    spots, sources, distance = work.spots[0], work.sources[0], work.distance
    for me in range(low, high):
        _copy(own, me, spots, HERE)
        for kind in range(2 * (_degree(tree, me) > 0)):
            if kind:
                count = _gather(tree, law, me, low, low, spots, HERE, sources)
            else:
                count = _neighbours(tree, me, low, low, spots, HERE, sources)
            _distances(sources, count, spots, HERE, HERE, distance)
            for j in range(count):
                bins[kind, int(distance[j] * BINS_PER_UNIT + 0.5)] += sources[COUNT, j]
