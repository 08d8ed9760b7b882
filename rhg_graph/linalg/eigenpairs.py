"""The truncated SVD of a symmetric matrix.

A symmetric matrix U·Λ·Uᵀ has the singular values |Λ| and the left singular vectors U, so this is an
eigenproblem for both ends of the spectrum. It is solved in the matrix's own precision, by block
Lanczos with full reorthogonalisation and thick restarts (Wu and Simon 2000).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.errors import InputError, warn
from rhg_graph.linalg._product_kernels import add_product
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map

Matrix: TypeAlias = sparse.sparray | np.ndarray
Product = Callable[[Floats], Floats]

_BLOCK = 16
_MAX_RESTARTS = 100
_ENTRIES_PER_TASK = 600_000
_ROWS_PER_TASK = 8_192


def svd_vectors(matrix: Matrix, dim: int, *, power: float = 0.5) -> Floats:
    """U·S^power for the `dim` largest singular values, or for all if there are fewer.

    >>> svd_vectors(np.diag([1.0, -9.0, 4.0]), 2) + 0
    array([[0., 0.],
           [3., 0.],
           [0., 2.]])
    """
    power = limits.check_number("The power", power, 0, 2, allow_low=True)
    values, vectors = eigenpairs(matrix, dim)
    return vectors * np.where(values == 0, 0, np.abs(values) ** power)


def eigenpairs(
    matrix: Matrix, rank: int, *, signed: bool = False, tolerance: float | None = None
) -> tuple[Floats, Floats]:
    """The `rank` eigenvalues of largest magnitude, in that order, and their vectors as columns.

    With `signed`, the largest means the most positive. Each pair has ‖A·u − λ·u‖ ≤ `tolerance`·|λ|,
    and each vector's largest entry is positive. The nodes of a component that no kept vector
    belongs to get rows of exact zeros, not rounding noise.
    """
    rank = limits.check_integer("The rank", rank, 1, limits.MAX_POINTS)
    precision = np.float32 if matrix.dtype in (np.float32, np.bool_) else np.float64
    rows = sparse.csr_array(matrix, dtype=precision)
    if not np.isfinite(rows.data).all():
        raise InputError("The matrix has entries that are not finite. Remove them.")
    # At unit scale, squares neither overflow nor vanish.
    scale = np.abs(rows.data).max(initial=0) or precision(1)
    rows = sparse.csr_array((rows.data / scale, rows.indices, rows.indptr), shape=rows.shape)
    if tolerance is None:
        tolerance = 1e-3 if precision is np.float32 else 1e-8
    size = rows.shape[0]
    with one_blas_thread(), progress.stage("Factorising"):
        values, vectors = _solve(rows, min(rank, size), signed, tolerance)
    values[np.abs(values) <= 20 * np.finfo(precision).eps * np.abs(values[0])] = 0
    _, component = connected_components(rows, connection="strong")
    mass = np.bincount(component, np.square(vectors[:, values != 0]).sum(axis=1))
    vectors[mass[component] < 1e-6] = 0
    return values * scale, with_fixed_signs(vectors)


def rough_eigenpairs(matrix: sparse.csr_array, rank: int) -> tuple[Floats, Floats]:
    """Like `eigenpairs`, from three products with a random block (Halko et al. 2011).

    That is several times cheaper, and near enough for a start that will be improved.
    """
    size, multiply = matrix.shape[0], threaded_product(matrix)
    basis = np.random.default_rng(0).standard_normal((size, min(size, rank + _BLOCK)), np.float32)
    with one_blas_thread(), progress.stage("Factorising"):
        for _ in range(2):
            basis = np.ascontiguousarray(_orthonormal(multiply(basis))[0])
        values, ritz = all_eigenpairs(basis.T @ multiply(basis))
        return values[:rank], _combine(basis, ritz[:, :rank])


def rough_factors(matrix: sparse.csr_array, turned: sparse.csr_array, rank: int) -> list[Floats]:
    """U·√S and V·√S of a square `matrix` whose transpose is `turned`, just as roughly."""
    size, products = matrix.shape[0], [threaded_product(each) for each in (matrix, turned)]
    basis = np.random.default_rng(0).standard_normal((size, min(size, rank + _BLOCK)), np.float32)
    with one_blas_thread(), progress.stage("Factorising"):
        for multiply in products:
            basis = np.ascontiguousarray(_orthonormal(multiply(basis))[0])
        left, square = _orthonormal(products[0](basis))
        u, values, v = np.linalg.svd(square)
        roots = np.sqrt(values[:rank])
        return [_combine(left, u[:, :rank] * roots), _combine(basis, v[:rank].T * roots)]


def with_fixed_signs(vectors: Floats) -> Floats:
    """Flip each column whose entry of largest magnitude is negative."""
    flip = vectors.max(axis=0) < -vectors.min(axis=0)
    return vectors * np.where(flip, -1, 1).astype(vectors.dtype)


def threaded_product(rows: sparse.csr_array) -> Product:
    """The function X ↦ `rows`·X, which shares the rows among the threads."""
    size = rows.shape[0]
    tasks = 2 * max(1, round(rows.nnz / _ENTRIES_PER_TASK / 2))
    if rows.nnz < _ENTRIES_PER_TASK / 4:
        return lambda block: rows @ block
    cuts = [0, *np.searchsorted(rows.indptr, np.arange(1, tasks) * (rows.nnz / tasks)), size]

    def multiply(block: Floats) -> Floats:
        block = np.ascontiguousarray(block)
        sums = np.zeros((size, block.shape[1]), np.result_type(rows.dtype, block.dtype))

        def fill(span: tuple[int, int]) -> None:
            low, high = span
            add_product(rows.indptr[low : high + 1], rows.indices, rows.data, block, sums[low:high])

        thread_map(fill, pairwise(cuts))
        return sums

    return multiply


def _solve(
    rows: sparse.csr_array, rank: int, signed: bool, tolerance: float
) -> tuple[Floats, Floats]:
    size, block = rows.shape[0], _BLOCK
    while True:
        steps = 4 * rank // block + 8
        columns = min(size, steps * block)
        limits.check_memory(
            rows.dtype.itemsize * (2 * size + 8 * columns) * columns,
            f"A rank-{rank:,} factorisation of {size:,} rows",
            "Ask for fewer dimensions, or keep fewer words.",
        )
        if size <= (steps + 2) * block:
            values, vectors = all_eigenpairs(rows.toarray().astype(np.float64), signed=signed)
            return values[:rank].astype(rows.dtype), vectors[:, :rank].astype(rows.dtype)
        start = np.random.default_rng(block).standard_normal((size, block), rows.dtype)
        values, vectors = lanczos(
            threaded_product(rows), start, rank, steps=steps, signed=signed, tolerance=tolerance
        )
        # A block of b vectors is only sure to find b copies of a repeated eigenvalue.
        inner = np.sort(values[np.abs(values) > abs(values[-1]) + 1e-4 * abs(values[0])])
        if not np.isclose(inner[block - 1 :], inner[: 1 - block], rtol=1e-4, atol=0).any():
            return values, vectors
        block *= 4


def all_eigenpairs(upper: Floats, *, signed: bool = False) -> tuple[Floats, Floats]:
    """Every eigenpair of the dense symmetric matrix with this upper triangle, largest first."""
    values, vectors = np.linalg.eigh(upper, UPLO="U")
    # Of λ and −λ, the positive one comes first.
    order = np.lexsort((-values, -values if signed else -np.abs(values)))
    return values[order], vectors[:, order]


def lanczos(
    multiply: Product, start: Floats, rank: int, *, steps: int, signed: bool, tolerance: float
) -> tuple[Floats, Floats]:
    """The `rank` leading pairs, each with ‖A·u − λ·u‖ ≤ `tolerance`·|λ|, in `start`'s precision.

    The basis grows from the block `start` to `steps` blocks, which must be fewer columns than
    there are rows and well over `rank`, and is then cut back to its best vectors.
    """
    (size, block), epsilon = start.shape, np.finfo(start.dtype).eps
    capacity = steps * block
    random = np.random.default_rng(0)
    basis = np.empty((size, capacity), start.dtype, order="F")
    projected = np.zeros((capacity, capacity), start.dtype)
    following = _orthonormal(start)[0]
    kept, norm = 0, 0.0
    for _ in range(_MAX_RESTARTS):
        for first in range(kept, capacity, block):
            stop = first + block
            basis[:, first:stop] = following
            image = multiply(np.ascontiguousarray(following))
            # In exact arithmetic only the last two blocks overlap the image, restarts aside.
            recent = 0 if first == kept else first - block
            projected[recent:stop, first:stop] = _project_out(basis[:, recent:stop], image)
            projected[:stop, first:stop] += _project_out(basis[:, :stop], image)
            following, coupling = _orthonormal(image)
            norm = max(norm, np.abs(projected[:stop, first:stop]).max(), np.abs(coupling).max())
            if np.abs(coupling.diagonal()).min() <= 1e3 * epsilon * norm:
                following = _refill(basis[:, :stop], image, float(epsilon * norm) or 1.0, random)
        values, ritz = all_eigenpairs(projected, signed=signed)
        residuals = np.linalg.norm(coupling @ ritz[-block:, :rank], axis=0)
        if np.all(residuals <= tolerance * np.abs(values[:rank]) + 20 * epsilon * norm):
            return values[:rank], _combine(basis, ritz[:, :rank])
        kept = block * ((rank + capacity // 6) // block + 1)
        basis[:, :kept] = _combine(basis, ritz[:, :kept])
        projected[:] = 0
        projected[:kept, :kept] = np.diag(values[:kept])
    warn("The smallest kept singular values are too close to separate; their vectors are mixed.")
    return values[:rank], np.ascontiguousarray(basis[:, :rank])


def _orthonormal(block: Floats) -> tuple[Floats, Floats]:
    return linalg.qr(block, mode="economic", check_finite=False)


def _refill(basis: Floats, image: Floats, level: float, random: np.random.Generator) -> Floats:
    """Where the Krylov space has closed, noise the size of a rounding error opens a new one."""
    noise = random.standard_normal(image.shape) * (level / len(image) ** 0.5)
    block = image + noise.astype(image.dtype)
    for _ in range(3):
        _project_out(basis, block)
        block = _orthonormal(block)[0]
    return block


def _project_out(basis: Floats, block: Floats) -> Floats:
    """Remove from `block`, in place, its part in the span of `basis`; return the coefficients."""
    parts = [slice(*span) for span in spans(len(basis), _ROWS_PER_TASK)]
    coefficients = np.sum(thread_map(lambda part: basis[part].T @ block[part], parts), axis=0)
    block -= _combine(basis, coefficients)
    return coefficients


def _combine(basis: Floats, coefficients: Floats) -> Floats:
    coefficients = np.ascontiguousarray(coefficients)
    parts = [slice(*span) for span in spans(len(basis), _ROWS_PER_TASK)]
    return np.concatenate(thread_map(lambda part: basis[part] @ coefficients, parts))
