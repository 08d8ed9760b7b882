"""Which words pull on which: the sparse kernel K that `align` and the ring layout share."""

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.reuse import reusable
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map

_NEIGHBOURS = 100
_ANCHORS = 8_192
_SEARCHES_PER_TASK = 512


def anchors_of(degrees: Integers) -> Integers:
    return np.sort(np.argsort(-degrees, kind="stable")[:_ANCHORS])


@reusable
def similarity_kernel(vectors: Floats, degrees: Integers) -> sparse.csr_array:
    """Squared cosines between each word's unit vector and its nearest; rows sum to about 1.

    Neighbours are sought among the anchors, the words of highest degree, so the cost is linear in
    the words. Anchors pull on each other both ways; the other words only follow.
    """
    size = len(vectors)
    anchors = anchors_of(degrees)
    candidates = np.ascontiguousarray(vectors[anchors].T)
    count = min(_NEIGHBOURS, len(anchors))

    def nearest(span: tuple[int, int]) -> sparse.csr_array:
        start, stop = span
        cosines = vectors[start:stop] @ candidates
        own = np.flatnonzero((anchors >= start) & (anchors < stop))
        cosines[anchors[own] - start, own] = 0
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        weights = np.maximum(np.take_along_axis(cosines, best, axis=1), 0) ** 2
        rows = (weights.ravel(), anchors[best].ravel(), np.arange(len(best) + 1) * count)
        return sparse.csr_array(rows, shape=(len(best), size))

    with one_blas_thread():
        rows = thread_map(nearest, spans(size, _SEARCHES_PER_TASK))
    kernel = sparse.vstack(rows, format="csr")
    is_anchor = np.zeros(size, np.float32)
    is_anchor[anchors] = 1
    kernel = kernel + (sparse.diags_array(is_anchor) @ kernel).T
    # Or tight cliques, such as the months, would decide the whole layout.
    damping = np.maximum(kernel.sum(axis=1), 1e-12) ** -0.5
    kernel = sparse.diags_array(damping) @ kernel @ sparse.diags_array(damping)
    return sparse.csr_array(kernel / (kernel.sum(axis=1)[anchors].mean() or 1), dtype=np.float32)
