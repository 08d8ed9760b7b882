"""Pointwise mutual information (Church and Hanks 1990), with an exact sign."""

import math

import numpy as np

from rhg_graph.arrays import Floats
from rhg_graph.corpus.counts import Cooccurrences

# Far above the rounding error of a few float64 operations.
_DOUBT = 1e-12


def pmi(pairs: Cooccurrences) -> Floats:
    """PMI(i, j) = log(#(i,j)·|D| / (#(i)·#(j))) of each observed pair.

    The sign is exact at any corpus size: values near 0 are computed again in whole numbers.
    """
    sums, total = pairs.row_sums.astype(np.float64), pairs.total
    values = pairs.counts * float(total)
    values /= sums.take(pairs.row)
    values /= sums.take(pairs.column)
    np.log(values, out=values)
    for index in np.flatnonzero((values > -_DOUBT) & (values < _DOUBT)):
        observed = int(pairs.counts[index]) * total
        expected = int(pairs.row_sums[pairs.row[index]]) * int(pairs.row_sums[pairs.column[index]])
        values[index] = math.log1p((observed - expected) / expected)
    return values
