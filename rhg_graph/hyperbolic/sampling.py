"""Random points of a disc or a ball: uniform bearings, and radii that follow `radial_law`."""

import math

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.points import Points
from rhg_graph.hyperbolic.model import DiscModel, HyperbolicGraph
from rhg_graph.hyperbolic.radial_law import radii_at

_POINT_STREAM, _EDGE_STREAM, _DIRECTION_STREAM = range(3)


def sample_points(n: int, model: DiscModel, *, seed: int, disc: int = 0) -> tuple[Floats, Floats]:
    """The radii and bearings of `n` points. Each `disc` of a seed is independent."""
    quantiles, bearing = sample_quantiles(n, seed=seed, disc=disc, space_dim=model.space_dim)
    return radii_at(quantiles, model), bearing


def sample_quantiles(
    n: int, *, seed: int, disc: int = 0, space_dim: int = 2
) -> tuple[Floats, Floats]:
    """Each point's radial quantile and its bearing: all that is random in `sample_points`."""
    uniform = np.random.default_rng(_stream(seed, disc, _POINT_STREAM)).random((n, 2))
    if space_dim == 2:
        return uniform[:, 0].copy(), uniform[:, 1] * math.tau
    random = np.random.default_rng(_stream(seed, disc, _DIRECTION_STREAM))
    normal = random.standard_normal((n, space_dim))
    return uniform[:, 0].copy(), normal / np.linalg.norm(normal, axis=1, keepdims=True)


def edge_key(model: DiscModel, seed: int) -> np.uint64:
    """What the first disc's edges are drawn from at a temperature, independently of its points.

    Each radius has its own key, so that a search for the radius sees independent draws. It is
    rounded, because the last digits of a solved radius differ between processors.
    """
    rounded = int(np.float32(model.radius).view(np.uint32))
    return _stream(seed, 0, _EDGE_STREAM, rounded).generate_state(1, np.uint64)[0]


def _stream(seed: int, disc: int, *purpose: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(disc, *purpose))


def further_discs(first: HyperbolicGraph, words: int, discs: int) -> list[Points]:
    """`words` points in each disc after `first`, from its model and seed and their own number.

    A disc's first points are the same however many follow, so spare ones need not be drawn.
    """
    draws = (sample_points(words, first.model, seed=first.seed, disc=k) for k in range(1, discs))
    return [Points(*draw) for draw in draws]
