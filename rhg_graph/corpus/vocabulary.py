"""The words of a corpus: every one that is seen, and those that are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.spelling import argument
from rhg_graph.corpus import _lexicon_kernels as kernels
from rhg_graph.corpus.options import AUTO, CorpusOptions
from rhg_graph.corpus.remarks import warn_if_unsegmented
from rhg_graph.corpus.tokens import Passage, character_kinds, line_ends, token_too_long
from rhg_graph.errors import InputError

_FIRST_CAPACITY = 1 << 10
USEFUL_SIZE = 4_000
# By Heaps's law, the words common enough to be placed grow about as the root of the tokens.
_WORDS_PER_ROOT_TOKEN = 5


class Lexicon:
    """Words stay as UTF-8 in flat arrays, so that a token costs no Python object."""

    def __init__(self) -> None:
        self._size = 0
        self._slots = np.zeros((2 * _FIRST_CAPACITY, kernels.SLOT_WIDTH), np.uint64)
        self._offsets = np.zeros(_FIRST_CAPACITY + 1, np.uint64)
        self._spellings = np.zeros(8 * _FIRST_CAPACITY, np.uint8)

    def counts(self) -> Integers:
        """The tokens of each word."""
        used = np.flatnonzero(self._slots[:, kernels.COUNT])
        counts = np.empty(self._size, np.int64)
        counts[self._slots[used, kernels.NUMBER]] = self._slots[used, kernels.COUNT]
        return counts

    def spell(self, numbers: Integers) -> list[str]:
        data = self._spellings.data
        starts, ends = self._offsets[numbers].tolist(), self._offsets[numbers + 1].tolist()
        return [str(data[start:end], "utf-8") for start, end in zip(starts, ends, strict=True)]

    def add(self, passage: Passage) -> Integers:
        """Count the tokens of `passage`, and return their numbers, with BREAK at each line end."""
        encoded = passage.text.encode() + kernels.PADDING
        text = np.frombuffer(encoded, np.uint8)
        eights: Integers = np.ndarray(len(encoded) - 7, "<u8", encoded, strides=(1,))
        bounds = _token_bounds(passage, text)
        numbers = np.empty(len(bounds) // 2, np.int32)
        done = 0
        while True:
            table = self._slots, self._spellings, self._offsets, self._size
            more, self._size = kernels.number_tokens(
                text, eights, bounds[2 * done :], *table, numbers[done:]
            )
            done += more
            if done == len(numbers):
                return numbers
            self._grow()

    def _grow(self) -> None:
        out_of_slots = self._size + 1 == len(self._offsets)
        limits.check_memory(
            2 * (self._slots if out_of_slots else self._spellings).nbytes,
            f"Reading past {self._size:,} distinct words",
            "Clean the text, or read less of it.",
        )
        if out_of_slots:
            old = self._slots
            self._slots = np.zeros((4 * self._size, kernels.SLOT_WIDTH), np.uint64)
            kernels.rehash(old, self._slots)
            self._offsets = np.pad(self._offsets, (0, self._size))
        else:
            self._spellings = np.pad(self._spellings, (0, len(self._spellings)))


def _token_bounds(passage: Passage, text: Integers) -> Integers:
    kinds = character_kinds(passage.rules, passage.text.isascii())
    bounds = np.empty(2 * len(text), np.uint32)
    bounds = bounds[: 2 * kernels.find_tokens(text, kinds, bounds)]
    starts, ends = bounds[::2], bounds[1::2]
    for index in np.flatnonzero(ends - starts > limits.MAX_TOKEN_LENGTH):
        token = text[starts[index] : ends[index]].tobytes().decode()
        if len(token) > limits.MAX_TOKEN_LENGTH:
            line = passage.line + line_ends(text[: starts[index]].tobytes().decode())
            raise token_too_long(passage.document, line, token)
    return bounds


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Vocabulary:
    """The words that occur at least `min_count` times, by count descending and then spelling.

    `tokens` and `types` describe the whole corpus, rare words included and `stop_words` not.
    """

    words: list[str]
    counts: Integers
    min_count: int
    tokens: int
    types: int
    stop_words: str | None = None

    def __len__(self) -> int:
        return len(self.words)


def speller(words: list[str]) -> Callable[[Integers], list[str]]:
    return lambda numbers: [words[number] for number in numbers.tolist()]


def select_vocabulary(
    counts: Integers,
    spell: Callable[[Integers], list[str]],
    options: CorpusOptions,
    source: str,
    stop_words: str | None,
) -> tuple[Vocabulary, Integers]:
    """The vocabulary, and its words' indices into `counts`. `spell` gives the words at indices."""
    if not len(counts):
        besides = " but stop words" if stop_words else ""
        raise InputError(f"There are no words{besides} in {source}. Check that it holds text.")
    warn_if_unsegmented(counts, spell, source)
    threshold = least_count(counts, options)
    kept = np.flatnonzero(counts >= threshold)
    if not len(kept):
        raise InputError(
            f"No word occurs {threshold:,} times in {source}; the commonest occurs "
            f"{counts.max():,} times. Lower {argument('min_count')}, or leave it out."
        )
    if len(kept) > limits.MAX_WORDS:
        raise InputError(
            f"{len(kept):,} words occur at least {threshold:,} times, and the limit is "
            f"{limits.MAX_WORDS:,}. Raise {argument('min_count')}."
        )
    if threshold != options.min_count:
        progress.note(
            f"Chose minimum count {threshold:,}, which keeps {len(kept):,} of {len(counts):,} "
            f"words. Set {argument('min_count')} for another."
        )
    words = spell(kept)
    by_spelling = np.array(sorted(range(len(words)), key=words.__getitem__))
    order = by_spelling[np.argsort(-counts[kept[by_spelling]], kind="stable")]
    vocabulary = Vocabulary(
        words=[words[index] for index in order.tolist()],
        counts=counts[kept[order]],
        min_count=threshold,
        tokens=int(counts.sum()),
        types=len(counts),
        stop_words=stop_words,
    )
    return vocabulary, kept[order]


def least_count(counts: Integers, options: CorpusOptions) -> int:
    """The minimum count that `options` ask for. Words of equal count stay or go together."""
    most: Any = options.max_words
    if most is None:
        return options.min_count or useful_min_count(counts)
    if most == AUTO:
        most = min(USEFUL_SIZE, round(_WORDS_PER_ROOT_TOKEN * counts.sum() ** 0.5))
    if len(counts) <= most:
        return options.min_count or 1
    first_out = int(np.partition(counts, -most - 1)[-most - 1])
    # Where counts are so even that hardly a word would be left, the tie is kept instead.
    is_even = np.count_nonzero(counts > first_out) <= most // 10
    return max(options.min_count or 1, first_out + (not is_even))


def useful_min_count(counts: Integers) -> int:
    """The first of 1, 2, 3, 5, 10, 20, 30, 50 … to keep at most USEFUL_SIZE words.

    Where counts are so even that this would keep under a tenth of that, the one before it.
    """
    chosen = 1
    candidates = (digit * 10**power for power in count() for digit in (1, 2, 3, 5))
    while len(counts) > USEFUL_SIZE:
        candidate = next(candidates)
        counts = counts[counts >= candidate]
        if len(counts) >= USEFUL_SIZE // 10:
            chosen = candidate
    return chosen
