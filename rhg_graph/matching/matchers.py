"""Give each word a point."""

from collections.abc import Sequence

import numpy as np

from rhg_graph import limits
from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.matching.align import align
from rhg_graph.matching.assignment import Assignment
from rhg_graph.matching.faq import faq
from rhg_graph.matching.guide import Guide, guide_vectors
from rhg_graph.matching.many_discs import match_clouds
from rhg_graph.matching.umeyama import umeyama
from rhg_graph.vectors.disc_columns import all_disc_columns, column_counts

METHODS = ("align", "umeyama", "faq", "degree", "random")
_FEW_DISCS = 16


def match(
    graph: WordGraph,
    disc: HyperbolicGraph,
    *,
    method: str = "align",
    discs: int = 1,
    seed: int = 0,
) -> Assignment:
    """Assign each word of `graph` its own point of `disc`, and of `discs` − 1 further discs.

    No point moves. Further discs are drawn from `disc`'s model and seed and their own number;
    `seed` steers only the matcher.
    """
    discs = limits.check_integer("The number of discs", discs, 1, limits.MAX_DISCS)
    limits.check_choice("The matching method", method, METHODS)
    random = matcher_stream(seed)
    _check_sizes(len(graph), len(disc), discs)
    if method == "align":
        return align_discs(graph, disc, guide_vectors(graph), discs=discs, seed=seed)
    if method == "random":
        rows = [random.permutation(len(disc))[: len(graph)]]
        rows += [random.permutation(len(graph)) for _ in range(1, discs)]
        return _assignment(method, disc, _further(disc, len(graph), discs), rows, np.ones(discs))
    if discs > 1:
        raise InputError(
            f"The method {method} matches one disc only. For {discs:,} discs, use align."
        )
    if method == "umeyama":
        points = umeyama(graph, disc)
    elif method == "faq":
        points = faq(graph, disc, random)
    else:
        points = _by_degree(disc, random)[np.argsort(_by_degree(graph, random))]
    return _assignment(method, disc, [], [points], np.ones(1))


def align_discs(
    graph: WordGraph, disc: HyperbolicGraph, guide: Guide, *, discs: int = 1, seed: int = 0
) -> Assignment:
    """`match` by align, for a caller that keeps `guide_vectors(graph)` between matches."""
    random = matcher_stream(seed)
    # Among many discs the first counts for little, and need only be a fair map.
    points = align(guide.for_neighbours(), graph.degrees(), disc, random, brief=discs > _FEW_DISCS)
    if discs == 1:
        return _assignment("align", disc, [], [points], np.ones(1))
    further = _further(disc, len(graph), discs)
    clouds = all_disc_columns(disc, points, further, column_counts(discs))
    rows, weights = match_clouds(guide.for_cosines(), clouds, random, fixed=1)
    return _assignment("align", disc, further, [points, *rows[1:]], weights)


def matcher_stream(seed: int) -> np.random.Generator:
    """Random numbers apart from those of a disc drawn from the same seed."""
    return np.random.default_rng([limits.check_seed(seed), *b"match"])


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


def _further(first: HyperbolicGraph, words: int, discs: int) -> list[tuple[Floats, Floats]]:
    """A disc's first points are the same however many follow, so spare ones need not be drawn."""
    return [sample_points(words, first.model, seed=first.seed, disc=k) for k in range(1, discs)]


def _assignment(
    method: str,
    first: HyperbolicGraph,
    further: list[tuple[Floats, Floats]],
    points: Sequence[Integers],
    weights: Floats,
) -> Assignment:
    held = list(zip([(first.r, first.theta), *further], points, strict=True))
    return Assignment(
        method=method,
        points=points[0],
        disc_r=np.column_stack([r[rows] for (r, _), rows in held]),
        disc_theta=np.column_stack([theta[rows] for (_, theta), rows in held]),
        disc_weights=weights,
    )


def _by_degree(graph: UndirectedGraph, random: np.random.Generator) -> Integers:
    """The nodes from the highest degree down, ties in random order."""
    return np.lexsort((random.random(len(graph)), -graph.degrees()))
