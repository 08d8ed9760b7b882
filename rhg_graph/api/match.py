"""`match`: each node is dealt a point of a random graph."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from rhg_graph.api.signatures import takes
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import WordGraph, check_kind
from rhg_graph.core.source_marks import marks_of
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions, check_discs_in_space
from rhg_graph.maps.map import Map, angles_of, check_map, word_graph_of
from rhg_graph.maps.matching import Matching, match_words
from rhg_graph.matching.options import CUSTOM, MatchOptions
from rhg_graph.matching.other_map import OtherMap
from rhg_graph.sectors import find_cuts
from rhg_graph.store.catalogue import StoredGraph, remember_sources
from rhg_graph.store.connection import Connection
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.reads import StoredDisc, read_disc, read_points, read_sectors, read_word_graph
from rhg_graph.store.results import store_assignment


@takes(MatchOptions)
def match(
    words: WordGraph | Map, disc: HyperbolicGraph | None = None, *, seed: int = 0, **options: Any
) -> Matching:
    """Give each word its own point of a random hyperbolic graph.

    `method` may be your own function of `words`, `disc` and a NumPy random generator, which
    returns a point's number for each word. `guide` may be KeyedVectors, a DataFrame, a dictionary,
    a file's path, or a matrix with a row for each word. `like` is another map.

    Args:
        words: The word graph or network, or a map of one.
        disc: The points. By default they are drawn from `seed`, as many and as dense as `words`.
        seed: The seed of the matcher.
    """
    chosen = MatchOptions(**options)
    words = word_graph_of(words)
    if words.kind.has_vectors:
        raise InputError("Documents and vectors have no random points. Map them with `fit`.")
    disc = disc_for(words, DiscOptions(), seed=seed) if disc is None else disc
    check_kind(disc, HyperbolicGraph)
    return match_words(words, disc, with_other_map(chosen, None), seed=seed)


def match_stored(graph: StoredGraph, options: MatchOptions, seed: int | None) -> Matching:
    graph.require_points()
    graph.require_enough_points()
    seed = limits.check_seed(graph.setting("seed") if seed is None else seed)
    check_discs_in_space(options.discs, graph.space_dim)
    options = with_other_map(options, graph.connection)
    words, disc, sizes = read_both(graph)
    matching = match_words(words, disc.graph, options, seed=seed)
    remember_sources(graph, marks_of(options.guide))
    store_matching(graph, matching, disc, sizes)
    return matching


def store_matching(
    graph: StoredGraph, matching: Matching, disc: StoredDisc, sizes: dict[str, int]
) -> None:
    words, settings = matching.graph.words, matching.settings | matching.overlap | sizes
    with progress.stage("Writing the assignment"):
        outdated = store_assignment(graph, words, disc, matching.assignment, settings)
    if outdated:
        progress.note(f"The old assignment's vectors are gone. Run {graph.command('embed')}.")


def read_both(graph: StoredGraph) -> tuple[WordGraph, StoredDisc, dict[str, int]]:
    """The two graphs, and the sizes that they had."""
    graph.require_points()
    with graph.reading(), progress.stage("Reading both graphs"), ThreadPoolExecutor(1) as pool:
        sizes = graph.warn_if_edited("load")
        disc = pool.submit(read_disc, graph)
        return read_word_graph(graph, with_pair_counts=True), disc.result(), sizes


def with_other_map(options: MatchOptions, connection: Connection | None) -> MatchOptions:
    """The options, with `like` as an OtherMap. It may have been a map, or a stored graph's name."""
    if options.like is None:
        return options
    if not isinstance(options.like, str):
        other = check_map(options.like)
        words, theta = other.graph.words, angles_of(other.places)
        starts = [each.start for each in other.topics]
        if other.graph.edge_count and not starts:
            starts = find_cuts(other.graph, theta, None).tolist()
        return replace(options, like=OtherMap(CUSTOM, dict(zip(words, theta, strict=True)), starts))
    if connection is None:
        named = argument("like", options.like)
        raise InputError(f"{named} names a stored graph, so it needs a database.")
    stored = open_graph(connection, options.like)
    words, points, _ = read_points(stored, step := stored.map_step)
    angles = dict(zip(words, angles_of(points), strict=True))
    starts = [each.start for each in read_sectors(stored, step)]
    like = OtherMap(stored.name, angles, starts, stored.settings[f"{step}_id"])
    return replace(options, like=like)
