"""`load`: a source or a graph is stored under a name, with a random hyperbolic graph."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from rhg_graph.api.graphs import word_graph
from rhg_graph.api.neighbours import extended, joined, read_neighbours
from rhg_graph.api.options import LoadOptions, names_of, with_preset
from rhg_graph.core import limits, progress
from rhg_graph.core.folders import typed_path
from rhg_graph.core.graphs import (
    Graph,
    Hierarchy,
    NeighbourGraph,
    WordGraph,
    among,
    check_kind,
    digest_of,
    undirected,
)
from rhg_graph.core.kinds import DOCUMENTS, NETWORK, WORDS
from rhg_graph.core.source_marks import marks_in
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.samples import GRAPHS, TEXTS, resolved
from rhg_graph.corpus.sources import Source, as_sources, default_name
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.io.additions import Origin, grown, grown_hierarchy
from rhg_graph.io.document_formats import DOCUMENT_FORMATS
from rhg_graph.io.edge_tables import graph_from_table
from rhg_graph.io.formats import FORMATS, ReadOptions, StoredPairs, format_by_extension, is_network
from rhg_graph.io.graph_readers import graph_from
from rhg_graph.io.opening import read_errors_named, unpacked_name
from rhg_graph.maps.map import graph_of
from rhg_graph.store.annotations import Guard
from rhg_graph.store.catalogue import StoredGraph, check_name, remember_sources
from rhg_graph.store.connection import Connection
from rhg_graph.store.loading import add_edges, add_to_hierarchy, store_graphs
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.neighbours import read_encoder
from rhg_graph.store.own_graph import (
    OwnGraph,
    queries_of,
    read_own_graph,
    read_own_vectors,
    with_own_sides,
)
from rhg_graph.store.reads import read_graph, read_stored_hierarchy
from rhg_graph.store.scratch import check_free

Loadable = Graph | OwnGraph | list[Source]

_LIKE_THE_STORED = "neighbours", "text_field", "id_field", "passages", "only_prose"
_OF_ANY_FILE = "encoding", "format", "sheet"


@dataclasses.dataclass
class Request:
    """What to load. All that needs no long reading and no connection is checked at once."""

    name: str | None
    words: Any
    typed: dict[str, Any]
    disc: HyperbolicGraph | None
    cypher: str | None
    key: str | None
    preset: str | None
    add: bool
    replace: bool
    discard_annotations: bool
    stored_pairs: str | None

    def __post_init__(self) -> None:
        # What is added is read as the stored graph was, so its options are checked later.
        self.options = LoadOptions(**({} if self.add else self.typed))
        self.given = _what_to_load(self.words, self.cypher, self.key)
        if self.stored_pairs is not None:
            limits.check_choice(argument("stored_pairs"), self.stored_pairs, [*StoredPairs])
            if not self.add:
                raise InputError(f"{argument('stored_pairs')} goes with {argument('add', True)}.")
        if self.preset is not None:
            if not isinstance(self.given, list) or not holds_text(self.given, self.options):
                raise InputError(f"Here {argument('preset')} says how to count text. Leave it out.")
            self.options = LoadOptions(
                **with_preset(self.preset, self.typed, names_of(CorpusOptions))
            )
        if not self.add:
            self.name = _check_load(self.name, self.given, self.options)
        elif self.replace or self.disc is not None:
            other = argument("replace", True) if self.replace else "a disc"
            raise InputError(f"Give either {argument('add', True)} or {other}.")

    def carry_out(self, connection: Connection) -> dict[str, Any]:
        if self.name is None:
            raise InputError(f"Say which graph to add to, with {argument('name')}.")
        if self.add:
            rule = StoredPairs(self.stored_pairs) if self.stored_pairs else None
            return _load_more(open_graph(connection, self.name), self.given, self.typed, rule)
        guard = Guard.ALL.unless(self.discard_annotations)
        leave: dict[str, Any] = {"replace": self.replace, "guard": guard}
        check_free(connection, self.name, **leave)
        graph, disc = with_disc(
            _read(connection, self.given, self.options), self.options, self.disc
        )
        return store_graphs(connection, self.name, graph, disc, **leave).describe()


def _what_to_load(words: Any, cypher: Any, key: Any) -> Loadable:
    if (words is None) == (cypher is None):
        raise InputError(f"Give either a source to load, or {argument('cypher')}.")
    if cypher is not None:
        return OwnGraph(cypher, key)
    if key is not None:
        raise InputError(f"{argument('key')} goes with {argument('cypher')}. Leave it out.")
    if isinstance(words, str | os.PathLike | Sequence):
        return as_sources(words)
    return graph_of(words)


def _check_load(name: str | None, given: Loadable, options: LoadOptions) -> str:
    if isinstance(given, list):
        return check_sources(name, given, options)
    is_own = isinstance(given, OwnGraph)
    for key in options.changed():
        if key not in (
            "seed",
            "no_disc",
            *["directed", "keep_direction", "bipartite", "neighbours"] * is_own,
            *options.changed(DiscOptions),
        ):
            kind = "query" if is_own else "graph"
            raise InputError(f"{argument(key)} describes a file, not a {kind}. Leave it out.")
    if is_own and name is None:
        raise InputError(f"Give the copy a {argument('name')}.")
    return check_name(name)


def _load_more(
    graph: StoredGraph, given: Loadable, typed: dict[str, Any], rule: StoredPairs | None
) -> dict[str, Any]:
    is_other = isinstance(given, Graph) and given.kind is not graph.kind
    if is_other or graph.kind is WORDS:
        raise InputError(
            "Text cannot be added to, and any other graph only from its own kind. Load the "
            f"whole of {graph.name!r} again, with {argument('replace', True)}."
        )
    if isinstance(given, OwnGraph) and given.key != graph.settings.get("cypher_key"):
        raise InputError(f"{graph.name!r} was not copied by the key {given.key!r}. Load it again.")
    if graph.kind is NETWORK:
        words, edges = _more_edges(graph, given, typed, rule)
    else:
        words, edges = (_more_terms if graph.is_hierarchy else _more_neighbours)(
            graph, given, typed
        )
    if isinstance(given, OwnGraph) and given.query not in (queries := queries_of(graph)):
        with open_graph(graph.connection, graph.name).writing() as current:
            current.update({"cypher_added": [*queries[1:], given.query]})
    added = {"added_words": words, "added_edges": edges}
    return open_graph(graph.connection, graph.name).describe() | added


def _more_terms(graph: StoredGraph, given: Loadable, typed: dict[str, Any]) -> tuple[int, int]:
    if not isinstance(given, Hierarchy):
        typed = typed | {"directed": True} | ({"edges": True} if isinstance(given, list) else {})
    _check_load(graph.name, given, options := LoadOptions(**typed))
    with graph.reading(), progress.stage("Reading the stored hierarchy"):
        old = read_stored_hierarchy(graph)
    more = _read(graph.connection, given, options, old)
    assert isinstance(more, Hierarchy)
    remember_sources(graph, marks_in(more.settings))
    return add_to_hierarchy(graph, old, grown_hierarchy(old, more))


def _more_edges(
    graph: StoredGraph, given: Loadable, typed: dict[str, Any], rule: StoredPairs | None
) -> tuple[int, int]:
    like: dict[str, Any] = {}
    like |= {} if isinstance(given, Graph) else {"keep_direction": graph.keeps_direction}
    like |= {"edges": True} if isinstance(given, list) else {}
    _check_load(graph.name, given, options := LoadOptions(**like | typed))
    with graph.reading(), progress.stage("Reading the stored network"):
        old = read_graph(graph)
    more = _read(graph.connection, given, options, old)
    if not isinstance(more, WordGraph) or more.is_directed != old.is_directed:
        which = "a directed" if old.is_directed else "an undirected"
        raise InputError(f"{graph.name!r} is {which} network, so what is added must be one too.")
    assert isinstance(old, WordGraph)
    # A table of nodes may add some without edges, and the edges are still the same.
    digests = digest_of(more), digest_of(among(more, np.flatnonzero(more.degrees())))
    known = graph.setting("load_digests", [])
    if isinstance(given, OwnGraph):
        origin = Origin.SAME_QUERY if given.query in queries_of(graph) else Origin.QUERY
    else:
        origin = Origin.SAME_FILE if {*digests} & {*known} else Origin.FILE
    whole = grown(old, more, origin, rule, keeps_sides=options.bipartite is not False)
    remember_sources(graph, marks_in(more.settings))
    changes: dict[str, Any] = {"load_digests": [*dict.fromkeys([*known, *digests])]}
    changes |= {"first_side": None} if whole.sides is None else {}
    changes |= {"weighted": True} if whole.is_weighted else {}
    return add_edges(graph, old, whole, **changes)


def _more_neighbours(graph: StoredGraph, given: Loadable, typed: dict[str, Any]) -> tuple[int, int]:
    if isinstance(given, Graph):
        raise InputError("New nodes are joined to the stored ones. Give their source, not a graph.")
    like = {key: graph.setting(key) for key in _LIKE_THE_STORED if key in graph.settings}
    if "neighbours" in typed and typed["neighbours"] != like["neighbours"]:
        raise InputError(
            f"New nodes are joined as the old were. Leave out {argument('neighbours')}."
        )
    like["documents"] = graph.kind is DOCUMENTS
    options = LoadOptions(**like | typed)
    if options.encoder is not None and "encoder" in graph.settings:
        raise InputError(f"New texts are encoded as the old were. Leave out {argument('encoder')}.")
    _check_load(graph.name, given, options)
    with graph.reading(), progress.stage("Reading the stored graph"):
        old = read_graph(graph)
        assert isinstance(old, NeighbourGraph)
        old = dataclasses.replace(old, encoder=read_encoder(graph))
    if isinstance(given, OwnGraph):
        whole = extended(old, read_own_vectors(graph.connection, given, old))
    else:
        whole = read_neighbours(given, options, old)
    remember_sources(graph, marks_in(whole.settings))
    return add_edges(graph, old, whole)


def _read(
    connection: Connection, given: Loadable, options: LoadOptions, old: Graph | None = None
) -> Graph:
    if isinstance(given, list):
        return read_sources(given, options, old)
    if not isinstance(given, OwnGraph):
        return given
    graph: Graph
    if options.joins_neighbours:
        graph = joined(read_own_vectors(connection, given), options)
    else:
        table = read_own_graph(connection, given, old)
        if not options.directed and options.bipartite is not False:
            table = with_own_sides(
                table, is_expected=bool(options.bipartite or (old and old.side_name))
            )
        if options.bipartite and not table.first_side:
            raise InputError(
                f"The query has no two sides. Leave out {argument('bipartite', True)}."
            )
        direction = {"directed": options.directed, "keep_direction": options.keep_direction}
        graph = graph_from_table(table, source="cypher", **direction)
    graph.settings.update(source="cypher", cypher=given.query, cypher_key=given.key)
    return graph


def check_sources(name: str | None, sources: Sequence[Source], options: LoadOptions) -> str:
    for source in sources:
        _check_source(source, options)
    is_graph = not (options.documents or holds_text(sources, options))
    if is_graph and len(sources) != 1:
        raise InputError("A graph is read from one file. Join the lists, or load each by itself.")
    for key in options.changed():
        is_counting = key == "scheduler" or key in options.changed(CorpusOptions)
        if is_graph and is_counting and key not in (*_OF_ANY_FILE, "seed"):
            raise InputError(f"Counting options apply to text. Leave out {argument(key)}.")
        is_of_edges = key in ("directed", "keep_direction", "nodes", *options.changed(ReadOptions))
        if not is_graph and is_of_edges and key not in _OF_ANY_FILE:
            raise InputError(
                f"{argument(key)} describes an edge list. Add {argument('edges', True)}."
            )
    if options.nodes is not None and isinstance(options.nodes, str | os.PathLike):
        _check_exists(os.fspath(options.nodes))
    if name is None and is_graph:
        name = _name_of_graph(os.fspath(sources[0]))
    return check_name(default_name(sources) if name is None else name)


def _name_of_graph(path: str) -> str:
    file = unpacked_name(path)
    # KONECT calls its files out.NAME.
    return (file.stem == "out" and not format_by_extension(file) and file.suffix[1:]) or file.stem


def holds_text(sources: Sequence[Source], options: LoadOptions) -> bool:
    """Whether the nodes will be the words of the sources."""
    return not (options.joins_neighbours or _holds_graph(sources, options))


def _holds_graph(sources: Sequence[Source], options: LoadOptions) -> bool:
    if options.format:
        if options.edges and options.format not in FORMATS:
            raise InputError(
                f"{argument('format', options.format)} has no edges. Leave out {argument('edges')}."
            )
        is_of_rows = options.format in DOCUMENT_FORMATS and (options.text_field or options.where)
        return options.edges or (options.format in FORMATS and not is_of_rows)
    files = [os.fspath(source) for source in sources if source not in TEXTS | GRAPHS]
    is_graph = options.edges or any(source in GRAPHS for source in sources)
    return is_graph or any(is_network(file, options.encoding) for file in files)


def _check_exists(path: str) -> None:
    if path != "-" and "://" not in path:
        with read_errors_named(path):
            typed_path(path).stat()


def _check_source(source: Source, options: LoadOptions) -> None:
    path = os.fspath(source)
    if source not in GRAPHS and (options.edges or source not in TEXTS):
        _check_exists(path)
    if unpacked_name(path).suffix.lower() == ".rhg" and not options.format:
        raise InputError(f"`load` cannot read {path} as it is. Use `restore`.")


def read_sources(sources: list[Source], options: LoadOptions, stored: Graph | None = None) -> Graph:
    if options.joins_neighbours:
        return read_neighbours(sources, options)
    if _holds_graph(sources, options):
        reading, directed = options.part(ReadOptions), options.directed or None
        given = resolved(sources[0], GRAPHS)
        direction: dict[str, Any] = {"directed": directed, "keep_direction": options.keep_direction}
        return graph_from(given, reading, nodes=options.nodes, stored=stored, **direction)
    return word_graph(sources, scheduler=options.scheduler, **vars(options.part(CorpusOptions)))


def with_disc(
    graph: Graph, options: LoadOptions, disc: HyperbolicGraph | None = None
) -> tuple[Graph, HyperbolicGraph | None]:
    """The graph with what its load records, and the random points that go with it, if any."""
    shaped = options.changed(DiscOptions)
    if isinstance(graph, Hierarchy | NeighbourGraph):
        if disc is not None or shaped:
            raise InputError("Only words and networks are stored with a disc.")
        return graph, None
    if disc is None:
        recorded = (
            {"seed": options.seed} if options.no_disc else {"model_fitted": options.fit_model}
        )
        disc = None if options.no_disc else disc_for(undirected(graph), options, seed=options.seed)
        return dataclasses.replace(graph, settings=graph.settings | recorded), disc
    if options.no_disc or shaped:
        other = argument(shaped[0]) if shaped else argument("no_disc", True)
        raise InputError(f"Give either {other} or a disc.")
    check_kind(disc, HyperbolicGraph)
    if len(disc) < len(graph):
        raise InputError(f"{graph.kind.nodes(len(graph))} need as many points, not {len(disc):,}.")
    return graph, disc
