"""`run`: every step in turn, in memory. Each result is shown at once, and stored afterwards."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.api.embed import embed_summary, store_embedding, vectors_of
from rhg_graph.api.fit import store_fit
from rhg_graph.api.graphs import stop_word_files
from rhg_graph.api.load import check_sources, holds_text, read_sources, with_disc
from rhg_graph.api.match import store_matching, with_other_map
from rhg_graph.api.options import MAP, PICTURES, LoadOptions, names_of, with_preset
from rhg_graph.api.stats import stats_stored
from rhg_graph.core import progress
from rhg_graph.core.folders import words_file
from rhg_graph.core.graphs import Graph, Hierarchy, NeighbourGraph
from rhg_graph.core.kinds import Kind
from rhg_graph.core.reuse import reusing
from rhg_graph.core.source_marks import as_setting, marks_of, sparing, without_marks
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import Source, as_sources
from rhg_graph.errors import InputError, RhgError
from rhg_graph.evaluation.benchmarks import Benchmarks
from rhg_graph.evaluation.pair_sets import resolve_pairs
from rhg_graph.fitting.options import FitOptions
from rhg_graph.hyperbolic.geometry import in_tangent_space
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions, check_discs_in_space
from rhg_graph.io.vector_objects import to_keyed_vectors
from rhg_graph.io.vector_writers import VECTOR_EXTENSIONS, write_vectors
from rhg_graph.io.writing import check_destination, check_extension
from rhg_graph.maps.fit import Fit, fit_graph
from rhg_graph.maps.map import word_graph_of
from rhg_graph.maps.matching import Matching, match_words
from rhg_graph.maps.topics import find_topics
from rhg_graph.matching.options import MATCHERS, MatchOptions
from rhg_graph.plotting.options import PlotOptions
from rhg_graph.store.annotations import Guard
from rhg_graph.store.catalogue import SIZES, StoredGraph, find_graph, stored_marks
from rhg_graph.store.loading import load_settings, store_graphs
from rhg_graph.store.reads import StoredDisc
from rhg_graph.store.results import store_topics
from rhg_graph.store.scratch import check_free
from rhg_graph.vectors.options import SVD, EmbedOptions

if TYPE_CHECKING:
    from rhg_graph.api.database import Database

Steps = Iterator[tuple[str, Any]]
Show = Callable[[str, Any], None]

_STEPS = "load", "stats", "match", "fit", "topics", "embed", "plot", "export", "evaluate"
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
    unweighted: bool = False,
    **options: Any,
) -> Any:
    """From any source to its map or its vectors, in one call.

    With a picture as its `output`, it returns the map, as it does for documents or vectors with
    no `output`. Otherwise it returns gensim KeyedVectors.

    Args:
        source: `text8`, `sample`, files, folders, URLs, or a graph's file.
        preset: `map` or `vectors`: the best settings for that purpose. Any option overrides them.
        output: A picture to draw (.html, .png or .svg), or a file to export the vectors to.
        database: Where to store the graphs and results. By default nothing is stored.
        name: The name to store them under. Default: the first source's stem.
        replace: Replace a stored graph of that name.
        discard_annotations: Go ahead even if that deletes what you added to the graph.
        unweighted: Fit a network without its weights. They are still stored.
        options: Those of `Database.load`, `match` and `embed`, whose method is `embed_method`.
    """
    pipeline = Pipeline(
        source, options, name=name, preset=preset, output=output, unweighted=unweighted
    )
    pipeline.wants_vectors |= not pipeline.draws
    pipeline.carry_out(database, replace, discard_annotations)
    is_of_map = pipeline.draws or (pipeline.kind.has_vectors and output is None)
    return pipeline.map if is_of_map else to_keyed_vectors(pipeline.vectors)


class Pipeline:
    """Checks every step's settings at once, so that a late mistake does not cost a whole load.

    Words are matched and embedded. Any other graph is fitted, unless its vectors are asked for.
    """

    kind: Kind
    map: Matching | Fit | None
    vectors: WordVectors
    _has_topics = False

    def __init__(
        self,
        source: Source | Sequence[Source],
        options: dict[str, Any],
        *,
        name: str | None,
        preset: str | None,
        output: str | Path | None,
        pairs: Sequence[str] | None = None,
        unweighted: bool = False,
    ) -> None:
        self._sources, self._output = as_sources(source), output
        self.draws = output is not None and Path(output).suffix.lower() in PICTURES
        self.loading, self.matching, self.embedding = _by_step(options)
        is_text = holds_text(self._sources, self.loading)
        self._fitting = FitOptions(seed=self.loading.seed, unweighted=unweighted)
        self._check_fitting(is_fitted=not is_text)
        self._of_matching = _of_matching(options) + self.loading.changed(DiscOptions)
        self.wants_vectors = bool(pairs or preset not in (None, MAP) or "dim" in options)
        self.wants_vectors |= output is not None and not self.draws
        preset = MAP if self.draws and not preset else preset
        if preset is not None and (is_text or preset != MAP):
            options = with_preset(preset, options, self._usable(is_text))
            self.loading, self.matching, self.embedding = _by_step(options)
        self._of_preset = [key for key in _of_matching(options) if key not in self._of_matching]
        if is_text and "word_order" not in options and self._fits_counts():
            self.loading = replace(self.loading, word_order=True)
        self._is_map = preset == MAP or self.draws
        self.name = check_sources(name, self._sources, self.loading)
        check_discs_in_space(self.matching.discs, self.loading.space_dim)
        if self.embedding.of_assignment:
            readout = self.matching.settings().get("readout", SVD)
            self.embedding.check_suits(self.matching.discs, readout)
        files = (
            self.loading.nodes,
            self.loading.encoder,
            self.matching.guide,
            *stop_word_files(self.loading),
        )
        self._inputs = marks_of(self._sources, files, pairs)
        self._check_output()
        # With `pairs`, even none, words are measured and their vectors scored. A map's worth shows
        # in its topics, so there they must be named.
        pairs = pairs if is_text and not self._is_map else pairs or None
        self._sets = None if pairs is None else resolve_pairs(pairs, encoding=self.loading.encoding)

    def carry_out(
        self,
        database: "Database | None",
        replace: bool,
        discard: bool,
        exact: bool = False,
        show: Show = lambda step, result: None,
    ) -> dict[str, Any]:
        """Each step's result, and the `seconds` spent waiting for each. `show` gets them early."""
        results: dict[str, Any] = {}
        seconds: dict[str, float] = {}
        start = time.perf_counter()

        def finish(step: str, result: Any = None) -> None:
            """A step is finished once more when it has been stored."""
            nonlocal start
            seconds[step] = seconds.get(step, 0) + time.perf_counter() - start
            if step not in results:
                show(step, result)
            if result is not None:
                results[step] = result
            start = time.perf_counter()

        connection, guard = database.connection if database else None, Guard.ALL.unless(discard)
        if connection:
            check_free(connection, self.name, replace=replace, guard=guard)
            self._check_output(stored_marks(connection))
        self.matching = with_other_map(self.matching, connection)
        graph, disc, is_fitted = self._read(is_stored=bool(connection))
        stored: StoredGraph | None = None

        def compute(being_stored: StoredGraph | None = None) -> None:
            nonlocal stored
            stored = being_stored
            finish("load", self._described(graph, disc))
            for step, result in chain(self._computed(graph, disc, is_fitted), self._outputs()):
                finish(step, result)

        def add_results(being_stored: StoredGraph) -> None:
            for step, result in self._stored(being_stored, is_fitted):
                finish(step, result)

        if connection is None:
            compute()
        else:
            try:
                loaded = store_graphs(
                    connection,
                    self.name,
                    graph,
                    disc,
                    replace=replace,
                    guard=guard,
                    meanwhile=compute,
                    add_results=add_results,
                )
                finish("load")
                if self._sets or exact:
                    finish("stats", stats_stored(loaded, exact=exact, seed=self.loading.seed))
            except BaseException:
                if stored:
                    progress.note(self._what_was_kept(stored, results))
                raise
        done = [step for step in _STEPS if step in results]
        return {x: results[x] for x in done} | {"seconds": {x: seconds[x] for x in done}}

    def _computed(self, graph: Graph, disc: HyperbolicGraph | None, is_fitted: bool) -> Steps:
        seed = self.loading.seed
        if is_fitted:
            has_own = isinstance(graph, NeighbourGraph)
            is_free = has_own or (self.wants_vectors and not self.draws)
            dim = self.embedding.dim or (None if is_free else 2)
            fit = fit_graph(graph, replace(self._fitting, dim=dim))
            rows = (
                graph.vectors if isinstance(graph, NeighbourGraph) else in_tangent_space(fit.places)
            )
            self.vectors = WordVectors(graph.words, rows)
            yield from self._mapped(fit, is_fitted)
            return
        # Both steps factorise the discs.
        with reusing():
            words = word_graph_of(graph)
            found = match_words(words, disc, self.matching, seed=seed) if disc else None
            self.vectors = vectors_of(found or graph, self.embedding, seed=seed)
        yield from self._mapped(found, is_fitted)
        yield "embed", embed_summary(self.name, self.embedding, self.vectors.matrix)

    def _mapped(self, found: Matching | Fit | None, is_fitted: bool) -> Steps:
        self.map = found
        if found:
            yield found.step, {"name": self.name, **found.summary()}
            if (self._is_map or is_fitted) and found.places.space_dim == 2:
                like = self.matching.like
                topics = find_topics(found, starts=like.starts if like else ())
                self.map, self._has_topics = replace(found, topics=topics), True
                yield "topics", [topic.as_row() for topic in topics]

    def _stored(self, stored: StoredGraph, is_fitted: bool) -> Steps:
        yield "load", stored.describe()
        sizes = {key: stored.settings[f"load_{key}"] for key in SIZES}
        if found := self.map:
            _store_map(stored, found, sizes)
            yield found.step, None
            if self._has_topics:
                store_topics(stored, found.step, found.topics)
                yield "topics", None
        if not is_fitted:
            store_embedding(stored, self.vectors, self.embedding, sizes)
            yield "embed", None

    def _what_was_kept(self, stored: StoredGraph, results: dict[str, Any]) -> str:
        """The server is asked, since a commit may have gone through just as the run stopped."""
        saved = f"{self._output} was written. " * ("plot" in results or "export" in results)
        with suppress(RhgError):
            found = find_graph(stored.connection, self.name)
            if not found or found.settings.get("load_id") != stored.settings["load_id"]:
                other = f", and {self.name!r} is as it was" if found else ""
                return f"{saved}Nothing from this run is stored in Neo4j{other}."
            return f"{saved}The graph {self.name!r} is stored, with its results."
        return f"{saved}{self.name!r} is stored whole or not at all: `rhg-graph list` says which."

    def _outputs(self) -> Steps:
        if self.draws and self.map:
            from rhg_graph.api.plot import draw

            draw(self.map, self._output, (), PlotOptions(), self.name)
            yield "plot", {"output": str(self._output), "words": len(self.map.graph)}
        elif self._output is not None:
            write_vectors(self.vectors, self._output)
            yield "export", {"output": str(self._output), "rows": len(self.vectors.words)}
        if self._sets:
            yield "evaluate", Benchmarks(self._sets, [], self.loading.seed).score(self.vectors)

    def _check_output(self, others: Iterable[str] = ()) -> None:
        if self._output is not None:
            with sparing(self._inputs, others):
                extensions = (*PICTURES, *VECTOR_EXTENSIONS)
                if check_extension(self._output, extensions, "a map or vectors") == ".npy":
                    check_destination(words_file(self._output))

    def _check_fitting(self, *, is_fitted: bool) -> None:
        if self._fitting.unweighted and not is_fitted:
            raise InputError(
                f"{argument('unweighted', True)} is for a network that is fitted, and this graph "
                "is not. Leave it out."
            )

    def _fits_counts(self) -> bool:
        return "logistic" in (self.matching.settings().get("guide"), self.embedding.method)

    def _usable(self, is_text: bool) -> set[str]:
        """The options that have a meaning beside what the user gave."""
        method = MATCHERS.get(self.matching.method_name)
        usable = {*_EMBED_NAMES, *(method.takes if method else ())}
        if self.loading.space_dim > 2:
            usable.discard("discs")
        return usable | names_of(CorpusOptions) if is_text else usable

    def _read(self, *, is_stored: bool) -> tuple[Graph, HyperbolicGraph | None, bool]:
        """The graph, its random points if it needs any, and whether it is to be fitted."""
        graph = read_sources(self._sources, self.loading)
        graph.settings.update(as_setting(self._inputs))
        self.kind = graph.kind
        needs_no_points = not (self._is_map or self.embedding.of_assignment)
        is_only_fitted = isinstance(graph, Hierarchy) or self.kind.has_vectors
        is_only_fitted |= self.loading.no_disc and not needs_no_points
        if is_only_fitted or self.loading.no_disc:
            self._check_unmatched(usable=() if is_only_fitted else _EMBED_NAMES)
        is_matched = self.kind.step == "match" or self.wants_vectors or self._of_matching
        is_fitted = is_only_fitted or not is_matched
        self._check_fitting(is_fitted=is_fitted)
        loading = self.loading
        if is_fitted or (needs_no_points and not is_stored and not loading.changed(DiscOptions)):
            loading = replace(loading, no_disc=True)
        return *with_disc(graph, loading), is_fitted

    def _check_unmatched(self, usable: Collection[str]) -> None:
        """Only reading tells a hierarchy, so by now a preset's options have been announced."""
        cause = f"This graph {'' if usable else 'is fitted, and '}has no random points"
        for key in (key for key in self._of_matching if key not in usable):
            raise InputError(f"{cause}. Leave out {argument(key)}.")
        if unused := [argument(key) for key in self._of_preset if key not in usable]:
            progress.note(f"{cause}. So it goes without the preset's {' and '.join(unused)}.")

    def _described(self, graph: Graph, disc: HyperbolicGraph | None) -> dict[str, Any]:
        sizes = {"name": self.name, "words": len(graph), "word_edges": graph.edge_count}
        sizes |= {"points": len(disc), "point_edges": disc.edge_count} if disc else {}
        return sizes | without_marks(load_settings(graph, disc))


def _store_map(stored: StoredGraph, found: Matching | Fit, sizes: dict[str, int]) -> None:
    if isinstance(found, Fit):
        store_fit(stored, found, sizes)
    else:
        store_matching(stored, found, StoredDisc(found.disc, np.arange(len(found.disc))), sizes)


def _of_matching(options: dict[str, Any]) -> list[str]:
    """Those that a fit has no use for."""
    return [key for key in options if key not in names_of(LoadOptions) | {"dim"}]


def _by_step(options: dict[str, Any]) -> tuple[LoadOptions, MatchOptions, EmbedOptions]:
    known = names_of(LoadOptions) | names_of(MatchOptions) | _EMBED_NAMES.keys()
    if unknown := options.keys() - known:
        raise InputError(f"run has no option {min(unknown)!r}.")
    return (
        LoadOptions(**{key: options[key] for key in options.keys() & names_of(LoadOptions)}),
        MatchOptions(**{key: options[key] for key in options.keys() & names_of(MatchOptions)}),
        EmbedOptions(**{own: options[key] for key, own in _EMBED_NAMES.items() if key in options}),
    )
