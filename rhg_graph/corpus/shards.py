"""A corpus cut into shards, and the tasks that workers run on them.

No task keeps any state, so the scheduler may repeat one anywhere.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from rhg_graph.core.spelling import Spelling, spelled
from rhg_graph.corpus import documents, remote
from rhg_graph.corpus.corpus import RARE, Corpus, ranked_corpus, tokenise
from rhg_graph.corpus.counts import Tally, tally_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pair_tables import Table
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.sources import TextFile, find_files
from rhg_graph.corpus.spread import BATCH_TOKENS, DocumentEnds, Spread, count_spread
from rhg_graph.corpus.tokens import Passage
from rhg_graph.corpus.vocabulary import Vocabulary
from rhg_graph.corpus.wording import NumberedText, Wording
from rhg_graph.errors import InputError

SHARD_BYTES = 1 << 27

# Part of a file, as a range of its bytes, or None for all of it.
Piece = tuple[TextFile, range | None]
Shard = list[Piece]
Known = tuple[Vocabulary, Wording]


def plan_shards(files: Sequence[TextFile], options: CorpusOptions) -> list[Shard]:
    """Cut long files and gather short ones, in order, into shards of about SHARD_BYTES."""
    shards: list[Shard] = []
    room = 0
    pieces = [piece for file in files for piece in _pieces(file, options)]
    for file, span in pieces:
        size = (file.size or SHARD_BYTES) if span is None else len(span)
        if size > room:
            shards.append([])
            room = SHARD_BYTES
        shards[-1].append((file, span))
        room -= size
    return shards


def read_shard(shard: Shard, options: CorpusOptions, remarks: Remarks) -> Iterator[Passage]:
    for file, span in shard:
        if span is None:
            yield from documents.read_file(file.location, options, remarks, lambda amount: None)
        else:
            yield from documents.read_span(file.location, span, options, remarks)


def _pieces(file: TextFile, options: CorpusOptions) -> list[Piece]:
    size = file.size or 0
    if size <= SHARD_BYTES or not documents.can_be_cut(file.location, options):
        return [(file, None)]
    starts = range(0, size, SHARD_BYTES)
    return [(file, range(start, min(start + SHARD_BYTES, size))) for start in starts]


@dataclass(frozen=True)
class Census:
    """The words of some consecutive shards, and the number of tokens in each shard."""

    words: Counter[str]
    tokens: list[int]
    remarks: Remarks


def run(spelling: Spelling, task: Callable[..., Any], *arguments: Any) -> Any:
    """Run `task` so that its errors name arguments as the client's would."""
    with spelled(spelling):
        return task(*arguments)


def identity(value: Any) -> Any:
    return value


def versions() -> str:
    """What must be the same on every machine. regex holds the Unicode tables."""
    return ", ".join(f"{name} {version(name)}" for name in ("rhg-graph", "regex"))


def count_words(shard: Shard, wording: Wording, options: CorpusOptions) -> Census:
    _check_same_files(shard)
    remarks = Remarks()
    words, counts = _numbered(shard, options, remarks)[0].census(wording)
    words_counted = Counter(dict(zip(words, counts.tolist(), strict=True)))
    return Census(words_counted, [int(counts.sum())], remarks)


def join_censuses(left: Census, right: Census) -> Census:
    words = left.words.copy()
    words.update(right.words)
    return Census(words, left.tokens + right.tokens, left.remarks + right.remarks)


def count_neighbours(
    shard: Shard, wording: Wording, words: list[str], options: CorpusOptions
) -> Table:
    return _numbered(shard, options, Remarks())[0].neighbours(wording, words)


def find_spread(shard: Shard, known: Known, positions: range, options: CorpusOptions) -> Spread:
    corpus, ends = _ranked(shard, known, positions, options)
    return count_spread(corpus.batches(BATCH_TOKENS), len(corpus.vocabulary), ends, positions.start)


def count_pairs(shard: Shard, known: Known, positions: range, options: CorpusOptions) -> Tally:
    corpus, _ = _ranked(shard, known, positions, options)
    return tally_corpus(
        corpus, options, position=positions.start, advance=lambda _: None, threads=1
    )


def _ranked(
    shard: Shard, known: Known, positions: range, options: CorpusOptions
) -> tuple[Corpus, DocumentEnds]:
    """The shard that holds the tokens at `positions`."""
    vocabulary, wording = known
    text, ends = _numbered(shard, options, Remarks())
    words, counts, spool, numbers = text.reworded(wording)
    if counts.sum() != len(positions):
        name = remote.public(shard[0][0].location)
        raise InputError(f"The text from {name} on changed while it was counted. Load it again.")
    rank_of = {word: rank for rank, word in enumerate(vocabulary.words)}
    ranks = np.array([rank_of.get(word, RARE) for word in words], np.int32)
    return ranked_corpus("", vocabulary, spool, numbers, ranks), ends


def _numbered(
    shard: Shard, options: CorpusOptions, remarks: Remarks
) -> tuple[NumberedText, DocumentEnds]:
    lexicon, spool, ends = tokenise(read_shard(shard, options, remarks), options)
    return NumberedText(lexicon.spell(np.arange(len(lexicon.counts()))), spool), ends


def _check_same_files(shard: Shard) -> None:
    # A web server's list of files gives no sizes to compare.
    for file in (file for file, _ in shard if not remote.is_web(file.location)):
        remedy = "Put the text where every worker can read it: a shared folder, or a URL."
        try:
            same = find_files([file.location]) == [file]
        except InputError as error:
            raise InputError(
                f"A worker cannot see {remote.public(file.location)}. {remedy}"
            ) from error
        if not same:
            raise InputError(f"{remote.public(file.location)} differs on a worker. {remedy}")
