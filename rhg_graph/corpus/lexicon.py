"""Every distinct word seen so far, numbered in order of first appearance."""

import numpy as np

from rhg_graph import limits
from rhg_graph.arrays import Integers
from rhg_graph.corpus import _lexicon_kernels as kernels
from rhg_graph.corpus.tokens import Passage, character_kinds, token_too_long

_FIRST_CAPACITY = 1 << 12
_SLOTS_PER_WORD = 2
_BYTES_PER_WORD = 2 * 16 + 8 + 8


class Lexicon:
    """Words stay as UTF-8 in flat arrays, so that a token costs no Python object."""

    def __init__(self) -> None:
        self._size = 0
        self._slots = np.zeros((_SLOTS_PER_WORD * _FIRST_CAPACITY, 2), np.uint64)
        self._counts = np.zeros(_FIRST_CAPACITY, np.int64)
        self._offsets = np.zeros(_FIRST_CAPACITY + 1, np.uint64)
        self._spellings = np.zeros(8 * _FIRST_CAPACITY, np.uint8)

    @property
    def counts(self) -> Integers:
        """The tokens of each word."""
        return self._counts[: self._size]

    def spell(self, numbers: Integers) -> list[str]:
        data = self._spellings.data
        starts, ends = self._offsets[numbers].tolist(), self._offsets[numbers + 1].tolist()
        return [str(data[start:end], "utf-8") for start, end in zip(starts, ends, strict=True)]

    def add(self, passage: Passage) -> Integers:
        """Count the tokens of `passage`, and return their numbers, with BREAK at each line end."""
        encoded = passage.text.encode() + b"\0"
        text = np.frombuffer(encoded, np.uint8)
        kinds = character_kinds(passage.rules, passage.text.isascii())
        tokens = np.empty(len(passage.text), np.int32)
        position = filled = 0
        while True:
            outcome, position, self._size, filled = kernels.scan(
                text,
                position,
                kinds,
                self._slots,
                self._spellings,
                self._offsets,
                self._counts,
                self._size,
                limits.MAX_TOKEN_LENGTH,
                tokens,
                filled,
            )
            if outcome == kernels.DONE:
                return tokens[:filled]
            if outcome == kernels.TOO_LONG:
                line = passage.line + encoded.count(b"\n", 0, position)
                raise token_too_long(passage.document, line, encoded[position:].decode())
            self._grow()

    def _grow(self) -> None:
        if self._size < len(self._counts):
            self._check_memory(2 * len(self._spellings))
            self._spellings = np.pad(self._spellings, (0, len(self._spellings)))
            return
        self._check_memory(2 * self._size * _BYTES_PER_WORD)
        self._counts = np.pad(self._counts, (0, self._size))
        self._offsets = np.pad(self._offsets, (0, self._size))
        slots = np.zeros((2 * len(self._slots), 2), np.uint64)
        kernels.rehash(self._slots, slots)
        self._slots = slots

    def _check_memory(self, needed_bytes: int) -> None:
        job = f"Reading past {self._size:,} distinct words"
        limits.check_memory(needed_bytes, job, "Clean the text, or read less of it.")
