"""Greedy routes, and the shortest paths that they are compared with."""

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

FAILED = -1


@compiled(error_model="numpy")
def route_pairs(
    rows: Floats,
    goals: Floats,
    start: Integers,
    target: Integers,
    pairs: Integers,
    budget: int,
    visited: Integers,
    hops: Integers,
) -> None:
    """Write each pair's greedy hops, or FAILED, until `budget` links have been looked at.

    `rows` are where links start and `goals` where they end, in the upper half-space. `visited`
    comes zeroed, one entry a node.
    """
    dim = rows.shape[1]
    for pair in range(len(pairs)):
        node, goal, length = pairs[pair, 0], pairs[pair, 1], 0
        while node != goal and visited[node] != pair + 1:
            visited[node] = pair + 1
            best, least = node, np.inf
            for link in range(start[node], start[node + 1]):
                other = target[link]
                if other == goal:
                    best = other
                    break
                key = 0.0
                for k in range(dim):
                    key += (rows[other, k] - goals[goal, k]) ** 2
                key /= rows[other, dim - 1]
                if key < least and start[other + 1] > start[other]:
                    best, least = other, key
            budget -= start[node + 1] - start[node]
            node, length = best, length + 1
        hops[pair] = length if node == goal else FAILED
        if budget < 0:
            return


@compiled()
def shortest_hops(
    starts: tuple[Integers, Integers],
    targets: tuple[Integers, Integers],
    pairs: Integers,
    budget: int,
    seen: Integers,
    queues: Integers,
    hops: Integers,
) -> None:
    """Lower each of `hops`, a bound on a path's length, to the shortest, within `budget` links.

    The links are given forwards and backwards. The search is breadth first from both ends, and
    widens the side with fewer links to follow. Pairs that the budget does not reach get 0, and
    those without a path FAILED. `seen` comes zeroed; `queues` has two rows.
    """
    low, high, cost = np.empty(2, np.int64), np.empty(2, np.int64), np.empty(2, np.int64)
    for pair in range(len(pairs)):
        if budget < 0:
            hops[pair] = 0
            continue
        for side in range(2):
            node, start = pairs[pair, side], starts[side]
            queues[side, 0], seen[node] = node, 2 * pair + 1 + side
            low[side], high[side], cost[side] = 0, 1, start[node + 1] - start[node]
        length = 1
        while length < hops[pair]:
            side = 0 if cost[0] <= cost[1] else 1
            own, opposite, end = 2 * pair + 1 + side, 2 * pair + 2 - side, high[side]
            start, target = starts[side], targets[side]
            if not cost[side]:
                hops[pair] = FAILED
            budget -= cost[side]
            cost[side] = 0
            for place in range(low[side], end):
                node = queues[side, place]
                for link in range(start[node], start[node + 1]):
                    other = target[link]
                    if seen[other] == opposite:
                        hops[pair] = length
                    elif seen[other] != own:
                        seen[other], queues[side, high[side]] = own, other
                        high[side] += 1
                        cost[side] += start[other + 1] - start[other]
                if hops[pair] == length:
                    break
            low[side], length = end, length + 1
