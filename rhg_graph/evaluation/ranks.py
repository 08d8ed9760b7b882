"""Spearman's correlation for many samples at once. Ties share their mean rank."""

import numpy as np

from rhg_graph.arrays import Floats, Integers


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
