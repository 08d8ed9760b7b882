"""Non-negative factors of the BPMI matrix: A ≈ W·Hᵀ, minimising E = ‖A − WHᵀ‖²/2.

Each entry is written a = α², so it cannot turn negative. A gradient step of size λ on α is then the
multiplicative update a ← a·(1 − 2λ·∂E/∂a)², in which α no longer appears.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import WordGraph
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map
from rhg_graph.vectors._nmf_kernels import update_rows
from rhg_graph.vectors.embedding import check_edges, dimensions_for

_MOST_ROUNDS = 200
_TOLERANCE = 1e-4
# The least positive entry, as a share of the mean at the start.
_FLOOR = 1e-2
_ROWS_PER_TASK = 256


@dataclass(frozen=True, eq=False, repr=False)
class Factors:
    """Like columns of `left` and `right` have equal norms. `errors` has ‖A − WHᵀ‖² by round."""

    left: Floats
    right: Floats
    errors: list[float]


def nmf_vectors(graph: WordGraph, *, dim: int | None = None, seed: int = 0) -> Floats:
    """(W + H)/2 in float32: A is symmetric, so neither factor has the better claim.

    Row i is word i's, and the strongest component comes first.
    """
    factors = factorise(graph, dim=dim, seed=seed)
    return (factors.left + factors.right) / 2


def factorise(graph: WordGraph, *, dim: int | None = None, seed: int = 0) -> Factors:
    size, rank = len(graph), dimensions_for(len(graph), dim)
    generator = np.random.default_rng(limits.check_seed(seed))
    check_edges(graph)
    limits.check_memory(
        24 * size * rank, f"A rank-{rank:,} factorisation", "Ask for fewer dimensions."
    )
    matrix = graph.adjacency()
    scale = float(np.sqrt(matrix.nnz / rank)) / size
    floor = float(np.float32(_FLOOR * scale))
    left = scale * generator.standard_exponential((size, rank), np.float32)
    right = left.copy()
    errors: list[float] = []
    with one_blas_thread(), progress.stage("Factorising"):
        while len(errors) < _MOST_ROUNDS and not _settled(errors, matrix.nnz):
            _improve(matrix, left, right, floor)
            errors.append(matrix.nnz + _improve(matrix, right, left, floor))
    return Factors(*_balanced(left, right), errors)


def _improve(matrix: sparse.csr_array, factor: Floats, fixed: Floats, floor: float) -> float:
    arrays = matrix.indptr, matrix.indices, factor, fixed, fixed.T @ fixed

    def update(rows: tuple[int, int]) -> float:
        return update_rows(*arrays, floor, *rows, *np.empty((2, factor.shape[1]), np.float32))

    return sum(thread_map(update, spans(len(factor), _ROWS_PER_TASK)))


def _settled(errors: list[float], total: int) -> bool:
    """Judged over ten rounds, since progress is slow at first, while the columns are alike."""
    return len(errors) > 20 and errors[-11] - errors[-1] <= 10 * _TOLERANCE * (total - errors[-1])


def _balanced(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    norms = np.linalg.norm(left, axis=0), np.linalg.norm(right, axis=0)
    strength = np.sqrt(norms[0] * norms[1])
    order = np.argsort(-strength, kind="stable")
    first, second = (strength / np.where(norm > 0, norm, 1) for norm in norms)
    return np.take(left * first, order, axis=1), np.take(right * second, order, axis=1)
