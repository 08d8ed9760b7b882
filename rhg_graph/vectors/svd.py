"""The truncated SVD of a symmetric matrix.

A symmetric matrix U·Λ·Uᵀ has the singular values |Λ| and the left singular vectors U, so this is an
eigenproblem for both ends of the spectrum. It is solved in the matrix's own precision.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from threadpoolctl import ThreadpoolController

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError
from rhg_graph.threads import thread_map
from rhg_graph.vectors.lanczos import Product, all_eigenpairs, lanczos

Matrix: TypeAlias = sparse.sparray | np.ndarray

_BLOCK = 16
_ENTRIES_PER_TASK = 600_000
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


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


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently on each number of threads, so work is split by `thread_map` alone.

    The limit holds for the whole process, so it is lifted only when its last user leaves.
    """
    with _blas_lock:
        _blas_limits.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()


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
    parts = [rows[start:stop] for start, stop in pairwise(cuts)]
    return lambda block: np.concatenate(thread_map(lambda part: part @ block, parts))


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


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
            threaded_product(rows),
            start,
            rank=rank,
            steps=steps,
            signed=signed,
            tolerance=tolerance,
        )
        # A block of b vectors is only sure to find b copies of a repeated eigenvalue.
        inner = np.sort(values[np.abs(values) > abs(values[-1]) + 1e-4 * abs(values[0])])
        if not np.isclose(inner[block - 1 :], inner[: 1 - block], rtol=1e-4, atol=0).any():
            return values, vectors
        block *= 4
