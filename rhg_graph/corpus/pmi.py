"""Pointwise mutual information (Church and Hanks 1990), and the matrices made from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import sparse, special

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.corpus.counts import Cooccurrences

# Far above the rounding error of a few float64 operations.
_DOUBT = 1e-12

_ENTRIES: dict[str, Callable[[Floats], Floats]] = {
    "pmi": lambda values: values,
    "ppmi": lambda values: np.maximum(values, 0),
    "bpmi": lambda values: np.heaviside(values, 0),
    "sigmoid": special.expit,
}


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
    observed = pairs.counts[indices].astype(object) * (sums.sum() * k.denominator)
    expected = sums[pairs.row[indices]] * sums[pairs.column[indices]] * k.numerator
    return np.log1p(((observed - expected) / expected).astype(np.float64))


@dataclass(frozen=True)
class WordPair:
    """`count` is #(i,j); `first_count` and `second_count` are the row sums #(i) and #(j)."""

    first: str
    second: str
    first_count: int
    second_count: int
    count: int
    pmi: float


def representation(pairs: Cooccurrences, kind: str, *, shift: float = 1.0) -> sparse.csr_array:
    """The symmetric float32 matrix of f(x), where x = PMI − log k and k is `shift`.

    f is x for `pmi`, max(x, 0) for `ppmi`, [x > 0] for `bpmi` and 1/(1 + e^−x) for `sigmoid`.
    A pair never seen is 0 in each. Unlike the word graph, it has each word's pair with itself.
    """
    entries = _ENTRIES[kind](pmi(pairs, shift)).astype(np.float32)
    # The transpose is added below, which doubles the diagonal.
    entries[pairs.row == pairs.column] *= 0.5
    stored = np.flatnonzero(entries)
    upper = sparse.csr_array(
        (entries[stored], (pairs.row[stored], pairs.column[stored])),
        shape=(len(pairs.vocabulary),) * 2,
    )
    return upper + upper.T


def observed_pmi(pairs: Cooccurrences) -> Floats:
    """The PMI of each two different words that met."""
    return pmi(pairs)[pairs.row != pairs.column]


def extreme_pairs(
    pairs: Cooccurrences, *, min_count: int, top: int
) -> tuple[list[WordPair], list[WordPair]]:
    """The `top` highest and lowest PMI among different words that met `min_count` times or more.

    Each list starts with its most extreme pair, and no pair is in both.
    """
    values = pmi(pairs)
    frequent = np.flatnonzero((pairs.counts >= min_count) & (pairs.row != pairs.column))
    ranked = frequent[np.argsort(-values[frequent], kind="stable")]
    high = min(top, (len(ranked) + 1) // 2)
    return _named(pairs, values, ranked[:high]), _named(pairs, values, ranked[high:][::-1][:top])


def _named(pairs: Cooccurrences, values: Floats, indices: Integers) -> list[WordPair]:
    words, sums = pairs.vocabulary.words, pairs.row_sums
    return [
        WordPair(
            words[i], words[j], int(sums[i]), int(sums[j]), int(pairs.counts[e]), float(values[e])
        )
        for e, i, j in zip(indices, pairs.row[indices], pairs.column[indices], strict=True)
    ]
