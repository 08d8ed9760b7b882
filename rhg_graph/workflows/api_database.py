"""The public face of Neo4j: the commands, as methods."""

from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.fitted.options import FitOptions
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.store import reading
from rhg_graph.store.catalogue import StoredGraph, check_name, list_graphs, open_graph
from rhg_graph.store.connection import Connection
from rhg_graph.store.scratch import check_free
from rhg_graph.store.user_queries import run_query
from rhg_graph.store.writing import store_graphs, store_hierarchy
from rhg_graph.vectors.conversion import to_frame, to_keyed_vectors
from rhg_graph.workflows import catalogue
from rhg_graph.workflows.api_graphs import check_kind
from rhg_graph.workflows.discs import DiscOptions, disc_for
from rhg_graph.workflows.embed import embed_stored
from rhg_graph.workflows.export import stored_assignments
from rhg_graph.workflows.fit import fit_stored
from rhg_graph.workflows.match import match_stored
from rhg_graph.workflows.stats import stats

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Database:
    """A connection to Neo4j, to use in a `with` block.

    The arguments default to NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE. With no
    URI, the private server is started.
    """

    def __init__(
        self,
        uri: str | None = None,
        *,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self._connection = Connection(uri, username=username, password=password, database=database)

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def load(
        self,
        name: str,
        words: WordGraph | Hierarchy,
        disc: HyperbolicGraph | None = None,
        *,
        seed: int = 0,
        replace: bool = False,
    ) -> None:
        """Store `words` with `disc`: by default one drawn from `seed`, as large and as dense."""
        check_kind(words, WordGraph, Hierarchy)
        name = check_name(name)
        check_free(self._connection, name, replace=replace)
        if isinstance(words, Hierarchy):
            if disc is not None:
                raise InputError("A hierarchy is stored without a disc.")
            store_hierarchy(self._connection, name, words, replace=replace)
            return
        disc = disc_for(words, DiscOptions(), seed=seed) if disc is None else disc
        check_kind(disc, HyperbolicGraph)
        if len(disc) < len(words):
            raise InputError(f"{len(words):,} words need as many points, not {len(disc):,}.")
        store_graphs(self._connection, name, words, disc, replace=replace)

    def graphs(self) -> pd.DataFrame:
        """A row for each stored graph, with its sizes and settings."""
        rows = [catalogue.describe(graph) for graph in list_graphs(self._connection)]
        return pd.DataFrame(rows, columns=None if rows else ["name"])

    def drop(self, name: str) -> None:
        catalogue.drop(self._connection, name)

    def stats(self, name: str, *, exact: bool = False, seed: int = 0) -> pd.DataFrame:
        """The rows `bpmi` and `rhg`, with the keys of `rhg-graph stats --json` as columns."""
        measured = stats(self._open(name), exact=exact, seed=seed)
        return pd.DataFrame.from_dict(measured, orient="index")

    def match(
        self, name: str, *, method: str = "align", discs: int = 1, seed: int | None = None
    ) -> dict[str, Any]:
        """Store an assignment, and return what `rhg-graph match --json` prints."""
        return match_stored(self._open(name), method=method, discs=discs, seed=seed)

    def embed(
        self, name: str, *, method: str = "rhg", dim: int | None = None, power: float = 0.5
    ) -> "KeyedVectors":
        """Store vectors, and return them."""
        vectors, _ = embed_stored(self._open(name), method=method, dim=dim, power=power)
        return to_keyed_vectors(vectors)

    def fit(self, name: str, *, from_match: bool = False, **options: Any) -> dict[str, Any]:
        """Store coordinates, and return their scores. `options` are the command's flags."""
        if unknown := options.keys() - {field.name for field in fields(FitOptions)}:
            raise InputError(f"fit has no option {unknown.pop()!r} for a stored graph.")
        return fit_stored(self._open(name), FitOptions(**options), from_match=from_match)

    def vectors(self, name: str) -> "KeyedVectors":
        return to_keyed_vectors(reading.read_vectors(self._open(name)))

    def coordinates(self, name: str) -> pd.DataFrame:
        """What `fit` stored: a point in the Poincaré ball for each word."""
        return to_frame(reading.read_vectors(self._open(name), "fit"))

    def assignments(self, name: str) -> pd.DataFrame:
        return pd.DataFrame(stored_assignments(self._open(name)))

    def word_graph(self, name: str) -> WordGraph | Hierarchy:
        graph = self._open(name)
        with graph.reading():
            if graph.is_hierarchy:
                return reading.read_hierarchy(graph)
            return reading.read_word_graph(graph, with_pair_counts=True)

    def hyperbolic_graph(self, name: str) -> HyperbolicGraph:
        """The stored disc, its points in the order of their `index`."""
        graph = self._open(name)
        with graph.reading():
            return reading.read_disc(graph).graph

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """Run Cypher, read-only unless `write` is set."""
        columns, rows, _ = run_query(self._connection, cypher, dict(parameters or {}), write=write)
        return pd.DataFrame(rows, columns=columns)

    def _open(self, name: str) -> StoredGraph:
        return open_graph(self._connection, name)
