"""`evaluate`: vectors against people's ratings, and a map against its graph."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import placing_step, read_map
from rhg_graph.api.options import SCORED
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import Graph, Hierarchy, among
from rhg_graph.core.names import shown
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.benchmarks import Benchmarks, Results
from rhg_graph.evaluation.maps import measures
from rhg_graph.evaluation.reconstruction import reconstruction
from rhg_graph.evaluation.shape import shape
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.io.coordinates import coordinates_from
from rhg_graph.io.vector_readers import vectors_from
from rhg_graph.maps.fit import Fit
from rhg_graph.maps.map import Map, graph_of
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import read_graph, read_stored_vectors

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    vectors: Any,
    pairs: Any = None,
    *,
    graph: Graph | None = None,
    analogies: Any = None,
    against: Any = None,
    columns: Any = None,
    encoding: str = "utf-8",
    seed: int = 0,
) -> "pd.DataFrame":
    """Scores with their 95% intervals: a row for each set of pairs, and each section of analogies.

    A map gets a last row, with its `greedy_success`, `stretch`, `map` and `log_loss`.

    Args:
        vectors: A map, KeyedVectors, a DataFrame, a dictionary, or a file's path.
        pairs: A set's name, a path, a list of those, or a table of two words and a rating.
            Default: WS353 for vectors and for a map of words, unless `analogies` are asked for.
        graph: The graph that `vectors` is a map of. A file or a DataFrame then holds polar
            coordinates, ours or Mercator's, or points of the Poincaré ball.
        analogies: `google`, a file of four words a line, or a list of those.
        against: Other vectors, whose difference from these is tested on each set of pairs.
        columns: The two words and the rating in your own pairs: titles, or numbers from 1.
        encoding: The encoding of the files.
        seed: The seed of the resampling.
    """
    asked = Benchmarks.read(
        pairs, analogies, against=against, columns=columns, encoding=encoding, seed=seed
    )
    if graph is not None:
        return frame_of(_map_scores(_given_map(graph_of(graph), vectors, encoding), asked))
    if isinstance(vectors, Map):
        return frame_of(_map_scores(vectors, asked))
    return frame_of(evaluate_file(vectors, asked, None, encoding))


def evaluate_file(given: Any, asked: Benchmarks, what: str | None, encoding: str) -> Results:
    """Vectors are scored by their cosines, or as points of the ball if `what` is poincare."""
    if what == "poincare":
        return asked.score_points(*_named_points(given, encoding))
    return asked.score(vectors_from(given, encoding=encoding))


def evaluate_stored(
    graph: StoredGraph, asked: Benchmarks, what: str | None, coordinates: Any, encoding: str
) -> Results:
    if what is not None:
        limits.check_choice(argument("what"), what, SCORED)
        if coordinates is not None:
            raise InputError(f"Give either {argument('what')} or {argument('coordinates')}.")
    if coordinates is not None:
        with graph.reading(), progress.stage("Reading the graph"):
            graph.warn_if_edited("load")
            links = read_graph(graph)
        return _map_scores(_given_map(links, coordinates, encoding), asked)
    is_of_map = not (graph.kind.is_rated or asked.is_asked) and graph.has(graph.map_step)
    if what == "vectors" or (what is None and graph.usual_step == "embed" and not is_of_map):
        return asked.score(read_stored_vectors(graph))
    found = read_map(graph, placing_step(graph, what), with_counts=False)
    if found.step == "fit" and (held_out := graph.setting("fit_holdout", 0)):
        progress.note(f"Reconstruction ranks every edge; {held_out:.0%} were not trained on.")
    return _map_scores(found, asked)


def _map_scores(found: Map, asked: Benchmarks) -> Results:
    """The last row measures the map. Flat points have only some of the measures."""
    graph, seed = found.links if isinstance(found.graph, Hierarchy) else found.graph, asked.seed
    is_rated = asked.is_asked or graph.kind.is_rated
    if isinstance(found, Fit) and found.polar is None:
        points: Any = found.coordinates
        scores = asked.score(WordVectors(graph.words, points)) if is_rated else []
    else:
        points = found.places.scaled(found.zeta)
        scores = asked.score_points(graph.words, points) if is_rated else []
    row = asdict(reconstruction(graph, points, euclidean=found.polar is None, seed=seed))
    if isinstance(graph, Hierarchy):
        row |= asdict(shape(graph, points, seed=seed))
    if found.polar is not None:
        row |= asdict(measures(graph, points, seed=seed))
        row["radius"] = row["radius"] and row["radius"] / found.zeta
    return [*scores, {"task": "reconstruction", **row}]


def _named_points(given: Any, encoding: str) -> tuple[list[str], Points]:
    words, found = coordinates_from(given, encoding=encoding)
    return words, found if isinstance(found, Points) else from_ball(found)


def _given_map(graph: Graph, given: Any, encoding: str) -> Map:
    """Anyone's points for the graph. Mercator maps one component only, and no name with a space."""
    if isinstance(given, Map) and given.graph.words == graph.words:
        return replace(given, graph=graph, settings={})
    is_ours = isinstance(given, Map)
    words, points = (given.graph.words, given.places) if is_ours else _named_points(given, encoding)
    zeta = given.zeta if is_ours else 1.0
    row_of = {word: row for row, word in enumerate(words)}
    spare = dict(row_of)
    for word in graph.words:
        spare.pop(word, None)
    rows = np.array([row_of.get(w, spare.get(w.replace(" ", "_"), -1)) for w in graph.words])
    [placed] = np.nonzero(rows >= 0)
    if len(placed) == len(graph):
        return Map(graph=graph, polar=points[rows], zeta=zeta)
    part, lacking = among(graph, placed), shown(graph.words[rows.argmin()])
    if not part.edge_count:
        raise InputError(
            f"The coordinates place no edge of the graph: they name {shown(words[0])}, and lack "
            f"{lacking}. Give the coordinates of this graph's nodes."
        )
    warn(
        f"Nodes without coordinates are left out: {len(graph) - len(part):,}, such as {lacking}. "
        f"The scores are for the other {len(part):,}, and do not compare with a whole map's."
    )
    return Map(graph=part, polar=points[rows[placed]], zeta=zeta)
