"""An angle for each word, from the word graph alone, so that every seed's disc gets one layout.

Angles θ maximise Σᵢⱼ Kᵢⱼ·g(θᵢ − θⱼ) and cover the circle evenly, where K is the similarity kernel
and g(Δ) = Σₖ aₖ·cos kΔ. One cooling (graduated assignment) ends in one of many local optima, and
often splits a topic. So several vote: the words that they keep together are laid out together.
"""

import numpy as np
from scipy import sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.reuse import reusable
from rhg_graph.linalg.eigenpairs import Product, threaded_product
from rhg_graph.linalg.threads import one_blas_thread, thread_map
from rhg_graph.matching.kernel import anchors_of, similarity_kernel

# About how the likeness of two points of a word graph's RHG falls with the angle between them.
_HARMONICS = 0.6 ** np.arange(6)
# A vote counts for words within about 15° of each other, and says nothing of the rest.
_VOTE = np.ones(10)
_VOTERS = 16
_CELLS = 48
# Order first appears near a temperature of 1.
_FROM_DISORDER = np.geomspace(1.1, 0.2, 40)
_SETTLING = np.geomspace(0.3, 0.2, 10)
# How hard another map holds a word. All its neighbours in one place would pull with about 1.
_HOLD = 0.2


@reusable
def own_bearings(vectors: Floats, degrees: Integers, stream: int = 0) -> Floats:
    """The layout of words with these unit `vectors`. Another `stream` shows what is arbitrary."""
    kernel, anchors = similarity_kernel(vectors, degrees), anchors_of(degrees)
    among = kernel[anchors][:, anchors]
    shape = len(anchors), 2 * len(_HARMONICS)

    def vote(voter: int) -> Floats:
        start = 0.01 * np.random.default_rng([stream, voter]).standard_normal(shape, np.float32)
        angles = _cool(among.__matmul__, start, _FROM_DISORDER)
        advance(1)
        return _waves(angles, _VOTE)

    with one_blas_thread(), progress.stage("Laying the words out", _VOTERS) as advance:
        votes = np.hstack(thread_map(vote, range(_VOTERS)))
        strengths, axes = np.linalg.eigh(votes.T @ votes)
        votes /= np.sqrt(strengths[-1])
        start = np.zeros(shape, np.float32)
        start[:, :: len(_HARMONICS)] = 0.01 * len(anchors) ** 0.5 * votes @ axes[:, -2:]
        agreed = _cool(lambda means: votes @ (votes.T @ means), start, _FROM_DISORDER)
        return _cool(threaded_product(kernel), _placed(kernel, anchors, agreed), _SETTLING)


def bearings_like(vectors: Floats, degrees: Integers, wanted: Floats) -> Floats:
    """A layout in which word i stays near `wanted[i]`, unless that is NaN or it is pulled away."""
    kernel, shared = similarity_kernel(vectors, degrees), np.flatnonzero(~np.isnan(wanted))
    start, pull = _placed(kernel, shared, wanted[shared]), threaded_product(kernel)
    # In proportion to the word's own pull, so that a hub is no easier or harder to move.
    held = _HOLD * np.maximum(kernel.sum(axis=1), 1e-3, dtype=np.float32)[:, None] * start
    with one_blas_thread():
        bearings = _cool(lambda means: pull(means) + held, start, _SETTLING)
    # Spreading the words evenly can turn the whole circle.
    return _turned_to(bearings, wanted)


def unit_waves(angles: Floats) -> Floats:
    return _waves(angles, _HARMONICS / _HARMONICS.sum())


def _placed(kernel: sparse.csr_array, words: Integers, angles: Floats) -> Floats:
    """The waves of some words, and none for the others."""
    waves = np.zeros((kernel.shape[0], 2 * len(_HARMONICS)), np.float32)
    waves[words] = _waves(angles, _HARMONICS)
    return waves


def _waves(angles: Floats, weights: Floats) -> Floats:
    """Rows whose products are Σₖ `weights[k − 1]`·cos k(θᵢ − θⱼ)."""
    turns = np.outer(angles, np.arange(1, len(weights) + 1))
    waves = np.hstack([np.cos(turns), np.sin(turns)]) * np.sqrt(np.tile(weights, 2))
    return waves.astype(np.float32)


def _cool(pull: Product, means: Floats, temperatures: Floats) -> Floats:
    """Spread each word over the circle's cells ever more narrowly, given the others' waves."""
    size, angles = len(means), np.arange(_CELLS) * 2 * np.pi / _CELLS
    cells, offsets = _waves(angles, _HARMONICS), np.zeros(_CELLS, np.float32)
    for temperature in (temperatures / 2).astype(np.float32):
        shares = pull(means) @ (cells.T / temperature) + offsets
        shares -= shares.max(axis=1, keepdims=True)
        # Denormal numbers are a hundred times slower.
        np.exp(np.maximum(shares, -50, out=shares), out=shares)
        shares /= shares.sum(axis=1, keepdims=True)
        # One Sinkhorn step: crowded cells become less attractive.
        offsets += np.log(size / _CELLS / shares.sum(axis=0))
        means = shares @ cells
        means -= means.mean(axis=0)
        # While it is too hot for order, keep the seed of it from fading away.
        means *= max(1, 0.003 / (means.std() or 1))
    return _evenly_spaced(np.arctan2(shares @ np.sin(angles), shares @ np.cos(angles)))


def _evenly_spaced(angles: Floats) -> Floats:
    """The same order round the circle, in equal steps, turned to lie as near as it can."""
    ranks = np.argsort(np.argsort(angles, kind="stable"))
    return _turned_to(ranks * 2 * np.pi / len(angles), angles)


def _turned_to(angles: Floats, wanted: Floats) -> Floats:
    return (angles + np.angle(np.nansum(np.exp(1j * (wanted - angles))))) % (2 * np.pi)
