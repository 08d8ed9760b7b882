"""`load`: a source becomes a word graph and a random hyperbolic graph, stored under one name."""

from collections.abc import Sequence
from dataclasses import dataclass

from rhg_graph.corpus.build import word_graph
from rhg_graph.corpus.edge_lists import read_edge_list, read_hierarchy
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import default_name
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError, warn
from rhg_graph.files.reading import read_errors_named, unpacked_name
from rhg_graph.folders import typed_path
from rhg_graph.store.catalogue import StoredGraph, check_name
from rhg_graph.store.connection import Connection
from rhg_graph.store.scratch import check_free
from rhg_graph.store.writing import store_graphs, store_hierarchy
from rhg_graph.workflows.discs import DiscOptions, disc_for


@dataclass(frozen=True, kw_only=True)
class LoadRequest:
    """Everything that `load` is told, checked as far as can be without reading or connecting."""

    sources: Sequence[str]
    corpus: CorpusOptions
    disc: DiscOptions
    name: str | None = None
    replace: bool = False
    edges: bool = False
    directed: bool = False
    header: bool | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.edges and (self.directed or self.header is not None):
            raise InputError("--directed and --header describe an edge list. Add --edges.")
        if self.edges and len(self.sources) != 1:
            raise InputError("--edges takes one file. Join the lists, or load each by itself.")
        plain = CorpusOptions(encoding=self.corpus.encoding, seed=self.corpus.seed)
        if self.edges and (self.corpus != plain or self.scheduler):
            raise InputError("Counting options apply to text: --edges keeps every node and edge.")
        if self.directed and self.disc != DiscOptions():
            raise InputError(
                "A --directed hierarchy has no random points. Drop the disc's options."
            )
        for source in self.sources:
            _check_exists(source, self.edges)
            _check_extension(source, self.edges)
        check_name(self.graph_name)

    @property
    def graph_name(self) -> str:
        if self.name is not None:
            return self.name
        return unpacked_name(self.sources[0]).stem if self.edges else default_name(self.sources)


def load(connection: Connection, request: LoadRequest) -> StoredGraph:
    name, replace = check_name(request.graph_name), request.replace
    check_free(connection, name, replace=replace)
    words = _read(request)
    if isinstance(words, Hierarchy):
        return store_hierarchy(connection, name, words, replace=replace)
    disc = disc_for(words, request.disc, seed=request.corpus.seed)
    words.settings["model_fitted"] = request.disc.fit_model
    return store_graphs(connection, name, words, disc, replace=replace)


def _read(request: LoadRequest) -> WordGraph | Hierarchy:
    if not request.edges:
        return word_graph(request.sources, request.corpus, scheduler=request.scheduler)
    reader = read_hierarchy if request.directed else read_edge_list
    return reader(request.sources[0], encoding=request.corpus.encoding, header=request.header)


def _check_extension(source: str, edges: bool) -> None:
    extension = unpacked_name(source).suffix.lower()
    if extension in (".parquet", ".graphml", ".xlsx", ".rhg"):
        remedy = "Use `restore`." if extension == ".rhg" else "Save its edges as .csv or .tsv."
        raise InputError(f"`load` cannot read {extension} files such as {source}. {remedy}")
    if not edges and extension in (".csv", ".tsv", ".edges", ".edgelist"):
        warn(f"{source} is read as running text. If it is an edge list, add --edges.")


def _check_exists(source: str, edges: bool) -> None:
    """A mistyped path should not have to wait for Neo4j to install and start."""
    if source == "-" or "://" in source or (not edges and source in ("text8", "sample")):
        return
    with read_errors_named(source):
        typed_path(source).stat()
