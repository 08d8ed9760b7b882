"""`stats`: measure a stored graph, and draw the result if asked."""

from pathlib import Path
from typing import Any

from rhg_graph.files.writing import check_extension
from rhg_graph.limits import check_seed
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import read_model
from rhg_graph.store.statistics import measure


def stats(
    graph: StoredGraph, *, exact: bool, seed: int, plot: Path | None = None
) -> dict[str, dict[str, Any]]:
    if plot:
        from rhg_graph.report.style import FIGURE_EXTENSIONS

        check_extension(plot, FIGURE_EXTENSIONS, "a figure")
    graph.warn_if_edited("load")
    measured = measure(graph, exact=exact, seed=check_seed(seed))
    if plot:
        from rhg_graph.report.statistics_figure import draw_statistics

        draw_statistics(measured, None if graph.is_hierarchy else read_model(graph), plot)
    return measured
