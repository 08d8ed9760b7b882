"""Text to the BPMI graph."""

from collections.abc import Sequence

import numpy as np

from rhg_graph import limits
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pmi import pmi
from rhg_graph.corpus.sources import Source
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError, warn


def word_graph(sources: Source | Sequence[Source], options: CorpusOptions) -> WordGraph:
    """The BPMI graph of `text8`, `sample`, files, folders, or `-` for standard input."""
    return bpmi_graph(count_pairs(read_corpus(sources, options), options))


def bpmi_graph(pairs: Cooccurrences) -> WordGraph:
    """Join words i ≠ j where #(i,j)·|D| > #(i)·#(j). Edges are sorted by source, then target."""
    values = pmi(pairs)
    edges = np.flatnonzero((values > 0) & (pairs.row != pairs.column))
    if len(edges) > limits.MAX_EDGES:
        raise InputError(
            f"The word graph has {len(edges):,} edges, and the limit is {limits.MAX_EDGES:,}. "
            "Raise --min-count, or narrow --window."
        )
    if not len(edges):
        warn(
            "The word graph has no edges: no two kept words meet on a line more often than chance. "
            "Give more running text, or lower --min-count."
        )
    return WordGraph(
        words=pairs.vocabulary.words,
        counts=pairs.vocabulary.counts,
        source=pairs.row[edges],
        target=pairs.column[edges],
        pmi=values[edges],
        pair_counts=pairs.counts[edges],
        settings=dict(pairs.settings),
    )
