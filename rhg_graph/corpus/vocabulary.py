"""The words that are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Integers
from rhg_graph.errors import InputError

USEFUL_SIZE = 4_000


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Vocabulary:
    """The words that occur at least `min_count` times, by count descending and then spelling.

    `tokens` and `types` describe the whole corpus, rare words included.
    """

    words: list[str]
    counts: Integers
    min_count: int
    tokens: int
    types: int

    def __len__(self) -> int:
        return len(self.words)


def select_vocabulary(
    counts: Integers, spell: Callable[[Integers], list[str]], min_count: int | None, source: str
) -> tuple[Vocabulary, Integers]:
    """The vocabulary, and its words' indices into `counts`. `spell` gives the words at indices."""
    if not len(counts):
        raise InputError(f"There are no words in {source}. Check that it holds text.")
    threshold = useful_min_count(counts) if min_count is None else min_count
    kept = np.flatnonzero(counts >= threshold)
    if not len(kept):
        raise InputError(
            f"No word occurs {threshold:,} times in {source}; the commonest occurs "
            f"{counts.max():,} times. Lower --min-count, or leave it out."
        )
    if len(kept) > limits.MAX_WORDS:
        raise InputError(
            f"{len(kept):,} words occur at least {threshold:,} times, and the limit is "
            f"{limits.MAX_WORDS:,}. Raise --min-count."
        )
    if min_count is None:
        progress.note(
            f"Chose minimum count {threshold:,}, which keeps {len(kept):,} of {len(counts):,} "
            "words. Set --min-count for another."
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
    )
    return vocabulary, kept[order]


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
