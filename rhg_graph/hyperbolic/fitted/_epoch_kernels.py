"""Choosing the links and the negatives of each step."""

import numpy as np

from rhg_graph.arrays import Floats, Integers
from rhg_graph.hyperbolic.fitted._step_kernels import kernel, step

# The most links in one step. They share its negatives.
GROUP = 16


@kernel
def visit(
    points: Floats,
    start: Integers,
    target: Integers,
    weight: Floats,
    below_start: Integers,
    below: Integers,
    rivals: Integers,
    nodes: Integers,
    rates: Floats,
    negatives: int,
    mode: int,
    state: np.uint64,
    others: Integers,
    work: Floats,
    seen: Integers,
) -> tuple[float, float]:
    """One step for each of `nodes`. Returns the mean loss of a link, and the mean step length.

    `below` lists the nodes that link to each node. Row u of `rivals` remembers the closest
    negatives that u has met; with no columns, negatives are drawn uniformly and forgotten.
    """
    kept = rivals.shape[1]
    loss = travelled = links = 0.0
    for turn in range(len(nodes)):
        node = nodes[turn]
        first, degree = start[node], start[node + 1] - start[node]
        seen[node] = turn
        count = linked = min(degree, GROUP)
        for j in range(linked):
            edge = first + j
            if degree > GROUP:
                state, offset = _draw(state, degree)
                edge = first + (j * degree + offset) // GROUP
            others[j], work[0, j] = target[edge], weight[edge]
            seen[target[edge]] = turn
        for j in range(kept):
            if rivals[node, j] >= 0:
                others[count] = rivals[node, j]
                seen[others[count]] = turn
                count += 1
        known = count
        for j in range(negatives):
            # Most random nodes are already far away. Those worth pushing are popular, or are a
            # rival, an ancestor or a descendant of something nearby.
            state, other = _draw(state, len(points))
            way = (j + turn) % 5 if kept else 0
            if way:
                state, pick = _draw(state, known)
                via = others[pick]
                if way == 1:
                    state, edge = _draw(state, len(target))
                    other = target[edge]
                elif way == 2:
                    state, slot = _draw(state, kept)
                    other = rivals[via, slot]
                else:
                    if below_start[via + 1] > below_start[via]:
                        state, slot = _draw(state, below_start[via + 1] - below_start[via])
                        via = other = below[below_start[via] + slot]
                    if way == 4 and start[via + 1] > start[via]:
                        state, slot = _draw(state, start[via + 1] - start[via])
                        other = target[start[via] + slot]
            if other < 0 or seen[other] == turn:
                continue
            seen[other] = turn
            if degree <= GROUP or not _contains(target, first, degree, other):
                others[count] = other
                count += 1
        cost, length = step(points, node, others, linked, count, rates[turn], mode, work)
        loss += cost
        travelled += length
        links += linked
        if kept:
            _keep_closest(others, work, linked, min(count, linked + kept), count)
            for j in range(min(count - linked, kept)):
                rivals[node, j] = others[linked + j]
    return loss / links, travelled / len(nodes)


@kernel
def _keep_closest(others: Integers, work: Floats, low: int, high: int, count: int) -> None:
    """Fill `others[low:high]` with the closest of `others[low:count]`, by e^(−d) in `work[1]`."""
    farthest = -1
    for j in range(high, count):
        if farthest < 0:
            farthest = low
            for k in range(low, high):
                if work[1, k] < work[1, farthest]:
                    farthest = k
        if work[1, j] > work[1, farthest]:
            others[farthest], work[1, farthest] = others[j], work[1, j]
            farthest = -1


@kernel
def _contains(ascending: Integers, low: int, span: int, value: int) -> bool:
    while span > 1:
        half = span >> 1
        low += half * (ascending[low + half] <= value)
        span -= half
    return ascending[low] == value


@kernel
def _draw(state: np.uint64, bound: int) -> tuple[np.uint64, int]:
    """The next state of Knuth's 64-bit congruential generator, and a number in 0 … bound − 1."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, int(np.int64((state >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32)))
