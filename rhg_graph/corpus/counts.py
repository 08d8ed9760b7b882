"""Co-occurrence counts: each two tokens in a window add 1 to #(i,j) and 1 to #(j,i)."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Integers
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus._pair_kernels import thin
from rhg_graph.corpus._threads import map_in_order
from rhg_graph.corpus.corpus import Corpus
from rhg_graph.corpus.options import MAX_COUNT, CorpusOptions, distance_weights
from rhg_graph.corpus.tally import KEY_BITS, Tally, join_all, tally
from rhg_graph.corpus.vocabulary import Vocabulary
from rhg_graph.errors import InputError
from rhg_graph.threads import thread_count

BATCH_PAIRS = 1 << 22

# Keeps these draws apart from others made with the same seed.
_SUBSAMPLING = int.from_bytes(b"thin")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Cooccurrences:
    """The upper triangle of the symmetric matrix of counts, its diagonal included.

    #(`row[e]`, `column[e]`) = `counts[e]`, sorted by row and then column. `row_sums[i]` is #(i),
    over the whole matrix.
    """

    vocabulary: Vocabulary
    row: Integers
    column: Integers
    counts: Integers
    row_sums: Integers
    source: str
    options: CorpusOptions

    @property
    def total(self) -> int:
        """|D|, the sum of the whole matrix."""
        return int(self.row_sums.sum())

    @property
    def settings(self) -> dict[str, Any]:
        """How the text was counted, as plain values."""
        return {
            **{name: value for name, value in asdict(self.options).items() if value is not None},
            "source": self.source,
            "min_count": self.vocabulary.min_count,
            "tokens": self.vocabulary.tokens,
            "types": self.vocabulary.types,
        }


def count_pairs(corpus: Corpus, options: CorpusOptions) -> Cooccurrences:
    """Count in batches, so that memory follows the distinct pairs and not the tokens."""
    threads = thread_count()
    with progress.stage("Counting pairs", len(corpus.spool)) as advance:
        batches = windowed_batches(corpus, options, position=0, advance=advance)
        count = partial(tally, options=options)
        whole = join_all(map_in_order(count, batches, threads=threads, ahead=threads), options)
        return cooccurrences(whole, corpus.vocabulary, corpus.source, options)


def windowed_batches(
    corpus: Corpus, options: CorpusOptions, *, position: int, advance: progress.Advance
) -> Iterator[Integers]:
    """The tokens that windows pass over. `position` tokens of a larger corpus came before."""
    vocabulary = corpus.vocabulary
    if 2 * vocabulary.tokens * sum(distance_weights(options)) > MAX_COUNT:
        raise InputError("The weighted counts would outgrow 64 bits. Narrow --window.")
    # Mikolov et al. (2013), equation 5. No frequency is above 1, so a threshold of 1 keeps all.
    chances = np.sqrt((options.subsample or 1.0) * vocabulary.tokens / vocabulary.counts)
    chances = np.append(chances, not options.drop_rare)
    stream = np.random.SeedSequence([options.seed, _SUBSAMPLING]).generate_state(1, np.uint64)[0]
    for batch in corpus.batches(max(1, BATCH_PAIRS // options.window)):
        if options.subsample or options.drop_rare:
            kept = np.empty_like(batch)
            yield kept[: thin(batch, chances, stream, position, kept)]
            position += int(np.count_nonzero(batch != BREAK))
        else:
            yield batch
        advance(len(batch))


def cooccurrences(
    whole: Tally, vocabulary: Vocabulary, source: str, options: CorpusOptions
) -> Cooccurrences:
    row, column = (whole.keys >> KEY_BITS).astype(np.int32), whole.keys.astype(np.int32)
    row_sums = np.zeros(len(vocabulary), np.int64)
    np.add.at(row_sums, row, whole.counts)
    np.add.at(row_sums, column, whole.counts)
    counts = whole.counts.copy()
    counts[row == column] *= 2
    return Cooccurrences(
        vocabulary=vocabulary,
        row=row,
        column=column,
        counts=counts,
        row_sums=row_sums,
        source=source,
        options=options,
    )
