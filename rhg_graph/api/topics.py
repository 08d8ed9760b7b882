"""`topics`, and the maps that `like` names: both need only a graph and each node's angle."""

from dataclasses import asdict, replace
from typing import Any

from rhg_graph.api.fit import Fit, fitted_points
from rhg_graph.api.results import in_memory, table
from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.topics import Topic
from rhg_graph.errors import InputError
from rhg_graph.evaluation.sectors import find_cuts, name_sectors
from rhg_graph.matching.dealing import Matching, assignment_of
from rhg_graph.matching.options import CUSTOM, MatchOptions
from rhg_graph.matching.other_map import OtherMap


def topics(
    result: Matching | Fit,
    *,
    count: int | None = None,
    like: Matching | Fit | None = None,
    as_frame: bool = True,
) -> Any:
    """The disc's sectors, cut where the words change. Each has a `name`, the angles `start` and
    `stop`, and all its `words`, the most typical first. A node without edges is in none.

    Args:
        result: What `match` returns, or a hyperbolic Fit, in two dimensions.
        count: How many sectors. Default: as many as the map shows, up to 16.
        like: Another map, whose sectors to take.
        as_frame: Return a DataFrame; otherwise a list of dictionaries.
    """
    graph, theta = _angles(result)
    starts = None if like is None else find_cuts(*_angles(like), check_count(count))
    return table(list(map(asdict, topics_of(graph, theta, count, starts))), as_frame)


def topics_of(
    graph: WordGraph | Hierarchy, theta: Floats, count: int | None = None, starts: Any = None
) -> list[Topic]:
    with progress.stage("Finding the topics"):
        starts = find_cuts(graph, theta, check_count(count)) if starts is None else starts
        return name_sectors(graph, theta, starts)


def check_count(count: int | None) -> int | None:
    if count is None:
        return None
    return limits.check_integer(argument("count"), count, 1, limits.MAX_TOPICS)


def with_other_map(options: MatchOptions) -> MatchOptions:
    """The options, with `like` as an OtherMap."""
    if options.like is None:
        return options
    if isinstance(options.like, str):
        named = argument("like", options.like)
        raise InputError(f"{named} names a stored graph, so it needs a database.")
    graph, theta = _angles(options.like)
    angles = dict(zip(graph.words, theta.tolist(), strict=True))
    starts = find_cuts(graph, theta, None).tolist() if graph.edge_count else []
    return replace(options, like=OtherMap(CUSTOM, angles, starts))


def _angles(result: Any) -> tuple[WordGraph | Hierarchy, Floats]:
    result = in_memory(result)
    if isinstance(result, Matching):
        return result.words, angles_of(assignment_of(result).discs[0])
    if isinstance(result, Fit) and result.graph is not None:
        return result.graph, angles_of(fitted_points(result))
    raise InputError(f"Give what `match` or `fit` returns, not a {type(result).__name__}.")


def angles_of(points: Points) -> Floats:
    if points.space_dim != 2:
        raise InputError(
            f"Only a disc has sectors, and these points have {points.space_dim:,} dimensions. "
            f"Fit with {argument('dim', 2)}, or load without {argument('space_dim')}."
        )
    return points.theta
