"""What a disc says of its points: by its own SVD, or by the polar readout.

By the SVD, each of several discs gives the columns of U·S^power that belong to its largest positive
eigenvalues, less the first. That one, like many of the negative ones, only tells hubs from the rim,
which says the same in every disc and would make all cosines high.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import UndirectedGraph
from rhg_graph.core.points import Assignment, Points
from rhg_graph.core.reuse import reusable
from rhg_graph.hyperbolic.edges import connect, sort_into_bands
from rhg_graph.hyperbolic.link_probability import edge_density, nodes, within
from rhg_graph.hyperbolic.model import DiscModel, HyperbolicGraph
from rhg_graph.hyperbolic.radial_law import radial_cdf, radial_pdf
from rhg_graph.linalg.eigenpairs import (
    Product,
    all_eigenpairs,
    eigenpairs,
    lanczos,
    svd_vectors,
    with_fixed_signs,
)
from rhg_graph.linalg.threads import one_blas_thread, thread_map
from rhg_graph.vectors.options import DEFAULT_DIM, LEAST_COLUMNS, POLAR

_TOLERANCE = 1e-2
# In lower quartiles of the rows' lengths.
_LONGEST_ROW = 3.0
_QUADRATURE_ORDER = 41


def column_counts(discs: int, dim: int | None = None) -> list[int]:
    """Share `dim` evenly, in order. By default it is 200, or what gives each disc two.

    >>> column_counts(3)
    [67, 67, 66]
    """
    each, extra = divmod(dim or max(DEFAULT_DIM, LEAST_COLUMNS * discs), discs)
    return [each + (disc < extra) for disc in range(discs)]


def assigned_vectors(
    disc: UndirectedGraph, points: Integers, dim: int, *, power: float = 0.5
) -> Floats:
    """U·S^power of PBPᵀ, where B is the subgraph of `points`. Row i is that of `points[i]`."""
    used = np.sort(points)
    return _subgraph_vectors(disc, used, dim, power)[np.searchsorted(used, points)]


def disc_parts(
    first: HyperbolicGraph, assignment: Assignment, dim: int | None = None, power: float = 0.5
) -> list[Floats]:
    """Each of several discs' columns, a row a word, before the discs are weighted."""
    if assignment.readout == POLAR:
        return [_polar_cloud(each, first.model) for each in assignment.discs]
    discs, used = assignment.discs, np.sort(assignment.points)
    counts = column_counts(len(discs), dim)
    # The first disc's edges are stored, and may have been edited.
    stored = _subgraph_columns(first, used, counts[0], power)[used.searchsorted(assignment.points)]
    with one_blas_thread(), progress.stage("Factorising the discs", len(discs) - 1) as advance:

        def factorise(k: int) -> Floats:
            columns = _disc_columns(discs[k], first.model, counts[k], power)
            advance(1)
            return columns

        return [stored, *thread_map(factorise, range(1, len(discs)))]


def _polar_cloud(points: Points, model: DiscModel) -> Floats:
    """√(−2·ln F(r))·(cos θ, sin θ), where F is the distribution function of the radii.

    A large disc's two leading columns are also a falling function of r times (cos θ, sin θ), but
    theirs is nearly a ring. This one makes the cloud Gaussian, as a guide is in most planes.
    """
    length = np.sqrt(-2 * np.log(np.clip(radial_cdf(points.r, model), 1e-12, 1)))
    return (length * [np.cos(points.theta), np.sin(points.theta)]).T.astype(np.float32, order="C")


def _disc_columns(points: Points, model: DiscModel, count: int, power: float) -> Floats:
    """`count` columns for the graph that joins these points up to a fixed distance.

    The coordinates alone decide the graph, and a point's row does not depend on their order.
    """
    r, theta, model = points.r, points.theta, _at_zero_temperature(model)
    order = np.argsort(theta)
    order = order[sort_into_bands(r[order], theta[order], model).order]
    return _sorted_columns(r[order], theta[order], model, count, power)[np.argsort(order)]


@reusable
def _sorted_columns(r: Floats, theta: Floats, model: DiscModel, count: int, power: float) -> Floats:
    size, rank = len(r), _rank(count)
    multiply = _product_by_runs(*connect(r, theta, model), size)
    block = min(rank, 7)
    steps = 3 * rank // block + 3
    if size <= (steps + 2) * block:
        values, vectors = all_eigenpairs(multiply(np.eye(size)), signed=True)
    else:
        start = _waves(r, theta, model, block)
        values, vectors = lanczos(
            multiply, start, rank, steps=steps, signed=True, tolerance=_TOLERANCE
        )
    # Rounding leaves a trace on isolated points, and a cosine would magnify it.
    vectors[multiply(np.ones((size, 1)))[:, 0] == 0] = 0
    return _columns(values, with_fixed_signs(vectors), count, power)


@reusable
def _subgraph_vectors(disc: UndirectedGraph, used: Integers, dim: int, power: float) -> Floats:
    return svd_vectors(_subgraph(disc, used), dim, power=power)


@reusable
def _subgraph_columns(disc: UndirectedGraph, used: Integers, count: int, power: float) -> Floats:
    return _columns(*eigenpairs(_subgraph(disc, used), _rank(count), signed=True), count, power)


def _subgraph(disc: UndirectedGraph, used: Integers) -> sparse.csr_array:
    """B in the points' own order, so that a point's row is the same whoever holds it."""
    matrix = disc.adjacency()
    return matrix[used][:, used] if len(used) < len(disc) else matrix


def _rank(count: int) -> int:
    """The first column, then whole pairs: the columns come as a cosine and a sine of the angle."""
    return 1 + count + count % 2


def _columns(values: Floats, vectors: Floats, count: int, power: float) -> Floats:
    """Columns 2 … `count` + 1, with zeros for those that a tiny graph lacks."""
    rank = _rank(count)
    kept = vectors[:, 1:rank] * np.abs(values[1:rank]) ** power
    columns = np.pad(kept, ((0, 0), (0, rank - 1 - kept.shape[1]))).astype(np.float32)
    # Pair by pair, so that asking for fewer columns does not change the first ones.
    for pair in np.hsplit(columns, range(2, count, 2)):
        _even_out(pair)
    return columns[:, :count]


def _even_out(pair: Floats) -> None:
    """Shorten the rows far longer than most, then centre, in place, keeping the sum of squares.

    In a sparse disc a few hubs hold nearly all of each column, and lean to one side. Left so, the
    disc would say much about a few words and nothing about the rest.
    """
    lengths = np.linalg.norm(pair, axis=1)
    reached = lengths > 1e-4 * lengths.max()
    if reached.any():
        cap = _LONGEST_ROW * np.quantile(lengths[reached], 0.25)
        pair *= (cap / np.maximum(lengths, cap))[:, None]
        pair[reached] -= pair[reached].mean(axis=0)
        pair *= np.linalg.norm(lengths) / (np.linalg.norm(pair) or 1)


@lru_cache(maxsize=8)
def _at_zero_temperature(model: DiscModel) -> DiscModel:
    """A model whose sharp threshold, at least R, joins as many pairs as `model` does on average.

    A warm disc's edges are coin tosses, which its coordinates do not record.
    """
    if not model.temperature:
        return model
    wanted = edge_density(model, _QUADRATURE_ORDER)
    r, weights = nodes(0, model.radius, _QUADRATURE_ORDER)
    low, high = model.radius, min(2 * model.radius, model.largest_radius)
    for _ in range(20):
        middle = (low + high) / 2
        found = weights * radial_pdf(r, model) @ within(middle, r, model, _QUADRATURE_ORDER)
        low, high = (middle, high) if found < wanted else (low, middle)
    return replace(model, radius=low, temperature=0.0)


def _waves(r: Floats, theta: Floats, model: DiscModel, count: int) -> Floats:
    """1, cos θ, sin θ, cos 2θ, … times the expected degree: nearly the leading eigenvectors."""
    number = np.arange(count)
    phase = np.where((number > 0) & (number % 2 == 0), np.pi / 2, 0)
    return np.cos(np.outer(theta, (number + 1) // 2) - phase) * np.exp(-model.zeta * r / 2)[:, None]


def _product_by_runs(source: Integers, target: Integers, size: int) -> Product:
    """X ↦ B·X, where each run of consecutive neighbours costs one difference of running sums.

    With points sorted by ring and angle, there are about a tenth as many runs as edges.
    """
    breaks = np.ones(len(source) + 1, bool)
    breaks[1:-1] = (source[1:] != source[:-1]) | (target[1:] - target[:-1] != 1)
    cuts = np.flatnonzero(breaks)
    first, last = cuts[:-1], cuts[1:] - 1
    ends = np.column_stack([target[first], target[last] + 1]).ravel()
    signs = np.tile([-1.0, 1.0], len(first))
    runs = sparse.coo_array(
        (signs, (source[first].repeat(2), ends)), shape=(size, size + 1)
    ).tocsr()
    transposed = runs.T

    def multiply(block: Floats) -> Floats:
        sums = np.zeros((size + 1, block.shape[1]))
        np.cumsum(block, axis=0, out=sums[1:])
        return runs @ sums - np.cumsum(transposed @ block, axis=0)[:-1]

    return multiply
