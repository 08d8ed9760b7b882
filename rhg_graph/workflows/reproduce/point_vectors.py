"""The rows made from random points. Each method returns one matrix for each seed.

These are the steps of `load`, `match` and `embed`, arranged so that a decomposition which several
rows or seeds need is made once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.matching.auction import best_assignment
from rhg_graph.matching.controls import gaussian_plane_vectors, geometric_graph_vectors
from rhg_graph.matching.guide import Guide, guide_vectors
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.matching.matchers import align_discs, match, matcher_stream
from rhg_graph.matching.umeyama import absolute_singular_vectors
from rhg_graph.report.thesis.methods import DIMENSIONS, DISC_COUNTS
from rhg_graph.threads import thread_count, thread_map
from rhg_graph.vectors.disc_columns import all_disc_columns, assigned_vectors, column_counts

_FEWER_WORDS = "Raise --min-count to keep fewer words."
_SLOW_WORDS = 7_000
# Bytes for each entry of an n × n matrix: it, its eigenvectors, and LAPACK's work space.
_DECOMPOSITION_BYTES = 40


@dataclass(frozen=True, eq=False)
class PointVectors:
    """`discs` has one RHG for each seed. Call the methods inside `one_blas_thread`."""

    graph: WordGraph
    discs: list[HyperbolicGraph]

    def random(self) -> list[Floats]:
        matches = (match(self.graph, disc, method="random", seed=disc.seed) for disc in self.discs)
        return self._dealt([each.points for each in matches])

    def align(self) -> list[Floats]:
        return self._dealt(self._aligned)

    def umeyama(self) -> list[Floats]:
        size, graphs = len(self.graph), [self.graph, *self.discs]
        at_once = min(thread_count(), len(graphs))
        limits.check_memory(
            size**2 * (8 * len(graphs) + _DECOMPOSITION_BYTES * at_once),
            f"Umeyama's matcher on {size:,} words",
            _FEWER_WORDS,
        )
        if size > _SLOW_WORDS:
            progress.note(
                f"Umeyama's matcher takes cubic time, and will be slow on {size:,} words. "
                + _FEWER_WORDS
            )
        words, *discs = thread_map(absolute_singular_vectors, graphs)
        return self._dealt(thread_map(lambda disc: best_assignment(words @ disc.T), discs))

    def align_to(self, others: list[HyperbolicGraph]) -> list[Floats]:
        points = self._align(others)
        return thread_map(
            lambda run: assigned_vectors(others[run], points[run], self._dim), range(len(others))
        )

    def euclidean(self) -> list[Floats]:
        guide = self._guide
        return thread_map(
            lambda disc: geometric_graph_vectors(
                self.graph, space="plane", dim=self._dim, seed=disc.seed, guide=guide
            ),
            self.discs,
        )

    def gaussian(self, planes: int) -> list[Floats]:
        guide = self._guide
        return thread_map(
            lambda disc: gaussian_plane_vectors(
                self.graph, discs=planes, seed=disc.seed, guide=guide
            ),
            self.discs,
        )

    def many_discs(self, count: int) -> list[Floats]:
        widths, guide = column_counts(count), self._guide.for_cosines()

        def joined(run: tuple[HyperbolicGraph, list[Floats]]) -> Floats:
            disc, columns = run
            clouds = [cloud[:, :width] for cloud, width in zip(columns, widths, strict=False)]
            rows, weights = match_clouds(guide, clouds, matcher_stream(disc.seed), fixed=1)
            return np.hstack([float(weights[k]) * clouds[k][rows[k]] for k in range(count)])

        return thread_map(joined, zip(self.discs, self._columns, strict=True))

    @property
    def _dim(self) -> int:
        return min(DIMENSIONS, len(self.graph))

    @cached_property
    def _guide(self) -> Guide:
        return guide_vectors(self.graph)

    @cached_property
    def _aligned(self) -> list[Integers]:
        return self._align(self.discs)

    @cached_property
    def _point_vectors(self) -> list[Floats]:
        """The SVD of PBPᵀ is that of B with its rows permuted, so one serves every matcher."""
        every = np.arange(len(self.graph))
        return thread_map(lambda disc: assigned_vectors(disc, every, self._dim), self.discs)

    @cached_property
    def _columns(self) -> list[list[Floats]]:
        """For each seed and disc, as many columns as any number of discs takes from it."""
        shares = [column_counts(count) for count in DISC_COUNTS]
        widths = [max(s[k] for s in shares if k < len(s)) for k in range(max(DISC_COUNTS))]

        def of(disc: HyperbolicGraph, points: Integers) -> list[Floats]:
            others = range(1, len(widths))
            further = [sample_points(len(disc), disc.model, seed=disc.seed, disc=k) for k in others]
            return all_disc_columns(disc, points, further, widths)

        return list(map(of, self.discs, self._aligned))

    def _align(self, discs: list[HyperbolicGraph]) -> list[Integers]:
        guide = self._guide
        return thread_map(lambda d: align_discs(self.graph, d, guide, seed=d.seed).points, discs)

    def _dealt(self, points: list[Integers]) -> list[Floats]:
        return [vectors[rows] for vectors, rows in zip(self._point_vectors, points, strict=True)]
