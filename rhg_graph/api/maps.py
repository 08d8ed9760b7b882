"""Stored maps: which one a command means, and reading it."""

from dataclasses import replace

from rhg_graph.api.options import PLACED_BY
from rhg_graph.core import limits, progress
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.fitting.options import FIT_METHODS
from rhg_graph.maps.map import Map
from rhg_graph.maps.topics import filled_in, grouped
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import read_graph, read_points, read_sectors, read_topics


def placing_step(graph: StoredGraph, what: str | None) -> str:
    """`match` or `fit`: the step whose points `what` means. By default, the one that ran last."""
    step = graph.map_step
    if what is not None:
        step = PLACED_BY[limits.check_choice(argument("what"), what, PLACED_BY)]
    is_trained = step == "fit" and not FIT_METHODS[graph.kind.fit_method].is_model
    graph.require(step, **({"dim": 2} if is_trained else {}))
    return step


def read_map(
    graph: StoredGraph, step: str, *, with_topics: bool = False, with_counts: bool = True
) -> Map:
    """The graph as it is today, with the points of that step, and perhaps their stored topics."""
    graph.require(step)
    with graph.reading(step), progress.stage("Reading the graph and its points"):
        words, points, zeta = read_points(graph, step)
        links = read_graph(graph, with_pair_counts=with_counts)
    if links.words != words:
        raise InputError(
            f"Some {graph.kind.node}s have no coordinates. Run {graph.catch_up(step)}."
        )
    settings = graph.settings_of(step) | {"method": graph.setting(f"{step}_method")}
    found = Map(graph=links, settings=settings, polar=points, zeta=zeta, step=step, name=graph.name)
    if not (with_topics and graph.has_topics_of(step)):
        return found
    if graph.kind.has_vectors:
        return replace(found, topics=grouped(found, *read_topics(graph, words)))
    return replace(found, topics=filled_in(found, read_sectors(graph, step)))
