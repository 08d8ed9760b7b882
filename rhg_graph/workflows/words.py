"""`similar`, `analogy` and `show`: questions about single words."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rhg_graph import limits
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.fitted.distances import poincare_distance
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.store import lookups
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import read_assignment, read_disc, read_vectors, read_words
from rhg_graph.vectors import neighbours
from rhg_graph.vectors.lookup import Lookup
from rhg_graph.vectors.word_vectors import WordVectors

# Neo4j's shortlist is this much too long, so that its rounding cannot decide the ranking.
_SHORTLIST_MARGIN = 50


def similar(graph: StoredGraph, word: str, *, top: int, metric: str | None) -> list[dict[str, Any]]:
    """The nearest words. A larger `score` is nearer: it is the cosine, or minus the distance."""
    _check_top(top)
    if metric is None:
        metric = "poincare" if graph.coordinates_step == "fit" else "cosine"
    if metric == "cosine":
        [word], shortlist = _shortlist(graph, [word], [1], top)
        return list(map(asdict, neighbours.nearest(shortlist, word, top=top)))
    if metric == "poincare" or graph.is_hierarchy:
        fitted = read_vectors(graph, "fit")
        words, row = fitted.words, Lookup(fitted.words).require(word)
        distances = poincare_distance(fitted.matrix[row], fitted.matrix)
    else:
        with graph.reading("match"):
            words, disc = read_words(graph), read_disc(graph, with_edges=False)
            points = read_assignment(graph, words, disc).points
        row, r, theta = Lookup(words).require(word), disc.graph.r[points], disc.graph.theta[points]
        distances = distance(r[row], theta[row], r, theta, zeta=disc.graph.model.zeta)
    nearest = neighbours.best_words(words, -distances, top=top, without=[row])
    return [{**asdict(found), "distance": -found.score} for found in nearest]


def analogy(graph: StoredGraph, a: str, b: str, c: str, *, top: int) -> list[dict[str, Any]]:
    _check_top(top)
    (a, b, c), shortlist = _shortlist(graph, [a, b, c], [-1, 1, 1], top)
    return list(map(asdict, neighbours.analogy(shortlist, a, b, c, top=top)))


def show(graph: StoredGraph, word: str, *, top: int) -> dict[str, Any]:
    _check_top(top)
    with graph.reading("match", "fit"):
        words = read_words(graph)
        return lookups.read_word(graph, words[Lookup(words).require(word)], top=top)


def _check_top(top: int) -> None:
    limits.check_integer("--top", top, 1, limits.MAX_WORDS)


def _shortlist(
    graph: StoredGraph, typed: list[str], signs: list[int], top: int
) -> tuple[list[str], WordVectors]:
    """The stored spellings of the typed words, and the vectors of them and of likely answers."""
    graph.require("embed")
    with graph.reading("embed"):
        graph.warn_if_edited("embed")
        words = read_words(graph)
        asked = [words[row] for row in map(Lookup(words).require, typed)]
        known = lookups.read_vectors_of(graph, asked)
        if missing := set(asked) - set(known.words):
            raise InputError(f"{missing.pop()!r} has no vector. Run {graph.rerun('embed')}.")
        rows = [known.words.index(word) for word in asked]
        direction = np.array(signs) @ neighbours.unit_rows(known.matrix[rows])
        count = top + len(asked) + _SHORTLIST_MARGIN
        likely = lookups.words_towards(graph, direction, count) if direction.any() else []
        return asked, lookups.read_vectors_of(graph, asked + likely)
