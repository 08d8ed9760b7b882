"""`stats`: degree and clustering, measured in Cypher."""

from pathlib import Path
from typing import Any

from rhg_graph.core import limits, progress
from rhg_graph.io.writing import check_extension
from rhg_graph.store import statistics
from rhg_graph.store.catalogue import StoredGraph, sparing_sources
from rhg_graph.store.reads import read_model


def stats_stored(
    graph: StoredGraph, *, exact: bool, seed: int, plot: str | Path | None = None
) -> dict[str, dict[str, Any]]:
    if plot:
        from rhg_graph.plotting.statistics_figure import draw_statistics
        from rhg_graph.plotting.style import FIGURE_EXTENSIONS

        with sparing_sources(graph):
            check_extension(plot, FIGURE_EXTENSIONS, "a figure")
            measured = stats_stored(graph, exact=exact, seed=seed)
            model = read_model(graph) if graph.has_disc else None
            draw_statistics(measured, graph.kind, model, plot)
        return measured
    graph.warn_if_edited("load")
    if graph.keeps_direction:
        progress.note(
            "These figures ignore direction: a pair that is joined both ways is one edge."
        )
    return statistics.measure(graph, exact=exact, seed=limits.check_seed(seed))
