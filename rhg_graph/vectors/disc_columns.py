"""What a disc's own SVD says of its points.

Where there are several discs, each gives the columns after its first. The first only measures
degree: it is positive in every disc, and would make all cosines high.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from rhg_graph import progress
from rhg_graph.arrays import Floats, Integers
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.hyperbolic.bands import sort_into_bands
from rhg_graph.hyperbolic.edges import connect
from rhg_graph.hyperbolic.graph import DiscModel, HyperbolicGraph
from rhg_graph.threads import thread_map
from rhg_graph.vectors.lanczos import Product, all_eigenpairs, lanczos
from rhg_graph.vectors.svd import one_blas_thread, svd_vectors, with_fixed_signs

DEFAULT_DIM = 200
LEAST_COLUMNS = 2
_TOLERANCE = 1e-2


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
    # Factorising B in the points' own order makes a point's vector the same whoever holds it.
    used = np.sort(points)
    matrix = disc.adjacency()
    if len(used) < len(disc):
        matrix = matrix[used][:, used]
    return svd_vectors(matrix, dim, power=power)[np.searchsorted(used, points)]


def all_disc_columns(
    first: HyperbolicGraph,
    points: Integers,
    further: list[tuple[Floats, Floats]],
    counts: list[int],
    *,
    power: float = 0.5,
) -> list[Floats]:
    """`counts[k]` columns of each disc: `first` at `points`, then each (r, θ) of `further`."""
    vectors = assigned_vectors(first, points, counts[0] + 1, power=power)
    with one_blas_thread(), progress.stage("Factorising the discs", len(further)) as advance:

        def factorise(k: int) -> Floats:
            columns = disc_columns(*further[k], first.model, counts[k + 1], power=power)
            advance(1)
            return columns

        return [_after_the_first(vectors, counts[0]), *thread_map(factorise, range(len(further)))]


def disc_columns(
    r: Floats, theta: Floats, model: DiscModel, count: int, *, power: float = 0.5
) -> Floats:
    """`count` columns for the graph that joins these points where their distance is at most R.

    At a temperature above 0, those are the pairs more likely joined than not. So the coordinates
    alone decide the graph, and a point's row does not depend on the order of the points.
    """
    size, rank = len(r), count + 1
    model = replace(model, temperature=0.0)
    order = np.argsort(theta)
    order = order[sort_into_bands(r[order], theta[order], model).order]
    r, theta = r[order], theta[order]
    multiply = _product_by_runs(*connect(r, theta, model), size)
    block = min(rank, 7)
    steps = 3 * rank // block + 3
    if size <= (steps + 2) * block:
        values, vectors = all_eigenpairs(multiply(np.eye(size)))
    else:
        start = _waves(r, theta, model, block)
        values, vectors = lanczos(
            multiply, start, rank=rank, steps=steps, signed=False, tolerance=_TOLERANCE
        )
    vectors = with_fixed_signs(vectors[:, :rank]) * np.abs(values[:rank]) ** power
    # Rounding leaves a trace on isolated points, and a cosine would magnify it.
    vectors[multiply(np.ones((size, 1)))[:, 0] == 0] = 0
    return _after_the_first(vectors, count)[np.argsort(order)]


def _after_the_first(vectors: Floats, count: int) -> Floats:
    """Columns 2 … `count` + 1, with zeros for those that a tiny graph lacks."""
    columns = np.zeros((len(vectors), count), np.float32)
    columns[:, : vectors.shape[1] - 1] = vectors[:, 1:]
    return columns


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
