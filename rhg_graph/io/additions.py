"""A network or a hierarchy, with the nodes and edges that were read for adding to it."""

from dataclasses import replace
from enum import Enum, auto
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import SIDE, Graph, Hierarchy, WordGraph
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.io.formats import StoredPairs
from rhg_graph.io.repeats import merged


class Origin(Enum):
    """Where further edges come from, which says what their weights mean unless the user does."""

    FILE = auto()
    SAME_FILE = auto()
    QUERY = auto()
    SAME_QUERY = auto()


def grown_hierarchy(old: Hierarchy, more: Hierarchy) -> Hierarchy:
    """What is new follows the old terms and links. An old term takes what `more` says of it."""
    union = _Union(old, more)
    child, ancestor = union.ends
    return replace(old, **union.nodes(more.attributes), child=child, ancestor=ancestor)


def grown(
    old: WordGraph, more: WordGraph, origin: Origin, rule: StoredPairs | None, *, keeps_sides: bool
) -> WordGraph:
    """What is new follows the old nodes and edges. An old node takes what `more` says of it."""
    if rule is StoredPairs.MIRROR and old.is_directed:
        raise InputError(
            "In a directed network, a pair's other way is an edge of its own. "
            f"Leave out {argument('stored_pairs', rule.value)}."
        )
    union, weights = _Union(old, more), old.pmi.copy()
    if len(union.stored):
        weights[union.stored] = _weights(old, more, union, origin, rule)
    for edge in np.flatnonzero(~np.isfinite(weights))[:1]:
        raise InputError(f"The weights of {_pair(old, edge)} overflow. Scale them down.")
    # A few rows may seem to have two sides by chance.
    is_by_chance = "first_side" in more.settings and old.side_name != SIDE
    theirs = {x: each for x, each in more.attributes.items() if x != SIDE or not is_by_chance}
    source, target = union.ends
    weights = np.concatenate([weights, more.pmi[union.is_fresh]])
    whole = replace(old, **union.nodes(theirs), source=source, target=target, pmi=weights)
    if old.side_name and keeps_sides:
        _give_sides(whole, old, more, union.moved)
    return whole


class _Union:
    """Node i of `more` is `moved[i]` among the `words`. Its edges `again` are the old `stored`."""

    def __init__(self, old: Graph, more: Graph) -> None:
        self._old, self._more = old, more
        self.words = [*dict.fromkeys(old.words + more.words)]
        position = {word: row for row, word in enumerate(self.words)}
        self.moved = np.array([position[word] for word in more.words], np.int32)
        ends = self.moved[np.array(more.ends)]
        ends = ends if old.is_directed else np.sort(ends, axis=0)
        before, keys = (a.astype(np.int64) * len(self.words) + b for a, b in (old.ends, ends))
        _, self.stored, self.again = np.intersect1d(before, keys, return_indices=True)
        self.is_fresh = ~np.isin(np.arange(len(keys)), self.again)
        self.ends = np.concatenate([old.ends, ends[:, self.is_fresh]], axis=1)

    def nodes(self, theirs: dict[str, list[Any]]) -> dict[str, Any]:
        """Each value that is given replaces an old node's, except its side."""
        old, more = self._old, self._more

        def joined(own: list[Any] | None, other: list[Any] | None, replaces: bool) -> list[Any]:
            values = [*(own or ()), *[None] * (len(self.words) - len(own or ()))]
            # A few postcodes may all look like numbers, where the whole column did not.
            is_text = {*map(type, values)} - {type(None)} == {str}
            for at, value in zip(self.moved.tolist(), other or (), strict=False):
                if value is not None and (replaces or at >= len(old)):
                    values[at] = str(value) if is_text and type(value) is int else value
            return values

        attributes = {
            x: joined(old.attributes.get(x), theirs.get(x), x != old.side_name)
            for x in sorted({*old.attributes, *theirs})
        }
        labels = (old.labels or more.labels) and joined(old.labels, more.labels, True)
        return {"words": self.words, "labels": labels, "attributes": attributes}


def _weights(
    old: WordGraph, more: WordGraph, union: _Union, origin: Origin, rule: StoredPairs | None
) -> Floats:
    """Those of the pairs that are stored already. Without a `rule`, it must be clear what is meant.

    Some rows of a file add up, as they would in one file, unless they may mirror the stored ones.
    But the whole network again, or the rows of a query, may as well say what the weights now are.
    """
    was, new = old.pmi[union.stored], more.pmi[union.again]
    if rule is None and origin is Origin.SAME_FILE:
        progress.note("These very edges were loaded before, so their weights do not count again.")
        return was
    rule = rule or (StoredPairs.REPLACE if origin is Origin.SAME_QUERY else None)
    may_be_totals = not rule and (len(was) == old.edge_count or origin is Origin.QUERY)
    if (may_be_totals or rule is StoredPairs.REPLACE) and (was == new).all():
        return was
    flags = {each.value: argument("stored_pairs", each.value) for each in StoredPairs}
    if may_be_totals:
        raise InputError(
            f"{len(was):,} of these pairs are stored already, and their weights differ. Pass "
            f"{flags['add']} if these are further amounts, or {flags['replace']} if they are the "
            "totals."
        )
    if rule is StoredPairs.REPLACE:
        progress.note(f"Pairs that were stored already have their weights replaced: {len(was):,}.")
        return new
    # One file would hold the stored rows, and then these, each either way round.
    is_turned = (
        np.full(len(was), rule is StoredPairs.MIRROR) if rule else _may_turn(old, more, union)
    )
    ends = np.array(old.ends)[:, union.stored]
    first, second = np.hstack([ends, np.where(is_turned, ends[::-1], ends)])
    both = merged(first, second, np.concatenate([was, new]), is_directed=old.is_directed)
    if both.mirrored and not rule:
        edge = union.stored[np.argmax(is_turned & np.isclose(was, new, 1e-6, 0))]
        raise InputError(
            f"The pair {_pair(old, edge)} is stored already with the same weight "
            f"({both.mirrored - len(both.uneven):,} in all). One file would count it once if it "
            "is listed the other way round, and else twice, but its order is not stored. "
            f"Pass {flags['mirror']} to count such pairs once, or {flags['add']} to add them up."
        )
    for edge in union.stored[both.uneven[:1]]:
        warn(
            f"The pair {_pair(old, edge)} is stored with another weight ({len(both.uneven):,} in "
            "all). Nearly all pairs agree, so the larger is kept."
        )
    for fate, count in {"added up": both.added, "counted once": both.mirrored}.items():
        if count:
            progress.note(f"Pairs that were stored already have their weights {fate}: {count:,}.")
    return both.weights[np.argsort(both.rows)]


def _may_turn(old: WordGraph, more: WordGraph, union: _Union) -> np.ndarray:
    """Which of the edges that come again may have had the other order. Direction or sides tell."""
    if old.is_directed or not old.side_name:
        return np.full(len(union.again), not old.is_directed)
    own, theirs = old.attributes[old.side_name], _told_sides(more, old.side_name)
    return np.array([theirs[x] != str(own[union.moved[x]]) for x in more.source[union.again]])


def _told_sides(more: WordGraph, side_name: str) -> list[str]:
    """Each node's side as text, by its attribute or else by its column."""
    own, by_column = (more.attributes.get(x) or [None] * len(more) for x in (side_name, SIDE))
    return [str(y if x is None else x) for x, y in zip(own, by_column, strict=True)]


def _pair(graph: WordGraph, edge: int) -> str:
    return " and ".join(shown(graph.words[end[edge]]) for end in graph.ends)


def _give_sides(whole: WordGraph, old: WordGraph, more: WordGraph, moved: Integers) -> None:
    """A new node lies across from its neighbours or, with no path to an old one, by its column."""
    assert old.sides is not None and old.side_name
    size, values = len(whole), whole.attributes[old.side_name]
    names = [values[node] for node in (old.sides.argmin(), old.sides.argmax())]
    # Row u stands for "u is on the first side", and row size + u for the other. Two rows share a
    # component if each follows from the other.
    olds, first = np.arange(len(old)), np.array([whole.source, whole.target + size])
    links = np.hstack([first, (first + size) % (2 * size)])
    facts = np.array([olds + size * old.sides, np.full(len(old), 2 * size)])
    rows, columns = np.hstack([links, facts])
    matrix = sparse.coo_array((np.ones(len(rows)), (rows, columns)), shape=(2 * size + 1,) * 2)
    part = connected_components(matrix, directed=False)[1]
    is_true = (part[:-1] == part[-1]).reshape(2, size)
    told, texts = _told_sides(more, old.side_name), [*map(str, names)]
    one, other = map(shown, texts)
    give_up = f"give up the sides with {argument('bipartite', False)}"
    for node, at in enumerate(moved.tolist()):
        if is_true[:, at].all() or part[at] == part[size + at]:
            raise InputError(
                f"{shown(more.words[node])} would lie on both sides, {one} and {other}. "
                f"Add only edges that join one to the other, or {give_up}."
            )
        if is_true[:, at].any():
            values[at] = names[int(is_true[1, at])]
        elif told[node] in texts:
            values[at] = names[texts.index(told[node])]
        elif more.sides is not None:
            values[at] = names[int(more.sides[node])]
        else:
            remedy = (
                "Keep each side to one column"
                if more.degrees()[node]
                else f"It has no edge, so say which under {shown(old.side_name)} in "
                f"{argument('nodes')}"
            )
            raise InputError(
                f"Nothing says whether {shown(more.words[node])} is on the side {one} or {other}. "
                f"{remedy}, or {give_up}."
            )
