"""The order of a hierarchy's nodes, and its transitive closure."""

from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from rhg_graph import limits
from rhg_graph.arrays import Integers
from rhg_graph.corpus.word_graph import Hierarchy
from rhg_graph.errors import InputError
from rhg_graph.files.cells import shown
from rhg_graph.hyperbolic.fitted.links import Links, links_of

_LONGEST_CYCLE_SHOWN = 8
_BYTES_PER_LINK = 100


def deepest_parents(hierarchy: Hierarchy) -> tuple[Integers, Integers]:
    """Each node's deepest ancestor (−1 for a root), and its longest distance to a root."""
    links = links_of(hierarchy)
    below = _lists(links.reversed())
    waiting = links.degrees().tolist()
    parent, depth = [-1] * len(hierarchy), [0] * len(hierarchy)
    ready = [node for node, count in enumerate(waiting) if not count]
    for node in ready:
        for child in below[node]:
            waiting[child] -= 1
            if not waiting[child]:
                parent[child], depth[child] = node, depth[node] + 1
                ready.append(child)
    if len(ready) < len(hierarchy):
        raise InputError(
            f"The hierarchy has a cycle, {path_text(hierarchy.words, _cycle(links, waiting))}. "
            "Remove one of those edges."
        )
    return np.array(parent), np.array(depth)


def transitive_closure(hierarchy: Hierarchy) -> Hierarchy:
    """The hierarchy with an edge from each node to every ancestor, however remote."""
    _, depth = deepest_parents(hierarchy)
    above = _lists(links_of(hierarchy))
    ancestors: list[set[int]] = [set() for _ in above]
    total = checked = 0
    _check_room(int(depth.sum()))
    for node in np.argsort(depth).tolist():
        for parent in above[node]:
            if parent not in ancestors[node]:
                ancestors[node] |= ancestors[parent]
                ancestors[node].add(parent)
        total += len(ancestors[node])
        if total > 2 * checked:
            _check_room(checked := total)
    child = np.repeat(np.arange(len(above), dtype=np.int32), list(map(len, ancestors)))
    ancestor = np.fromiter(chain.from_iterable(map(sorted, ancestors)), np.int32, total)
    return replace(hierarchy, child=child, ancestor=ancestor)


def path_text(words: list[str], nodes: list[int]) -> str:
    names = [shown(words[node]) for node in nodes]
    if len(names) > _LONGEST_CYCLE_SHOWN:
        names[_LONGEST_CYCLE_SHOWN - 2 : -1] = ["…"]
    return " -> ".join(names)


def _check_room(links: int) -> None:
    job = f"A transitive closure of {links:,} edges or more"
    limits.check_memory(_BYTES_PER_LINK * links, job, "Fit without --closure.")


def _lists(links: Links) -> list[list[int]]:
    target = links.target.tolist()
    return [target[low:high] for low, high in pairwise(links.start.tolist())]


def _cycle(links: Links, waiting: list[int]) -> list[int]:
    """Every node that still waits has an ancestor that does too, so following them must loop."""
    above = _lists(links)
    node = next(node for node, count in enumerate(waiting) if count)
    walked: dict[int, int] = {}
    while node not in walked:
        walked[node] = len(walked)
        node = next(parent for parent in above[node] if waiting[parent])
    return [*list(walked)[walked[node] :], node]
