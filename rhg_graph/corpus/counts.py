"""Co-occurrence counts: each two tokens in a window add 1 to #(i,j) and 1 to #(j,i)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Integers
from rhg_graph.corpus._threads import map_in_order
from rhg_graph.corpus.corpus import Corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.tally import KEY_BITS, Tally, join_all, tally
from rhg_graph.corpus.vocabulary import Vocabulary
from rhg_graph.threads import thread_count

BATCH_PAIRS = 1 << 22


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Cooccurrences:
    """The upper triangle of the symmetric matrix of counts, its diagonal included.

    #(`row[e]`, `column[e]`) = `counts[e]`, sorted by row and then column. `row_sums[i]` is #(i),
    over the whole matrix. `settings` records how the text was counted.
    """

    vocabulary: Vocabulary
    row: Integers
    column: Integers
    counts: Integers
    row_sums: Integers
    settings: dict[str, Any]

    @property
    def total(self) -> int:
        """|D|, the sum of the whole matrix."""
        return int(self.row_sums.sum())


def count_pairs(corpus: Corpus, options: CorpusOptions) -> Cooccurrences:
    """Count in batches, so that memory follows the distinct pairs and not the tokens."""
    threads = thread_count()
    with progress.stage("Counting pairs", len(corpus.spool)) as advance:

        def batches() -> Iterator[Integers]:
            for batch in corpus.batches(max(1, BATCH_PAIRS // options.window)):
                yield batch
                advance(len(batch))

        count = partial(tally, options=options)
        whole = join_all(map_in_order(count, batches(), threads=threads, ahead=threads), options)
        return cooccurrences(whole, corpus.vocabulary, corpus.source, options)


def cooccurrences(
    whole: Tally, vocabulary: Vocabulary, source: str, options: CorpusOptions
) -> Cooccurrences:
    row, column = (whole.keys >> KEY_BITS).astype(np.int32), whole.keys.astype(np.int32)
    row_sums = np.zeros(len(vocabulary), np.int64)
    np.add.at(row_sums, row, whole.counts)
    np.add.at(row_sums, column, whole.counts)
    counts = whole.counts.copy()
    counts[row == column] *= 2
    settings = {
        "source": source,
        "min_count": vocabulary.min_count,
        "window": options.window,
        "tokenised": options.tokenised,
        "encoding": options.encoding,
        "tokens": vocabulary.tokens,
        "types": vocabulary.types,
    }
    return Cooccurrences(
        vocabulary=vocabulary,
        row=row,
        column=column,
        counts=counts,
        row_sums=row_sums,
        settings=settings,
    )
