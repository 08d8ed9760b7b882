"""Text to the BPMI graph."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rhg_graph.core import limits
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.corpus import corpus_from_lines, read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions, fewer_pairs
from rhg_graph.corpus.pmi import pmi
from rhg_graph.corpus.sources import Source
from rhg_graph.errors import InputError, warn


def word_graph_from_sources(
    sources: Source | Sequence[Source], options: CorpusOptions, *, scheduler: str | None = None
) -> WordGraph:
    """The BPMI graph of `text8`, `sample`, files, folders, URLs, or `-` for standard input.

    With the address of a dask `scheduler`, its workers do the counting. The graph is the same.
    """
    if scheduler is None:
        return bpmi_graph(count_pairs(read_corpus(sources, options), options))
    from rhg_graph.corpus.cluster import count_on_cluster

    return bpmi_graph(count_on_cluster(sources, options, scheduler))


def word_graph_from_lines(lines: Any, options: CorpusOptions) -> WordGraph:
    """The BPMI graph of lines in memory, each a string or a list of tokens.

    >>> word_graph_from_lines(["The cat sat.", ["new york", "cat"]], CorpusOptions()).words
    ['cat', 'new york', 'sat', 'the']
    """
    return bpmi_graph(count_pairs(corpus_from_lines(lines, options), options))


def bpmi_graph(pairs: Cooccurrences) -> WordGraph:
    """Join words i ≠ j where PMI(i, j) > log k. Edges are sorted by source, then target."""
    shift = pairs.options.shift
    values = pmi(pairs, shift)
    edges = np.flatnonzero((values > 0) & (pairs.row != pairs.column))
    if len(edges) > limits.MAX_EDGES:
        raise InputError(
            f"The word graph has {len(edges):,} edges, and the limit is {limits.MAX_EDGES:,}. "
            + fewer_pairs()
        )
    if not len(edges):
        remedy = f"lower {argument('shift' if shift > 1 else 'min_count')}"
        if (subsample := pairs.options.subsample) and subsample < 1:
            remedy += f". Subsampling drops most of a short text, so try {argument('subsample', 1)}"
        warn(
            "The word graph has no edges: no two kept words meet on a line more often than chance. "
            f"Give more running text, or {remedy}."
        )
    totals, own = pairs.row_sums.copy(), pairs.row == pairs.column
    totals[pairs.row[own]] -= pairs.counts[own]
    return WordGraph(
        words=pairs.vocabulary.words,
        counts=pairs.vocabulary.counts,
        source=pairs.row[edges],
        target=pairs.column[edges],
        pmi=values[edges] + math.log(shift),
        pair_counts=pairs.counts[edges],
        totals=totals,
        word_order=pairs.word_order,
        settings=pairs.settings,
    )
