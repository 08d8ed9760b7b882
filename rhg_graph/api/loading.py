"""`load`: a source or a graph is stored under a name, with a random hyperbolic graph."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import Any

from rhg_graph.api.graphs import word_graph
from rhg_graph.api.options import LoadOptions
from rhg_graph.core import progress
from rhg_graph.core.folders import typed_path
from rhg_graph.core.graphs import Hierarchy, WordGraph, check_kind
from rhg_graph.core.source_marks import marks_in
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import SAMPLE, TEXT8, Source, as_sources, default_name
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.io.document_formats import DOCUMENT_FORMATS
from rhg_graph.io.edge_tables import graph_from_table
from rhg_graph.io.formats import FORMATS, ReadOptions, format_by_extension, is_network
from rhg_graph.io.graph_readers import graph_from
from rhg_graph.io.opening import read_errors_named, unpacked_name
from rhg_graph.store.additions import add_to_hierarchy
from rhg_graph.store.annotations import Guard
from rhg_graph.store.catalogue import StoredGraph, check_name
from rhg_graph.store.connection import Connection
from rhg_graph.store.loading import store_graphs, store_hierarchy, store_words
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.own_graph import OwnGraph, read_own_graph
from rhg_graph.store.reads import read_stored_hierarchy
from rhg_graph.store.scratch import check_free
from rhg_graph.store.sources import remember_sources

Loadable = WordGraph | Hierarchy | OwnGraph | list[Source]

_OF_ANY_FILE = "encoding", "format", "sheet"


def what_to_load(words: Any, cypher: Any, key: Any) -> Loadable:
    if (words is None) == (cypher is None):
        raise InputError(f"Give either a source to load, or {argument('cypher')}.")
    if cypher is not None:
        return OwnGraph(cypher, key)
    if key is not None:
        raise InputError(f"{argument('key')} goes with {argument('cypher')}. Leave it out.")
    if isinstance(words, str | os.PathLike | Sequence):
        return as_sources(words)
    check_kind(words, WordGraph, Hierarchy)
    return words


def check_load(name: str | None, given: Loadable, options: LoadOptions) -> str:
    """Check all that needs no long reading and no connection, and return the graph's name."""
    if isinstance(given, list):
        return check_sources(name, given, options)
    is_own = isinstance(given, OwnGraph)
    for key in options.changed():
        if key not in ("seed", "no_disc", *["directed"] * is_own, *options.changed(DiscOptions)):
            kind = "query" if is_own else "graph"
            raise InputError(f"{argument(key)} describes a file, not a {kind}. Leave it out.")
    if is_own and name is None:
        raise InputError(f"Give the copy a {argument('name')}.")
    return check_name(name)


def load(
    connection: Connection,
    name: str | None,
    given: Loadable,
    options: LoadOptions,
    disc: HyperbolicGraph | None,
    *,
    replace: bool,
    guard: Guard,
) -> StoredGraph:
    name = check_load(name, given, options)
    check_free(connection, name, replace=replace, guard=guard)
    return _store(
        connection, name, _read(connection, given, options), options, disc, replace, guard
    )


def load_more(
    connection: Connection, name: str | None, given: Loadable, options: LoadOptions
) -> dict[str, Any]:
    if name is None:
        raise InputError(f"Say which hierarchy to add to, with {argument('name')}.")
    graph, is_file = open_graph(connection, name), isinstance(given, list)
    if not graph.is_hierarchy or isinstance(given, WordGraph):
        raise InputError(
            f"Only a hierarchy can be added to a hierarchy. Load the whole of {name!r} again, "
            f"with {argument('replace', True)}."
        )
    if isinstance(given, OwnGraph) and given.key != graph.settings.get("cypher_key"):
        raise InputError(f"{name!r} was not copied by the key {given.key!r}. Load it again.")
    if not isinstance(given, Hierarchy):
        options = dataclasses.replace(options, directed=True, edges=options.edges or is_file)
    check_load(name, given, options)
    with graph.reading(), progress.stage("Reading the stored hierarchy"):
        old = read_stored_hierarchy(graph)
    if isinstance(given, list):
        labels = dict(zip(old.words, old.labels or [None] * len(old), strict=True))
        given = read_sources(given, options, labels)
    more = _read(connection, given, options)
    assert isinstance(more, Hierarchy)
    remember_sources(graph, marks_in(more.settings))
    words, edges = add_to_hierarchy(graph, old, more)
    return open_graph(connection, name).describe() | {"added_words": words, "added_edges": edges}


def _read(connection: Connection, given: Loadable, options: LoadOptions) -> WordGraph | Hierarchy:
    if isinstance(given, list):
        return read_sources(given, options)
    if not isinstance(given, OwnGraph):
        return given
    table = read_own_graph(connection, given)
    graph = graph_from_table(table, source="cypher", directed=options.directed)
    graph.settings.update(cypher=given.query, cypher_key=given.key)
    return graph


def check_sources(name: str | None, sources: Sequence[Source], options: LoadOptions) -> str:
    for source in sources:
        _check_source(source, options)
    is_graph = holds_graph(sources, options)
    if is_graph and len(sources) != 1:
        raise InputError("A graph is read from one file. Join the lists, or load each by itself.")
    for key in options.changed():
        is_counting = key == "scheduler" or key in options.changed(CorpusOptions)
        if is_graph and is_counting and key not in (*_OF_ANY_FILE, "seed"):
            raise InputError(f"Counting options apply to text. Leave out {argument(key)}.")
        is_of_edges = key in ("directed", "nodes", *options.changed(ReadOptions))
        if not is_graph and is_of_edges and key not in _OF_ANY_FILE:
            raise InputError(
                f"{argument(key)} describes an edge list. Add {argument('edges', True)}."
            )
    if options.nodes is not None and isinstance(options.nodes, str | os.PathLike):
        _check_exists(os.fspath(options.nodes))
    if name is None and is_graph:
        name = _name_of_graph(os.fspath(sources[0]), options)
    return check_name(default_name(sources) if name is None else name)


def _name_of_graph(path: str, options: LoadOptions) -> str:
    file = unpacked_name(path)
    # KONECT calls its files out.NAME. With `edges`, the released name is the stem.
    may_be_konect = options.format in (None, "konect") and not format_by_extension(file)
    is_konect = may_be_konect and file.stem == "out" and not options.edges
    return (is_konect and file.suffix[1:]) or file.stem


def holds_graph(sources: Sequence[Source], options: LoadOptions) -> bool:
    if options.format:
        if options.edges and options.format not in FORMATS:
            raise InputError(
                f"{argument('format', options.format)} has no edges. Leave out {argument('edges')}."
            )
        is_of_rows = options.format in DOCUMENT_FORMATS and (options.text_field or options.where)
        return options.edges or (options.format in FORMATS and not is_of_rows)
    files = [os.fspath(source) for source in sources if source not in (TEXT8, SAMPLE)]
    return options.edges or any(is_network(file, options.encoding) for file in files)


def _check_exists(path: str) -> None:
    if path != "-" and "://" not in path:
        with read_errors_named(path):
            typed_path(path).stat()


def _check_source(source: Source, options: LoadOptions) -> None:
    path = os.fspath(source)
    if options.edges or source not in (TEXT8, SAMPLE):
        _check_exists(path)
    if unpacked_name(path).suffix.lower() == ".rhg" and not options.format:
        raise InputError(f"`load` cannot read {path} as it is. Use `restore`.")


def read_sources(
    sources: list[Source], options: LoadOptions, stored: Mapping[str, str | None] | None = None
) -> WordGraph | Hierarchy:
    if holds_graph(sources, options):
        reading, directed = options.part(ReadOptions), options.directed or None
        return graph_from(
            sources[0], reading, directed=directed, nodes=options.nodes, stored=stored
        )
    return word_graph(sources, scheduler=options.scheduler, **vars(options.part(CorpusOptions)))


def _store(
    connection: Connection,
    name: str,
    graph: WordGraph | Hierarchy,
    options: LoadOptions,
    disc: HyperbolicGraph | None,
    replace: bool,
    guard: Guard,
) -> StoredGraph:
    shaped = options.changed(DiscOptions)
    if isinstance(graph, Hierarchy):
        if disc is not None or shaped:
            raise InputError("A hierarchy is stored without a disc.")
        return store_hierarchy(connection, name, graph, replace=replace, guard=guard)
    if options.no_disc:
        if disc is not None:
            raise InputError(f"Give either {argument('no_disc', True)} or a disc.")
        return store_words(connection, name, graph, seed=options.seed, replace=replace, guard=guard)
    if disc is None:
        disc = disc_for(graph, options, seed=options.seed)
        settings = graph.settings | {"model_fitted": options.fit_model}
        graph = dataclasses.replace(graph, settings=settings)
    elif shaped:
        raise InputError(f"{argument(shaped[0])} shapes a new disc. Leave it out, or the disc.")
    check_kind(disc, HyperbolicGraph)
    if len(disc) < len(graph):
        raise InputError(f"{len(graph):,} words need as many points, not {len(disc):,}.")
    return store_graphs(connection, name, graph, disc, replace=replace, guard=guard)
