"""`fit`: the nodes are moved until linked ones lie close."""

import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.api.signatures import takes
from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, NeighbourGraph, digest_of, newly_linked
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.fitting.options import FIT_METHODS, FitOptions
from rhg_graph.hyperbolic.geometry import in_ball
from rhg_graph.maps.fit import Fit, fit_at, fit_graph, fit_on, options_of
from rhg_graph.maps.map import Map, graph_of
from rhg_graph.maps.topics import filled_in, grouped
from rhg_graph.neighbours.clusters import by_neighbours
from rhg_graph.neighbours.placing import place_new
from rhg_graph.sectors import Topic
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import (
    as_word_vectors,
    read_graph,
    read_points,
    read_sectors,
    read_topics,
)
from rhg_graph.store.results import extend_fit, store_topics, store_vectors

_OF_NEW_NODES = "epochs", "seed", "repeatable"


@takes(FitOptions)
def fit(
    graph: Graph | Map,
    *,
    start: Map | ArrayLike | None = None,
    new_only: bool = False,
    **options: Any,
) -> Fit:
    """Place a graph's nodes so that linked ones lie close.

    A network's weights, two sides and direction are used, where it has them.

    Args:
        graph: The word graph, network or hierarchy, or a map of one.
        start: An earlier fit to carry on from, which may lack some of the nodes. Or the first
            coordinates, one row a node, inside the unit ball.
        new_only: Place the nodes that the earlier fit lacks, and move no other.

    >>> from rhg_graph import from_edges
    >>> links = [("cat", "animal"), ("dog", "animal"), ("manx", "cat"), ("pug", "dog")]
    >>> fit(from_edges(links, directed=True), dim=2, closure=True, objective="ranking")
    <Fit: 5 nodes, 2 dimensions, MAP 1.000>
    """
    asked = FitOptions(**options)
    if not isinstance(start, Map):
        if new_only:
            raise InputError(f"{argument('new_only')} needs an earlier fit as the start.")
        return fit_graph(graph_of(graph), asked, start)
    if start.step != "fit" or "start" not in (stored := options_of(start.settings)).algorithm.takes:
        raise InputError("Only a fit by likelihood or poincare can be carried on. Leave it out.")
    chosen = _like_the_old(stored, asked, asked.changed())
    ball = start.coordinates if isinstance(start, Fit) else in_ball(start.places)
    placed = start.places if chosen.algorithm.is_model else ball
    graph = graph_of(graph)
    again = newly_linked(start.graph, graph, has_radii=start.places.radii is not None)
    [kept] = np.nonzero([word not in again for word in start.graph.words])
    words = [start.graph.words[row] for row in kept]
    return fit_on(graph, words, placed[kept], chosen, new_only=new_only)


def fit_stored(
    graph: StoredGraph,
    options: FitOptions,
    *,
    from_match: bool,
    new_only: bool,
    fresh: bool,
    is_seeded: bool,
) -> Fit:
    if fresh and (new_only or from_match):
        other = argument("new_only" if new_only else "from_match", True)
        raise InputError(f"Give either {argument('fresh', True)} or {other}.")
    if new_only:
        return _fit_new_stored(graph, [*options.changed(), *["from_match"] * from_match], options)
    start = None
    with graph.reading(*["match"] * from_match), progress.stage("Reading the graph"):
        if from_match:
            _, points, zeta = read_points(graph, "match")
            start = in_ball(points, zeta=zeta)
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
        fresh |= is_seeded and options.seed != graph.settings.get("fit_seed")
        old = None if fresh or from_match else _map_to_carry_on(graph, source, options)
    if old:
        progress.note(f"Starting from the stored map. {argument('fresh', True)} starts anew.")
        result = fit_on(source, *old, options.suiting(graph.kind), new_only=False)
    else:
        result = fit_graph(source, options, start)
    result.settings["from_match"] = from_match
    store_fit(graph, result, sizes)
    return result


def _map_to_carry_on(
    graph: StoredGraph, source: Graph, asked: FitOptions
) -> tuple[list[str], Points] | None:
    """The stored points, unless another kind of map is asked for, or an edit has spoilt them.

    They have seen every edge, so they are no start for a fit that holds some out. If they are this
    seed's map of these very edges, a fresh fit gives them again, as a seed promises.
    """
    asked, stored = asked.suiting(graph.kind), graph.settings_of("fit")
    if stored.get("seed") == asked.seed and stored.get("digest") == digest_of(source):
        return None
    same = {"method": asked.method, "dim": asked.dim or 2, "unweighted": asked.unweighted or None}
    if (
        asked.algorithm.is_model
        and not asked.holdout
        and all(stored.get(k) == same[k] for k in same)
    ):
        with suppress(InputError):
            return _placed(graph)
    return None


def _placed(graph: StoredGraph) -> tuple[list[str], Points]:
    with warnings.catch_warnings(action="ignore"):  # That some have no point is known.
        return read_points(graph, "fit")[:2]


def store_fit(graph: StoredGraph, result: Fit, sizes: dict[str, int]) -> None:
    """Flat points are only for comparison, and are not stored."""
    if result.polar is not None:
        learned: dict[str, Any] = (
            {"link_weights": result.link_weights.tolist()} if result.prediction else {}
        )
        is_fresh = (
            FIT_METHODS[result.settings["method"]].is_model and "carried_on" not in result.settings
        )
        learned |= {"digest": digest_of(result.seen)} if is_fresh else {}
        ball, settings = WordVectors(result.words, result.coordinates), result.settings | sizes
        with progress.stage("Writing the coordinates"):
            store_vectors(graph, "fit", ball, settings | learned, polar=result.polar)


def _fit_new_stored(graph: StoredGraph, changed: list[str], asked: FitOptions) -> Fit:
    graph.require("fit")
    options = stored_fit_options(graph)
    if "start" not in options.algorithm.takes:
        raise InputError(
            f"A fit by {options.method} cannot be extended. Run {graph.rerun('fit')}, which moves "
            "every node."
        )
    for key in changed if graph.kind.has_vectors else ():
        raise InputError(f"New nodes go beside their nearest. Leave out {argument(key)}.")
    options = _like_the_old(options, asked, changed)
    with graph.reading("fit"), progress.stage("Reading the graph and its coordinates"):
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
        words, points = _placed(graph)
        placed: Points | Floats = points
        if not options.algorithm.is_model:
            rows = graph.run("read/vectors", property="poincare")
            placed = as_word_vectors(graph, rows, "fit").matrix
    known = set(words)
    [new] = np.nonzero([word not in known for word in source.words])
    if isinstance(source, NeighbourGraph):
        result = _beside_nearest(source, points, new, graph.settings_of("fit"))
    else:
        result = fit_on(source, words, placed, options, new_only=True)
    topics = _topics_with(graph, result, new) if graph.has_topics_of("fit") and len(new) else []
    with progress.stage("Writing the coordinates"):
        added = WordVectors([source.words[row] for row in new], result.coordinates[new])
        extend_fit(graph, added, sizes, result.places[new])
        if topics:
            store_topics(graph.reopened(), "fit", topics, graph.settings.get("topics_renamed", ()))
    return result


def _like_the_old(old: FitOptions, asked: FitOptions, changed: list[str]) -> FitOptions:
    for key in changed:
        if key not in _OF_NEW_NODES and getattr(asked, key, True) != getattr(old, key, False):
            raise InputError(f"A fit carries on as it began. Leave out {argument(key)}.")
    return replace(old, **{key: getattr(asked, key) for key in _OF_NEW_NODES})


def _beside_nearest(
    graph: NeighbourGraph, old: Points, new: Integers, settings: dict[str, Any]
) -> Fit:
    is_old = ~np.isin(np.arange(len(graph)), new)
    points = old[np.maximum(np.cumsum(is_old) - 1, 0)]
    if len(new):
        added = place_new(graph.vectors[new], graph, points, is_old)
        points.r[new], points.bearing[new] = added.r, added.bearing
    return fit_at(graph, points, settings | {"placed": len(new)})


def _topics_with(graph: StoredGraph, found: Fit, new: Integers) -> list[Topic]:
    """A new node joins the sector where it lies, or the topic of its nearest vectors."""
    if not isinstance(found.graph, NeighbourGraph):
        return filled_in(found, read_sectors(graph, "fit"))
    names, parts = read_topics(graph, found.words)
    pairs = [None if x is None else (x, y) for x, y in zip(names, parts, strict=True)]
    pairs = by_neighbours(found.graph, pairs, new)
    return grouped(found, [pair and pair[0] for pair in pairs], pairs)


def stored_fit_options(graph: StoredGraph) -> FitOptions:
    try:
        return options_of(graph.settings_of("fit"))
    except InputError as error:
        raise InputError(f"The Graph node of {graph.name!r} was edited. {error}") from error
