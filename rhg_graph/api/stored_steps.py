"""The steps on a stored graph: read its input, do what is done in memory, write the result."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from rhg_graph.api.fit import (
    Fit,
    fit,
    fit_new,
    fitted_points,
    is_hyperbolic,
    is_of_words,
    link_weights,
    maps_networks,
    options_of,
)
from rhg_graph.api.maps import NamedPoints, evaluate_map
from rhg_graph.api.options import SCORED
from rhg_graph.api.results import StoredResult
from rhg_graph.api.stored_topics import with_stored_map
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.points import Assignment
from rhg_graph.core.source_marks import marks_of
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, TooLargeError, warn
from rhg_graph.evaluation.benchmarks import Benchmarks, Results
from rhg_graph.evaluation.pair_sets import PairSet
from rhg_graph.evaluation.scores import LEAST_PAIRS, covered_pairs, point_score
from rhg_graph.fitting.links import transitive_closure
from rhg_graph.fitting.options import FIT_METHODS, FitOptions
from rhg_graph.hyperbolic.geometry import in_ball
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import check_discs_in_space
from rhg_graph.io.writing import check_extension
from rhg_graph.matching.dealing import (
    Matching,
    assignment_of,
    embed_matching,
    match_words,
    overlap_of,
)
from rhg_graph.matching.options import MATCHERS, MatchOptions
from rhg_graph.store import statistics
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import (
    StoredDisc,
    as_word_vectors,
    matched_points,
    read_assignment,
    read_disc,
    read_fitted_points,
    read_graph,
    read_model,
    read_stored_vectors,
    read_word_graph,
    read_words,
)
from rhg_graph.store.results import extend_fit, store_assignment, store_vectors
from rhg_graph.store.sources import remember_sources
from rhg_graph.store.vector_index import MAX_INDEXED_DIM, create_index, drop_index, indexed_dim
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import DEFAULT_DIM, FACTORISATIONS, EmbedOptions

_MAX_SEEDS = 1_000
_OF_NEW_NODES = "epochs", "seed", "repeatable"


def match_stored(graph: StoredGraph, options: MatchOptions, seed: int | None) -> StoredResult:
    graph.require_points()
    seed = limits.check_seed(graph.setting("seed") if seed is None else seed)
    check_discs_in_space(options.discs, graph.space_dim)
    options = with_stored_map(options, graph.connection)
    words, disc, sizes = _read_both(graph)
    matching = match_words(words, disc.graph, options, seed=seed)
    remember_sources(graph, marks_of(options.guide))
    store_matching(graph, matching, disc, sizes)
    return StoredResult(match_summary(graph.name, matching), matching)


def store_matching(
    graph: StoredGraph, matching: Matching, disc: StoredDisc, sizes: dict[str, int]
) -> None:
    settings = matching.settings | overlap_of(matching) | sizes
    with progress.stage("Writing the assignment"):
        words, assignment = matching.words.words, assignment_of(matching)
        outdated = store_assignment(graph, words, disc, assignment, settings)
    if outdated:
        progress.note(f"The old assignment's vectors are gone. Run {graph.command('embed')}.")


def match_summary(name: str, matching: Matching) -> dict[str, Any]:
    words = matching.words
    size = {"words": len(words), "spare_points": len(matching.disc) - len(words)}
    return {
        "name": name,
        **size,
        "edges": words.edge_count,
        **matching.settings,
        **overlap_of(matching),
    }


def embed_stored(graph: StoredGraph, options: EmbedOptions, *, index: bool | None) -> WordVectors:
    if index is None:
        index = bool(indexed_dim(graph.connection, graph.name))
    source: WordGraph | tuple[HyperbolicGraph, Assignment]
    if options.of_assignment:
        graph.require("match")
        with graph.reading("match"), progress.stage("Reading the disc and the assignment"):
            sizes = graph.warn_if_edited("match")
            words, disc = read_words(graph), read_disc(graph)
            source = disc.graph, read_assignment(graph, words, disc)
    else:
        with graph.reading(), progress.stage("Reading the word graph"):
            sizes = graph.warn_if_edited("load")
            source = read_word_graph(
                graph, with_pair_counts=FACTORISATIONS[options.method].of_counts
            )
        words = source.words
    vectors = WordVectors(words, embed_words(source, options, seed=graph.setting("seed")))
    dim = vectors.matrix.shape[1]
    if index and dim > MAX_INDEXED_DIM:
        raise InputError(
            f"Neo4j indexes up to {MAX_INDEXED_DIM:,} dimensions, not {dim:,}. "
            f"Lower {argument('dim')}, or add {argument('index', False)}."
        )
    # To build an index afresh is quicker than to change each of its vectors.
    drop_index(graph.connection, graph.name)
    store_embedding(graph, vectors, options, sizes)
    if index:
        with progress.stage("Indexing the vectors"):
            create_index(graph.connection, graph.name, dim)
    return vectors


def store_embedding(
    graph: StoredGraph, vectors: WordVectors, options: EmbedOptions, sizes: dict[str, int]
) -> None:
    settings = {"method": options.method, "power": options.power, **sizes}
    with progress.stage("Writing the vectors"):
        store_vectors(graph, "embed", vectors, settings, from_assignment=options.of_assignment)


def fit_stored(
    graph: StoredGraph, options: FitOptions, *, from_match: bool, new_only: bool
) -> StoredResult:
    if new_only:
        return _fit_new_stored(graph, [*options.changed(), *["from_match"] * from_match], options)
    steps = ["match"] if from_match else []
    for step in steps:
        graph.require(step)
    with graph.reading(*steps), progress.stage("Reading the graph"):
        sizes = graph.warn_if_edited("load")
        source, start = read_graph(graph), None
        if from_match:
            points, zeta = matched_points(graph, source.words)
            start = in_ball(points, zeta=zeta)
    result = fit(source, start=start, **vars(options))
    settings = result.settings | {"from_match": from_match}
    learned = {"link_weights": link_weights(result).tolist()} if result.prediction else {}
    if options.hyperbolic:
        with progress.stage("Writing the coordinates"):
            coordinates = WordVectors(result.words, result.coordinates)
            store_vectors(
                graph, "fit", coordinates, settings | sizes | learned, polar=fitted_points(result)
            )
    return _fit_summary(graph, result, settings)


def _fit_new_stored(graph: StoredGraph, changed: list[str], asked: FitOptions) -> StoredResult:
    graph.require("fit")
    options = stored_fit_options(graph)
    if "start" not in FIT_METHODS[options.method].takes:
        raise InputError(
            f"A fit by {options.method} cannot be extended. Run {graph.rerun('fit')}, which moves "
            "every node."
        )
    for key in changed:
        if key not in _OF_NEW_NODES and getattr(asked, key, True) != getattr(options, key, False):
            raise InputError(f"New nodes are placed as the old were. Leave out {argument(key)}.")
    options = replace(options, **{key: getattr(asked, key) for key in _OF_NEW_NODES})
    with graph.reading("fit"), progress.stage("Reading the graph and its coordinates"):
        sizes, source = graph.warn_if_edited("load"), read_graph(graph)
        placed = as_word_vectors(graph, graph.run("read/vectors", property="poincare"), "fit")
    known = set(placed.words)
    rows = [row for row, word in enumerate(source.words) if word not in known]
    result = fit_new(source, placed, options)
    with progress.stage("Writing the coordinates"):
        added = WordVectors([source.words[row] for row in rows], result.coordinates[rows])
        extend_fit(graph, added, sizes)
    return _fit_summary(graph, result, result.settings | {"placed": len(rows)})


def stored_fit_options(graph: StoredGraph) -> FitOptions:
    settings = {key[4:]: graph.settings[key] for key in graph.settings if key.startswith("fit_")}
    try:
        return options_of(settings)
    except InputError as error:
        raise InputError(f"The Graph node of {graph.name!r} was edited. {error}") from error


def _fit_summary(graph: StoredGraph, result: Fit, settings: dict[str, Any]) -> StoredResult:
    extras = {key: getattr(result, key) for key in ("link_prediction", "prediction", "before")}
    summary = {
        "name": graph.name,
        "words": len(result.words),
        "stored": is_hyperbolic(result),
        **(asdict(result.measures) if maps_networks(settings["method"]) else {}),
        **(asdict(result.shape) if result.shape else {}),
        **settings,
        **asdict(result.reconstruction),
        **{key: ranking and asdict(ranking) for key, ranking in extras.items()},
    }
    return StoredResult(summary, result)


def evaluate_stored(
    graph: StoredGraph, benchmarks: Benchmarks, what: str | None, given: NamedPoints | None
) -> Results:
    """Points are scored by hyperbolic distance, and as a map of their graph."""
    if what is not None:
        limits.check_choice(argument("what"), what, SCORED)
        if given:
            raise InputError(f"Give either {argument('what')} or {argument('coordinates')}.")
    if not given and what is None:
        what = "vectors" if graph.coordinates_step == "embed" else "poincare"
    if what == "vectors":
        return benchmarks.score(read_stored_vectors(graph))
    if what == "poincare":
        links, placed = read_fitted_map(graph)
        if held_out := graph.setting("fit_holdout", 0):
            progress.note(f"Reconstruction ranks every edge; {held_out:.0%} were not trained on.")
        of_words = is_of_words(links, graph.settings.get("fit_method"))
        return evaluate_map(links, placed, benchmarks, with_pairs=of_words)
    if not given:
        graph.require("match")
    with graph.reading("match"), progress.stage("Reading the graph"):
        graph.warn_if_edited("load" if given else "match")
        links = read_graph(graph)
        placed = given or NamedPoints(links.words, *matched_points(graph, links.words))
    return evaluate_map(links, placed, benchmarks, with_pairs=False)


def read_fitted_map(graph: StoredGraph) -> tuple[WordGraph | Hierarchy, NamedPoints]:
    """The edges that `fit` works on, as they are today, and the points of their nodes."""
    graph.require("fit")
    with graph.reading("fit"), progress.stage("Reading the graph and its coordinates"):
        placed, links = NamedPoints(*read_fitted_points(graph)), read_graph(graph)
    if links.words != placed.words:
        raise InputError(f"Some words have no coordinates. Run {graph.catch_up('fit')}.")
    if isinstance(links, Hierarchy) and graph.settings.get("fit_closure"):
        links = transitive_closure(links)
    return links, placed


def compare_stored(
    graph: StoredGraph, methods: Sequence[Any], sets: list[PairSet], *, seeds: int, dim: int | None
) -> Results:
    """With no `methods`, all are run, except any that would not fit in memory."""
    limits.check_integer(argument("seeds"), seeds, 1, _MAX_SEEDS)
    asked = [MatchOptions(method=method) for method in dict.fromkeys(methods or MATCHERS)]
    dim = EmbedOptions(dim=dim).dim or DEFAULT_DIM
    words, disc, _ = _read_both(graph)
    if few := [each.name for each in sets if covered_pairs(words.words, each) < LEAST_PAIRS]:
        warn(
            f"Not tested on {', '.join(few)}: fewer than {LEAST_PAIRS} pairs are known. "
            f"Load more words, or give {argument('pairs')} that suit them."
        )
    embedding, rows = EmbedOptions(dim=min(dim, len(words))), []
    for options in asked:
        name = getattr(options.method, "__name__", options.method_name)
        is_seeded = options.method_name not in MATCHERS or MATCHERS[name].seeded
        tried = limits.later_seeds(disc.graph.seed, seeds if is_seeded else 1)
        try:
            with progress.stage(f"Trying {name}"):
                found = _trial(words, disc.graph, options, embedding, sets, tried)
                rows += [{"method": name, **row} for row in found]
        except TooLargeError as error:
            if methods:
                raise
            warn(f"Left out {name}. {error}")
    return rows


def stats_stored(
    graph: StoredGraph, *, exact: bool, seed: int, plot: str | Path | None
) -> dict[str, dict[str, Any]]:
    if plot:
        from rhg_graph.plotting.style import FIGURE_EXTENSIONS

        check_extension(plot, FIGURE_EXTENSIONS, "a figure")
    graph.warn_if_edited("load")
    measured = statistics.measure(graph, exact=exact, seed=limits.check_seed(seed))
    if plot:
        from rhg_graph.plotting.statistics_figure import draw_statistics

        draw_statistics(measured, read_model(graph) if graph.has_disc else None, plot)
    return measured


def _read_both(graph: StoredGraph) -> tuple[WordGraph, StoredDisc, dict[str, int]]:
    """The two graphs, and the sizes that they had."""
    graph.require_points()
    with graph.reading(), progress.stage("Reading both graphs"), ThreadPoolExecutor(1) as pool:
        sizes = graph.warn_if_edited("load")
        disc = pool.submit(read_disc, graph)
        return read_word_graph(graph, with_pair_counts=True), disc.result(), sizes


def _trial(
    words: WordGraph,
    disc: HyperbolicGraph,
    options: MatchOptions,
    embedding: EmbedOptions,
    sets: list[PairSet],
    seeds: list[int],
) -> Results:
    figures, scores = [], []
    is_enough = {x.name: covered_pairs(words.words, x) >= LEAST_PAIRS for x in sets}
    for seed in seeds:
        start = time.perf_counter()
        matching = match_words(words, disc, options, seed=seed)
        figures.append(overlap_of(matching) | {"seconds": time.perf_counter() - start})
        vectors = WordVectors(words.words, embed_matching(matching, embedding))
        scores.append([point_score(vectors, x) if is_enough[x.name] else None for x in sets])
    means = {key: _mean([run[key] for run in figures]) for key in figures[0]}
    return [
        {
            "pairs": pairs.name,
            "spearman": _mean(values),
            "spread": None if None in values or len(values) < 2 else float(np.std(values, ddof=1)),
            "seeds": len(values),
            **means,
            "degree_target": options.settings().get("degree_target"),
        }
        for pairs, values in zip(sets, zip(*scores, strict=True), strict=True)
    ]


def _mean(values: Sequence[Any]) -> float | None:
    return None if None in values else float(np.mean(values))
