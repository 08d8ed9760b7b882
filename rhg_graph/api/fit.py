"""`fit`: the nodes are moved until linked ones lie close."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.api.signatures import takes
from rhg_graph.core import progress
from rhg_graph.core.graphs import Graph, NeighbourGraph
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.fitting.options import FitOptions
from rhg_graph.hyperbolic.geometry import in_ball
from rhg_graph.maps.fit import Fit, fit_at, fit_graph, fit_new, options_of
from rhg_graph.maps.map import Map, graph_of
from rhg_graph.maps.topics import grouped
from rhg_graph.neighbours.clusters import by_neighbours
from rhg_graph.neighbours.placing import place_new
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import as_word_vectors, read_graph, read_points, read_topics
from rhg_graph.store.results import extend_fit, store_topics, store_vectors

_OF_NEW_NODES = "epochs", "seed", "repeatable"


@takes(FitOptions)
def fit(graph: Graph | Map, *, start: ArrayLike | None = None, **options: Any) -> Fit:
    """Place a graph's nodes so that linked ones lie close.

    Args:
        graph: The word graph, network or hierarchy, or a map of one.
        start: The first coordinates, one row a node, inside the unit ball.

    >>> from rhg_graph import from_edges
    >>> links = [("cat", "animal"), ("dog", "animal"), ("manx", "cat"), ("pug", "dog")]
    >>> fit(from_edges(links, directed=True), dim=2, closure=True, objective="ranking")
    <Fit: 5 nodes, 2 dimensions, MAP 1.000>
    """
    return fit_graph(graph_of(graph), FitOptions(**options), start)


def fit_stored(graph: StoredGraph, options: FitOptions, *, from_match: bool, new_only: bool) -> Fit:
    if new_only:
        return _fit_new_stored(graph, [*options.changed(), *["from_match"] * from_match], options)
    start = None
    with graph.reading(*["match"] * from_match), progress.stage("Reading the graph"):
        if from_match:
            _, points, zeta = read_points(graph, "match")
            start = in_ball(points, zeta=zeta)
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
    result = fit_graph(source, options, start)
    result.settings["from_match"] = from_match
    store_fit(graph, result, sizes)
    return result


def store_fit(graph: StoredGraph, result: Fit, sizes: dict[str, int]) -> None:
    """Flat points are only for comparison, and are not stored."""
    if result.polar is not None:
        learned = {"link_weights": result.link_weights.tolist()} if result.prediction else {}
        ball, settings = WordVectors(result.words, result.coordinates), result.settings | sizes
        with progress.stage("Writing the coordinates"):
            store_vectors(graph, "fit", ball, settings | learned, polar=result.polar)


def _fit_new_stored(graph: StoredGraph, changed: list[str], asked: FitOptions) -> Fit:
    graph.require("fit")
    options = stored_fit_options(graph)
    if graph.kind.has_vectors:
        for key in changed:
            raise InputError(f"New nodes go beside their nearest. Leave out {argument(key)}.")
        return _place_new_stored(graph)
    if "start" not in options.algorithm.takes:
        raise InputError(
            f"A fit by {options.method} cannot be extended. Run {graph.rerun('fit')}, which moves "
            "every node."
        )
    for key in changed:
        if key not in _OF_NEW_NODES and getattr(asked, key, True) != getattr(options, key, False):
            raise InputError(f"New nodes are placed as the old were. Leave out {argument(key)}.")
    options = replace(options, **{key: getattr(asked, key) for key in _OF_NEW_NODES})
    with graph.reading("fit"), progress.stage("Reading the graph and its coordinates"):
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
        placed = as_word_vectors(graph, graph.run("read/vectors", property="poincare"), "fit")
    known = set(placed.words)
    rows = [row for row, word in enumerate(source.words) if word not in known]
    result = fit_new(source, placed, options)
    with progress.stage("Writing the coordinates"):
        added = WordVectors([source.words[row] for row in rows], result.coordinates[rows])
        extend_fit(graph, added, sizes)
    result.settings["placed"] = len(rows)
    return result


def _place_new_stored(graph: StoredGraph) -> Fit:
    """New documents or vectors go beside their nearest, and into those ones' topics."""
    with graph.reading("fit"), progress.stage("Reading the graph and its coordinates"):
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
        with warnings.catch_warnings(action="ignore"):  # That some have no point is known.
            placed, old, _ = read_points(graph, "fit")
        names, parts = read_topics(graph, source.words)
    assert isinstance(source, NeighbourGraph)
    is_old = np.isin(source.words, placed)
    [new] = np.nonzero(~is_old)
    points = old[np.maximum(np.cumsum(is_old) - 1, 0)]
    if len(new):
        added = place_new(source.vectors[new], source, points, is_old)
        points.r[new], points.bearing[new] = added.r, added.bearing
    result = fit_at(source, points, graph.settings_of("fit") | {"placed": len(new)})
    topics = []
    if graph.has_topics_of("fit") and len(new):
        pairs = [None if x is None else (x, y) for x, y in zip(names, parts, strict=True)]
        pairs = by_neighbours(source, pairs, new)
        topics = grouped(result, [pair and pair[0] for pair in pairs], pairs)
    with progress.stage("Writing the coordinates"):
        words = [source.words[row] for row in new]
        extend_fit(graph, WordVectors(words, result.coordinates[new]), sizes, points[new])
        if topics:
            own = graph.settings.get("topics_renamed", ())
            store_topics(graph.reopened(), "fit", topics, own)
    return result


def stored_fit_options(graph: StoredGraph) -> FitOptions:
    try:
        return options_of(graph.settings_of("fit"))
    except InputError as error:
        raise InputError(f"The Graph node of {graph.name!r} was edited. {error}") from error
