"""Co-occurrence counts: each two tokens in a window add 1 to #(i,j) and 1 to #(j,i)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import WordOrder
from rhg_graph.core.spelling import argument
from rhg_graph.corpus import _pair_kernels as kernels
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.corpus import Corpus
from rhg_graph.corpus.options import MAX_COUNT, CorpusOptions, distance_weights, order_options
from rhg_graph.corpus.pair_tables import KEY_BITS, Table, counted, merge
from rhg_graph.corpus.vocabulary import Vocabulary
from rhg_graph.errors import InputError
from rhg_graph.linalg.threads import map_in_order, thread_count

BATCH_PAIRS = 1 << 22

# Keeps these draws apart from others made with the same seed.
_SUBSAMPLING = int.from_bytes(b"thin")
_SHORT_KEY_BITS = 16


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
    word_order: WordOrder | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """How the text was counted, as plain values."""
        return {
            **self.options.settings(self.vocabulary.stop_words),
            "source": self.source,
            "min_count": self.vocabulary.min_count,
            "tokens": self.vocabulary.tokens,
            "types": self.vocabulary.types,
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Tally:
    """Words i <= j met `counts[e]` times, where `keys[e]` = i·2³² + j, in ascending order.

    `head` and `tail` are the stretch's first and last `window` tokens: all that a neighbour sees.
    `ordered` is the same stretch's tally for `word_order`, in which i came first and may exceed j.
    """

    keys: Integers
    counts: Integers
    head: Integers
    tail: Integers
    ordered: "Tally | None" = None


def count_pairs(corpus: Corpus, options: CorpusOptions) -> Cooccurrences:
    with progress.stage("Counting pairs", (1 + options.word_order) * len(corpus.spool)) as advance:
        whole = tally_corpus(corpus, options, position=0, advance=advance, threads=thread_count())
        return cooccurrences(whole, corpus.vocabulary, corpus.source, options)


def tally_corpus(
    corpus: Corpus,
    options: CorpusOptions,
    *,
    position: int,
    advance: progress.Advance,
    threads: int,
) -> Tally:
    """Count in batches, so that memory follows the distinct pairs and not the tokens."""

    def count(how: CorpusOptions) -> Tally:
        batches = windowed_batches(corpus, how, position=position, advance=advance)
        parts = map_in_order(partial(tally, options=how), batches, threads=threads, ahead=threads)
        return join_all(parts, how)

    whole = count(options)
    return replace(whole, ordered=count(order_options(options))) if options.word_order else whole


def windowed_batches(
    corpus: Corpus, options: CorpusOptions, *, position: int, advance: progress.Advance
) -> Iterator[Integers]:
    """The tokens that windows pass over. `position` tokens of a larger corpus came before."""
    vocabulary = corpus.vocabulary
    if 2 * vocabulary.tokens * sum(distance_weights(options)) > MAX_COUNT:
        raise InputError(f"The weighted counts would outgrow 64 bits. Narrow {argument('window')}.")
    # Mikolov et al. (2013), equation 5. No frequency is above 1, so a threshold of 1 keeps all.
    chances = np.sqrt((options.subsample or 1.0) * vocabulary.tokens / vocabulary.counts)
    chances = np.append(chances, not options.drop_rare)
    stream = np.random.SeedSequence([options.seed, _SUBSAMPLING]).generate_state(1, np.uint64)[0]
    for batch in corpus.batches(max(1, BATCH_PAIRS // options.window)):
        if options.subsample or options.drop_rare:
            kept = np.empty_like(batch)
            yield kept[: kernels.thin(batch, chances, stream, position, kept)]
        else:
            yield batch
        position += int(np.count_nonzero(batch != BREAK))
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
        word_order=_word_order(whole.ordered, len(vocabulary)) if whole.ordered else None,
    )


def _word_order(ordered: Tally, words: int) -> WordOrder | None:
    first, second = (ordered.keys >> KEY_BITS).astype(np.int32), ordered.keys.astype(np.int32)
    met = sparse.csr_array((ordered.counts, (first, second)), shape=(words, words))
    totals = np.array([met.sum(axis=1), met.sum(axis=0)])
    met.data *= met.data * float(met.data.sum()) > totals[0, first] * 1.0 * totals[1, second]
    met.eliminate_zeros()
    return WordOrder(counts=met, totals=totals) if met.nnz else None


def tally(tokens: Integers, options: CorpusOptions) -> Tally:
    keys, counts = _count(tokens, options)
    head, tail = tokens[: options.window].copy(), tokens[-options.window :].copy()
    return Tally(keys=keys, counts=counts, head=head, tail=tail)


def join(left: Tally, right: Tally, options: CorpusOptions) -> Tally:
    """The tally of one stretch followed by another."""
    # The pairs across the border are those that a line break there would remove.
    together = _count(np.concatenate([left.tail, right.head]), options)
    apart = _count(np.concatenate([left.tail, [BREAK], right.head], dtype=np.int32), options)
    border_keys, border_counts = merge(together, (apart[0], -apart[1]))
    keys, counts = merge((left.keys, left.counts), (right.keys, right.counts))
    places = np.searchsorted(keys, border_keys)
    known = places < len(keys)
    known[known] = keys[places[known]] == border_keys[known]
    counts[places[known]] += border_counts[known]
    if not known.all():
        keys, counts = merge((keys, counts), (border_keys[~known], border_counts[~known]))
    return Tally(
        keys=keys,
        counts=counts,
        head=np.concatenate([left.head, right.head])[: options.window],
        tail=np.concatenate([left.tail, right.tail])[-options.window :],
        ordered=left.ordered
        and right.ordered
        and join(left.ordered, right.ordered, order_options(options)),
    )


def join_all(tallies: Iterable[Tally], options: CorpusOptions) -> Tally:
    """Join stretches in order, like with like in size, so that a key is moved O(log) times."""
    stack = [tally(np.empty(0, np.int32), options)]
    for latest in tallies:
        while stack and len(stack[-1].keys) <= 2 * len(latest.keys):
            latest = join(stack.pop(), latest, options)
        stack.append(latest)
    return reduce(lambda right, left: join(left, right, options), reversed(stack))


def _count(tokens: Integers, options: CorpusOptions) -> Table:
    count_at = partial(_count_at, tokens, is_ordered=options.is_ordered)
    if options.weighting == "flat":
        return count_at(1, options.window, weight=1)
    weights = enumerate(distance_weights(options), start=1)
    return reduce(merge, (count_at(d, d, weight=weight) for d, weight in weights))


def _count_at(
    tokens: Integers, nearest: int, farthest: int, *, weight: int, is_ordered: bool
) -> Table:
    # Sorting is most of the work, and 32-bit keys sort twice as fast.
    short = tokens.max(initial=0) < 1 << _SHORT_KEY_BITS
    bits, dtype = (_SHORT_KEY_BITS, np.uint32) if short else (KEY_BITS, np.int64)
    keys: Integers = np.empty(len(tokens) * (farthest - nearest + 1), dtype)
    filled = kernels.pair_keys(tokens, nearest, farthest, is_ordered, bits, keys)
    distinct, counts = counted(keys[:filled])
    if short:
        distinct = (distinct >> bits << KEY_BITS) | (distinct & (1 << bits) - 1)
    return distinct, weight * counts
