"""`topics` on a stored graph, and the stored maps that `like` names."""

from dataclasses import replace

from rhg_graph.api.options import PLOTS
from rhg_graph.api.topics import angles_of, check_count, topics_of, with_other_map
from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.spelling import argument
from rhg_graph.core.topics import Topic
from rhg_graph.errors import InputError
from rhg_graph.matching.options import MatchOptions
from rhg_graph.matching.other_map import OtherMap
from rhg_graph.store.catalogue import StoredGraph, find_graph
from rhg_graph.store.connection import Connection
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.reads import matched_points, read_fitted_points, read_graph, read_words
from rhg_graph.store.results import store_topics


def topics_stored(graph: StoredGraph, *, count: int | None, what: str | None) -> list[Topic]:
    """A map that was matched like another takes that one's sectors, unless a `count` is asked."""
    count, step = check_count(count), placing_step(graph, what)
    with graph.reading(step), progress.stage("Reading the graph and its points"):
        words, theta = _stored_angles(graph, step)
        links = read_graph(graph, with_pair_counts=True)
    if links.words != words:
        raise InputError(f"Some words have no coordinates. Run {graph.catch_up(step)}.")
    starts = _inherited_starts(graph) if step == "match" and count is None else None
    found = topics_of(links, theta, count, starts)
    store_topics(graph, step, found)
    return found


def _inherited_starts(graph: StoredGraph) -> list[float] | None:
    name, then = graph.settings.get("match_like"), graph.settings.get("match_like_id")
    if not (then and isinstance(name, str) and (other := find_graph(graph.connection, name))):
        return None
    step = placing_step(other, None)
    # The id differs if that map has been laid out again since.
    if other.settings.get(f"{step}_id") != then or not (sectors := stored_sectors(other, step)):
        return None
    progress.note(f"These are the sectors of {name!r}, named by this graph's own words.")
    return [each.start for each in sectors]


def placing_step(graph: StoredGraph, what: str | None) -> str:
    """`match` or `fit`: the step whose points `what` means."""
    if what is None:
        is_fitted = not graph.has_disc or (graph.has("fit") and not graph.has("match"))
        return "fit" if is_fitted else "match"
    return "fit" if limits.check_choice(argument("what"), what, PLOTS) == "poincare" else "match"


def stored_sectors(graph: StoredGraph, step: str) -> list[Topic]:
    """The stored topics of that step's points, without their words."""
    if not graph.has_topics_of(step):
        return []
    names, starts = graph.setting("topics_names"), graph.setting("topics_starts")
    if len(names) != len(starts):
        fault = graph.fault("The Graph node", "topics_names", names, "a name for each sector")
        raise InputError(f"{fault} {graph.remedy('topics')}")
    stops = [*starts[1:], starts[0]]
    return [Topic(*sector, words=[]) for sector in zip(names, starts, stops, strict=True)]


def with_stored_map(options: MatchOptions, connection: Connection) -> MatchOptions:
    """As `with_other_map`, but `like` may also name a stored graph."""
    if not isinstance(options.like, str):
        return with_other_map(options)
    other = open_graph(connection, options.like)
    step = placing_step(other, None)
    with other.reading(step):
        words, theta = _stored_angles(other, step)
    angles = dict(zip(words, theta.tolist(), strict=True))
    starts = [each.start for each in stored_sectors(other, step)]
    return replace(options, like=OtherMap(other.name, angles, starts, other.settings[f"{step}_id"]))


def _stored_angles(graph: StoredGraph, step: str) -> tuple[list[str], Floats]:
    graph.require(step)
    if step == "fit":
        words, points = read_fitted_points(graph)
    else:
        words = read_words(graph)
        points = matched_points(graph, words)[0]
    return words, angles_of(points)
