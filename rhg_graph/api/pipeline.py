"""`run`: every step in turn, in memory, with each result stored as it becomes ready."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import asdict, fields
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.api import stored_steps
from rhg_graph.api.graphs import stop_word_files
from rhg_graph.api.loading import check_sources, holds_graph, read_sources
from rhg_graph.api.options import MAP, LoadOptions, names_of, with_preset
from rhg_graph.api.results import embed_summary
from rhg_graph.api.stored_topics import with_stored_map
from rhg_graph.api.topics import topics_of, with_other_map
from rhg_graph.core.arrays import Floats
from rhg_graph.core.folders import words_file
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.reuse import reusing
from rhg_graph.core.source_marks import as_setting, marks_of, sparing, without_marks
from rhg_graph.core.spelling import argument
from rhg_graph.core.topics import Topic
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import Source, as_sources
from rhg_graph.errors import InputError
from rhg_graph.evaluation.benchmarks import Benchmarks
from rhg_graph.evaluation.pair_sets import resolve_pairs
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import check_discs_in_space
from rhg_graph.io.vector_objects import to_keyed_vectors
from rhg_graph.io.vector_writers import VECTOR_EXTENSIONS, write_vectors
from rhg_graph.io.writing import check_destination, check_extension
from rhg_graph.matching.dealing import Matching, assignment_of, embed_matching, match_words
from rhg_graph.matching.options import MATCHERS, MatchOptions
from rhg_graph.store.annotations import Guard
from rhg_graph.store.catalogue import SIZES
from rhg_graph.store.connection import Connection
from rhg_graph.store.loading import load_settings, store_graphs
from rhg_graph.store.reads import StoredDisc
from rhg_graph.store.results import store_topics
from rhg_graph.store.scratch import check_free
from rhg_graph.store.sources import stored_marks
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import SVD, EmbedOptions

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

    from rhg_graph.api.database import Database

Steps = Iterator[tuple[str, Any]]

# `run` has one `method`, which is the matcher's.
_EMBED_NAMES = {
    "embed_method" if f.name == "method" else f.name: f.name for f in fields(EmbedOptions)
}


def run(
    source: Source | Sequence[Source],
    *,
    preset: str | None = None,
    output: str | Path | None = None,
    database: "Database | None" = None,
    name: str | None = None,
    replace: bool = False,
    discard_annotations: bool = False,
    **options: Any,
) -> "KeyedVectors":
    """From a text or a file of edges to vectors: `load`, `match` and `embed` in one call.

    Args:
        source: `text8`, `sample`, files, folders, URLs, or a graph's file.
        preset: `map` or `vectors`: the best settings for that purpose. Any option overrides them.
        output: A file to export the vectors to.
        database: Where to store the graphs and results. By default nothing is stored.
        name: The name to store them under. Default: the first source's stem.
        replace: Replace a stored graph of that name.
        discard_annotations: Go ahead even if that deletes what you added to the graph.
        options: Those of `Database.load`, `match` and `embed`, whose method is `embed_method`.
    """
    pipeline = Pipeline(source, options, name=name, preset=preset, output=output)
    for _ in pipeline.steps(database, replace=replace, discard_annotations=discard_annotations):
        pass
    return to_keyed_vectors(pipeline.vectors)


class Pipeline:
    """Checks every step's settings at once, so that a late mistake does not cost a whole load."""

    vectors: WordVectors
    topics: Sequence[Topic] = ()

    def __init__(
        self,
        source: Source | Sequence[Source],
        options: dict[str, Any],
        *,
        name: str | None,
        preset: str | None,
        output: str | Path | None,
        pairs: Sequence[str] | None = None,
    ) -> None:
        self._sources, self._output = as_sources(source), output
        if preset is not None:
            options = with_preset(preset, options, self._usable(options))
        self.loading, self.matching, self.embedding = _by_step(options)
        self.is_map = preset == MAP and self.loading.space_dim == 2
        self.name = check_sources(name, self._sources, self.loading)
        check_discs_in_space(self.matching.discs, self.loading.space_dim)
        if self.loading.directed:
            raise _no_points()
        if self.loading.no_disc:
            raise InputError(f"{argument('no_disc', True)} leaves no points to match. Use `load`.")
        if self.embedding.of_assignment:
            readout = self.matching.settings().get("readout", SVD)
            self.embedding.check_suits(self.matching.discs, readout)
        files = self.loading.nodes, self.matching.guide, *stop_word_files(self.loading)
        self._inputs = marks_of(self._sources, files, pairs)
        self._check_output()
        # With `pairs`, even none, the graph is measured and the vectors are scored. A map's worth
        # shows in its topics, so there they must be named.
        pairs = pairs or None if preset == MAP else pairs
        self._sets = None if pairs is None else resolve_pairs(pairs, encoding=self.loading.encoding)

    def steps(
        self,
        database: "Database | None",
        *,
        replace: bool,
        discard_annotations: bool,
        exact: bool = False,
    ) -> Iterator[tuple[str, Any, float]]:
        """Yield each step's name and result, and the seconds since the last, as it finishes."""
        start, guard = time.perf_counter(), Guard.ALL.unless(discard_annotations)
        made = (
            self._in_memory()
            if database is None
            else self._stored(database._connection, replace, guard, exact)
        )
        for step, result in chain(made, self._finish()):
            yield step, result, time.perf_counter() - start
            start = time.perf_counter()

    def _check_output(self, others: Iterable[str] = ()) -> None:
        if self._output is not None:
            with sparing(self._inputs, others):
                if check_extension(self._output, VECTOR_EXTENSIONS, "vectors") == ".npy":
                    check_destination(words_file(self._output))

    def _usable(self, given: dict[str, Any]) -> set[str]:
        """The options that have a meaning beside what the user gave."""
        loading, matching, _ = _by_step(given)
        method = MATCHERS.get(matching.method_name)
        usable = {*_EMBED_NAMES, *(method.takes if method else ())}
        if loading.space_dim > 2:
            usable.discard("discs")
        return usable if holds_graph(self._sources, loading) else usable | names_of(CorpusOptions)

    def _in_memory(self) -> Steps:
        self.matching = with_other_map(self.matching)
        words = self._read()
        if not (self.embedding.of_assignment or self.is_map):
            yield "load", self._described(words, None)
            matrix = embed_words(words, self.embedding, seed=self.loading.seed)
            self.vectors = WordVectors(words.words, matrix)
            return
        disc = disc_for(words, self.loading, seed=self.loading.seed)
        yield "load", self._described(words, disc)
        matching, matrix = self._compute(words, disc)
        yield "match", stored_steps.match_summary(self.name, matching)
        if self.is_map:
            yield "topics", list(map(asdict, self._find_topics(matching)))
        self.vectors = WordVectors(words.words, matrix)

    def _stored(self, connection: Connection, replace: bool, guard: Guard, exact: bool) -> Steps:
        """Nothing is read back, and the matcher works while Neo4j writes and measures."""
        check_free(connection, self.name, replace=replace, guard=guard)
        self._check_output(stored_marks(connection))
        self.matching = with_stored_map(self.matching, connection)
        words = self._read()
        disc = disc_for(words, self.loading, seed=self.loading.seed)
        computing = _in_background(self._compute, words, disc)
        graph = store_graphs(connection, self.name, words, disc, replace=replace, guard=guard)
        yield "load", graph.describe()
        if self._sets or exact:
            seed = self.loading.seed
            yield "stats", stored_steps.stats_stored(graph, exact=exact, seed=seed, plot=None)
        matching, matrix = computing.result()
        sizes = {key: graph.settings[f"load_{key}"] for key in SIZES}
        stored_steps.store_matching(graph, matching, StoredDisc(disc, np.arange(len(disc))), sizes)
        graph = graph.reopened()
        yield "match", stored_steps.match_summary(self.name, matching)
        if self.is_map:
            store_topics(graph, "match", self._find_topics(matching))
            yield "topics", list(map(asdict, self.topics))
        self.vectors = WordVectors(words.words, matrix)
        stored_steps.store_embedding(graph, self.vectors, self.embedding, sizes)

    def _finish(self) -> Steps:
        yield "embed", embed_summary(self.name, self.embedding, self.vectors.matrix)
        if self._output is not None:
            write_vectors(self.vectors, self._output)
            yield "export", {"output": str(self._output), "rows": len(self.vectors.words)}
        if self._sets:
            yield "evaluate", Benchmarks(self._sets, [], self.loading.seed).score(self.vectors)

    def _read(self) -> WordGraph:
        words = read_sources(self._sources, self.loading)
        if isinstance(words, Hierarchy):
            raise _no_points()
        words.settings["model_fitted"] = self.loading.fit_model
        words.settings.update(as_setting(self._inputs))
        return words

    def _compute(self, words: WordGraph, disc: HyperbolicGraph) -> tuple[Matching, Floats]:
        # Both steps factorise the further discs.
        with reusing():
            matching = match_words(words, disc, self.matching, seed=self.loading.seed)
            return matching, embed_matching(matching, self.embedding, seed=self.loading.seed)

    def _find_topics(self, matching: Matching) -> list[Topic]:
        like = self.matching.like
        starts = like.starts if like else []
        theta = assignment_of(matching).discs[0].theta
        self.topics = topics_of(matching.words, theta, starts=starts or None)
        return self.topics

    def _described(self, words: WordGraph, disc: HyperbolicGraph | None) -> dict[str, Any]:
        sizes = {"name": self.name, "words": len(words), "word_edges": words.edge_count}
        if disc is None:
            return sizes | without_marks(words.settings) | {"directed": False}
        sizes |= {"points": len(disc), "point_edges": disc.edge_count}
        return sizes | without_marks(load_settings(words, disc))


def _by_step(options: dict[str, Any]) -> tuple[LoadOptions, MatchOptions, EmbedOptions]:
    if (
        unknown := options.keys()
        - names_of(LoadOptions)
        - names_of(MatchOptions)
        - _EMBED_NAMES.keys()
    ):
        raise InputError(f"run has no option {min(unknown)!r}.")
    return (
        LoadOptions(**{key: options[key] for key in options.keys() & names_of(LoadOptions)}),
        MatchOptions(**{key: options[key] for key in options.keys() & names_of(MatchOptions)}),
        EmbedOptions(**{own: options[key] for key, own in _EMBED_NAMES.items() if key in options}),
    )


def _no_points() -> InputError:
    return InputError("A hierarchy has no points to match. Use `load`, then `fit`.")


def _in_background(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """On a daemon thread, since an executor would make Ctrl-C wait for the work to end."""
    future: Future[Any] = Future()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
