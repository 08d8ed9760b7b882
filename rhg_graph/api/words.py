"""`similar`, `analogy` and `show`: questions about single words."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rhg_graph.api.options import METRICS
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import isolated_error
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.store import reads
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import (
    labelled,
    lookup_in,
    matched_points,
    read_fitted_points,
    read_words,
)
from rhg_graph.vectors import neighbours

# Neo4j's shortlist is this much too long, so that its rounding cannot decide the ranking.
_SHORTLIST_MARGIN = 50


def similar(graph: StoredGraph, word: str, *, top: int, metric: str | None) -> list[dict[str, Any]]:
    """The nearest words. A larger `score` is nearer: it is the cosine, or minus the distance."""
    _check_top(top)
    if metric is None:
        metric = "poincare" if graph.coordinates_step == "fit" else "cosine"
    limits.check_choice(argument("metric"), metric, METRICS)
    if metric == "cosine":
        [word], shortlist = _shortlist(graph, [word], [1], top)
        _note_if_coarse(graph)
        return labelled(graph, list(map(asdict, neighbours.nearest(shortlist, word, top=top))))
    if metric == "poincare" or graph.is_hierarchy:
        (words, points), zeta = read_fitted_points(graph), 1.0
    else:
        with graph.reading("match"):
            words = read_words(graph)
            points, zeta = matched_points(graph, words)
    row = lookup_in(graph, words).require(word)
    isolated = _isolated_besides(graph, [words[row]])
    without = {row, *(at for at, each in enumerate(words) if each in isolated)}
    lengths = distances(points[row], points, zeta=zeta)
    nearest = neighbours.best_words(words, -lengths, top=top, without=without)
    return labelled(graph, [{**asdict(found), "distance": -found.score} for found in nearest])


def analogy(graph: StoredGraph, a: str, b: str, c: str, *, top: int) -> list[dict[str, Any]]:
    _check_top(top)
    (a, b, c), shortlist = _shortlist(graph, [a, b, c], [-1, 1, 1], top)
    return labelled(graph, list(map(asdict, neighbours.analogy(shortlist, a, b, c, top=top))))


def show(graph: StoredGraph, word: str, *, top: int) -> dict[str, Any]:
    _check_top(top)
    with graph.reading("match", "fit"):
        words = read_words(graph)
        return reads.read_word(graph, words[lookup_in(graph, words).require(word)], top=top)


def _note_if_coarse(graph: StoredGraph) -> None:
    if graph.settings.get("embed_method") == "rhg" and graph.settings.get("match_discs") == 1:
        better = graph.command("embed", method="logistic" if "tokens" in graph.settings else "ppmi")
        progress.note(
            f"These vectors come from one disc, which is a coarse map. For better ones, run "
            f"{better}, or use {argument('preset', 'vectors')} with `run`."
        )


def _isolated_besides(graph: StoredGraph, asked: list[str]) -> set[str]:
    isolated = reads.read_isolated(graph)
    for word in isolated.intersection(asked):
        raise isolated_error(word)
    return isolated


def _check_top(top: int) -> None:
    limits.check_integer(argument("top"), top, 1, limits.MAX_WORDS)


def _shortlist(
    graph: StoredGraph, typed: list[str], signs: list[int], top: int
) -> tuple[list[str], WordVectors]:
    """The stored spellings of the typed words, and the vectors of them and of likely answers."""
    graph.require("embed")
    with graph.reading("embed"):
        graph.warn_if_edited("embed")
        words = read_words(graph)
        asked = [words[row] for row in map(lookup_in(graph, words).require, typed)]
        isolated = _isolated_besides(graph, asked)
        known = reads.read_vectors_of(graph, asked)
        if missing := set(asked) - set(known.words):
            raise InputError(f"{missing.pop()!r} has no vector. Run {graph.rerun('embed')}.")
        rows = [known.words.index(word) for word in asked]
        direction = np.array(signs) @ neighbours.unit_rows(known.matrix[rows])
        count = top + len(asked) + len(isolated) + _SHORTLIST_MARGIN
        likely = reads.words_towards(graph, direction, count) if direction.any() else []
        return asked, reads.read_vectors_of(graph, asked + [x for x in likely if x not in isolated])
