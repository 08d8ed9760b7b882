"""How well vectors agree with ratings of similarity, and how sure that figure is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.limits import check_seed
from rhg_graph.core.names import Lookup
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.evaluation.bootstrap import batch_sizes, bootstrap, correlation, middle, spearman
from rhg_graph.evaluation.pair_sets import PairSet
from rhg_graph.vectors.neighbours import unit_rows

# Takes two float64 arrays of shape (m, d); returns the similarity of each row to its partner.
Similarity = Callable[[Floats, Floats], Floats]

PERMUTATIONS = 999
# With fewer pairs, a percentile bootstrap is too sure of itself: two give −1 to −1.
LEAST_PAIRS = 20
_LARGEST_COSINE_TABLE = 4_000
# Cosines that differ by rounding alone, as those of words with themselves do, must tie.
_COSINE_DECIMALS = 12


@dataclass(frozen=True, kw_only=True)
class Score:
    """Spearman's correlation over the `used` of `total` pairs whose words both have vectors.

    `low` and `high` bound its 95% bootstrap interval. `chance` is its mean, and `chance_low` to
    `chance_high` its 95% range, when the same vectors are dealt to the words at random; `p_value`
    is how often that does as well. `zero_vectors` counts the words used whose vector is zero.
    A figure that is undefined, as with fewer than two pairs, is None. So is the interval
    of fewer than LEAST_PAIRS.
    """

    pairs: str
    spearman: float | None = None
    low: float | None = None
    high: float | None = None
    used: int
    total: int
    chance: float | None = None
    chance_low: float | None = None
    chance_high: float | None = None
    p_value: float | None = None
    zero_vectors: int = 0


@dataclass(frozen=True, kw_only=True)
class Difference:
    """Two Spearman correlations over the pairs that both vectors cover, and `first` − `second`.

    `low` and `high` bound the difference's 95% interval; `p_value` is two-sided. With fewer than
    LEAST_PAIRS there is no difference.
    """

    pairs: str
    first: float | None = None
    second: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    used: int
    total: int


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanScore:
    """Spearman's correlation in each run of a method, and their mean in each bootstrap resample.

    On one set, resample i draws the same pairs for every method, so differences are paired.
    """

    runs: list[float]
    resampled: Floats

    @property
    def mean(self) -> float:
        return float(np.mean(self.runs))

    @property
    def spread(self) -> float | None:
        return float(np.std(self.runs, ddof=1)) if len(self.runs) > 1 else None

    @property
    def interval(self) -> tuple[float, float]:
        return middle(self.resampled)


def cosine(first: Floats, second: Floats) -> Floats:
    """Row by row; 0 where either row is zero."""
    lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
    return np.round(np.vecdot(first, second) / np.where(lengths > 0, lengths, 1), _COSINE_DECIMALS)


def score(
    vectors: WordVectors, pairs: PairSet, *, seed: int = 0, similarity: Similarity = cosine
) -> Score:
    # The first stream of a seed is the bootstrap's.
    shuffling = np.random.default_rng(check_seed(seed)).spawn(2)[1]
    rows, ratings = _covered(_rows(vectors, pairs), pairs)
    values = _similarities(vectors, rows, similarity)
    zero_vectors = int(np.sum(~vectors.matrix[np.unique(rows)].any(axis=1)))
    result = partial(Score, pairs=pairs.name, used=len(rows), total=len(pairs))
    if (observed := correlation(values, ratings)) is None:
        return result(zero_vectors=zero_vectors)
    is_enough = len(rows) >= LEAST_PAIRS
    low, high = middle(bootstrap([values], ratings, seed=seed)) if is_enough else (None, None)
    null = _shuffled_scores(vectors, rows, ratings, similarity, shuffling)
    chance_low, chance_high = middle(null)
    return result(
        spearman=observed,
        low=low,
        high=high,
        chance=float(null.mean()),
        chance_low=chance_low,
        chance_high=chance_high,
        p_value=_share(null >= observed - 1e-12),
        zero_vectors=zero_vectors,
    )


def mean_score(
    runs: Sequence[WordVectors], pairs: PairSet, *, seed: int = 0, method: str = ""
) -> MeanScore | None:
    """The score of a method's runs on one vocabulary; None unless each has one, on enough pairs.

    A resample draws pairs, the same for every method, and runs, the same on every set.
    """
    rows, ratings = _covered(_rows(runs[0], pairs), pairs)
    values = [_similarities(run, rows, cosine) for run in runs]
    observed = [found for each in values if (found := correlation(each, ratings)) is not None]
    if len(observed) < len(runs) or len(rows) < LEAST_PAIRS:
        return None
    resampled = bootstrap(values, ratings, seed=seed)
    drawn = np.random.default_rng([seed, *method.encode()]).integers(
        len(runs), size=resampled.shape
    )
    return MeanScore(runs=observed, resampled=np.take_along_axis(resampled, drawn, 0).mean(axis=0))


def covered_pairs(words: list[str], pairs: PairSet) -> int:
    find = Lookup(words).find
    return sum(None not in map(find, pair) for pair in zip(pairs.first, pairs.second, strict=True))


def point_score(
    vectors: WordVectors, pairs: PairSet, *, similarity: Similarity = cosine
) -> float | None:
    """Spearman's correlation alone, for loops over many seeds."""
    rows, ratings = _covered(_rows(vectors, pairs), pairs)
    return correlation(_similarities(vectors, rows, similarity), ratings)


def difference(
    first: WordVectors,
    second: WordVectors,
    pairs: PairSet,
    *,
    seed: int = 0,
    similarities: tuple[Similarity, Similarity] = (cosine, cosine),
) -> Difference:
    """A paired bootstrap: both vectors are scored on each resample of the pairs they share."""
    rows, ratings = _covered(np.hstack([_rows(first, pairs), _rows(second, pairs)]), pairs)
    ours = _similarities(first, rows[:, :2], similarities[0])
    theirs = _similarities(second, rows[:, 2:], similarities[1])
    one, other = correlation(ours, ratings), correlation(theirs, ratings)
    both = Difference(pairs=pairs.name, first=one, second=other, used=len(rows), total=len(pairs))
    if one is None or other is None or len(rows) < LEAST_PAIRS:
        return both
    gaps = np.subtract(*bootstrap([ours, theirs], ratings, seed=seed))
    gaps = gaps[~np.isnan(gaps)]
    low, high = middle(gaps)
    p_value = min(1.0, 2 * min(_share(gaps <= 0), _share(gaps >= 0)))
    return replace(both, difference=one - other, low=low, high=high, p_value=p_value)


def _rows(vectors: WordVectors, pairs: PairSet) -> Integers:
    """For each pair, the rows of its two words; −1 for a word without a vector."""
    found = map(Lookup(vectors.words).find, pairs.first + pairs.second)
    return np.array([-1 if row is None else row for row in found], np.intp).reshape(2, -1).T


def _covered(rows: Integers, pairs: PairSet) -> tuple[Integers, Floats]:
    """The pairs without an unknown word, in an order that does not depend on the file's."""
    known = (rows >= 0).all(axis=1)
    rows, ratings = rows[known], pairs.ratings[known]
    order = np.lexsort((ratings, *rows.T))
    return rows[order], ratings[order]


def _similarities(vectors: WordVectors, rows: Integers, similarity: Similarity) -> Floats:
    first, second = (vectors.matrix[side].astype(np.float64, copy=False) for side in rows.T)
    values = similarity(first, second) if len(rows) else np.empty(0)
    if np.isnan(values).any():
        words = " and ".join(repr(vectors.words[row]) for row in rows[np.isnan(values)][0])
        raise InputError(f"The similarity of {words} is not a number. Check their vectors.")
    return values


def _shuffled_scores(
    vectors: WordVectors,
    rows: Integers,
    ratings: Floats,
    similarity: Similarity,
    generator: np.random.Generator,
) -> Floats:
    """Scores when the benchmark's words trade vectors at random.

    Pairs that share a word stay dependent, and a word paired with itself stays alike, which
    shuffling the ratings would lose.
    """
    used, ends = np.unique(rows, return_inverse=True)
    first, second = ends.reshape(-1, 2).T
    between = _similarity_among(vectors.matrix[used].astype(np.float64), similarity)
    scores = []
    for batch in batch_sizes(PERMUTATIONS, len(rows)):
        dealt = generator.permuted(np.tile(np.arange(len(used)), (batch, 1)), axis=1)
        scores.append(spearman(between(dealt[:, first], dealt[:, second]), ratings))
    return np.nan_to_num(np.concatenate(scores))


def _similarity_among(
    matrix: Floats, similarity: Similarity
) -> Callable[[Integers, Integers], Floats]:
    """A function from two arrays of row numbers to those rows' similarities."""
    if similarity is cosine and len(matrix) <= _LARGEST_COSINE_TABLE:
        units = unit_rows(matrix)
        table = np.round(units @ units.T, _COSINE_DECIMALS)
        return lambda first, second: table[first, second]
    return lambda first, second: np.array(
        [similarity(matrix[a], matrix[b]) for a, b in zip(first, second, strict=True)]
    )


def _share(extreme: np.ndarray) -> float:
    """A Monte Carlo p-value, which counts the observation itself and so is never 0."""
    return (1 + int(extreme.sum())) / (1 + len(extreme))
