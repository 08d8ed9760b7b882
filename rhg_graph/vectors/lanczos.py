"""Leading eigenpairs of a symmetric operator, by block Lanczos.

The basis is fully reorthogonalised, and restarts are thick (Wu and Simon 2000).
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from rhg_graph.arrays import Floats
from rhg_graph.errors import warn
from rhg_graph.threads import spans, thread_map

Product = Callable[[Floats], Floats]

_MAX_RESTARTS = 100
_ROWS_PER_TASK = 8_192


def all_eigenpairs(upper: Floats, *, signed: bool = False) -> tuple[Floats, Floats]:
    """Every eigenpair of the dense symmetric matrix with this upper triangle, largest first."""
    values, vectors = np.linalg.eigh(upper, UPLO="U")
    # Of λ and −λ, the positive one comes first.
    order = np.lexsort((-values, -values if signed else -np.abs(values)))
    return values[order], vectors[:, order]


def lanczos(
    multiply: Product, start: Floats, *, rank: int, steps: int, signed: bool, tolerance: float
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
