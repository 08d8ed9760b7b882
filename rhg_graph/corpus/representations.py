"""The PMI family of word-by-word matrices (Levy and Goldberg 2014), and the thesis's Table 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from rhg_graph import limits
from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.counts import Cooccurrences
from rhg_graph.corpus.pmi import pmi

_ENTRIES: dict[str, Callable[[Floats], Floats]] = {
    "pmi": lambda values: values,
    "ppmi": lambda values: np.maximum(values, 0),
    "bpmi": lambda values: np.heaviside(values, 0),
    "sigmoid": special.expit,
}
REPRESENTATIONS = tuple(_ENTRIES)


@dataclass(frozen=True)
class WordPair:
    """`count` is #(i,j); `first_count` and `second_count` are the row sums #(i) and #(j)."""

    first: str
    second: str
    first_count: int
    second_count: int
    count: int
    pmi: float


def representation(
    pairs: Cooccurrences, kind: str, *, shift: float | None = None, diagonal: bool = False
) -> sparse.csr_array:
    """The symmetric float32 matrix of f(x), where x = PMI − log k and k is `shift`.

    f is x for `pmi`, max(x, 0) for `ppmi`, [x > 0] for `bpmi` and 1/(1 + e^−x) for `sigmoid`.
    A pair never seen is 0 in each. `shift` defaults to that of the counts' options. Like the word
    graph, the matrix leaves out a word's pairs with itself, unless `diagonal`.
    """
    limits.check_choice("The representation", kind, REPRESENTATIONS)
    k = pairs.options.shift if shift is None else limits.check_number("The shift k", shift, 0)
    entries = _ENTRIES[kind](pmi(pairs, k)).astype(np.float32)
    # The transpose is added below, which doubles the diagonal.
    entries[pairs.row == pairs.column] *= 0.5 if diagonal else 0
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
