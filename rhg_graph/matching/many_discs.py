"""Matching words to several clouds of points at once, so that together they mimic the guide.

Cloud k gives point p the row Fₖ(p), and word i's vector Xᵢ joins its rows wₖ·Fₖ(pᵢₖ).
Cosines ignore a rotation W of all vectors and a scale sᵢ of each, so this minimises
Σᵢ ‖Xᵢ − sᵢ·Gᵢ·W‖², for the guide G, by turns over W (orthogonal Procrustes), s and the assignments.
The weights wₖ give every cloud the same mean square, but for a fixed one that is not needed.
"""

from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.threads import one_blas_thread, thread_map
from rhg_graph.matching._swap_kernels import swap_where_better

_ROUNDS = 6
_OFFERS = 24
_TILINGS = 6
# For Gaussian clouds. All were chosen by the error in the guide's cosines.
_MOST_ROUNDS = 24
_NEAR_OFFERS = 12
_STRIP = 20
_OVERSHOOT = 0.9
_SPARE_WEIGHT = 1 / 3


def match_clouds(
    guide: Floats,
    clouds: list[Floats],
    random: np.random.Generator,
    *,
    fixed: int = 0,
    gaussian: bool = False,
) -> tuple[list[Integers], Floats]:
    """Each word's row in each cloud, and each cloud's weight.

    Every cloud has a row for each word. In the first `fixed` clouds, word i keeps row i. If the
    clouds are `gaussian` and not rings, they have the guide's own shape and can follow it closely.
    """
    size = len(guide)
    lengths = np.array([np.linalg.norm(cloud) / size**0.5 or 1 for cloud in clouds], np.float64)
    cuts = np.cumsum([cloud.shape[1] for cloud in clouds])[:-1]
    free = range(fixed, len(clouds))
    rounds = _ROUNDS
    if gaussian:
        # Further rounds fit W to the chance lumps of the clouds, which only a small one has.
        rounds = min(max(_ROUNDS, 500 * guide.shape[1] // size), _MOST_ROUNDS)
        # If the others can hold the whole guide, a fixed cloud only says some of it twice.
        lengths[:fixed] /= _SPARE_WEIGHT if 2 * len(clouds) >= guide.shape[1] else 1
    with one_blas_thread(), progress.stage("Matching the discs", rounds) as advance:
        if gaussian:
            planes, arrange = _round_planes(guide, len(free), random), _by_tiles
        else:
            planes = (guide @ _random_frame(guide, 2 * len(clouds), random))[:, 2 * fixed :]
            arrange = _by_rings
        starts = zip(np.hsplit(planes, len(free)), clouds[fixed:], strict=True)
        points: list[Integers] = [np.arange(size) for _ in range(fixed)]
        points += thread_map(lambda start: _paired(*map(arrange, start)), starts)
        held = [(clouds[k][points[k]] / lengths[k]).astype(np.float32) for k in range(len(clouds))]
        scales = np.ones((size, 1), np.float32)
        improve: Any = _swap_nearby if gaussian else swap_where_better
        before = None
        for rounds_left in reversed(range(rounds)):
            joined = np.hstack(held)
            left, _, right = np.linalg.svd((scales * guide).T @ joined, full_matrices=False)
            wanted = guide @ (left @ right)
            scales = np.einsum("ij,ij->i", wanted, joined)[:, None]
            wanted *= scales
            if gaussian and before is not None and rounds_left > 1:
                wanted, before = wanted + _OVERSHOOT * (wanted - before), wanted
            else:
                before = wanted
            offers: Any = (
                random.uniform(0, np.pi, len(clouds))
                if gaussian
                else random.integers(size, size=(len(clouds), _OFFERS))
            )
            jobs = list(zip(np.hsplit(wanted, cuts), held, points, offers, strict=True))[fixed:]
            thread_map(lambda job: improve(np.ascontiguousarray(job[0]), *job[1:]), jobs)
            advance(1)
    return points, 1 / lengths


def _swap_nearby(wanted: Floats, held: Floats, points: Integers, angle: float) -> None:
    """Offer each word the next points along its strip of the plane, which lies at `angle`."""
    size = len(held)
    turned = (held[:, 0] + 1j * held[:, 1]) * np.complex64(np.exp(1j * angle))
    strips = np.floor(turned.real * (size**0.5 / _STRIP))
    order = np.argsort(3 * np.abs(turned.imag).max() * strips + turned.imag)
    # For rows this short, `take` is several times faster than an index.
    rows, taken = held.take(order, axis=0), points[order]
    offers = np.arange(min(_NEAR_OFFERS, size - 1), 0, -1)
    swap_where_better(wanted.take(order, axis=0), rows, taken, offers)
    points[order] = taken
    rows.take(_paired(order, np.arange(size)), axis=0, out=held)


def _random_frame(guide: Floats, count: int, random: np.random.Generator) -> Floats:
    """`count` random, evenly spread directions among the guide's leading principal components.

    Along a random direction the words are nearly Gaussian, which suits a round cloud.
    """
    components = np.linalg.eigh(guide.T @ guide)[1][:, ::-1][:, :count]
    mixture = np.linalg.qr(random.standard_normal((count, components.shape[1]), np.float32))[0]
    return components @ mixture.T


def _round_planes(guide: Floats, count: int, random: np.random.Generator) -> Floats:
    """The words in `count` planes, side by side, each as wide as any other and nearly round.

    Two successive principal components make one complex coordinate. A Fourier transform with
    random phases then gives every plane the same share of each.
    """
    components = np.linalg.eigh(guide.T @ guide)[1][:, ::-1][:, : 2 * count]
    components = np.pad(components, ((0, 0), (0, 2 * count - components.shape[1])))
    pairs = (components[:, ::2] + 1j * components[:, 1::2])[:, random.permutation(count)]
    mixed = np.fft.fft(pairs * np.exp(2j * np.pi * random.random(count)), axis=1)
    return guide @ np.ascontiguousarray(mixed, np.complex64).view(np.float32)


def _paired(words: Integers, points: Integers) -> Integers:
    """Each word's point, when the k-th of `words` takes the k-th of `points`."""
    taken = np.empty(len(words), np.int64)
    taken[words] = points
    return taken


def _by_tiles(rows: Floats) -> Integers:
    """The rows in order of tiles of equal counts, cut along x and y by turns."""
    size = len(rows)
    ways = int(np.ceil(size ** (1 / _TILINGS)))
    order, rows = np.arange(size), rows / (3 * np.abs(rows).max() or 1)
    for level in range(_TILINGS):
        tiles = np.arange(size) * ways**level // size
        order = order[np.argsort(tiles + rows[order, level % 2])]
    return order


def _by_rings(rows: Floats) -> Integers:
    """The rows ring by ring, and within a ring by angle."""
    size = len(rows)
    rings, ring = np.arange(size) * max(1, round((size / 24) ** 0.5)) // size, np.empty(size)
    ring[np.argsort(np.hypot(rows[:, 0], rows[:, 1]))] = rings
    return np.argsort(7 * ring + np.arctan2(rows[:, 1], rows[:, 0]))
