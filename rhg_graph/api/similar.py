"""`similar` and `analogy`: the nodes nearest to one, or to a sum of vectors."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rhg_graph.api.options import METRICS, check_top
from rhg_graph.api.where import failing, meeting
from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import NeighbourGraph, isolated_error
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
from rhg_graph.store.neighbours import read_encoder
from rhg_graph.store.reads import labelled, lookup_in, read_points, read_words
from rhg_graph.vectors import neighbours

# Neo4j's shortlist is this much too long, so that its rounding cannot decide the ranking.
_SHORTLIST_MARGIN = 50


def similar(
    result: Map,
    word: str | None = None,
    *,
    text: str | None = None,
    top: int = 10,
    where: Any = None,
) -> list[dict[str, Any]]:
    """The nodes nearest to one on a map, each with its `distance`, and minus that as its `score`.

    Documents and vectors are compared by their own vectors, and the `score` is the cosine.

    Args:
        result: A hyperbolic map.
        word: The key or the label of the node to start from.
        text: In place of that, a new text, to find the documents nearest to it.
        top: How many nodes to list.
        where: Conditions on the attributes of those to list, such as `"side=film"`.
    """
    graph, top = check_map(result).graph, check_top(top)
    lookup = Lookup(graph.words, lambda: graph.labels, noun=graph.kind.node)
    isolated = {graph.words[node] for node in np.flatnonzero(graph.degrees() == 0)}
    [others] = np.nonzero(~meeting(graph, where))
    row = lookup.require(str(word)) if _is_by_key(word, text) else None
    if row is not None and not isinstance(graph, NeighbourGraph):
        rows = _nearest(
            graph.words,
            result.places,
            result.zeta,
            row,
            isolated,
            {graph.words[node] for node in others},
            top,
        )
    elif row is not None and graph.words[row] in isolated:
        raise isolated_error(graph.words[row])
    else:
        asked = _encoded(getattr(graph, "encoder", None), text) if row is None else None
        assert isinstance(graph, NeighbourGraph)
        vectors = WordVectors(graph.words, graph.vectors)
        rows = _towards(
            vectors, graph.vectors[row] if asked is None else asked, top, {row, *others}
        )
    labels = dict(zip(graph.words, graph.labels or (), strict=False))
    return [{"word": x["word"], "label": labels[x["word"]]} | x for x in rows] if labels else rows


def _is_by_key(word: str | None, text: str | None) -> bool:
    if (word is None) == (text is None):
        raise InputError(f"Give either a word or a node, or {argument('text')}.")
    return text is None


def _encoded(encoder: Any, text: Any) -> Floats:
    if encoder is None:
        raise InputError(
            f"{argument('text')} needs documents whose vectors were made here, by their own words "
            "or by a model. Name a node instead."
        )
    [vector] = encoder.encode([str(text)])
    if not vector.any():
        raise InputError("None of that text's words is known from the documents. Try others.")
    return vector


def _towards(vectors: WordVectors, asked: Floats, top: int, without: Any) -> list[dict[str, Any]]:
    cosines = neighbours.unit_rows(vectors.matrix) @ (asked / np.linalg.norm(asked))
    without = {*without, *np.flatnonzero(~vectors.matrix.any(axis=1))} - {None}
    return list(
        map(asdict, neighbours.best_words(vectors.words, cosines, top=top, without=without))
    )


def similar_stored(
    graph: StoredGraph, word: Any, *, text: str | None, top: int, metric: str | None, where: Any
) -> list[dict[str, Any]]:
    """A larger `score` is nearer: it is the cosine, or minus the distance."""
    top, step = check_top(top), graph.usual_step
    if metric is not None:
        step = METRICS[limits.check_choice(argument("metric"), metric, METRICS)]
    others = failing(graph, where)
    if not _is_by_key(word, text):
        if step != "embed" and metric:
            raise InputError(f"A text is compared by its vector. Leave out {argument('metric')}.")
        with graph.reading("embed"):
            asked = _encoded(read_encoder(graph, [str(text)]), text)
            likely = _likely(graph, asked, top, others)
            return labelled(graph, _towards(reads.read_vectors_of(graph, likely), asked, top, ()))
    if step == "embed":
        [word], shortlist = _shortlist(graph, [word], [1], top, others)
        _note_if_coarse(graph)
        return labelled(graph, list(map(asdict, neighbours.nearest(shortlist, word, top=top))))
    words, points, zeta = read_points(graph, step if graph.has_disc else "fit")
    row = lookup_in(graph, words).require(word)
    return labelled(
        graph, _nearest(words, points, zeta, row, reads.read_isolated(graph), others, top)
    )


def _nearest(
    words: list[str],
    points: Points,
    zeta: float,
    row: int,
    isolated: set[str],
    others: set[str],
    top: int,
) -> list[dict[str, Any]]:
    if words[row] in isolated:
        raise isolated_error(words[row])
    without = {row, *(at for at, each in enumerate(words) if each in isolated or each in others)}
    lengths = distances(points[row], points, zeta=zeta)
    nearest = neighbours.best_words(words, -lengths, top=top, without=without)
    return [{**asdict(found), "distance": -found.score} for found in nearest]


def analogy_stored(graph: StoredGraph, a: str, b: str, c: str, *, top: int) -> list[dict[str, Any]]:
    check_top(top)
    (a, b, c), shortlist = _shortlist(graph, [a, b, c], [-1, 1, 1], top, set())
    return labelled(graph, list(map(asdict, neighbours.analogy(shortlist, a, b, c, top=top))))


def _note_if_coarse(graph: StoredGraph) -> None:
    if graph.settings.get("embed_method") == "rhg" and graph.settings.get("match_discs") == 1:
        better = graph.command("embed", method="logistic" if graph.kind is WORDS else "walks")
        progress.note(
            f"These vectors come from one disc, which is a coarse map. For better ones, run "
            f"{better}, or use {argument('preset', 'vectors')} with `run`."
        )


def _shortlist(
    graph: StoredGraph, typed: list[str], signs: list[int], top: int, others: set[str]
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
        known = reads.read_vectors_of(graph, asked + words[:1])
        if missing := set(asked) - set(known.words):
            raise InputError(f"{missing.pop()!r} has no vector. Run {graph.rerun('embed')}.")
        rows = [known.words.index(word) for word in asked]
        direction = np.array(signs) @ neighbours.unit_rows(known.matrix[rows])
        likely = _likely(graph, direction, top + len(asked), isolated | others)
        return asked, reads.read_vectors_of(graph, asked + likely)


def _likely(graph: StoredGraph, direction: Floats, top: int, without: set[str]) -> list[str]:
    top += _SHORTLIST_MARGIN
    found = reads.words_towards(graph, direction, top + len(without)) if direction.any() else []
    return [word for word in found if word not in without][:top]
