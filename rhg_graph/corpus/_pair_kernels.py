"""Pairs of words i and j as the keys i·2^bits + j, which sort by i and then by j."""

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.linalg.compiling import compiled


@compiled()
def thin(
    tokens: Integers, chances: Floats, stream: np.uint64, position: int, kept: Integers
) -> int:
    """Keep each token with its word's chance, the last chance being that of rare words.

    The draw for the corpus's p-th token is the p-th output of SplitMix64 (Steele et al. 2014),
    which needs no earlier output, so batches and shards agree. Returns the number kept.
    """
    filled = 0
    for token in tokens:
        kept[filled] = token
        if token == BREAK:
            filled += 1
            continue
        position += 1
        draw = stream + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
        draw = (draw ^ draw >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        draw = (draw ^ draw >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        uniform = ((draw ^ draw >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53
        filled += int(uniform < chances[max(token, -1)])
    return filled


@compiled()
def pair_keys(
    tokens: Integers, nearest: int, farthest: int, is_ordered: bool, bits: int, keys: Integers
) -> int:
    """Write the key of each two words from `nearest` to `farthest` apart; return how many.

    i is the earlier in the text if `is_ordered`, and otherwise the lower.
    """
    filled = line_start = 0
    for position in range(len(tokens)):
        right = np.int64(tokens[position])
        if right == BREAK:
            line_start = position + 1
        for distance in range(nearest, min(farthest, position - line_start) + 1):
            left = np.int64(tokens[np.uint64(position - distance)])
            low = min(left, right)
            first = left if is_ordered else low
            # Rare words are negative. Overwriting their keys is quicker than branching on them.
            keys[np.uint64(filled)] = first << bits | (left + right - first)
            filled += int(low >= 0)
    return filled


@compiled()
def merge(
    left_keys: Integers,
    left_counts: Integers,
    right_keys: Integers,
    right_counts: Integers,
    keys: Integers,
    counts: Integers,
) -> int:
    """Merge two sorted tables, adding the counts of a shared key; return the merged length."""
    left = right = filled = np.uint64(0)
    one = np.uint64(1)
    while left < len(left_keys) and right < len(right_keys):
        from_left = left_keys[left] <= right_keys[right]
        from_right = right_keys[right] <= left_keys[left]
        keys[filled] = min(left_keys[left], right_keys[right])
        counts[filled] = left_counts[left] * from_left + right_counts[right] * from_right
        left += np.uint64(from_left)
        right += np.uint64(from_right)
        filled += one
    while left < len(left_keys):
        keys[filled], counts[filled] = left_keys[left], left_counts[left]
        left, filled = left + one, filled + one
    while right < len(right_keys):
        keys[filled], counts[filled] = right_keys[right], right_counts[right]
        right, filled = right + one, filled + one
    return int(np.int64(filled))


@compiled()
def join_phrases(tokens: Integers, keys: Integers, joined: Integers) -> tuple[int, int]:
    """From the left, put `joined[k]` in place of each two tokens a, b with a·2³² + b = `keys[k]`.

    Returns the tokens written and those used. A last token is left, as it may start a phrase.
    """
    filled = at = 0
    while at + 1 < len(tokens):
        key = np.int64(tokens[at]) << 32 | np.int64(tokens[at + 1])
        place = np.searchsorted(keys, key)
        is_phrase = place < len(keys) and keys[place] == key
        tokens[filled] = joined[place] if is_phrase else tokens[at]
        filled, at = filled + 1, at + 1 + int(is_phrase)
    return filled, at
