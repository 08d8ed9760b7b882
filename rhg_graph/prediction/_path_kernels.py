"""Sums over the short paths between two nodes. A path weighs the product of its steps.

`reach` is zeros on entry and on return. While a source is at hand, row v holds the weight and the
number of its paths of two edges to v.
"""

from typing import NamedTuple

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

LAYERS = 4


class Steps(NamedTuple):
    """Node u may step to `target[start[u]:start[u + 1]]`, and each such step has a `weight`."""

    start: Integers
    target: Integers
    weight: Floats


@compiled()
def _spread(out: Steps, on: Steps, source: int, reach: Floats, touched: Integers) -> int:
    count = 0
    for link in range(out.start[source], out.start[source + 1]):
        middle, weight = out.target[link], out.weight[link]
        if weight > 0:
            for onward in range(on.start[middle], on.start[middle + 1]):
                end = on.target[onward]
                touched[count] = end
                count += reach[end, 1] == 0
                reach[end, 0] += weight * on.weight[onward]
                reach[end, 1] += 1
    return count


@compiled()
def list_strong(
    out: Steps,
    on: Steps,
    sources: Integers,
    least: float,
    reach: Floats,
    touched: Integers,
    pairs: Integers,
) -> int:
    """Write the pairs whose paths of two edges weigh at least `least`, and return their number."""
    found = 0
    for source in sources:
        for place in range(_spread(out, on, source, reach, touched)):
            end = touched[place]
            if reach[end, 0] >= least:
                pairs[0, found], pairs[1, found] = source, end
                found += 1
            reach[end, 0] = reach[end, 1] = 0
    return found


@compiled()
def weigh_paths(
    out: Steps,
    on: Steps,
    back: Steps,
    first: Integers,
    second: Integers,
    reach: Floats,
    touched: Integers,
    paths: Floats,
) -> None:
    """Write each pair's paths: the weight and number of those of two edges, the weight of those of
    three, and the number of one. `back` leads from a path's end. Pairs with the same `first`
    should be together.
    """
    count = 0
    for pair in range(len(first)):
        source, end = first[pair], second[pair]
        if pair == 0 or source != first[pair - 1]:
            count = _spread(out, on, source, reach, touched)
        three, direct = 0.0, 0
        for link in range(back.start[end], back.start[end + 1]):
            three += reach[back.target[link], 0] * back.weight[link]
            direct += back.target[link] == source
        paths[0, pair], paths[1, pair] = reach[end, 0], reach[end, 1]
        paths[2, pair], paths[3, pair] = three, direct
        if pair == len(first) - 1 or source != first[pair + 1]:
            for place in range(count):
                reach[touched[place], 0] = reach[touched[place], 1] = 0


@compiled(fastmath=True)
def sum_over_links(
    start: Integers,
    target: Integers,
    table: Floats,
    nodes: Integers,
    columns: Integers,
    is_by_column: bool,
    sums: Floats,
) -> None:
    """Add `table[t, column]` to each pair's row of `sums`, for every link t of its node.

    A column of −1 adds nothing. The table is symmetric, so it can be read along its rows whether
    like nodes or like columns are together.
    """
    for pair in range(len(nodes)):
        node, column = nodes[pair], columns[pair]
        for link in range(start[node], start[node + 1] if column >= 0 else 0):
            i, j = column, np.int64(target[link])
            i, j = (i, j) if is_by_column else (j, i)
            for k in range(LAYERS):
                sums[pair, k] += table[i, j, k]
