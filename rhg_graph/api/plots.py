"""`plot`: the disc of matched words or of fitted coordinates, from memory or from the store."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from rhg_graph.api.fit import Fit, fitted_points
from rhg_graph.api.results import in_memory
from rhg_graph.api.signatures import takes
from rhg_graph.api.stored_topics import placing_step, stored_sectors
from rhg_graph.api.topics import angles_of, topics_of
from rhg_graph.core import progress
from rhg_graph.core.names import Lookup
from rhg_graph.core.source_marks import marks_in, sparing
from rhg_graph.core.spelling import argument
from rhg_graph.core.topics import Topic
from rhg_graph.errors import InputError
from rhg_graph.io.writing import check_extension
from rhg_graph.matching.dealing import Matching, assignment_of
from rhg_graph.matching.options import CUSTOM
from rhg_graph.plotting.disc_figure import disc_figure, draw_disc
from rhg_graph.plotting.disc_map import DiscMap, View, fitted_map, matched_map
from rhg_graph.plotting.disc_page import write_page
from rhg_graph.plotting.options import PlotOptions
from rhg_graph.plotting.style import FIGURE_EXTENSIONS
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import (
    lookup_in,
    read_assignment,
    read_disc,
    read_fitted_points,
    read_graph,
    read_word_graph,
    read_words,
)


@takes(PlotOptions)
def plot(
    result: Matching | Fit,
    output: str | Path | None = None,
    *,
    words: str | Sequence[str] = (),
    title: str = "",
    **options: Any,
) -> Figure | None:
    """Draw the disc in a file or, without one, return it as a matplotlib Figure.

    Args:
        result: What `match` returns, or a hyperbolic Fit. More than two dimensions are projected.
        output: A .png or .svg file, or .html for an interactive page.
        words: Words to highlight, with their neighbours.
        title: The picture's title.
    """
    chosen, result = PlotOptions(**options), in_memory(result)
    _check_output(output)
    if isinstance(result, Matching):
        method, zeta = result.settings.get("method", CUSTOM), result.disc.model.zeta
        disc = matched_map(title, result.words, assignment_of(result), method, zeta)
    elif isinstance(result, Fit) and result.graph is not None:
        disc = fitted_map(title, result.graph, fitted_points(result), result.settings["method"])
    else:
        raise InputError(f"Plot what `match` or `fit` returns, not a {type(result).__name__}.")
    with sparing(marks_in(disc.graph.settings)):
        return _draw(_with_topics(disc, chosen, []), output, words, chosen)


def plot_stored(
    graph: StoredGraph,
    output: str | Path | None,
    what: str | None,
    words: str | Sequence[str],
    options: PlotOptions,
) -> Figure | dict[str, Any]:
    _check_output(output)
    step = placing_step(graph, what)
    what = "assignments" if step == "match" else "poincare"
    # Before the edges are read, so that a misspelt word is refused at once.
    if words:
        _positions(words, lookup_in(graph, read_words(graph)))
    with graph.reading(step):
        disc = _matched(graph, options) if step == "match" else _fitted(graph)
    disc = _with_topics(
        disc, options, [] if options.topics is False else stored_sectors(graph, step)
    )
    written = {"name": graph.name, "output": str(output), "what": what, "words": len(disc.words)}
    return _draw(disc, output, words, options) or written


def _with_topics(disc: DiscMap, options: PlotOptions, stored: list[Topic]) -> DiscMap:
    """Stored sectors keep their names, which a user may have edited."""
    if not (stored or options.topics):
        return disc
    starts = [each.start for each in stored] or None
    found = topics_of(disc.graph, angles_of(disc.points), starts=starts)
    named = [replace(new, name=old.name) for new, old in zip(found, stored or found, strict=True)]
    return replace(disc, topics=named)


def _check_output(output: str | Path | None) -> None:
    if output is not None:
        check_extension(output, (".html", *FIGURE_EXTENSIONS), "a plot")


def _draw(
    disc: DiscMap, output: str | Path | None, words: str | Sequence[str], options: PlotOptions
) -> Figure | None:
    view = View(
        **vars(options),
        highlighted=_positions(words, Lookup(disc.words, lambda: disc.graph.labels)),
    )
    with progress.stage("Drawing the disc"):
        if output is None:
            return disc_figure(disc, view)
        (write_page if Path(output).suffix.lower() == ".html" else draw_disc)(disc, view, output)
    return None


def _positions(words: str | Sequence[str], lookup: Lookup) -> tuple[int, ...]:
    asked = [words] if isinstance(words, str) else words
    return tuple(dict.fromkeys(map(lookup.require, asked)))


def _matched(graph: StoredGraph, options: PlotOptions) -> DiscMap:
    graph.require("match")
    graph.warn_if_edited("match")
    with progress.stage("Reading the words and their points"):
        # Topics weigh an edge by its count.
        words = read_word_graph(graph, with_pair_counts=options.topics or graph.has("topics"))
        disc = read_disc(graph, with_edges=False)
        assignment = read_assignment(graph, words.words, disc)
    method = graph.setting("match_method")
    return matched_map(graph.name, words, assignment, method, disc.graph.model.zeta)


def _fitted(graph: StoredGraph) -> DiscMap:
    if not graph.has("fit"):
        fit = graph.command("fit", **{"dim": 2} if graph.is_hierarchy else {"method": "likelihood"})
        raise InputError(f"{graph.name!r} has no fitted coordinates. First run {fit}.")
    with progress.stage("Reading the nodes and their coordinates"):
        (words, points), edges = read_fitted_points(graph), read_graph(graph)
    if words != edges.words:
        raise InputError(
            f"A node of {graph.name!r} has no point in the disc. Run {graph.rerun('fit')}."
        )
    if points.space_dim > 2:
        progress.note(f"This is a projection. For a true map, fit with {argument('dim', 2)}.")
    return fitted_map(graph.name, edges, points, graph.setting("fit_method"))
