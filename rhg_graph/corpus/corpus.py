"""A tokenised corpus: read once, then replayed as numbers as often as needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.documents import read_file
from rhg_graph.corpus.in_memory import DOCUMENT, read_lines
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.samples import TEXT8
from rhg_graph.corpus.sources import Source, as_sources, describe, find_files
from rhg_graph.corpus.spool import Spool
from rhg_graph.corpus.spread import BATCH_TOKENS, DocumentEnds, count_spread, widespread
from rhg_graph.corpus.stop_words import StopWords
from rhg_graph.corpus.tokens import Passage
from rhg_graph.corpus.vocabulary import Lexicon, Vocabulary, select_vocabulary, speller
from rhg_graph.corpus.wording import NumberedText, learn_wording
from rhg_graph.io.opening import STANDARD_INPUT
from rhg_graph.linalg.threads import read_ahead

RARE = -2
TEXT8_MIN_COUNT = 500

Tokens = tuple[Lexicon, Spool, DocumentEnds]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Corpus:
    """The tokens of `source` and their vocabulary. `ranks` renumbers what `spool` holds.

    `census` gives every word of the text and its count, kept or not. A shard has none.
    """

    source: str
    vocabulary: Vocabulary
    spool: Spool
    ranks: Integers
    census: Callable[[], tuple[list[str], Integers]] | None = None

    def batches(self, size: int) -> Iterator[Integers]:
        """The tokens in order: an index into the vocabulary, RARE, or BREAK at a line's end."""
        for numbers in self.spool.batches(size):
            yield self.ranks.take(numbers)


def read_corpus(sources: Source | Sequence[Source], options: CorpusOptions) -> Corpus:
    """Tokenise `text8`, `sample`, files, folders or `-`, and choose the vocabulary."""
    sources = as_sources(sources)
    files, remarks = find_files(sources), Remarks()
    options = with_source_defaults(sources, options)
    stop_words = StopWords(options.stop_words, options.encoding)
    sizes = [file.size for file in files]
    total = None if None in sizes else sum(filter(None, sizes)) or None
    with progress.stage("Reading text", total) as advance:
        text = chain.from_iterable(
            read_file(file.location, options, remarks, advance) for file in files
        )
        # A thread that waits on a terminal cannot be interrupted.
        read = tokenise(text if STANDARD_INPUT in sources else read_ahead(text), options)
    return _corpus(describe(sources), read, stop_words, remarks, options)


def with_source_defaults(sources: list[Source], options: CorpusOptions) -> CorpusOptions:
    is_default = sources == [TEXT8] and options.min_count is None and options.max_words is None
    return replace(options, min_count=TEXT8_MIN_COUNT) if is_default else options


def corpus_from_lines(lines: Any, options: CorpusOptions) -> Corpus:
    """Tokenise text in memory. A line given as a list of tokens keeps them as they are."""
    stop_words, remarks = StopWords(options.stop_words, options.encoding), Remarks()
    with progress.stage("Reading text"):
        read = tokenise(read_lines(lines, options, remarks), options)
    return _corpus(DOCUMENT, read, stop_words, remarks, options)


def tokenise(text: Iterable[Passage], options: CorpusOptions) -> Tokens:
    lexicon, spool, ends = Lexicon(), Spool(), DocumentEnds()
    for passage in ends.noted(text) if options.widespread else text:
        spool.append(lexicon.add(passage))
    return lexicon, spool, ends


def _corpus(
    source: str, tokens: Tokens, stop_words: StopWords, remarks: Remarks, options: CorpusOptions
) -> Corpus:
    remarks.report(source, options)
    lexicon, spool, ends = tokens
    counts, dropped = lexicon.counts(), None
    spell: Callable[[Integers], list[str]] = lexicon.spell
    numbers: Integers = np.arange(len(counts))
    if stop_words or options.phrases or remarks.has_broken_words:
        with progress.stage("Choosing the words"):
            text = NumberedText(lexicon.spell(numbers), spool)
            wording, dropped = learn_wording(text, stop_words, options)
            words, counts, spool, numbers = text.reworded(wording)
        spell = speller(words)
    vocabulary, kept = select_vocabulary(counts, spell, options, source, dropped)

    def of_words(vocabulary: Vocabulary, kept: Integers) -> Corpus:
        ranks = np.full(len(numbers), RARE, np.int32)
        ranks[kept] = np.arange(len(kept))
        return ranked_corpus(source, vocabulary, spool, numbers, ranks)

    if options.widespread:
        with progress.stage("Finding the widespread words"):
            spread = count_spread(of_words(vocabulary, kept).batches(BATCH_TOKENS), len(kept), ends)
        vocabulary, left = widespread(vocabulary, spread)
        kept = kept[left]
    return replace(
        of_words(vocabulary, kept), census=lambda: (spell(np.arange(len(counts))), counts)
    )


def ranked_corpus(
    source: str, vocabulary: Vocabulary, spool: Spool, numbers: Integers, ranks: Integers
) -> Corpus:
    """The word that is `numbers[i]` in `spool` has the rank `ranks[i]`, which may be RARE."""
    # BREAK is −1, so it indexes an entry added at the end.
    table = np.full(numbers.max(initial=-1) + 2, BREAK, np.int32)
    table[numbers] = ranks
    return Corpus(source=source, vocabulary=vocabulary, spool=spool, ranks=table)
