"""Find the tokens of UTF-8 text and number them through an open-addressing hash table.

A slot holds a key and a word's number. The key is the spelling read as a number in base 257, which
identifies a word of up to 7 bytes; a longer word sets the top bit, and is compared byte by byte.
Indices are unsigned, which spares numba its test for negative ones.
"""

import numpy as np
from numba import njit

from rhg_graph.arrays import Integers
from rhg_graph.corpus.tokens import JOINER, LETTER, LINE_END, MARK

BREAK = -1
DONE, FULL, TOO_LONG = range(3)

_ONE = np.uint64(1)
_BASE = np.uint64(257)
_LONG = np.uint64(1 << 63)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True, nogil=True)
def _character(text: Integers, at: np.uint64, kinds: Integers) -> tuple[int, np.uint64]:
    """The kind of the character at `at`, and where the next one starts."""
    lead = np.int64(text[at])
    if lead < 0x80:
        return kinds[lead], at + _ONE
    width = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> width)
    for offset in range(1, width):
        code = code << 6 | text[at + np.uint64(offset)] & 0x3F
    return kinds[code], at + np.uint64(width)


@njit(cache=True, nogil=True)
def _home(key: np.uint64, mask: np.uint64) -> np.uint64:
    return (key * _GOLDEN) >> np.uint64(32) & mask


@njit(cache=True, nogil=True)
def scan(
    text: Integers,
    position: int,
    kinds: Integers,
    slots: Integers,
    spellings: Integers,
    offsets: Integers,
    counts: Integers,
    size: int,
    max_length: int,
    tokens: Integers,
    filled: int,
) -> tuple[int, int, int, int]:
    """Append to `tokens` the words of `text`, which ends in NUL, and a BREAK for each line end.

    Returns why it stopped, and the new `position`, `size` and `filled`.
    """
    at, mask = np.uint64(position), np.uint64(len(slots) - 1)
    while at < np.uint64(len(text)):
        byte = text[at]
        kind, after = (kinds[byte], at + _ONE) if byte < 0x80 else _character(text, at, kinds)
        if kind != LETTER:
            if kind == LINE_END:
                tokens[filled] = BREAK
                filled += 1
            at = after
            continue

        start, key = at, np.uint64(0)
        while True:
            byte = text[at]
            if byte < 0x80:
                kind, after = kinds[byte], at + _ONE
                if kind == LETTER:
                    key, at = key * _BASE + byte, after
                    continue
            else:
                kind, after = _character(text, at, kinds)
            if kind == JOINER:
                kind = _character(text, after, kinds)[0]
            if kind != LETTER and kind != MARK:
                break
            while at < after:
                key, at = key * _BASE + text[at], at + _ONE
        length = at - start
        if length > 7:
            key |= _LONG

        slot = _home(key, mask)
        while slots[slot, 0] != 0:
            if slots[slot, 0] == key:
                if length <= 7:
                    break
                first = offsets[slots[slot, 1]]
                if offsets[slots[slot, 1] + _ONE] - first == length:
                    difference = 0
                    for index in range(length):
                        difference |= spellings[first + index] ^ text[start + index]
                    if difference == 0:
                        break
            slot = (slot + _ONE) & mask

        if slots[slot, 0] == 0:
            first = offsets[size]
            characters = 0
            for index in range(length):
                characters += (text[start + index] & 0xC0) != 0x80
            if characters > max_length:
                return TOO_LONG, int(np.int64(start)), size, filled
            if size == len(counts) or first + length > np.uint64(len(spellings)):
                return FULL, int(np.int64(start)), size, filled
            for index in range(length):
                spellings[first + index] = text[start + index]
            slots[slot, 0], slots[slot, 1] = key, size
            size += 1
            offsets[size] = first + length

        counts[slots[slot, 1]] += 1
        tokens[filled] = slots[slot, 1]
        filled += 1
    return DONE, len(text), size, filled


@njit(cache=True, nogil=True)
def rehash(old: Integers, new: Integers) -> None:
    mask = np.uint64(len(new) - 1)
    for index in range(len(old)):
        if old[index, 0] != 0:
            slot = _home(old[index, 0], mask)
            while new[slot, 0] != 0:
                slot = (slot + _ONE) & mask
            new[slot, 0], new[slot, 1] = old[index, 0], old[index, 1]
