"""The public face of Neo4j: every command on a stored graph, as a method.

Steps that need numba or matplotlib import them when run, so that a question does not wait for them.
"""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhg_graph.api import exploring
from rhg_graph.api.export import export_stored, stored_assignments
from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import placing_step, read_map
from rhg_graph.api.options import LoadOptions
from rhg_graph.api.show import show_stored
from rhg_graph.api.signatures import takes
from rhg_graph.api.similar import analogy_stored, similar_stored
from rhg_graph.api.stats import stats_stored
from rhg_graph.api.topics import topics_stored
from rhg_graph.core.graphs import Graph, NeighbourGraph
from rhg_graph.core.interrupts import interruptible_methods
from rhg_graph.corpus.sources import Source
from rhg_graph.evaluation.benchmarks import Benchmarks
from rhg_graph.fitting.options import FitOptions
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.vector_objects import to_frame, to_keyed_vectors
from rhg_graph.maps.map import Map
from rhg_graph.matching.options import MatchOptions
from rhg_graph.plotting.options import PlotOptions
from rhg_graph.store import backup as backups
from rhg_graph.store import scratch
from rhg_graph.store.annotations import Guard
from rhg_graph.store.catalogue import StoredGraph, check_name, list_graphs, require_graph
from rhg_graph.store.connection import Connection
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.neighbours import read_encoder
from rhg_graph.store.reads import read_disc, read_graph, read_stored_vectors
from rhg_graph.vectors.options import EmbedOptions

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

    from rhg_graph.maps.fit import Fit
    from rhg_graph.maps.matching import Matching


@interruptible_methods
class Database:
    """A connection to Neo4j, to use in a `with` block. With no URI, the private server is started.

    Args:
        uri: The server's Bolt address. Default: NEO4J_URI.
        username: Default: NEO4J_USERNAME, or neo4j.
        password: Default: NEO4J_PASSWORD.
        database: Default: NEO4J_DATABASE, or the account's home database.
    """

    def __init__(
        self,
        uri: str | None = None,
        *,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self.connection = Connection(uri, username=username, password=password, database=database)

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The private server stays up."""
        self.connection.close()

    @takes(LoadOptions)
    def load(
        self,
        name: str | None,
        words: Graph | Source | Sequence[Source] | None = None,
        disc: HyperbolicGraph | None = None,
        *,
        replace: bool = False,
        discard_annotations: bool = False,
        add: bool = False,
        stored_pairs: str | None = None,
        cypher: str | None = None,
        key: str | None = None,
        preset: str | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Store a graph with its random points, and return what `describe` says of it.

        Args:
            name: The name to store it under. None takes the first source's stem.
            words: A graph in memory, or the sources to read one from.
            disc: The points. By default they are drawn from `seed`, as many and as dense.
            replace: Replace a graph of that name.
            discard_annotations: Go ahead even if that deletes what you added to the graph.
            add: Add to the stored network, hierarchy, documents or vectors of that name.
            stored_pairs: `add`, `replace` or `mirror`, for the weights of pairs stored already.
            cypher: In place of `words`, a query whose rows hold your own nodes `source` and
                `target`, and perhaps a `weight`; or, with `neighbours`, a `node` and its `vector`.
            key: The property that tells those nodes apart.
            preset: Count text as `run` does for that purpose: map or vectors.
        """
        from rhg_graph.api.load import Request

        asked = options, disc, cypher, key, preset, add, replace, discard_annotations, stored_pairs
        return Request(name, words, *asked).carry_out(self.connection)

    def graphs(self) -> "pd.DataFrame":
        """A row for each stored graph, with its sizes and settings."""
        rows = [graph.describe() for graph in list_graphs(self.connection)]
        return frame_of(rows, None if rows else ["name"])

    def describe(self, name: str) -> dict[str, Any]:
        """One graph's sizes and settings.

        Args:
            name: A stored graph.
        """
        return require_graph(self.connection, name).describe()

    def drop(self, name: str, *, discard_annotations: bool = False) -> None:
        """Delete a graph, with its assignment, vectors and coordinates.

        Args:
            name: A stored graph.
            discard_annotations: Go ahead even if that deletes what you added to the graph.
        """
        guard = Guard.OUTSIDE.unless(discard_annotations)
        if not scratch.drop(self.connection, check_name(name), guard):
            require_graph(self.connection, name)

    def stats(
        self,
        name: str,
        *,
        exact: bool = False,
        seed: int = 0,
        plot: str | Path | None = None,
    ) -> "pd.DataFrame":
        """Degree and clustering, measured in Cypher: the rows `bpmi` and `rhg`, or `is_a`.

        Args:
            name: A stored graph.
            exact: Count every triangle, instead of sampling wedges.
            seed: The seed of the sampling.
            plot: A .png or .svg file to draw them in.
        """
        measured = stats_stored(self._open(name), exact=exact, seed=seed, plot=plot)
        return frame_of([*measured.values()]).set_axis([*measured])

    @takes(MatchOptions)
    def match(self, name: str, *, seed: int | None = None, **options: Any) -> "Matching":
        """As `rhg_graph.match`, with the stored points. The assignment is stored.

        Args:
            name: A stored graph.
            seed: The seed of the matcher. Default: the one that the graph was loaded with.
        """
        from rhg_graph.api.match import match_stored

        return match_stored(self._open(name), MatchOptions(**options), seed)

    @takes(EmbedOptions)
    def embed(self, name: str, *, index: bool | None = None, **options: Any) -> "KeyedVectors":
        """Store a vector on each word, and return them.

        Args:
            name: A stored graph.
            index: Whether to keep a Neo4j vector index on them. Default: if there is one.
        """
        from rhg_graph.api.embed import embed_stored

        chosen = EmbedOptions(**options)
        return to_keyed_vectors(embed_stored(self._open(name), chosen, index=index))

    @takes(FitOptions)
    def fit(
        self,
        name: str,
        *,
        from_match: bool = False,
        new_only: bool = False,
        fresh: bool = False,
        **options: Any,
    ) -> "Fit":
        """As `rhg_graph.fit`. The coordinates are stored.

        Args:
            name: A stored graph.
            from_match: Start from the matched points, in as many dimensions as they have.
            new_only: Place the nodes that lack coordinates, and move no other.
            fresh: Start anew, and not from the stored likelihood map.
        """
        from rhg_graph.api.fit import fit_stored

        start = {"from_match": from_match, "new_only": new_only, "fresh": fresh}
        start["is_seeded"] = "seed" in options
        return fit_stored(self._open(name), FitOptions(**options), **start)

    def evaluate(
        self,
        name: str,
        pairs: Any = None,
        *,
        analogies: Any = None,
        against: Any = None,
        columns: Any = None,
        what: str | None = None,
        coordinates: Any = None,
        encoding: str = "utf-8",
        seed: int = 0,
    ) -> "pd.DataFrame":
        """Score the stored vectors, or any coordinates as a map of the graph.

        Args:
            name: A stored graph.
            pairs: As in `rhg_graph.evaluate`. Default: WS353, if nothing else is scored.
            analogies: `google`, a file of four words a line, or a list of those.
            against: Other vectors, whose difference from these is tested on each set of pairs.
            columns: The two words and the rating in your own pairs: titles, or numbers from 1.
            what: vectors, poincare for `fit`, or assignments for `match`. Default: the vectors,
                or else the map.
            coordinates: A file or a DataFrame to score instead, as in `rhg_graph.evaluate`.
            encoding: The encoding of the files.
            seed: The seed of the resampling.
        """
        from rhg_graph.api.evaluate import evaluate_stored

        asked = Benchmarks.read(
            pairs, analogies, against=against, columns=columns, encoding=encoding, seed=seed
        )
        return frame_of(evaluate_stored(self._open(name), asked, what, coordinates, encoding))

    @takes(ReadOptions)
    def predict(
        self,
        name: str,
        *,
        word: str | None = None,
        top: int = 10,
        pairs: Any = None,
        where: Any = None,
        **options: Any,
    ) -> "pd.DataFrame":
        """As `rhg_graph.predict`: missing links, or a term's likely parents.

        Args:
            name: A stored graph.
            word: List only this node's missing links. A hierarchy needs one.
            top: How many links to list.
            pairs: Score these instead, in their order: a file, a DataFrame or rows of two nodes.
            where: Conditions on the target's attributes, such as `"side=film"`.
        """
        from rhg_graph.api.predict import COLUMNS, predict_stored

        asked = {"word": word, "pairs": pairs, "where": where, "reading": ReadOptions(**options)}
        rows = predict_stored(self._open(name), top=top, **asked)
        return frame_of(rows, None if rows else COLUMNS)

    def geometry(self, name: str, *, copies: int | None = None, seed: int = 0) -> dict[str, Any]:
        """As `rhg_graph.geometry`: has the network more structure than its degrees explain?

        Args:
            name: A stored graph. Its fit is neither used nor changed.
            copies: How many rewired copies to map. Default: from 4 to 20.
            seed: The seed of the rewiring and of the maps.
        """
        from rhg_graph.api.geometry import geometry_stored

        return geometry_stored(self._open(name), copies=copies, seed=seed)

    def topics(
        self,
        name: str,
        *,
        count: int | None = None,
        what: str | None = None,
        rename: Mapping[Any, str] | None = None,
        by: str | None = None,
        output: str | Path | None = None,
    ) -> "pd.DataFrame":
        """As `rhg_graph.topics`. Each node's `topic` is stored, and `plot` then shows them.

        Stored topics stand, with their names, until a `count` is given or the nodes are placed
        again. A graph that was matched `like` another takes that one's sectors.

        Args:
            name: A stored graph.
            count: How many topics. Default: as many as the map shows.
            what: assignments or poincare. Default: that of whichever ran last.
            rename: New names, by a topic's name or number. Topics of one name are merged.
            by: A field, to get each topic's share for each of its values.
            output: A .png or .svg file, in which to draw those shares.
        """
        asked: dict[str, Any] = {"count": count, "what": what, "rename": rename, "by": by}
        return frame_of(topics_stored(self._open(name), output=output, **asked))

    def compare(
        self,
        name: str,
        methods: Sequence[str | Callable[..., Any]] = (),
        *,
        pairs: Any = "WS353",
        seeds: int = 3,
        dim: int | None = None,
        encoding: str = "utf-8",
    ) -> "pd.DataFrame":
        """A row for each matcher and set of pairs: means over seeds. Nothing is stored.

        Args:
            name: A stored graph.
            methods: Methods of `match`, your own functions among them. Default: all of ours.
            pairs: As in `rhg_graph.evaluate`.
            seeds: Runs of each matcher to average.
            dim: Dimensions of the vectors that are scored.
            encoding: The encoding of the files.
        """
        from rhg_graph.api.compare import compare_stored

        listed = [methods] if isinstance(methods, str) or callable(methods) else methods
        return frame_of(compare_stored(self._open(name), listed, pairs, seeds, dim, encoding))

    def similar(
        self,
        name: str,
        word: str | None = None,
        *,
        text: str | None = None,
        top: int = 10,
        metric: str | None = None,
        where: Any = None,
    ) -> list[dict[str, Any]]:
        """The nearest words, each with its `score`: the cosine, or minus the `distance`.

        Args:
            name: A stored graph.
            word: The word to start from.
            text: In place of that, a new text, to find the documents nearest to it.
            top: How many words to list.
            metric: cosine, hyperbolic for matched points, or poincare for fitted coordinates.
            where: Conditions on the attributes of those to list, such as `"side=film"`.
        """
        return similar_stored(
            self._open(name), word, text=text, top=top, metric=metric, where=where
        )

    def analogy(self, name: str, a: str, b: str, c: str, *, top: int = 10) -> list[dict[str, Any]]:
        """`a` is to `b` as `c` is to what? The likeliest words, each with its `score`.

        Args:
            name: A stored graph.
            a: The first word of the known pair.
            b: Its second word.
            c: The first word of the pair to complete.
            top: How many words to list.
        """
        return analogy_stored(self._open(name), a, b, c, top=top)

    def show(self, name: str, word: str, *, top: int = 10) -> dict[str, Any]:
        """One word's label, attributes, degree, clustering, point and strongest neighbours.

        Args:
            name: A stored graph.
            word: The word to describe.
            top: How many neighbours to list.
        """
        return show_stored(self._open(name), word, top=top)

    @takes(PlotOptions)
    def plot(
        self,
        name: str,
        output: str | Path | None = None,
        *,
        what: str | None = None,
        words: str | Sequence[str] = (),
        **options: Any,
    ) -> Any:
        """Draw the disc in a file and say what it holds or, without one, return the Figure.

        Args:
            name: A stored graph.
            output: A .png or .svg file, or .html for an interactive page.
            what: assignments or poincare. Default: that of whichever ran last.
            words: Words to highlight, with their neighbours.
        """
        from rhg_graph.api.plot import plot_stored

        return plot_stored(self._open(name), output, what, words, PlotOptions(**options))

    def export(self, name: str, output: str | Path, *, what: str = "vectors") -> int:
        """Write a result or a graph to a file, and return its number of words or edges.

        Args:
            name: A stored graph.
            output: The file. Its extension sets the format.
            what: vectors, poincare, polar, tangent, assignments, topics, nodes, bpmi, rhg or
                hierarchy.
        """
        return export_stored(self._open(name), what, output)

    def write_back(
        self,
        name: str,
        *,
        what: str | None = None,
        property: str | None = None,
        neighbours: int | None = None,
        relationship: str | None = None,
        where: Any = None,
        replace: bool = False,
    ) -> dict[str, Any]:
        """Set one property on the nodes that a graph was copied from, or link each to its nearest.

        The result counts the nodes `written` and `unchanged`, and lists the words of those `gone`.

        Args:
            name: A graph that was loaded with `cypher`.
            what: vectors, poincare, polar, tangent or topics. Default: vectors, or else the map.
            property: The property to set.
            neighbours: How many to link each node to, by the distance between fitted points.
            relationship: The type of those links.
            where: Conditions on the attributes of the nodes that they may lead to.
            replace: Overwrite other values of the property, or links that were written before.
        """
        from rhg_graph.api.write_back import write_back

        links = neighbours, relationship, where
        return write_back(self._open(name), what, property, *links, replace)

    def backup(self, name: str, output: str | Path) -> None:
        """Save a graph, whole, to one file.

        Args:
            name: A stored graph.
            output: A new file, or an earlier backup.
        """
        backups.backup(require_graph(self.connection, name), Path(output))

    def restore(
        self,
        file: str | Path,
        *,
        name: str | None = None,
        replace: bool = False,
        discard_annotations: bool = False,
    ) -> dict[str, Any]:
        """Load a graph from a backup of any release, and return what `describe` says of it.

        Args:
            file: Written by `backup`.
            name: Default: the name that it was saved under.
            replace: Replace a graph of that name.
            discard_annotations: Go ahead even if that deletes what you added to the graph.
        """
        guard = Guard.OUTSIDE.unless(discard_annotations)
        graph = backups.restore(
            self.connection, Path(file), name=name, replace=replace, guard=guard
        )
        return graph.describe()

    def browse(self, name: str | None = None, *, word: str | None = None) -> dict[str, Any]:
        """A `link` that opens Neo4j Browser with a first query ready, and how to log in.

        Args:
            name: A stored graph. Default: the latest.
            word: The word whose neighbours come first.
        """
        return exploring.plan_visit(self.connection, name, word)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
    ) -> "pd.DataFrame":
        """Run Cypher, read-only unless asked.

        Args:
            cypher: The statement, or the name of a saved query such as `neighbours`.
            parameters: The value of each `$name`.
            write: Let the query change data.
        """
        columns, rows, _ = exploring.query(self.connection, cypher, parameters or {}, write=write)
        return frame_of(rows, columns)

    def map(self, name: str, *, what: str | None = None) -> Map:
        """The stored graph with its points and topics, for any verb that takes a map.

        Args:
            name: A stored graph.
            what: assignments or poincare. Default: that of whichever ran last.
        """
        graph = self._open(name)
        found = read_map(graph, placing_step(graph, what), with_topics=True)
        if isinstance(found.graph, NeighbourGraph):
            return dataclasses.replace(
                found, graph=dataclasses.replace(found.graph, encoder=read_encoder(graph))
            )
        return found

    def word_graph(self, name: str) -> Graph:
        """The stored words and their edges, with any edits.

        Args:
            name: A stored graph.
        """
        graph = self._open(name)
        with graph.reading():
            return read_graph(graph, with_pair_counts=True)

    def hyperbolic_graph(self, name: str) -> HyperbolicGraph:
        """The stored disc, its points in the order of their `index`.

        Args:
            name: A stored graph.
        """
        graph = self._open(name)
        with graph.reading():
            return read_disc(graph).graph

    def assignments(self, name: str) -> "pd.DataFrame":
        """What `match` stored, laid out as by `Matching.to_frame`.

        Args:
            name: A stored graph.
        """
        import pandas as pd

        return pd.DataFrame(stored_assignments(self._open(name)))

    def vectors(self, name: str) -> "KeyedVectors":
        """What `embed` stored.

        Args:
            name: A stored graph.
        """
        return to_keyed_vectors(read_stored_vectors(self._open(name)))

    def coordinates(self, name: str) -> "pd.DataFrame":
        """What `fit` stored: a point in the Poincaré ball for each word.

        Args:
            name: A stored graph.
        """
        return to_frame(read_stored_vectors(self._open(name), "fit"))

    def _open(self, name: str) -> StoredGraph:
        return open_graph(self.connection, name)
