"""Pointwise mutual information (Church and Hanks 1990), with an exact sign."""

import math
from fractions import Fraction

import numpy as np

from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.counts import Cooccurrences

# Far above the rounding error of a few float64 operations.
_DOUBT = 1e-12


def pmi(pairs: Cooccurrences, shift: float = 1.0) -> Floats:
    """PMI(i, j) − log k of each observed pair, where k is `shift`.

    PMI(i, j) = log(#(i,j)·|D| / (#(i)·#(j))). The sign is exact at any corpus size, because values
    near 0 are computed again in whole numbers.

    Smoothing (Levy, Goldberg and Dagan 2015) takes #(j)^α / Z, Z = Σ #(c)^α, as the chance of
    context j. The mean over both directions keeps that symmetric:
    log(#(i,j)·Z / (#(i)·#(j))^((1+α)/2)). This is irrational, so values near 0 become 0.
    """
    power = pairs.options.smoothing
    sums = pairs.row_sums.astype(np.float64)
    marginals = sums ** ((1 + power) / 2)
    values = pairs.counts * float(np.sum(sums**power))
    values /= marginals.take(pairs.row)
    values /= marginals.take(pairs.column)
    np.log(values, out=values)
    values -= math.log(shift)
    doubtful = np.flatnonzero((values > -_DOUBT) & (values < _DOUBT))
    values[doubtful] = _exactly(pairs, doubtful, shift) if power == 1 else 0
    return values


def _exactly(pairs: Cooccurrences, indices: Integers, shift: float) -> Floats:
    k = Fraction(str(shift))  # 1.1 means 11/10, not the nearest double.
    sums = pairs.row_sums.astype(object)
    observed = pairs.counts[indices].astype(object) * (pairs.total * k.denominator)
    expected = sums[pairs.row[indices]] * sums[pairs.column[indices]] * k.numerator
    return np.log1p(((observed - expected) / expected).astype(np.float64))
