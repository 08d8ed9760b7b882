"""Stored graphs and results, read back as arrays. Users may have edited them in Browser."""

import math
from array import array
from dataclasses import dataclass, fields
from functools import partial
from itertools import chain
from typing import Any, Literal

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph, undirected
from rhg_graph.core.limits import MAX_SCALED_RADIUS
from rhg_graph.core.names import Lookup, shown
from rhg_graph.core.nodes import NamedNodes, description_of
from rhg_graph.core.points import RADII, Assignment, Points, coordinates
from rhg_graph.core.source_marks import SOURCE_MARKS
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError, warn
from rhg_graph.hyperbolic.geometry import from_ball, in_ball
from rhg_graph.hyperbolic.model import DiscModel, HyperbolicGraph, points_of
from rhg_graph.sectors import Topic
from rhg_graph.store.catalogue import StoredGraph, are_finite, is_number, is_numbers, is_sound
from rhg_graph.store.connection import Rows
from rhg_graph.store.neighbours import check_room, with_vectors
from rhg_graph.store.word_order import read_word_order
from rhg_graph.vectors.options import SVD

# The Graph node's `seed` is the disc's, and its `format` the store's.
_CORPUS_SETTINGS = {field.name for field in fields(CorpusOptions)} - {"seed", "format"}
_CORPUS_SETTINGS |= {"source", "tokens", "types", "subsample_seed", "first_side", SOURCE_MARKS}
_PROPERTIES = {"embed": "vector", "fit": "poincare"}
# Far above the rounding by which a point's two forms differ.
_SAME_POINT = 1e-12


@dataclass(frozen=True, eq=False)
class StoredDisc:
    """Node i of `graph` is the `Point` with index `indices[i]`: deleted points leave gaps."""

    graph: HyperbolicGraph
    indices: Integers


def read_words(graph: StoredGraph) -> list[str]:
    return [row["word"] for row in _word_rows(graph)]


def read_isolated(graph: StoredGraph) -> set[str]:
    """The words without an edge, whose points and vectors say nothing."""
    return {row["word"] for row in graph.run("read/isolated") if type(row["word"]) is str}


def lookup_in(graph: StoredGraph, words: list[str]) -> Lookup:
    least = graph.settings.get("min_count")
    labels = partial(read_labels, graph, words)
    least, widespread = least if type(least) is int else 1, graph.settings.get("widespread") is True
    return Lookup(words, labels, min_count=least, widespread=widespread, noun=graph.kind.node)


def read_labels(graph: StoredGraph, words: list[str]) -> list[str | None] | None:
    """None if no word of the graph has a label."""
    found = {str(word): str(label) for word, label in graph.run("read/labels")}
    return list(map(found.get, words)) if found else None


def labelled(graph: StoredGraph, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rows with a `label` after each `word`, if the graph has labels."""
    labels = read_labels(graph, [row["word"] for row in rows])
    if labels is None:
        return rows
    return [{"word": x["word"], "label": y} | x for x, y in zip(rows, labels, strict=True)]


def read_topics(graph: StoredGraph, words: list[str]) -> tuple[list[str | None], list[str | None]]:
    """Each node's topic, and its subtopic."""
    found = {str(word): (topic, part) for word, topic, part in graph.run("read/topics")}
    topics, parts = zip(*(found.get(word, (None, None)) for word in words), strict=True)
    return list(topics), list(parts)


def read_sectors(graph: StoredGraph, step: str) -> list[Topic]:
    """The stored topics of that step's points, without their words."""
    if not graph.has_topics_of(step):
        return []
    names, starts = graph.setting("topics_names"), graph.setting("topics_starts")
    if len(names) != len(starts):
        expected = "a name for each sector"
        raise graph.edited("topics", "The Graph node", "topics_names", names, expected)
    stops = [*starts[1:], starts[0]]
    return [Topic(*sector, words=[]) for sector in zip(names, starts, stops, strict=True)]


def read_nodes(graph: StoredGraph) -> NamedNodes:
    return NamedNodes(**_nodes(_word_rows(graph, described=True)))


def read_graph(graph: StoredGraph, *, with_pair_counts: bool = False) -> Graph:
    if graph.is_hierarchy:
        return read_stored_hierarchy(graph)
    links = _read_links(graph, with_pair_counts)
    if not graph.kind.has_vectors:
        return links
    check_room(graph)
    vectors = as_word_vectors(graph, graph.run("read/vectors", property="vector"), "embed")
    return with_vectors(graph, links, vectors)


def read_word_graph(graph: StoredGraph, *, with_pair_counts: bool = False) -> WordGraph:
    """Without any direction, as `match` and `embed` take it."""
    graph.require_undirected()
    return undirected(_read_links(graph, with_pair_counts))


def _read_links(graph: StoredGraph, with_pair_counts: bool) -> WordGraph:
    rows = _word_rows(graph, described=True)
    from_text = any(row["count"] is not None for row in rows)
    has_totals = from_text and any(row["total"] is not None for row in rows)
    columns: dict[str, type] = {"pmi": np.float64}
    if with_pair_counts and from_text:
        columns["count"] = np.int64
    source, target, values = _read_edges(graph, "read/bpmi", rows, **columns)
    for edge in np.flatnonzero(~np.isfinite(values["pmi"]))[:1]:
        ends = " and ".join(shown(rows[end[edge]]["word"]) for end in (source, target))
        raise InputError(
            f"The {graph.kind.edge} between {ends} of {graph.name!r} has a `pmi` that is not a "
            f"finite number. {graph.remedy('load')}"
        )
    nodes = _nodes(rows)
    return WordGraph(
        **nodes,
        counts=np.array([_count(row) for row in rows]) if from_text else None,
        source=source,
        target=target,
        pmi=values["pmi"],
        is_directed=graph.keeps_direction,
        pair_counts=values.get("count"),
        totals=np.array([row["total"] or 0 for row in rows]) if has_totals else None,
        word_order=read_word_order(graph, nodes["words"]) if "count" in columns else None,
        settings={key: graph.setting(key) for key in _CORPUS_SETTINGS if key in graph.settings},
    )


def read_stored_hierarchy(graph: StoredGraph) -> Hierarchy:
    rows = _word_rows(graph, described=True)
    child, ancestor, _ = _read_edges(graph, "read/is_a", rows)
    sources = {k: v for k, v in graph.settings.items() if k in ("source", SOURCE_MARKS)}
    return Hierarchy(**_nodes(rows), child=child, ancestor=ancestor, settings=sources)


def read_disc(graph: StoredGraph, *, with_edges: bool = True) -> StoredDisc:
    graph.require_points()
    rows = graph.run("read/points")
    if not rows:
        raise _emptied(graph, "points")
    model, keys = read_model(graph), coordinates(graph.space_dim)
    for row in rows:
        if type(row["index"]) is not int:
            owner = f"The Point with id {row['id']}"
            raise graph.edited("load", owner, "index", row["index"], "a whole number")
        for key in keys:
            if expected := _unmet(key, [row[key]], model.space_dim, model.zeta):
                raise graph.edited("load", f"The point {row['index']}", key, row[key], expected)
    none = np.empty(0, np.int32)
    source, target, _ = _read_edges(graph, "read/near", rows) if with_edges else (none, none, {})
    disc = HyperbolicGraph(
        **Points.from_columns({key: [row[key] for row in rows] for key in keys}).columns(),
        source=source,
        target=target,
        model=model,
        seed=graph.setting("seed"),
    )
    return StoredDisc(disc, np.array([row["index"] for row in rows]))


def read_model(graph: StoredGraph) -> DiscModel:
    keys = [each.name for each in fields(DiscModel) if each.name != "space_dim"]
    settings = {key: graph.setting(key) for key in keys} | {"space_dim": graph.space_dim}
    try:
        return DiscModel(**settings)
    except InputError as error:
        raise InputError(f"The Graph node of {graph.name!r} was edited. {error}") from error


def read_assignment(graph: StoredGraph, words: list[str], disc: StoredDisc) -> Assignment:
    """The `ASSIGNED_TO` relationships as they stand, in the order of `words`."""
    graph.require("match")
    rows = graph.run("read/assignment")
    by_word = {row["word"]: row for row in rows}
    weights = np.array(graph.setting("match_disc_weights"), np.float64)
    remedy = f"Run {graph.rerun('match')}."
    for word in words:
        if word not in by_word:
            raise InputError(f"{_node(graph, word)} has no point. {remedy}")
        _check_placement(graph, by_word[word], len(weights), disc.graph.model)
    if not len(rows) == len(by_word) == len({row["index"] for row in rows}):
        raise InputError(f"The assignment of {graph.name!r} is no longer one to one. {remedy}")
    points = np.searchsorted(disc.indices, [by_word[word]["index"] for word in words])
    # The relationship is the truth about the first disc, should a user have moved it.
    discs = [points_of(disc.graph)[points]]
    if len(weights) > 1:
        lists = {key: [by_word[word][f"disc_{key}"] for word in words] for key in coordinates(2)}
        held = Points.from_columns(lists)
        discs += [held[:, k] for k in range(1, len(weights))]
    readout = graph.setting("match_readout", SVD)
    return Assignment(points=points, discs=discs, weights=weights, readout=readout)


def read_points(graph: StoredGraph, step: str) -> tuple[list[str], Points, float]:
    """The nodes that `match` or `fit` placed, their points, and the zeta of their space."""
    graph.require(step)
    if step == "fit":
        return *_fitted_points(graph), 1.0
    with graph.reading("match"):
        graph.warn_if_edited("match")
        words, disc = read_words(graph), read_disc(graph, with_edges=False)
        return words, read_assignment(graph, words, disc).discs[0], disc.graph.model.zeta


def read_stored_vectors(graph: StoredGraph, step: Literal["embed", "fit"] = "embed") -> WordVectors:
    """The vectors of `embed`, as float32, or the Poincaré coordinates of `fit`, as float64."""
    graph.require(step)
    with graph.reading(step):
        words = graph.warn_if_edited(step)["words"]
        rows = graph.run("read/vectors", property=_PROPERTIES[step])
        vectors = as_word_vectors(graph, rows, step)
        if len(rows) < words:
            lacking = sorted(set(read_words(graph)) - set(vectors.words))
            warn(
                f"Nodes without a `{_PROPERTIES[step]}` are left out: {len(lacking):,}, such as "
                f"{', '.join(map(shown, lacking[:3]))}. Run {graph.catch_up(step)}."
            )
    return vectors


def _fitted_points(graph: StoredGraph) -> tuple[list[str], Points]:
    """The words that `fit` placed, and their polar coordinates, which are exact at any radius.

    A word takes its point from `poincare` if it has no `fit_r`, as in format 1, or if an edit has
    made the two differ.
    """
    with graph.reading("fit"):
        ball = read_stored_vectors(graph, "fit")
        found = {row["word"]: row for row in graph.run("read/polar") if type(row["word"]) is str}
    points = from_ball(ball.matrix)
    held = np.flatnonzero([word in found for word in ball.words])
    # In format 1, these names were free for users' own properties.
    if graph.setting("format") < 2 or not len(held):
        return ball.words, points
    exact = _polar(graph, [found[ball.words[row]] for row in held], points.space_dim)
    same = np.abs(in_ball(exact) - ball.matrix[held]).max(axis=1) < _SAME_POINT
    if not same.all():
        warn(
            f"Nodes whose `poincare` and polar coordinates differ: {(~same).sum():,}, such as "
            f"{shown(ball.words[held[same.argmin()]])}. Using `poincare`."
        )
    points.r[held[same]], points.bearing[held[same]] = exact.r[same], exact.bearing[same]
    if exact.radii is None:
        return ball.words, points
    radii = np.column_stack([points.r, points.r])
    radii[held[same]] = exact.radii[same]
    return ball.words, Points(points.r, points.bearing, radii)


def _polar(graph: StoredGraph, rows: Rows, dim: int) -> Points:
    keys = *coordinates(dim), *RADII * graph.keeps_direction
    columns = {key: [row[key] for row in rows] for key in keys}
    for key, values in columns.items():
        if expected := _unmet(key, values, dim):
            row = next((row for row in rows if _unmet(key, [row[key]], dim)), rows[0])
            raise graph.edited("fit", _node(graph, row["word"]), f"fit_{key}", row[key], expected)
    return Points.from_columns(columns)


def as_word_vectors(graph: StoredGraph, rows: Rows, step: str) -> WordVectors:
    rows = _in_vocabulary_order(graph, rows)
    key, dim = _PROPERTIES[step], graph.setting(f"{step}_dim")
    if not rows:
        raise InputError(f"No node of {graph.name!r} has a `{key}`. {graph.remedy(step)}")
    sound: Any = np.array([is_numbers(row["vector"], dim) for row in rows])
    if sound.all():
        numbers = chain.from_iterable(row["vector"] for row in rows)
        with np.errstate(over="ignore"):
            matrix: Any = np.fromiter(numbers, np.float32 if step == "embed" else np.float64)
            matrix = matrix.reshape(len(rows), dim)
            sound = np.isfinite(matrix).all(1) if step == "embed" else np.vecdot(matrix, matrix) < 1
    if not sound.all():
        row = rows[sound.argmin()]
        expected = f"{dim:,} finite numbers (`{step}_dim`)"
        expected += " inside the unit ball" if step == "fit" else ""
        raise graph.edited(step, _node(graph, row["word"]), key, row["vector"], expected)
    return WordVectors([row["word"] for row in rows], matrix)


def _node(graph: StoredGraph, word: str) -> str:
    return f"The {graph.kind.node} {shown(word)}"


def _unmet(key: str, values: list[Any], dim: int, zeta: float = 1.0) -> str | None:
    """What each value of this coordinate should be, unless they all are."""
    if key == "direction":
        # The slack lets a user type a direction to a few digits.
        are_units = all(is_numbers(x, dim) and abs(math.hypot(*x) - 1) < 1e-3 for x in values)
        return None if are_units else f"a unit vector of {dim} numbers"
    try:
        finite = type(values[0]) is not bool and math.isfinite(math.fsum(values))
    except (TypeError, ValueError, OverflowError):
        finite = False
    if key not in ("r", *RADII):
        return None if finite else "a finite number"
    largest = MAX_SCALED_RADIUS / zeta
    within = finite and min(values) >= 0 and max(values) <= largest
    return None if within else f"a number from 0 to {largest:g}"


def _check_placement(graph: StoredGraph, row: Any, discs: int, model: DiscModel) -> None:
    space = model.space_dim, model.zeta
    for key in coordinates(model.space_dim):
        if row[key] is not None and (expected := _unmet(key, [row[key]], *space)):
            raise graph.edited("match", _node(graph, row["word"]), key, row[key], expected)
        if model.space_dim > 2 and discs == 1:
            continue  # A ball is alone, so its words have no lists.
        values = row.get(f"disc_{key}")
        if expected := _unmet(key, values if is_numbers(values, discs) else [None], *space):
            expected += f" for each of {discs:,} discs (`match_disc_weights`)"
            raise graph.edited("match", _node(graph, row["word"]), f"disc_{key}", values, expected)


def _nodes(rows: Rows) -> dict[str, Any]:
    description = description_of(dict(row["description"]) for row in rows)
    return {"words": [row["word"] for row in rows], **description}


def _word_rows(graph: StoredGraph, *, described: bool = False) -> Rows:
    rows = _in_vocabulary_order(graph, graph.run("read/words", described=described))
    if not rows:
        raise _emptied(graph, "nodes left")
    return rows


def _emptied(graph: StoredGraph, what: str) -> InputError:
    again = argument("replace", True)
    return InputError(f"{graph.name!r} has no {what}. Load it again with {again}.")


def _in_vocabulary_order(graph: StoredGraph, rows: Rows) -> Rows:
    for row in rows:
        if not isinstance(row["word"], str):
            owner = f"The node with id {row['id']}"
            raise graph.edited("load", owner, "word", row["word"], "text")
        count = row["count"]
        if count is not None and not (is_number(count) and 0 <= count < 2**63):
            raise graph.edited(
                "load", _node(graph, row["word"]), "count", count, "a number of at least 0"
            )
    # Sorted here, as Neo4j orders text beyond the basic plane differently from Python.
    return sorted(rows, key=lambda row: (-_count(row), row["word"]))


def _count(row: Any) -> int:
    return round(row["count"] or 0)


def _read_edges(
    graph: StoredGraph, query: str, rows: Rows, **columns: type
) -> tuple[Integers, Integers, dict[str, Any]]:
    """Edges as sorted pairs of positions in `rows`, with their `columns`.

    Loops, repeats and edges that leave the graph, which only an edit can make, are left out.
    """
    ids = np.array([row["id"] for row in rows])
    sources, lengths, targets = [], [], array("q")
    values = {key: array(np.dtype(dtype).char) for key, dtype in columns.items()}
    for row in graph.connection.stream(
        query, graph.relationship, graph=graph.name, with_counts="count" in columns
    ):
        sources.append(row["source"])
        lengths.append(len(row["targets"]))
        targets.extend(row["targets"])
        for key, column in values.items():
            column.extend(row[key])
    source = np.repeat(_positions(ids, np.array(sources, np.int64)), lengths)
    target = _positions(ids, np.asarray(targets))
    if not (graph.is_hierarchy or (graph.keeps_direction and query == "read/bpmi")):
        source, target = np.minimum(source, target), np.maximum(source, target)
    valid = np.flatnonzero((source >= 0) & (target >= 0) & (source != target))
    _, first = np.unique(source[valid].astype(np.int64) * len(ids) + target[valid], True)
    kept = valid[first]
    return source[kept], target[kept], {key: np.asarray(values[key])[kept] for key in values}


def _positions(ids: Integers, wanted: Integers) -> Integers:
    """Where each wanted id stands in `ids`, or −1."""
    order = np.argsort(ids).astype(np.int32)
    found = order[np.searchsorted(ids[order], wanted).clip(max=len(ids) - 1)]
    return np.where(ids[found] == wanted, found, np.int32(-1))


def read_vectors_of(graph: StoredGraph, words: list[str]) -> WordVectors:
    rows = graph.run("read/vectors_of", words=list(dict.fromkeys(words)))
    return as_word_vectors(graph, rows, "embed")


def words_towards(graph: StoredGraph, direction: Floats, count: int) -> list[str]:
    """The words whose vectors have the greatest cosine with `direction`, in single precision."""
    try:
        rows = graph.run("read/nearest_words", direction=direction.tolist(), top=count)
    except InputError:
        # Neo4j refuses a vector that is not finite without saying whose it is.
        read_stored_vectors(graph)
        raise
    return [row["word"] for row in rows]


def read_word(graph: StoredGraph, word: str, *, top: int) -> dict[str, Any]:
    [found] = graph.run("read/word", word=word, top=top, is_directed=graph.keeps_direction)
    [measured] = graph.run("stats/one_node", id=found["id"])
    _warn_of_edits(graph, word, found)
    described = description_of([dict(found["description"])])
    return {
        "word": word,
        "label": described["labels"] and described["labels"][0],
        "attributes": {name: values[0] for name, values in described["attributes"].items()},
        **({} if found["text"] is None else {"text": found["text"]}),
        "directed": graph.is_hierarchy,
        "count": found["count"],
        "degree": measured["degree"],
        **{key: found[key] for key in ("links_out", "links_in") * graph.keeps_direction},
        "clustering": measured["clustering"],
        "point": found["point"]
        and {k: found["point"][k] for k in ("index", *coordinates(graph.space_dim), "degree")},
        **(
            {"topic": found["topic"] if measured["degree"] else None} if graph.has("topics") else {}
        ),
        "poincare": found["poincare"],
        "polar": _shown_polar(graph, found["polar"]),
        "neighbours": labelled(graph, found["neighbours"]),
    }


def _shown_polar(graph: StoredGraph, polar: dict[str, Any]) -> dict[str, Any] | None:
    if polar["r"] is None or graph.setting("format") < 2:
        return None
    keys = "r", "theta", "direction", *RADII * graph.keeps_direction
    return {key: polar[key] for key in keys if polar[key] is not None}


def _warn_of_edits(graph: StoredGraph, word: str, found: Any) -> None:
    """`show` is how one looks at a spoilt word, so it goes on."""
    point, fitted = found["point"], found["poincare"]
    zeta = graph.settings["zeta"] if is_sound("zeta", graph.settings.get("zeta")) else 1.0
    for key in coordinates(graph.space_dim) if point else ():
        if expected := _unmet(key, [point[key]], graph.space_dim, zeta):
            owner = f"The point {point['index']}"
            warn(str(graph.edited("load", owner, key, point[key], expected)))
    if fitted is not None and not are_finite(fitted):
        warn(str(graph.edited("fit", _node(graph, word), "poincare", fitted, "finite numbers")))
