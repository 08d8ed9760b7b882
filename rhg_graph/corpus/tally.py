"""The pairs in a stretch of tokens. Neighbouring stretches join exactly, wherever they were cut."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from rhg_graph import limits
from rhg_graph.arrays import Integers
from rhg_graph.corpus import _pair_kernels as kernels
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.options import CorpusOptions, distance_weights

KEY_BITS = 32
_SHORT_KEY_BITS = 16

Table = tuple[Integers, Integers]


@dataclass(frozen=True, eq=False, kw_only=True)
class Tally:
    """Words i <= j met `counts[e]` times, where `keys[e]` = i·2³² + j, in ascending order.

    `head` and `tail` are the stretch's first and last `window` tokens: all that a neighbour sees.
    """

    keys: Integers
    counts: Integers
    head: Integers
    tail: Integers


def tally(tokens: Integers, options: CorpusOptions) -> Tally:
    keys, counts = _count(tokens, options)
    head, tail = tokens[: options.window].copy(), tokens[-options.window :].copy()
    return Tally(keys=keys, counts=counts, head=head, tail=tail)


def join(left: Tally, right: Tally, options: CorpusOptions) -> Tally:
    """The tally of one stretch followed by another."""
    # The pairs across the border are those that a line break there would remove.
    together = _count(np.concatenate([left.tail, right.head]), options)
    apart = _count(np.concatenate([left.tail, [BREAK], right.head], dtype=np.int32), options)
    border_keys, border_counts = _merge(together, (apart[0], -apart[1]))
    keys, counts = _merge((left.keys, left.counts), (right.keys, right.counts))
    places = np.searchsorted(keys, border_keys)
    known = places < len(keys)
    known[known] = keys[places[known]] == border_keys[known]
    counts[places[known]] += border_counts[known]
    if not known.all():
        keys, counts = _merge((keys, counts), (border_keys[~known], border_counts[~known]))
    return Tally(
        keys=keys,
        counts=counts,
        head=np.concatenate([left.head, right.head])[: options.window],
        tail=np.concatenate([left.tail, right.tail])[-options.window :],
    )


def join_all(tallies: Iterable[Tally], options: CorpusOptions) -> Tally:
    """Join stretches in order, like with like in size, so that a key is moved O(log) times."""
    stack = [tally(np.empty(0, np.int32), options)]
    for latest in tallies:
        while stack and len(stack[-1].keys) <= 2 * len(latest.keys):
            latest = join(stack.pop(), latest, options)
        stack.append(latest)
    latest = stack.pop()
    while stack:
        latest = join(stack.pop(), latest, options)
    return latest


def _count(tokens: Integers, options: CorpusOptions) -> Table:
    if options.weighting == "flat":
        return _count_at(tokens, 1, options.window, weight=1)
    weights = enumerate(distance_weights(options), start=1)
    return reduce(_merge, (_count_at(tokens, d, d, weight=weight) for d, weight in weights))


def _count_at(tokens: Integers, nearest: int, farthest: int, *, weight: int) -> Table:
    # Sorting is most of the work, and 32-bit keys sort twice as fast.
    short = tokens.max(initial=0) < 1 << _SHORT_KEY_BITS
    bits, dtype = (_SHORT_KEY_BITS, np.uint32) if short else (KEY_BITS, np.int64)
    keys: Integers = np.empty(len(tokens) * (farthest - nearest + 1), dtype)
    keys = keys[: kernels.pair_keys(tokens, nearest, farthest, bits, keys)]
    keys.sort()
    is_first = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:-1])
    starts = np.flatnonzero(is_first)
    distinct = keys[starts[:-1]].astype(np.int64)
    if short:
        distinct = (distinct >> bits << KEY_BITS) | (distinct & (1 << bits) - 1)
    return distinct, weight * np.diff(starts)


def _merge(left: Table, right: Table) -> Table:
    most = len(left[0]) + len(right[0])
    if most > 1 << 22:
        job = f"Counting {most:,} distinct pairs"
        limits.check_memory(16 * most, job, "Raise --min-count, or narrow --window.")
    keys, counts = np.empty(most, np.int64), np.empty(most, np.int64)
    length = kernels.merge(*left, *right, keys, counts)
    return keys[:length], counts[:length]
