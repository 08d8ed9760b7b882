"""`fit`: place a stored graph's nodes in the Poincaré ball, and store the coordinates."""

from dataclasses import asdict
from typing import Any

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.hyperbolic.fitted.options import FitOptions
from rhg_graph.hyperbolic.geometry import poincare_coordinates
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import read_assignment, read_disc, read_hierarchy, read_word_graph
from rhg_graph.store.results import write_vectors
from rhg_graph.vectors.word_vectors import WordVectors
from rhg_graph.workflows.fitting import fit_graph


def fit_stored(
    graph: StoredGraph, options: FitOptions, *, from_match: bool = False
) -> dict[str, Any]:
    """Return the settings and scores. Euclidean points are scored, but not stored."""
    steps = ["match"] * from_match
    for step in steps:
        graph.require(step)
    with graph.reading(*steps), progress.stage("Reading the graph"):
        sizes = graph.warn_if_edited("load")
        source = read_hierarchy(graph) if graph.is_hierarchy else read_word_graph(graph)
        start = _matched_points(graph, source.words) if from_match else None
    result = fit_graph(source, options, start)
    settings = result.settings | {"from_match": from_match}
    stored = options.method != "euclidean"
    if stored:
        with progress.stage("Writing the coordinates"):
            points = WordVectors(result.words, result.coordinates)
            write_vectors(graph, "fit", points, settings | sizes)
    extras = {"link_prediction": result.link_prediction, "before": result.before}
    return {
        "name": graph.name,
        "words": len(result.words),
        "stored": stored,
        **settings,
        **asdict(result.reconstruction),
        **{key: ranking and asdict(ranking) for key, ranking in extras.items()},
    }


def _matched_points(graph: StoredGraph, words: list[str]) -> Floats:
    disc = read_disc(graph, with_edges=False)
    assignment = read_assignment(graph, words, disc)
    r, theta = assignment.disc_r[:, 0], assignment.disc_theta[:, 0]
    return poincare_coordinates(r, theta, zeta=disc.graph.model.zeta)
