"""A sparse matrix times a dense one."""

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled


@compiled()
def add_product(start: Integers, column: Integers, x: Floats, block: Floats, sums: Floats) -> None:
    """Add to `sums` the rows whose entries `x` begin at `start`, times `block`.

    The time goes in waiting for rows of `block`, so four are read at once. The sums are SciPy's
    to the last bit. Unsigned indices spare numba the test for negative ones.
    """
    width = np.uint64(block.shape[1])
    for row in range(len(sums)):
        i, end = np.uint64(row), start[row + 1]
        rest = end - (end - start[row]) % 4
        for e in range(start[row], rest, 4):
            a, b = np.uint64(column[e]), np.uint64(column[e + 1])
            c, d = np.uint64(column[e + 2]), np.uint64(column[e + 3])
            xa, xb, xc, xd = x[e], x[e + 1], x[e + 2], x[e + 3]
            for k in range(width):
                first = sums[i, k] + xa * block[a, k] + xb * block[b, k]
                sums[i, k] = first + xc * block[c, k] + xd * block[d, k]
        for e in range(rest, end):
            a, xa = np.uint64(column[e]), x[e]
            for k in range(width):
                sums[i, k] += xa * block[a, k]
