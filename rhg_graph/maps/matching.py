"""The `match` step: give each word a point, and say how well the two graphs then overlap."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.core import limits
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph, check_kind
from rhg_graph.core.points import Assignment
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.model import HyperbolicGraph, points_of
from rhg_graph.hyperbolic.options import check_discs_in_space
from rhg_graph.maps.map import Map
from rhg_graph.matching.baselines import matcher_stream
from rhg_graph.matching.options import CUSTOM, MATCHERS, MatchOptions
from rhg_graph.matching.overlap import Overlap, overlap
from rhg_graph.vectors.disc_columns import column_counts
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import EmbedOptions


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Matching(Map):
    """A map whose points were dealt out from a random graph, and how far the two graphs overlap.

    Attributes:
        words: The word graph, A, which is also its `graph`.
        disc: The random hyperbolic graph, B. Of several discs, this is the first.
        shared_edges: The edges of A whose words' points are joined in B.
        squared_error: ‖A − PBPᵀ‖², which counts each unshared edge twice.
        chance_shared_edges: The mean over every way to give the same points to the words.
        chance_squared_error: The same mean of the squared error.
        degree_correlation: Spearman's, between a word's degree and its point's; None if either is
            constant. `align` steers it towards `degree_target`, so there it is no finding.

    `to_frame` also has each word's `point`, and r_2, theta_2, … for further discs.
    """

    graph: WordGraph
    disc: HyperbolicGraph
    shared_edges: int
    chance_shared_edges: float
    squared_error: int
    chance_squared_error: float
    degree_correlation: float | None
    assignment: Assignment
    step: str = "match"

    @classmethod
    def from_permutation(
        cls, words: WordGraph, disc: HyperbolicGraph, points: ArrayLike
    ) -> "Matching":
        """Your own assignment, to embed, plot and score like any other.

        Args:
            words: The word graph.
            disc: A random hyperbolic graph with at least a point for each word.
            points: For each word, the number of its own point of `disc`.
        """
        check_kind(words, WordGraph)
        check_kind(disc, HyperbolicGraph)
        _check_sizes(len(words), len(disc), 1)
        settings = {"method": CUSTOM, "discs": 1}
        return _scored(words, disc, _one_disc(words, disc, points), settings)

    @property
    def words(self) -> WordGraph:
        return self.graph

    @property
    def points(self) -> Integers:
        """For each word, the number of its point of `disc`."""
        return self.assignment.points.copy()

    @property
    def overlap(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Overlap)}

    def summary(self) -> dict[str, Any]:
        """What the command `match` prints as JSON."""
        size = {"words": len(self.graph), "spare_points": len(self.disc) - len(self.graph)}
        return {**size, "edges": self.graph.edge_count, **self.settings, **self.overlap}

    def _table(self) -> dict[str, Any]:
        return self.assignment.table(self.graph.words)


def match_words(
    words: WordGraph, disc: HyperbolicGraph, options: MatchOptions, *, seed: int
) -> Matching:
    """Assign each word its own point of `disc`, and of each further disc. No point moves.

    `seed` steers only the matcher: further discs are drawn from `disc`'s own. `like` must have
    been made an OtherMap.
    """
    seed = limits.check_seed(seed)
    check_discs_in_space(options.discs, disc.model.space_dim)
    _check_sizes(len(words), len(disc), options.discs)
    if options.like is not None:
        if disc.model.space_dim > 2:
            raise InputError(f"A ball has no sectors. Leave out {argument('like')}.")
        options.like.check_shares(words.words)
    inputs = words, disc, matcher_stream(seed)
    if isinstance(options.method, str):
        method = MATCHERS[options.method]
        found = method.run(*inputs, **options.taken_by(method))
    else:
        found = options.method(*inputs)
    assignment = found if isinstance(found, Assignment) else _one_disc(words, disc, found)
    return _scored(words, disc, assignment, options.settings() | {"seed": seed})


def embed_matching(matching: Matching, options: EmbedOptions, *, seed: int = 0) -> Floats:
    source = (matching.disc, matching.assignment) if options.of_assignment else matching.words
    return embed_words(source, options, seed=seed)


def _scored(
    words: WordGraph, disc: HyperbolicGraph, assignment: Assignment, settings: dict[str, Any]
) -> Matching:
    figures = vars(overlap(words, disc, assignment.points))
    place: dict[str, Any] = {"polar": assignment.discs[0], "zeta": disc.model.zeta} | figures
    return Matching(graph=words, disc=disc, settings=settings, assignment=assignment, **place)


def _one_disc(words: WordGraph, disc: HyperbolicGraph, given: Any) -> Assignment:
    wanted = f"Give each of {len(words):,} words its own point, from 0 to {len(disc) - 1:,}."
    try:
        points = np.array(given)
    except ValueError as error:
        raise InputError(f"The points are not one list of numbers. {wanted}") from error
    if points.shape != (len(words),) or points.dtype.kind not in "iu":
        raise InputError(f"The points are {points.dtype} of shape {points.shape}. {wanted}")
    if (outside := (points < 0) | (points >= len(disc))).any():
        raise InputError(f"There is no point {points[outside][0]:,}. {wanted}")
    points = points.astype(np.int64)
    if (holders := np.bincount(points)).max() > 1:
        raise InputError(f"{holders.max():,} words share point {holders.argmax():,}. {wanted}")
    return Assignment(points=points, discs=[points_of(disc)[points]], weights=np.ones(1))


def _check_sizes(words: int, points: int, discs: int) -> None:
    if not words:
        raise InputError("The graph has no words to match. Load it again.")
    if words > points:
        raise InputError(
            f"{words:,} words cannot each have one of {points:,} points. "
            "Load the graph again, so that there is a point for each word."
        )
    if discs > 1:
        limits.check_memory(
            words * (48 * discs + 24 * sum(column_counts(discs))),
            f"Matching {words:,} words to {discs:,} discs",
            "Use fewer discs, or keep fewer words.",
        )
