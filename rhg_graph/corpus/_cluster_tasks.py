"""What workers run. No task keeps any state, so the scheduler may repeat one anywhere."""

from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from rhg_graph.corpus import remote
from rhg_graph.corpus.corpus import RARE, ranked_corpus, tokenise
from rhg_graph.corpus.counts import windowed_batches
from rhg_graph.corpus.lexicon import Lexicon
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.shards import Shard, read_shard
from rhg_graph.corpus.sources import find_files
from rhg_graph.corpus.tally import Tally, join_all, tally
from rhg_graph.corpus.vocabulary import Vocabulary
from rhg_graph.errors import InputError


@dataclass(frozen=True)
class Census:
    """The words of some consecutive shards, and the number of tokens in each shard."""

    words: Counter[str]
    tokens: list[int]


@dataclass(frozen=True)
class Index:
    vocabulary: Vocabulary
    ranks: dict[str, int]


def versions() -> str:
    """What must be the same on every machine. regex holds the Unicode tables."""
    return ", ".join(f"{name} {version(name)}" for name in ("rhg-graph", "regex"))


def count_words(shard: Shard, options: CorpusOptions) -> Census:
    _check_same_files(shard)

    lexicon = Lexicon()
    for passage in read_shard(shard, options):
        lexicon.add(passage)
    counts = lexicon.counts()
    words = zip(lexicon.spell(np.arange(len(counts))), counts.tolist(), strict=True)
    return Census(Counter(dict(words)), [int(counts.sum())])


def join_censuses(left: Census, right: Census) -> Census:
    words = left.words.copy()
    words.update(right.words)
    return Census(words, left.tokens + right.tokens)


def index(vocabulary: Vocabulary) -> Index:
    return Index(vocabulary, {word: rank for rank, word in enumerate(vocabulary.words)})


def count_pairs(shard: Shard, known: Index, positions: range, options: CorpusOptions) -> Tally:
    """The tally of a shard that holds the corpus's tokens at `positions`."""
    lexicon, spool = tokenise(read_shard(shard, options))
    counts = lexicon.counts()
    if counts.sum() != len(positions):
        name = remote.public(shard[0][0].location)
        raise InputError(f"The text from {name} on changed while it was counted. Load it again.")
    words = lexicon.spell(np.arange(len(counts)))
    ranks = np.array([known.ranks.get(word, RARE) for word in words], np.int32)
    corpus = ranked_corpus("", known.vocabulary, spool, ranks)
    batches = windowed_batches(corpus, options, position=positions.start, advance=lambda _: None)
    return join_all((tally(batch, options) for batch in batches), options)


def _check_same_files(shard: Shard) -> None:
    for file, _ in shard:
        remedy = "Put the text where every worker can read it: a shared folder, or a URL."
        try:
            same = find_files([file.location]) == [file]
        except InputError as error:
            raise InputError(
                f"A worker cannot see {remote.public(file.location)}. {remedy}"
            ) from error
        if not same:
            raise InputError(f"{remote.public(file.location)} differs on a worker. {remedy}")
