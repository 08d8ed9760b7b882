"""Cosine similarity between word vectors."""

import numpy as np

from rhg_graph.arrays import Floats


def unit_rows(matrix: Floats) -> Floats:
    """Each row scaled to length 1. A zero row stays zero, so its cosines are 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return matrix / np.where(lengths > 0, lengths, 1).astype(matrix.dtype)[:, None]
