"""Spearman's correlation, and the one bootstrap behind every interval. Ties share their rank."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.limits import check_seed

RESAMPLES = 2_000

_BATCH_VALUES = 1 << 17


def resamples(size: int, seed: int) -> Iterator[Integers]:
    """Batches of resamples of `size` items, each a row of how often every item was drawn.

    They depend on `size` and `seed` alone, so scores of the same items are paired.
    """
    [generator] = np.random.default_rng(check_seed(seed)).spawn(1)
    for batch in batch_sizes(RESAMPLES, size):
        drawn = generator.integers(size, size=(batch, size)) + size * np.arange(batch)[:, None]
        yield np.bincount(drawn.ravel(), minlength=batch * size).reshape(batch, size)


def bootstrap(runs: Sequence[Floats], ratings: Floats, *, seed: int) -> Floats:
    """For each run's similarities, a row of its correlations with `ratings` in each resample."""
    return np.hstack(
        [
            [resampled_spearman(values, ratings, counts) for values in runs]
            for counts in resamples(len(ratings), seed)
        ]
    )


def middle(values: Floats) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def batch_sizes(count: int, size: int) -> Iterator[int]:
    """Cut `count` samples of `size` values each into batches that stay in the cache."""
    step = max(1, _BATCH_VALUES // size)
    return (min(step, count - done) for done in range(0, count, step))


def centred_ranks(values: Floats) -> Floats:
    """Ranks along the last axis, less their mean.

    >>> centred_ranks(np.array([5.0, 1.0, 5.0]))
    array([ 0.5, -1. ,  0.5])
    """
    size = values.shape[-1]
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, -1).reshape(-1, size)
    starts_run = np.ones(ordered.shape, bool)
    starts_run[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(starts_run)
    lengths = np.diff(starts, append=ordered.size)
    ranks = np.empty(values.shape)
    sorted_ranks = np.repeat(starts % size + (lengths - size) / 2, lengths)
    np.put_along_axis(ranks, order, sorted_ranks.reshape(values.shape), -1)
    return ranks


def spearman(values: Floats, ratings: Floats) -> Floats:
    """The correlation of each row of `values` with `ratings`; NaN where either is constant."""
    return _correlation(centred_ranks(values), centred_ranks(ratings), np.ones(1))


def correlation(values: Floats, ratings: Any) -> float | None:
    """Spearman's, or None where it is undefined."""
    result = float(spearman(values, ratings)) if len(values) > 1 else np.nan
    return None if np.isnan(result) else result


def resampled_spearman(values: Floats, ratings: Floats, counts: Integers) -> Floats:
    """One correlation for each row of `counts`, which says how often each item was drawn.

    A resample's ranks are running sums of its counts, so nothing is sorted again.
    """
    return _correlation(_resampled_ranks(values, counts), _resampled_ranks(ratings, counts), counts)


def _resampled_ranks(values: Floats, counts: Integers) -> Floats:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    drawn = np.cumsum(counts.take(np.argsort(group), axis=1), axis=1)
    up_to = drawn.take(np.cumsum(sizes) - 1, axis=1)
    tied = np.diff(up_to, axis=1, prepend=0)
    return (up_to - (tied + drawn[:, -1:]) / 2).take(group, axis=1)


def _correlation(x: Floats, y: Floats, weights: Floats | Integers) -> Floats:
    def moment(a: Floats, b: Floats) -> Floats:
        return np.einsum("...i,...i,...i->...", a, b, weights)

    with np.errstate(invalid="ignore"):
        return np.clip(moment(x, y) / np.sqrt(moment(x, x) * moment(y, y)), -1, 1)
