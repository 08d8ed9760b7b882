"""`topics`: a map's topics, under the user's names, and their shares by a field."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import placing_step, read_map
from rhg_graph.core import progress
from rhg_graph.core.source_marks import marks_in, sparing
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.maps.map import Map, check_map
from rhg_graph.maps.topics import find_topics, renamed, topic_shares
from rhg_graph.store.catalogue import StoredGraph, find_graph, sparing_sources
from rhg_graph.store.reads import read_sectors
from rhg_graph.store.results import store_topics

if TYPE_CHECKING:
    import pandas as pd


def topics(
    result: Map,
    *,
    count: int | None = None,
    like: Map | None = None,
    rename: Mapping[Any, str] | None = None,
    by: str | None = None,
    output: str | Path | None = None,
) -> "pd.DataFrame":
    """A row for each topic: its `name`, its sector from `start` to `stop`, and its `words`.

    Those are its nodes, the most typical first, or for documents its key words. Topics of documents
    and vectors also have a `size`, the most typical `documents`, all their `members`, and
    `subtopics`. A node without edges is in none.

    Args:
        result: A map in two dimensions.
        count: How many topics. Default: those that the map shows, or one if they are only chance.
        like: Another map of words or of a network, whose sectors to take.
        rename: New names, by a topic's name or its number from 1. Topics of one name are merged.
        by: A field. The rows are then each `topic`'s `share` of the documents that have each
            `value`, with a 95% interval from `low` to `high`.
        output: A .png or .svg file, in which to draw those shares.
    """
    found = check_map(result)
    if like is not None and found.graph.kind.has_vectors:
        raise InputError(f"These topics are not cut from the disc. Leave out {argument('like')}.")
    starts = [] if like is None else [each.start for each in find_topics(check_map(like), count)]
    known = found.topics if count is None and like is None else ()
    named = known or find_topics(found, count, starts)
    with sparing(marks_in(found.graph.settings)):
        _check_figure(by, output)
        return frame_of(
            _rows(found, renamed(found, named, rename) if rename else named, by, output)
        )


def topics_stored(
    graph: StoredGraph,
    *,
    count: int | None,
    what: str | None,
    rename: Mapping[Any, str] | None = None,
    by: str | None = None,
    output: str | Path | None = None,
) -> list[dict[str, Any]]:
    """Stored topics stand unless a `count` is asked. A map `like` another takes its sectors."""
    step = placing_step(graph, what)
    with sparing_sources(graph):
        _check_figure(by, output)
        found = read_map(graph, step, with_topics=count is None)
        starts = _inherited_starts(graph) if step == "match" and count is None else []
        named = found.topics or find_topics(found, count, starts)
        own = [*graph.settings.get("topics_renamed", ())] if found.topics else []
        if rename:
            before, named = {each.name for each in named}, renamed(found, named, rename)
            typed = {str(name).strip() for name in rename.values()}
            own = [x.name for x in named if x.name in {*own, *typed} or x.name not in before]
        rows = _rows(found, named, by, output)
    if len(found.topics) == 1 and not rename:
        progress.note(f"This map is stored as one topic. {argument('count')} divides it.")
    if rename or not found.topics:
        store_topics(graph, step, named, own if found.topics or rename else None)
    return rows


def _rows(
    found: Map, named: Any, by: str | None, output: str | Path | None
) -> list[dict[str, Any]]:
    if by is None:
        return [topic.as_row() for topic in named]
    rows = topic_shares(found, named, by)
    if output is not None:
        from rhg_graph.plotting.shares_figure import draw_shares

        draw_shares(rows, by, found.graph.kind.node, output)
    return rows


def _check_figure(by: str | None, output: str | Path | None) -> None:
    if output is not None:
        from rhg_graph.io.writing import check_extension

        if by is None:
            raise InputError(
                f"{argument('output')} draws the shares by a field. Add {argument('by')}."
            )
        check_extension(output, (".png", ".svg"), "a figure")


def _inherited_starts(graph: StoredGraph) -> list[float]:
    name, then = graph.settings.get("match_like"), graph.settings.get("match_like_id")
    if not (then and isinstance(name, str) and (other := find_graph(graph.connection, name))):
        return []
    # The id differs if that map has been laid out again since.
    steps = (step for step in ("match", "fit") if other.settings.get(f"{step}_id") == then)
    if sectors := read_sectors(other, next(steps, "")):
        progress.note(f"These are the sectors of {name!r}, named by this graph's own words.")
    return [each.start for each in sectors]
