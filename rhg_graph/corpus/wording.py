"""Rewording numbered text: words are respelled, phrases joined, and then stop words dropped.

Two neighbours a, b are a phrase if they meet often enough and their normalised PMI (Bouma 2009),
log(P(a,b) / P(a)P(b)) / −log P(a,b), is high enough. A second round joins longer phrases.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.corpus import _pair_kernels as kernels
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pair_tables import KEY_BITS, Table, counted, merge
from rhg_graph.corpus.spool import Spool
from rhg_graph.corpus.stop_words import StopWords
from rhg_graph.corpus.tokens import BROKEN, PAUSE
from rhg_graph.corpus.vocabulary import least_count
from rhg_graph.corpus.wrapping import mended

_ROUNDS = 2
_LEAST_NPMI = 0.5
_LEAST_MEETINGS = 5
_BATCH = 1 << 21
_ABSENT = -2

Phrases = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Wording:
    """The tokens that stand for other words, the pairs that each round then joins, and the words
    that are dropped after that.
    """

    respelled: tuple[tuple[str, tuple[str, ...]], ...] = ()
    rounds: tuple[Phrases, ...] = ()
    dropped: frozenset[str] = frozenset()


class Text(Protocol):
    """A corpus that can be counted as it would be under a wording, here or on a cluster."""

    def census(self, wording: Wording) -> tuple[list[str], Integers]:
        """Every word, and its count."""

    def neighbours(self, wording: Wording, words: list[str]) -> Table:
        """How often `words[i]` is followed by `words[j]`, under the key i·2³² + j."""


def learn_wording(
    text: Text, stop_words: StopWords, options: CorpusOptions
) -> tuple[Wording, str | None]:
    """The wording that `options` ask for, and what to record its stop words as."""
    words, counts = text.census(Wording())
    real = np.array([word != PAUSE for word in words], bool)
    if not real.any():
        return Wording(dropped=frozenset(words)), None
    stop_words.choose_language(words, counts * real)
    wording = Wording(() if options.tokenised else tuple(_respellings(words, stop_words)))
    if wording.respelled:
        words, counts = text.census(wording)
        real = np.array([word != PAUSE for word in words], bool)
    found, described = stop_words.among(words, counts * real)
    dropped = frozenset([PAUSE, *(words[position] for position in found)])
    if options.phrases:
        kept = np.array([word not in dropped for word in words])
        # A phrase too rare for the vocabulary would only take tokens from its parts.
        least = max(_LEAST_MEETINGS, least_count(counts[kept], options))
        tokens = int(counts[real].sum())
        for _ in range(_ROUNDS):
            if not (phrases := _find_phrases(text, wording, dropped, least, tokens)):
                break
            wording = replace(wording, rounds=(*wording.rounds, phrases))
        examples = ["_".join(pair) for phrases in wording.rounds for pair in phrases]
        such = f", such as {', '.join(examples[:3])}" if examples else ""
        progress.note(f"Joined {len(examples):,} phrases{such}.")
    return replace(wording, dropped=dropped), described


def _respellings(words: list[str], stop_words: StopWords) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Words broken at a line's end are mended, and elided stop words are parted from theirs."""
    known = set(words)
    known.update(*(stop_words.parted(word) for word in words if "'" in word))
    for word in words:
        if BROKEN in word or "'" in word:
            pieces = [x for part in stop_words.parted(word) for x in mended(part, known)]
            if pieces != [word]:
                yield word, tuple(pieces)


def _find_phrases(
    text: Text, wording: Wording, dropped: frozenset[str], least: int, tokens: int
) -> Phrases:
    """The commonest come first."""
    words, counts = text.census(wording)
    frequent = {words[i]: int(counts[i]) for i in np.flatnonzero(counts >= least)}
    parts = sorted(x for x in frequent if x not in dropped and any(map(str.isalpha, x)))
    keys, meetings = text.neighbours(wording, parts)
    first, second = keys >> KEY_BITS, keys.astype(np.uint32)
    shares, together = np.array([frequent[part] for part in parts]) / tokens, meetings / tokens
    pmi = np.log(together / (shares[first] * shares[second]))
    is_phrase = (meetings >= least) & (pmi >= -_LEAST_NPMI * np.log(together)) & (first != second)
    chosen = np.flatnonzero(is_phrase)[np.argsort(-meetings[is_phrase], kind="stable")]
    return tuple((parts[first[pair]], parts[second[pair]]) for pair in chosen)


class NumberedText:
    """A `Text` in a spool, whose numbers are positions in `words`."""

    def __init__(self, words: list[str], spool: Spool) -> None:
        self._numbers = {word: number for number, word in enumerate(words)}
        self._wording, self._spool = Wording(), spool

    def census(self, wording: Wording) -> tuple[list[str], Integers]:
        words, counts, _, _ = self.reworded(wording)
        return words, counts

    def neighbours(self, wording: Wording, words: list[str]) -> Table:
        self._join(wording)
        ranks = np.full(len(self._numbers) + 1, _ABSENT, np.int64)
        for rank, word in enumerate(words):
            if word in self._numbers:
                ranks[self._numbers[word]] = rank
        tokens = np.empty(0, np.int64)
        table = counted(tokens)
        for batch in self._spool.batches(_BATCH):
            tokens = np.concatenate([tokens[-1:], ranks.take(batch)])
            keys = tokens[:-1] << KEY_BITS | tokens[1:]
            table = merge(table, counted(keys[keys >= 0]))
        return table

    def reworded(self, wording: Wording) -> tuple[list[str], Integers, Spool, Integers]:
        """The words that are left, their counts, the tokens, and each word's number among those.

        A wording must extend the one before it.
        """
        self._join(wording)
        words, spool = list(self._numbers), self._spool
        if wording.dropped:
            stays = np.array([word not in wording.dropped for word in words] + [True])
            spool = Spool()
            for batch in self._spool.batches(_BATCH):
                spool.append(batch[stays.take(batch)])
        counts = np.zeros(len(words), np.int64)
        for batch in spool.batches(_BATCH):
            counts += np.bincount(batch[batch != BREAK], minlength=len(words))
        left = np.flatnonzero(counts)
        return [words[number] for number in left], counts[left], spool, left

    def _join(self, wording: Wording) -> None:
        numbers = self._numbers
        if wording.respelled and not self._wording.respelled:
            self._respell(dict(wording.respelled))
        for phrases in wording.rounds[len(self._wording.rounds) :]:
            here = [(a, b) for a, b in phrases if a in numbers and b in numbers]
            joins = {
                numbers[a] << KEY_BITS | numbers[b]: numbers.setdefault(f"{a}_{b}", len(numbers))
                for a, b in here
            }
            keys = np.array(sorted(joins), np.int64)
            joined = np.array([joins[key] for key in keys.tolist()], np.int32)
            spool = Spool()
            waiting: Integers = np.empty(0, np.int32)
            for batch in self._spool.batches(_BATCH):
                tokens = np.concatenate([waiting, batch])
                filled, done = kernels.join_phrases(tokens, keys, joined)
                spool.append(tokens[:filled])
                waiting = tokens[done:]
            spool.append(waiting)
            self._spool = spool
        self._wording = wording

    def _respell(self, respelled: dict[str, tuple[str, ...]]) -> None:
        numbers = self._numbers
        runs = [
            [numbers.setdefault(piece, len(numbers)) for piece in respelled.get(word, (word,))]
            for word in list(numbers)
        ]
        runs.append([BREAK])  # which is −1
        lengths, pieces = np.array(list(map(len, runs))), np.fromiter(chain(*runs), np.int32)
        ends, spool = np.cumsum(lengths), Spool()
        for batch in self._spool.batches(_BATCH):
            sizes = lengths[batch]
            shifts = np.repeat(ends[batch] - np.cumsum(sizes), sizes)
            spool.append(pieces[shifts + np.arange(len(shifts))])
        self._spool = spool
