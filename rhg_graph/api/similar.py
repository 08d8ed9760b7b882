"""`similar` and `analogy`: the nodes nearest to one, or to a sum of vectors."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rhg_graph.api.options import METRICS, check_top
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import isolated_error
from rhg_graph.core.kinds import WORDS
from rhg_graph.core.names import Lookup
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.maps.map import Map, check_map
from rhg_graph.store import reads
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import labelled, lookup_in, read_points, read_words
from rhg_graph.vectors import neighbours

# Neo4j's shortlist is this much too long, so that its rounding cannot decide the ranking.
_SHORTLIST_MARGIN = 50


def similar(result: Map, word: str, *, top: int = 10) -> list[dict[str, Any]]:
    """The nodes nearest to one on a map, each with its `distance`, and minus that as its `score`.

    Args:
        result: A hyperbolic map.
        word: The key or the label of the node to start from.
        top: How many nodes to list.
    """
    graph, top = check_map(result).graph, check_top(top)
    row = Lookup(graph.words, lambda: graph.labels, noun=graph.kind.node).require(word)
    isolated = {graph.words[node] for node in np.flatnonzero(graph.degrees() == 0)}
    rows = _nearest(graph.words, result.places, result.zeta, row, isolated, top)
    labels = dict(zip(graph.words, graph.labels or (), strict=False))
    return [{"word": x["word"], "label": labels[x["word"]]} | x for x in rows] if labels else rows


def similar_stored(
    graph: StoredGraph, word: str, *, top: int, metric: str | None
) -> list[dict[str, Any]]:
    """A larger `score` is nearer: it is the cosine, or minus the distance."""
    top, step = check_top(top), graph.usual_step
    if metric is not None:
        step = METRICS[limits.check_choice(argument("metric"), metric, METRICS)]
    if step == "embed":
        [word], shortlist = _shortlist(graph, [word], [1], top)
        _note_if_coarse(graph)
        return labelled(graph, list(map(asdict, neighbours.nearest(shortlist, word, top=top))))
    words, points, zeta = read_points(graph, step if graph.has_disc else "fit")
    row = lookup_in(graph, words).require(word)
    return labelled(graph, _nearest(words, points, zeta, row, reads.read_isolated(graph), top))


def _nearest(
    words: list[str], points: Points, zeta: float, row: int, isolated: set[str], top: int
) -> list[dict[str, Any]]:
    if words[row] in isolated:
        raise isolated_error(words[row])
    without = {row, *(at for at, each in enumerate(words) if each in isolated)}
    lengths = distances(points[row], points, zeta=zeta)
    nearest = neighbours.best_words(words, -lengths, top=top, without=without)
    return [{**asdict(found), "distance": -found.score} for found in nearest]


def analogy_stored(graph: StoredGraph, a: str, b: str, c: str, *, top: int) -> list[dict[str, Any]]:
    check_top(top)
    (a, b, c), shortlist = _shortlist(graph, [a, b, c], [-1, 1, 1], top)
    return labelled(graph, list(map(asdict, neighbours.analogy(shortlist, a, b, c, top=top))))


def _note_if_coarse(graph: StoredGraph) -> None:
    if graph.settings.get("embed_method") == "rhg" and graph.settings.get("match_discs") == 1:
        better = graph.command("embed", method="logistic" if graph.kind is WORDS else "ppmi")
        progress.note(
            f"These vectors come from one disc, which is a coarse map. For better ones, run "
            f"{better}, or use {argument('preset', 'vectors')} with `run`."
        )


def _shortlist(
    graph: StoredGraph, typed: list[str], signs: list[int], top: int
) -> tuple[list[str], WordVectors]:
    """The stored spellings of the typed words, and the vectors of them and of likely answers."""
    graph.require("embed")
    with graph.reading("embed"):
        graph.warn_if_edited("embed")
        words = read_words(graph)
        asked = [words[row] for row in map(lookup_in(graph, words).require, typed)]
        isolated = reads.read_isolated(graph)
        for word in isolated.intersection(asked):
            raise isolated_error(word)
        known = reads.read_vectors_of(graph, asked)
        if missing := set(asked) - set(known.words):
            raise InputError(f"{missing.pop()!r} has no vector. Run {graph.rerun('embed')}.")
        rows = [known.words.index(word) for word in asked]
        direction = np.array(signs) @ neighbours.unit_rows(known.matrix[rows])
        count = top + len(asked) + len(isolated) + _SHORTLIST_MARGIN
        likely = reads.words_towards(graph, direction, count) if direction.any() else []
        return asked, reads.read_vectors_of(graph, asked + [x for x in likely if x not in isolated])
