"""The rows that factorise a matrix of PMI, and the thesis's Table 1."""

from rhg_graph.arrays import Floats
from rhg_graph.corpus.counts import Cooccurrences
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.representations import extreme_pairs, representation
from rhg_graph.report.thesis.findings import ExtremePairs
from rhg_graph.report.thesis.methods import DIMENSIONS
from rhg_graph.vectors.sgns import NEGATIVES
from rhg_graph.vectors.svd import svd_vectors

METHODS = ("pmi", "ppmi", "sppmi", "bpmi", "sigmoid")

_PAIRS_AT_EACH_END = 5
# The thesis's filter, then those for corpora too small for it.
_LEAST_COUNTS = (1_000, 100, 10, 1)
_ENOUGH_PAIRS = 100


def shift(options: CorpusOptions) -> float:
    """The k of `sppmi` and `sigmoid`: the user's, or else SGNS's number of negative samples."""
    return NEGATIVES if options.shift == 1 else options.shift


def vectors(counts: Cooccurrences, method: str, power: float) -> list[Floats]:
    """`bpmi` is the word graph's adjacency matrix. The rest keep the diagonal, as is usual."""
    if method == "bpmi":
        matrix = representation(counts, "bpmi")
    else:
        k = shift(counts.options) if method in ("sppmi", "sigmoid") else 1
        kind = "ppmi" if method == "sppmi" else method
        matrix = representation(counts, kind, shift=k, diagonal=True)
    return [svd_vectors(matrix, DIMENSIONS, power=power)]


def extremes(counts: Cooccurrences) -> ExtremePairs:
    between = counts.counts[counts.row != counts.column]
    least = next((c for c in _LEAST_COUNTS if (between >= c).sum() >= _ENOUGH_PAIRS), 1)
    highest, lowest = extreme_pairs(counts, min_count=least, top=_PAIRS_AT_EACH_END)
    return ExtremePairs(least_count=least, highest=highest, lowest=lowest)
