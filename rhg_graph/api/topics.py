"""`topics`: a map's sectors, each named by its nodes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import placing_step, read_map
from rhg_graph.core import limits, progress
from rhg_graph.core.spelling import argument
from rhg_graph.maps.map import Map, angles_of, check_map
from rhg_graph.sectors import Topic, find_cuts, name_sectors
from rhg_graph.store.catalogue import StoredGraph, find_graph
from rhg_graph.store.reads import read_sectors
from rhg_graph.store.results import store_topics

if TYPE_CHECKING:
    import pandas as pd


def topics(result: Map, *, count: int | None = None, like: Map | None = None) -> "pd.DataFrame":
    """The disc's sectors, cut where the words change. Each has a `name`, the angles `start` and
    `stop`, and all its `words`, the most typical first. A node without edges is in none.

    Args:
        result: A map in two dimensions.
        count: How many sectors. Default: as many as the map shows, up to 16.
        like: Another map, whose sectors to take.
    """
    starts = () if like is None else _cuts(check_map(like), count)
    return frame_of(list(map(asdict, topics_of(check_map(result), count, starts))))


def topics_of(found: Map, count: int | None = None, starts: Sequence[float] = ()) -> list[Topic]:
    with progress.stage("Finding the topics"):
        return name_sectors(found.graph, angles_of(found.places), starts or _cuts(found, count))


def topics_stored(graph: StoredGraph, *, count: int | None, what: str | None) -> list[Topic]:
    """A map that was matched like another takes that one's sectors, unless a `count` is asked."""
    step = placing_step(graph, what)
    starts = _inherited_starts(graph) if step == "match" and count is None else []
    found = topics_of(read_map(graph, step, with_pair_counts=True), count, starts)
    store_topics(graph, step, found)
    return found


def _cuts(found: Map, count: int | None) -> list[float]:
    if count is not None:
        count = limits.check_integer(argument("count"), count, 1, limits.MAX_TOPICS)
    return find_cuts(found.graph, angles_of(found.places), count).tolist()


def _inherited_starts(graph: StoredGraph) -> list[float]:
    name, then = graph.settings.get("match_like"), graph.settings.get("match_like_id")
    if not (then and isinstance(name, str) and (other := find_graph(graph.connection, name))):
        return []
    # The id differs if that map has been laid out again since.
    steps = (step for step in ("match", "fit") if other.settings.get(f"{step}_id") == then)
    if sectors := read_sectors(other, next(steps, "")):
        progress.note(f"These are the sectors of {name!r}, named by this graph's own words.")
    return [each.start for each in sectors]
