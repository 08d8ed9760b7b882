"""Sorted tables of counts, whose keys are pairs of words."""

import numpy as np

from rhg_graph.core import limits
from rhg_graph.core.arrays import Integers
from rhg_graph.corpus import _pair_kernels as kernels
from rhg_graph.corpus.options import fewer_pairs

KEY_BITS = 32

Table = tuple[Integers, Integers]


def counted(keys: Integers) -> Table:
    """The distinct keys, and how often each occurs. `keys` is sorted in place."""
    keys.sort()
    is_first = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:-1])
    starts = np.flatnonzero(is_first)
    return keys[starts[:-1]].astype(np.int64), np.diff(starts)


def merge(left: Table, right: Table) -> Table:
    most = len(left[0]) + len(right[0])
    if most > 1 << 22:
        job = f"Counting {most:,} distinct pairs"
        limits.check_memory(16 * most, job, fewer_pairs())
    keys, counts = np.empty(most, np.int64), np.empty(most, np.int64)
    length = kernels.merge(*left, *right, keys, counts)
    return keys[:length], counts[:length]
