"""Stored graphs and results, read back as arrays. Users may have edited them in Browser."""

from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Literal

import numpy as np

from rhg_graph.arrays import Integers
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.graph import DiscModel, HyperbolicGraph
from rhg_graph.matching.assignment import Assignment
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.connection import Rows
from rhg_graph.store.edge_reading import read_edges
from rhg_graph.vectors.word_vectors import WordVectors

# The Graph node's `seed` is the disc's.
_CORPUS_SETTINGS = {field.name for field in fields(CorpusOptions)} - {"seed"}
_CORPUS_SETTINGS |= {"source", "tokens", "types", "subsample_seed"}


@dataclass(frozen=True, eq=False)
class StoredDisc:
    """Node i of `graph` is the `Point` with index `indices[i]`: deleted points leave gaps."""

    graph: HyperbolicGraph
    indices: Integers


def read_words(graph: StoredGraph) -> list[str]:
    return [row["word"] for row in _word_rows(graph)]


def read_word_graph(graph: StoredGraph, *, with_pair_counts: bool = False) -> WordGraph:
    graph.require_points()
    rows = _word_rows(graph)
    from_text = any(row["count"] is not None for row in rows)
    columns: dict[str, type] = {"pmi": np.float64}
    if with_pair_counts and from_text:
        columns["count"] = np.int64
    source, target, values = read_edges(
        graph, "read/bpmi", _ids(rows), columns, with_counts="count" in columns
    )
    if not np.isfinite(values["pmi"]).all():
        raise InputError(f"A BPMI edge of {graph.name!r} has a pmi that is not a finite number.")
    return WordGraph(
        words=[row["word"] for row in rows],
        counts=np.array([_count(row) for row in rows]) if from_text else None,
        source=source,
        target=target,
        pmi=values["pmi"],
        pair_counts=values.get("count"),
        settings={key: graph.settings[key] for key in _CORPUS_SETTINGS if key in graph.settings},
    )


def read_hierarchy(graph: StoredGraph) -> Hierarchy:
    rows = _word_rows(graph)
    child, ancestor, _ = read_edges(graph, "read/is_a", _ids(rows), {}, directed=True)
    return Hierarchy(words=[row["word"] for row in rows], child=child, ancestor=ancestor)


def read_disc(graph: StoredGraph, *, with_edges: bool = True) -> StoredDisc:
    graph.require_points()
    rows = graph.run("read/points")
    if not rows or not all(map(_is_point, rows)):
        raise InputError(
            f"{graph.name!r} has no points, or one without its index, r or theta. "
            "Load it again with --replace."
        )
    none = np.empty(0, np.int32)
    source, target, _ = (
        read_edges(graph, "read/near", _ids(rows), {}) if with_edges else (none, none, {})
    )
    disc = HyperbolicGraph(
        r=np.array([row["r"] for row in rows], np.float64),
        theta=np.array([row["theta"] for row in rows], np.float64),
        source=source,
        target=target,
        model=read_model(graph),
        seed=graph.settings["seed"],
    )
    return StoredDisc(disc, np.array([row["index"] for row in rows]))


def read_model(graph: StoredGraph) -> DiscModel:
    return DiscModel(
        **{key: graph.settings[key] for key in ("radius", "alpha", "zeta", "temperature")}
    )


def read_assignment(graph: StoredGraph, words: list[str], disc: StoredDisc) -> Assignment:
    """The `ASSIGNED_TO` relationships as they stand, in the order of `words`."""
    graph.require("match")
    rows = graph.run("read/assignment")
    by_word = {row["word"]: row for row in rows}
    weights = np.array(graph.settings["match_disc_weights"], np.float64)
    remedy = f"Run {graph.rerun('match')}."
    for word in words:
        row = by_word.get(word)
        if not row or not all(
            _is_numbers(row[key], len(weights)) for key in ("disc_r", "disc_theta")
        ):
            raise InputError(f"The word {word!r} has no point. {remedy}")
    if not len(rows) == len(by_word) == len({row["index"] for row in rows}):
        raise InputError(f"The assignment of {graph.name!r} is no longer one to one. {remedy}")
    points = np.searchsorted(disc.indices, [by_word[word]["index"] for word in words])
    disc_r = np.array([by_word[word]["disc_r"] for word in words], np.float64)
    disc_theta = np.array([by_word[word]["disc_theta"] for word in words], np.float64)
    # The relationship is the truth, should a user have moved it.
    disc_r[:, 0], disc_theta[:, 0] = disc.graph.r[points], disc.graph.theta[points]
    return Assignment(
        method=graph.settings["match_method"],
        points=points,
        disc_r=disc_r,
        disc_theta=disc_theta,
        disc_weights=weights,
    )


def read_vectors(graph: StoredGraph, step: Literal["embed", "fit"] = "embed") -> WordVectors:
    """The vectors of `embed`, as float32, or the Poincaré coordinates of `fit`, as float64."""
    graph.require(step)
    with graph.reading(step):
        graph.warn_if_edited(step)
        rows = graph.run("read/vectors", property="vector" if step == "embed" else "poincare")
    return as_word_vectors(graph, rows, step)


def as_word_vectors(graph: StoredGraph, rows: Rows, step: str) -> WordVectors:
    rows = sorted(rows, key=_vocabulary_order)
    dtype = np.float32 if step == "embed" else np.float64
    dim = graph.settings[f"{step}_dim"]
    if not rows or not all(_is_numbers(row["vector"], dim) for row in rows):
        raise InputError(f"Some vectors are missing or were edited. Run {graph.rerun(step)}.")
    values: Any = np.fromiter(chain.from_iterable(row["vector"] for row in rows), dtype)
    return WordVectors([row["word"] for row in rows], values.reshape(len(rows), dim))


def _word_rows(graph: StoredGraph) -> Rows:
    rows = sorted(graph.run("read/words"), key=_vocabulary_order)
    if not rows:
        raise InputError(f"{graph.name!r} has no words left. Load it again with --replace.")
    return rows


def _vocabulary_order(row: Any) -> tuple[int, str]:
    # Sorted here, as Neo4j orders text beyond the basic plane differently from Python.
    return -_count(row), row["word"]


def _count(row: Any) -> int:
    return row["count"] if isinstance(row["count"], int) else 0


def _is_numbers(value: Any, length: int) -> bool:
    # A stored list holds one type throughout.
    return isinstance(value, list) and len(value) == length and isinstance(value[0], int | float)


def _is_point(row: Any) -> bool:
    return isinstance(row["index"], int) and all(
        isinstance(row[key], int | float) for key in ("r", "theta")
    )


def _ids(rows: Rows) -> Integers:
    return np.array([row["id"] for row in rows])
