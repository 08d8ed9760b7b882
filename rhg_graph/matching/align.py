"""The default matcher: similar words get similar points, and hubs get hubs.

It maximises Σᵢⱼ Kᵢⱼ·b(pᵢ)·b(pⱼ)/2 + λ·Σᵢ x(i)·y(pᵢ) over assignments p. K links each word to its
nearest words, b is a point's direction in the target graph's leading eigenvectors, and x and y are
standardised log degrees. `benchmarks.matcher_settings` compares the constants, without ratings.

On a disc whose edges follow its angles, words start at their `bearings`. For any other target, of
which no coordinates are read, each word is spread over some cells of points, and the spread is
cooled until it settles (graduated assignment: Gold and Rangarajan 1996). Then random blocks of
words trade points by auction. Time and memory are linear in the number of words.

Both stages keep a field: word i values point p at `field[i]`·`features[p]`, where `features[p]` is
(b(p), y(p)) and `field[i]` is (Σⱼ Kᵢⱼ·b(pⱼ), λ·x(i)).

b is far smoother than the vectors that the points will give, above all in a sparse target. So in
the last rounds the field only holds the layout, and words also value points by their `Likeness`.
"""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage, sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import UndirectedGraph, WordGraph
from rhg_graph.core.points import Assignment
from rhg_graph.core.reuse import reusable
from rhg_graph.hyperbolic.model import HyperbolicGraph, points_of
from rhg_graph.hyperbolic.sampling import further_discs
from rhg_graph.linalg.eigenpairs import Product, eigenpairs, threaded_product
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map
from rhg_graph.matching.bearings import bearings_like, own_bearings, unit_waves
from rhg_graph.matching.guide import directions, guide_for
from rhg_graph.matching.kernel import anchors_of, similarity_kernel
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.matching.options import DEGREE_TARGET, readout_for
from rhg_graph.matching.other_map import OtherMap
from rhg_graph.matching.trades import Likeness, Market
from rhg_graph.vectors.disc_columns import disc_parts
from rhg_graph.vectors.neighbours import unit_rows
from rhg_graph.vectors.options import POLAR

_SLICES = 72
_ROWS_PER_TASK = 1_024
# λ starts here, and rises if the rank correlation of word and point degrees is below its target.
_DEGREE_WEIGHT = 0.006
# In units of b's largest variance. Order first appears near 1.
_HOT, _COLD = 1.1, 0.2
# Among more discs than this the first counts for little, and need only be a fair map.
_FEW_DISCS = 16
# More gives hardly better vectors, and lets a disc's chance lumps move words between sectors.
_LIKENESS_WEIGHT = 0.25
# In the last rounds a disc's blocks are wedges, whose borders are blurred by this angle.
_BLUR = np.radians(10)


class _Effort(NamedTuple):
    """The defaults suit a target of two dimensions.

    There one slow cooling scored worse than a quick one, but a quick one sometimes splits a topic,
    and the objective shows when.
    """

    coolings: int = 3
    steps: int = 50
    rounds: int = 6
    last_rounds: int = 6
    features: int = 32
    cells: int = 192
    block: int = 512


def _effort(space_dim: int, brief: bool) -> _Effort:
    if brief:
        return _Effort(coolings=1, steps=30, rounds=4, last_rounds=0)
    if space_dim == 2:
        return _Effort()
    # With more dimensions topics can pass each other, so one cooling does. But it takes more cells
    # to cover the space, and more offers until a word meets a point near the one it wants.
    return _Effort(coolings=1, rounds=12, features=max(32, 6 * space_dim), cells=768, block=1_200)


def align_discs(
    graph: WordGraph,
    disc: HyperbolicGraph,
    random: np.random.Generator,
    *,
    discs: int,
    guide: Any,
    readout: str | None,
    degree_target: float,
    like: OtherMap | None,
) -> Assignment:
    """Align the words with `disc`, then fit any further discs together to the guide."""
    readout = readout_for(readout, discs)
    alike, brief = guide_for(graph, guide), discs > _FEW_DISCS
    degrees, bearings = graph.degrees(), None
    if like is not None:
        bearings = bearings_like(alike.for_neighbours, degrees, like.angles_of(graph.words))
    elif not brief and _follows_angles(disc):
        bearings = own_bearings(alike.for_neighbours, degrees)
    points = align(
        alike.for_neighbours,
        degrees,
        disc,
        random,
        degree_target=degree_target,
        brief=brief,
        space_dim=disc.model.space_dim,
        bearings=bearings,
        is_held=like is not None,
    )
    held = [points_of(disc)[points], *further_discs(disc, len(graph), discs)]
    as_drawn = Assignment(points=points, discs=held, weights=np.ones(discs), readout=readout)
    if discs == 1:
        return as_drawn
    rows, weights = match_clouds(
        alike.for_cosines, disc_parts(disc, as_drawn), random, fixed=1, gaussian=readout == POLAR
    )
    dealt = [each[order] for each, order in zip(held, rows, strict=True)]
    return replace(as_drawn, discs=dealt, weights=weights)


def align(
    vectors: Floats,
    degrees: Integers,
    target: UndirectedGraph,
    random: np.random.Generator,
    *,
    degree_target: float = DEGREE_TARGET,
    brief: bool = False,
    space_dim: int = 2,
    bearings: Floats | None = None,
    is_held: bool = False,
) -> Integers:
    """A node of `target` for each word, given the words' unit `vectors` and `degrees`.

    `space_dim` is the dimension of the space that the target was drawn in. On a disc, words may
    start from their `bearings`, and then nothing is cooled. A word that `is_held` seeks only its
    bearing, as hard as its neighbours agree. Neither that nor a `brief` match has last rounds.
    """
    starts, steps, rounds, last_rounds, feature_count, cell_count, block = _effort(space_dim, brief)
    starts *= bearings is None
    words, size, target_degrees = len(vectors), len(target), target.degrees()
    # In a target of one block, chance lumps are as large as topics, and would blur their borders.
    last_rounds *= words > block and not is_held
    with one_blas_thread():
        point_directions, theta = _point_directions(target, feature_count), None
        if bearings is not None:
            assert isinstance(target, HyperbolicGraph)
            theta = points_of(target).theta
            bearings = _among_points(bearings, theta)
            start = _directions_at(bearings, target)
            # The edges of a small disc, and of any near the centre, say little of an angle.
            exact = [unit_waves(angles) for angles in (theta, bearings)]
            point_directions = np.hstack([point_directions, exact[0]]) / 2**0.5
            start = np.hstack([start, exact[1]]) / 2**0.5
        features = np.column_stack([point_directions, _standard_log(target_degrees)])
        work = starts * steps + rounds + last_rounds
        with progress.stage("Aligning words with points", work) as advance:
            # Each spare point goes to a word that pulls on nothing and wants nothing.
            kernel = similarity_kernel(vectors, degrees).copy()
            kernel.resize((size, size))
            pull = threaded_product(kernel)
            hubs = np.pad(_DEGREE_WEIGHT * _standard_log(degrees), (0, size - words))
            if bearings is None:
                fields = 0.01 * random.standard_normal((starts, *features.shape), np.float32)
                fields[:, :, -1] = hubs
                cells = _cells(features, cell_count, random)
                field = max(fields, key=lambda each: _cool(each, pull, *cells, steps, advance))
            else:
                first = np.pad(start, ((0, size - words), (0, 0)))
                field = np.column_stack([pull(first), hubs])
                if is_held:
                    field[:, :-1] = np.linalg.norm(field[:, :-1], axis=1, keepdims=True) * first
            market = Market(field, features, random.permutation(size), block)
            hubs_inwards = partial(market.pull_hubs_inwards, degrees, target_degrees, degree_target)
            for number in range(rounds):
                # A random block's points are a fair sample, so each word finds about what it wants.
                market.trade(random.permutation(size))
                if number >= 1:
                    if not is_held:
                        field[:, :-1] = (field[:, :-1] + pull(features[market.points, :-1])) / 2
                    hubs_inwards()
                advance(1)
            points = market.points[:words]  # A view, which the trades go on changing.
            if last_rounds:
                likeness = Likeness(_LIKENESS_WEIGHT * kernel, anchors_of(degrees), target, points)
                for _ in range(last_rounds):
                    market.trade(_partners(points, theta, random), likeness.given(points))
                    hubs_inwards()
                    advance(1)
    return points


def _partners(points: Integers, theta: Floats | None, random: np.random.Generator) -> Integers:
    """The words in a new order, which runs roughly round the circle if the points have angles."""
    if theta is None:
        return random.permutation(len(points))
    blurred = random.normal(theta[points] + random.uniform(0, 2 * np.pi), _BLUR)
    return np.argsort(blurred % (2 * np.pi))


def _follows_angles(disc: HyperbolicGraph) -> bool:
    """Not in a ball, nor at a high temperature, where an edge is as likely in any direction."""
    if disc.model.space_dim > 2:
        return False
    theta = points_of(disc).theta
    by_chance = abs(np.exp(1j * theta).mean()) ** 2
    return bool((np.cos(theta[disc.source] - theta[disc.target]) - by_chance - 0.25).sum() > 0)


def _among_points(bearings: Floats, theta: Floats) -> Floats:
    """Even `bearings`, in the same order, crowded where the disc's random angles are."""
    ordered = np.sort(theta)
    even = np.arange(len(theta)) * 2 * np.pi / len(theta)
    even += (ordered - even).mean()
    return (bearings + np.interp(bearings, even, ordered - even, period=2 * np.pi)) % (2 * np.pi)


def _directions_at(bearings: Floats, disc: HyperbolicGraph) -> Floats:
    """The mean b of the points round each bearing."""
    theta = points_of(disc).theta
    order = np.argsort(theta, kind="stable")
    by_angle = _point_directions(disc, _Effort().features)[order]
    means = ndimage.uniform_filter1d(by_angle, len(disc) // _SLICES | 1, axis=0, mode="wrap")
    return unit_rows(means[np.searchsorted(theta[order], bearings) % len(disc)])


def _standard_log(degrees: Integers) -> Floats:
    logs = np.log1p(degrees, dtype=np.float32)
    return (logs - logs.mean()) / logs.std() if np.ptp(degrees) else np.zeros_like(logs)


@reusable
def _point_directions(target: UndirectedGraph, count: int) -> Floats:
    values, vectors = eigenpairs(target.adjacency(), count, signed=True, tolerance=0.1)
    return directions(vectors * np.maximum(values, 0))


def _cells(features: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The centres and sizes of k-means clusters of the points."""
    size = len(features)
    centres = features[random.permutation(size)[:count]]
    metric = np.ones(features.shape[1], np.float32)
    metric[-1] = 0.05
    for _ in range(5):
        closeness = features @ (centres * metric).T - np.square(centres) @ metric / 2
        cell = np.unique(closeness.argmax(axis=1), return_inverse=True)[1]
        sizes = np.bincount(cell).astype(np.float32)
        members = sparse.csr_array((np.ones(size, np.float32), (cell, np.arange(size))))
        centres = members @ features / sizes[:, None]
    return centres, sizes


def _cool(
    field: Floats,
    pull: Product,
    centres: Floats,
    sizes: Floats,
    steps: int,
    advance: progress.Advance,
) -> float:
    """Give word i a share ∝ exp(value/T) of each cell, update the field, lower T, and repeat.

    Returns the similarity term of the objective.
    """
    parts = [slice(*span) for span in spans(len(field), _ROWS_PER_TASK)]
    similar = np.ascontiguousarray(centres[:, :-1])
    unit = float(np.max(sizes @ np.square(similar)) / len(field)) or 1.0
    offsets = np.log(sizes)

    def spread(part: slice) -> tuple[Floats, Floats]:
        """These words' expected b, and how much of each cell they take."""
        shares = field[part] @ scaled
        shares += offsets
        shares -= shares.max(axis=1, keepdims=True)
        # Denormal numbers are a hundred times slower.
        np.exp(np.maximum(shares, -50, out=shares), out=shares)
        inverse = 1 / shares.sum(axis=1)
        return shares @ similar * inverse[:, None], inverse @ shares

    for temperature in unit * np.geomspace(_HOT, _COLD, steps):
        scaled = (centres.T / temperature).astype(np.float32)
        expected, loads = zip(*thread_map(spread, parts), strict=True)
        # One Sinkhorn step: crowded cells become less attractive.
        offsets += np.log(sizes / np.sum(loads, axis=0))
        means = np.concatenate(expected)
        means -= means.mean(axis=0)
        # While it is too hot for order, keep the seed of it from fading away.
        means *= max(1, 0.003 / (means.std() or 1))
        field[:, :-1] = pull(means)
        advance(1)
    return float(np.sum(field[:, :-1] * means, dtype=np.float64)) / 2
