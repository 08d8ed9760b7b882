"""Which words are widespread: used by several documents, with most of their uses in none.

A word with c_d tokens in document d rests on (Σ c_d)² / Σ c_d² documents, which is their number if
all use it equally. Documents that use it amid the same words count as one, since they are copies.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain

import numpy as np

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.spelling import argument
from rhg_graph.corpus import _spread_kernels as kernels
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.tokens import DOCUMENT_END, Passage
from rhg_graph.corpus.vocabulary import Vocabulary

BATCH_TOKENS = 1 << 20
LEAST_DOCUMENTS = 3
# What stands for a document: the first of these that the text has enough of.
_UNITS = "documents", "lines", "passages"
_ENOUGH_UNITS = 10
_PASSAGE_TOKENS = 30
# Contexts are hashed into so many bins, which seldom join two of a word's few documents.
_BINS = 256


class DocumentEnds:
    """For each file, row or string, the number of lines up to its end."""

    def __init__(self) -> None:
        self.lines: list[int] = []

    def noted(self, text: Iterable[Passage]) -> Iterator[Passage]:
        line, title = 0, None
        for passage in text:
            if passage.document != title:
                self.lines.append(line)
                title = passage.document
            *ended, last = accumulate(x.count("\n") + 1 for x in passage.text.split(DOCUMENT_END))
            self.lines += [line + length for length in ended]
            line += last - 1
            yield passage


@dataclass(frozen=True, eq=False)
class Spread:
    """For each of _UNITS and each word, and last for all words together: the tokens in the
    documents of each usual context, and Σ c_d².
    """

    by_context: Floats
    squares: Floats

    def __add__(self, other: "Spread") -> "Spread":
        return Spread(self.by_context + other.by_context, self.squares + other.squares)


def count_spread(
    batches: Iterable[Integers], words: int, ends: DocumentEnds, position: int = 0
) -> Spread:
    """`batches` hold whole documents between them, and `position` tokens came before."""
    shape = len(_UNITS), words + 1
    job = f"Finding the documents of {words:,} words"
    limits.check_memory(8 * _BINS * len(_UNITS) * words, job, f"Raise {argument('min_count')}.")
    spread = Spread(np.zeros((*shape, _BINS)), np.zeros(shape))
    tables = list(zip(np.zeros((*shape, 4), np.int64), *vars(spread).values(), strict=True))
    last_lines, line = np.array(ends.lines), 0
    tokens = margin = np.full(2 * kernels.REACH, BREAK, np.int32)
    for batch in chain(batches, [margin]):
        tokens = np.concatenate([tokens[-len(margin) :], batch])
        is_break = tokens[kernels.REACH : -kernels.REACH] == BREAK
        lines, places = line + np.cumsum(is_break), position + np.cumsum(~is_break)
        # The first margin has added to the lines.
        documents = np.searchsorted(last_lines, lines - kernels.REACH, side="right")
        units = documents, lines, lines + places // _PASSAGE_TOKENS
        for unit, table in zip(units, tables, strict=True):
            kernels.gather(tokens, unit, *table)
        line, position = lines[-1], places[-1]
    for table in tables:
        kernels.close_all(*table)
    return spread


def widespread(vocabulary: Vocabulary, spread: Spread) -> tuple[Vocabulary, Integers]:
    """The words that rest on enough documents, and their positions in `vocabulary`.

    A test that most words fail does not suit the text, which is then made of copies, or of a few
    works on different subjects. So the next is tried.
    """
    for unit, by_context, squares in zip(_UNITS, spread.by_context, spread.squares, strict=True):
        totals = by_context.sum(axis=1)
        if totals[-1] ** 2 < _ENOUGH_UNITS * squares[-1]:
            continue
        for sums in np.vecdot(by_context, by_context), squares:
            is_kept = (totals**2 >= LEAST_DOCUMENTS * sums)[:-1]
            if is_kept.mean() >= 0.5:
                _note_dropped([vocabulary.words[i] for i in np.flatnonzero(~is_kept)], unit)
                [kept] = np.nonzero(is_kept)
                words = [vocabulary.words[i] for i in kept]
                return replace(vocabulary, words=words, counts=vocabulary.counts[kept]), kept
    progress.note("The text is too short to tell which words are widespread, so all are kept.")
    return vocabulary, np.arange(len(vocabulary))


def _note_dropped(words: list[str], unit: str) -> None:
    if words:
        progress.note(
            f"Left out words that rest on fewer than {LEAST_DOCUMENTS} {unit}: {len(words):,}, "
            f"such as {', '.join(words[:3])}."
        )
