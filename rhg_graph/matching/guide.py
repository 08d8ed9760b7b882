"""The vectors that tell a matcher which words are alike. They never reach the result directly."""

from typing import NamedTuple

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.vectors.neighbours import unit_rows
from rhg_graph.vectors.svd import eigenpairs

_RANK = 320
# Only the span of the leading vectors matters, so the last ones need not be sharp.
_TOLERANCE = 0.1


class Guide(NamedTuple):
    """The leading eigenpairs of the evened-out PPMI matrix, seen in two ways.

    Eigenvectors with λ > 0 make words alike that share neighbours and also meet, as adding word
    and context vectors does (Levy, Goldberg and Dagan 2015). Those with λ < 0 make words alike that
    stand in for each other and do not meet.
    """

    values: Floats
    vectors: Floats

    def for_neighbours(self) -> Floats:
        """Unit vectors for finding each word's nearest: a flat spectrum, negative part halved."""
        weights = np.abs(self.values) ** 0.25
        weights[self.values < 0] *= 0.5**0.5
        return directions(self.vectors * weights)

    def for_cosines(self) -> Floats:
        """Unit vectors whose cosines many discs should reproduce: U·√Λ of the positive part."""
        keep = self.values > 0
        keep[0] = True  # A graph without edges still gets a column, of zeros.
        return directions(self.vectors[:, keep] * np.abs(self.values[keep]) ** 0.5)


def guide_vectors(graph: WordGraph) -> Guide:
    matrix = graph.adjacency(_weights(graph))
    # Without this, the few rows with many large entries would take most of the dimensions.
    scale = np.maximum(matrix.power(2).sum(axis=1), 1e-30) ** -0.25
    matrix.data *= scale[matrix.indices] * scale.repeat(np.diff(matrix.indptr))
    return Guide(*eigenpairs(matrix, _RANK, tolerance=_TOLERANCE))


def directions(vectors: Floats) -> Floats:
    """Unit rows, less what all of them have in common. A row of zeros stays one."""
    rows = unit_rows(vectors)
    present = rows.any(axis=1)
    if present.any():
        rows[present] -= rows[present].mean(axis=0)
    return unit_rows(rows)


def _weights(graph: WordGraph) -> Floats:
    weights = np.maximum(graph.pmi, 0, dtype=np.float64)
    if not weights.any():
        if graph.edge_count:
            progress.note("No edge has a positive weight, so all edges count alike.")
        return np.ones(graph.edge_count, np.float32)
    if graph.pair_counts is not None:
        # PMI overrates pairs seen once or twice (Pantel and Lin 2002).
        weights *= graph.pair_counts / (graph.pair_counts + 1)
    return (weights / weights.max()).astype(np.float32)
