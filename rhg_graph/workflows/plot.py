"""`plot`: draw a stored graph's matched words, or its fitted coordinates."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rhg_graph import progress
from rhg_graph.errors import InputError
from rhg_graph.files.writing import check_extension
from rhg_graph.limits import check_choice, check_integer
from rhg_graph.report.disc_figure import draw_disc
from rhg_graph.report.disc_map import MAX_LABELS, MAX_NEIGHBOURS, PROJECTIONS, DiscMap, View
from rhg_graph.report.disc_page import write_page
from rhg_graph.report.geodesics import polar
from rhg_graph.report.style import FIGURE_EXTENSIONS
from rhg_graph.store import reading
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.vectors.lookup import Lookup

SUBJECTS = ("assignments", "poincare")


def plot_stored(
    graph: StoredGraph,
    output: str | Path,
    *,
    what: str | None = None,
    words: Sequence[str] = (),
    projection: str = View.projection,
    labels: int = View.labels,
    neighbours: int = View.neighbours,
) -> dict[str, Any]:
    """Write the picture, with `words` highlighted, and describe it."""
    extension = check_extension(output, (".html", *FIGURE_EXTENSIONS), "a plot")
    check_choice("The projection", projection, PROJECTIONS)
    check_integer("The number of labels", labels, 0, MAX_LABELS)
    check_integer("The number of neighbours", neighbours, 0, MAX_NEIGHBOURS)
    what = what or _default_subject(graph)
    check_choice("What to plot", what, SUBJECTS)
    # Before the edges are read, so that a misspelt word is refused at once.
    if words:
        _positions(words, reading.read_words(graph))
    with graph.reading("match" if what == "assignments" else "fit"):
        disc = _matched(graph) if what == "assignments" else _fitted(graph)
    highlighted = _positions(words, disc.words)
    view = View(
        projection=projection, labels=labels, neighbours=neighbours, highlighted=highlighted
    )
    with progress.stage("Drawing the disc"):
        (write_page if extension == ".html" else draw_disc)(disc, view, output)
    return {"name": graph.name, "output": str(output), "what": what, "words": len(disc.words)}


def _positions(words: Sequence[str], vocabulary: list[str]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(Lookup(vocabulary).require, words)))


def _default_subject(graph: StoredGraph) -> str:
    fitted = graph.is_hierarchy or (graph.has("fit") and not graph.has("match"))
    return "poincare" if fitted else "assignments"


def _matched(graph: StoredGraph) -> DiscMap:
    graph.require("match")
    graph.warn_if_edited("match")
    with progress.stage("Reading the words and their points"):
        word_graph = reading.read_word_graph(graph)
        points = reading.read_disc(graph, with_edges=False)
        assignment = reading.read_assignment(graph, word_graph.words, points)
    discs = len(assignment.disc_weights)
    which = f", first of {discs:,} discs" if discs > 1 else ""
    return DiscMap(
        title=graph.name,
        description=f"{len(word_graph):,} words matched by {assignment.method}{which}",
        graph=word_graph,
        r=assignment.disc_r[:, 0],
        theta=assignment.disc_theta[:, 0],
        zeta=points.graph.model.zeta,
    )


def _fitted(graph: StoredGraph) -> DiscMap:
    fit = graph.command("fit").removesuffix("`") + " --dim 2`"
    if not graph.has("fit"):
        raise InputError(f"{graph.name!r} has no fitted coordinates. First run {fit}.")
    if (dim := graph.settings["fit_dim"]) > 2:
        raise InputError(
            f"{graph.name!r} was fitted in {dim:,} dimensions, and a disc has 2. First run {fit}."
        )
    with progress.stage("Reading the words and their coordinates"):
        vectors = reading.read_vectors(graph, "fit")
        edges = (reading.read_hierarchy if graph.is_hierarchy else reading.read_word_graph)(graph)
    if vectors.words != edges.words or not (np.hypot.reduce(vectors.matrix, axis=1) < 1).all():
        raise InputError(f"A word of {graph.name!r} has no point in the disc. Run {fit} again.")
    r, theta = polar(np.pad(vectors.matrix, [(0, 0), (0, 2 - dim)]))
    return DiscMap(
        title=graph.name,
        description=f"{len(edges):,} words fitted by {graph.settings['fit_method']}",
        graph=edges,
        r=r,
        theta=theta,
    )
