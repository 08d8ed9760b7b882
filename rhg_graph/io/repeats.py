"""Rows that name the same pair become one edge, and their weights add up."""

from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Floats, Integers

# So many pairs that are listed both ways show what a file means by that.
_TELLING = 20
_MIRRORED_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Merged:
    """An edge's first row, and its weight. The edges are sorted by their ends.

    `added` counts the rows whose weights joined another's, `mirrored` the pairs that were listed
    both ways and count once, and `uneven` are the rows of those whose two weights differ.
    """

    rows: Integers
    weights: Floats
    added: int
    mirrored: int
    uneven: Integers


@np.errstate(over="ignore")  # The callers name the pair.
def merged(first: Integers, second: Integers, weights: Floats, *, is_directed: bool) -> Merged:
    """Loops are dropped. Without direction, a pair's two ways add up unless they are equal.

    A large file speaks for all its pairs. If most differ, as payments do, the few equal ones are
    chance, and add up too. If nearly all are equal, the file is a mirror, and the larger is kept.
    """
    rows = np.flatnonzero(first != second)
    is_back = (first[rows] > second[rows]) & (not is_directed)
    low, high = np.where(is_back, [second[rows], first[rows]], [first[rows], second[rows]])
    keys = low.astype(np.int64) << 32 | high
    order = np.argsort(keys, kind="stable")
    rows, is_back, is_first = rows[order], is_back[order], np.diff(keys[order], prepend=-1) != 0
    if is_first.all():
        return Merged(rows, weights[rows], 0, 0, rows[:0])
    way, size = 2 * (np.cumsum(is_first) - 1) + is_back, 2 * int(is_first.sum())
    counts, totals = (np.bincount(way, x, size).reshape(-1, 2).T for x in (None, weights[rows]))
    is_both = counts.all(axis=0)
    is_equal = is_mirror = (counts[0] == counts[1]) & np.isclose(totals[0], totals[1], 1e-6, 0)
    if is_both.sum() >= _TELLING:
        share = is_equal.sum() / is_both.sum()
        is_mirror = is_both if share >= _MIRRORED_SHARE else is_equal & (share >= 0.5)
    added = np.where(is_mirror, counts.max(axis=0), counts.sum(axis=0)) - 1
    sums, rows = np.where(is_mirror, totals.max(axis=0), totals.sum(axis=0)), rows[is_first]
    return Merged(rows, sums, int(added.sum()), int(is_mirror.sum()), rows[is_mirror & ~is_equal])
