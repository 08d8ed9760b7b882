"""A network, with the nodes and edges that were read for adding to it."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import SIDE, WordGraph
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

ADD, REPLACE, KEEP, QUERY = "add", "replace", "keep", "query"


def grown(old: WordGraph, more: WordGraph, *, stored_pairs: str, keeps_sides: bool) -> WordGraph:
    """What is new follows the old nodes and edges. `stored_pairs` is as in `_weights`."""
    position = {word: row for row, word in enumerate(old.words)}
    [new] = np.nonzero([word not in position for word in more.words])
    words = old.words + [more.words[node] for node in new]
    position |= {word: row for row, word in enumerate(words)}
    moved = np.array([position[word] for word in more.words], np.int32)
    ends = moved[np.array(more.ends)]
    ends = ends if old.is_directed else np.sort(ends, axis=0)
    before, keys = (a.astype(np.int64) * len(words) + b for a, b in (old.ends, ends))
    _, stored, again = np.intersect1d(before, keys, assume_unique=True, return_indices=True)
    weights, is_fresh = old.pmi.copy(), ~np.isin(np.arange(len(keys)), again)
    if len(stored) and (old.is_weighted or more.settings.get("weighted") or stored_pairs == ADD):
        is_all = len(stored) == old.edge_count
        weights[stored] = _weights(old.pmi[stored], more.pmi[again], stored_pairs, is_all)
    source, target = np.concatenate([old.ends, ends[:, is_fresh]], axis=1)

    def joined(own: list[Any] | None, other: list[Any] | None) -> list[Any]:
        return (own or [None] * len(old)) + [other and other[node] for node in new]

    # A few rows may seem to have two sides by chance.
    is_by_chance = "first_side" in more.settings and old.side_name != SIDE
    theirs = {x: each for x, each in more.attributes.items() if x != SIDE or not is_by_chance}
    names = sorted({*old.attributes, *theirs})
    whole = replace(
        old,
        words=words,
        labels=(old.labels or more.labels) and joined(old.labels, more.labels),
        attributes={name: joined(old.attributes.get(name), theirs.get(name)) for name in names},
        source=source,
        target=target,
        pmi=np.concatenate([weights, more.pmi[is_fresh]]),
    )
    if old.side_name and keeps_sides:
        _give_sides(whole, old, more, moved)
    return whole


def _weights(old: Floats, new: Floats, rule: str, is_all: bool) -> Floats:
    """Those of the pairs that are stored already: `add`, `replace`, `keep`, or else what is clear.

    Some rows of a file add up, as they would in one file. But the whole network again, or
    the rows of a `query`, may as well say what the weights now are.
    """
    if rule == KEEP or (rule != ADD and (is_all or rule) and (old == new).all()):
        return old
    if rule not in (ADD, REPLACE) and (is_all or rule):
        ways = (argument("stored_pairs", each) for each in (ADD, REPLACE))
        raise InputError(
            f"{len(old):,} of these pairs are stored already, and their weights differ. "
            "Pass {} if these are further amounts, or {} if they are the totals.".format(*ways)
        )
    fate = "replaced" if rule == REPLACE else "added up"
    progress.note(f"Pairs that were stored already have their weights {fate}: {len(old):,}.")
    return new if rule == REPLACE else old + new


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
    own = more.attributes.get(old.side_name) or [None] * len(more)
    for node, at in enumerate(moved.tolist()):
        if is_true[:, at].all() or part[at] == part[size + at]:
            raise InputError(
                f"{shown(more.words[node])} would lie on both sides, {shown(str(names[0]))} and "
                f"{shown(str(names[1]))}. Add only edges that join one to the other, or "
                f"give up the sides with {argument('bipartite', False)}."
            )
        if is_true[:, at].any():
            values[at] = names[int(is_true[1, at])]
        elif own[node] in names:
            values[at] = own[node]
        elif more.sides is not None:
            values[at] = names[int(more.sides[node])]
        else:
            raise InputError(
                f"Nothing says whether {shown(more.words[node])} is on the side "
                f"{shown(str(names[0]))} or {shown(str(names[1]))}. Keep each side to one column."
            )
