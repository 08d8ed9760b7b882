"""Paths of two and three edges, each weighted by the `share` of the nodes that it passes through.

`reach` is zeros on entry and on return. While a source is at hand, row v holds the weight and the
number of its paths of two edges to v.
"""

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled


@compiled()
def _spread(
    start: Integers, target: Integers, share: Floats, source: int, reach: Floats, touched: Integers
) -> int:
    count = 0
    for link in range(start[source], start[source + 1]):
        middle = target[link]
        if share[middle] > 0:
            for onward in range(start[middle], start[middle + 1]):
                end = target[onward]
                touched[count] = end
                count += reach[end, 1] == 0
                reach[end, 0] += share[middle]
                reach[end, 1] += 1
    return count


@compiled()
def list_strong(
    start: Integers,
    target: Integers,
    share: Floats,
    sources: Integers,
    least: float,
    reach: Floats,
    touched: Integers,
    pairs: Integers,
) -> int:
    """Write the pairs whose paths of two edges weigh at least `least`, and return their number."""
    found = 0
    for source in sources:
        for place in range(_spread(start, target, share, source, reach, touched)):
            end = touched[place]
            if reach[end, 0] >= least:
                pairs[0, found], pairs[1, found] = source, end
                found += 1
            reach[end, 0] = reach[end, 1] = 0
    return found


@compiled()
def weigh_paths(
    start: Integers,
    target: Integers,
    share: Floats,
    first: Integers,
    second: Integers,
    reach: Floats,
    touched: Integers,
    paths: Floats,
) -> None:
    """Write each pair's paths: the weight and number of those of two edges, the weight of those of
    three, and the number of one. Pairs with the same `first` should be together.
    """
    count = 0
    for pair in range(len(first)):
        source, end = first[pair], second[pair]
        if pair == 0 or source != first[pair - 1]:
            count = _spread(start, target, share, source, reach, touched)
        three, direct = 0.0, 0
        for link in range(start[end], start[end + 1]):
            three += reach[target[link], 0] * share[target[link]]
            direct += target[link] == source
        paths[0, pair], paths[1, pair] = reach[end, 0], reach[end, 1]
        paths[2, pair], paths[3, pair] = three, direct
        if pair == len(first) - 1 or source != first[pair + 1]:
            for place in range(count):
                reach[touched[place], 0] = reach[touched[place], 1] = 0
