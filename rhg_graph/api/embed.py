"""`embed`: a vector for each node, by factorising."""

from collections.abc import Collection
from itertools import compress
from typing import TYPE_CHECKING, Any

from rhg_graph.api.signatures import takes
from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import NeighbourGraph, WordGraph
from rhg_graph.core.names import shown
from rhg_graph.core.points import Assignment
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.io.vector_objects import to_keyed_vectors
from rhg_graph.maps.map import Map, word_graph_of
from rhg_graph.maps.matching import Matching, embed_matching
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import (
    read_assignment,
    read_disc,
    read_isolated,
    read_stored_vectors,
    read_word_graph,
    read_words,
)
from rhg_graph.store.results import store_vectors
from rhg_graph.store.vector_index import MAX_INDEXED_DIM, create_index, drop_index, indexed_dim
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import FACTORISATIONS, EmbedOptions

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@takes(EmbedOptions)
def embed(
    source: Map | WordGraph, *, method: str | None = None, seed: int = 0, **options: Any
) -> "KeyedVectors":
    """A vector for each word or node, by factorising the permuted RHG or the graph.

    Args:
        source: A word graph or a network, or a map of one. Documents give their own vectors.
        method: A method of `rhg-graph embed`. Default: rhg for a Matching, and otherwise walks
            for a network and ppmi for words.
        seed: The seed of a method that draws random numbers.
    """
    kind = word_graph_of(source).kind
    if kind.has_vectors and (method or options):
        raise InputError("This graph has vectors of its own. Leave out the options, to get those.")
    chosen = EmbedOptions(method=method, **options)
    if not isinstance(source, Matching):
        chosen = chosen.unmatched(kind, otherwise="ppmi")
    return to_keyed_vectors(vectors_of(source, chosen, seed=seed))


def vectors_of(source: Any, options: EmbedOptions, *, seed: int) -> WordVectors:
    graph = word_graph_of(source)
    if isinstance(graph, NeighbourGraph):
        return WordVectors(graph.words, graph.vectors)
    if isinstance(source, Matching):
        if options.of_assignment:
            _note_isolated([*compress(graph.words, graph.degrees() == 0)])
        return WordVectors(graph.words, embed_matching(source, options, seed=seed))
    if options.of_assignment:
        others = [name for name, each in FACTORISATIONS.items() if not each.of_assignment]
        raise InputError(
            f"The method {options.method_name} needs what `match` returns. "
            f"Or use {' or '.join(others)}."
        )
    return WordVectors(graph.words, embed_words(graph, options, seed=seed))


def options_for(graph: StoredGraph, options: EmbedOptions) -> EmbedOptions:
    is_matched = graph.has("match") and not graph.has_outgrown_disc
    return options if is_matched else options.unmatched(graph.kind)


def embed_stored(graph: StoredGraph, options: EmbedOptions, *, index: bool | None) -> WordVectors:
    if graph.kind.has_vectors:
        return _own_vectors(graph, options, index)
    options = options_for(graph, options)
    if index is None:
        index = bool(indexed_dim(graph.connection, graph.name))
    source: WordGraph | tuple[HyperbolicGraph, Assignment]
    if options.of_assignment:
        graph.require("match")
        with graph.reading("match"), progress.stage("Reading the disc and the assignment"):
            sizes = graph.warn_if_edited("match")
            words, disc = read_words(graph), read_disc(graph)
            source = disc.graph, read_assignment(graph, words, disc)
        _note_isolated(read_isolated(graph))
    else:
        with graph.reading(), progress.stage("Reading the word graph"):
            sizes = graph.warn_if_edited("load")
            source = read_word_graph(
                graph, with_pair_counts=FACTORISATIONS[options.method_name].of_counts
            )
        words = source.words
    vectors = WordVectors(words, embed_words(source, options, seed=graph.setting("seed")))
    dim = vectors.matrix.shape[1]
    _check_index(index, dim)
    # To build an index afresh is quicker than to change each of its vectors.
    drop_index(graph.connection, graph.name)
    store_embedding(graph, vectors, options, sizes)
    if index:
        with progress.stage("Indexing the vectors"):
            create_index(graph.connection, graph.name, dim)
    return vectors


def _note_isolated(words: Collection[str]) -> None:
    """A vector is a function of its points alone, so these cannot be given zeros."""
    if words:
        progress.note(
            "Without an edge, a vector says nothing of meaning, as for "
            f"{shown(min(words))} ({len(words):,} in all)."
        )


def _own_vectors(graph: StoredGraph, options: EmbedOptions, index: bool | None) -> WordVectors:
    """They are the source of the graph, so nothing may replace them."""
    if index is None or options.changed():
        raise InputError(
            f"{graph.name!r} has vectors of its own, which stay. Export them, or index them with "
            f"{graph.command('embed', index=True)}."
        )
    vectors = read_stored_vectors(graph)
    _check_index(index, vectors.matrix.shape[1])
    drop_index(graph.connection, graph.name)
    if index:
        create_index(graph.connection, graph.name, vectors.matrix.shape[1])
    return vectors


def _check_index(index: bool, dim: int) -> None:
    if index and dim > MAX_INDEXED_DIM:
        raise InputError(
            f"Neo4j indexes up to {MAX_INDEXED_DIM:,} dimensions, not {dim:,}. "
            f"Lower {argument('dim')}, or add {argument('index', False)}."
        )


def store_embedding(
    graph: StoredGraph, vectors: WordVectors, options: EmbedOptions, sizes: dict[str, int]
) -> None:
    settings = {"method": options.method_name, "power": options.power, **sizes}
    with progress.stage("Writing the vectors"):
        store_vectors(graph, "embed", vectors, settings, from_assignment=options.of_assignment)


def embed_summary(name: str, options: EmbedOptions, matrix: Floats) -> dict[str, Any]:
    return {
        "name": name,
        "method": options.method_name,
        "words": len(matrix),
        "dim": matrix.shape[1],
        "power": options.power,
        "zero_vectors": int((~matrix.any(axis=1)).sum()),
    }
