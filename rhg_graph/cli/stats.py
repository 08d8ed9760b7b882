"""`stats`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rhg_graph.cli.options import Name, Output, Seed, stored
from rhg_graph.cli.output import print_json, print_line, print_rows, print_table
from rhg_graph.core.kinds import Kind

Exact = Annotated[
    bool, typer.Option("--exact", help="Count every triangle, instead of sampling wedges.")
]

_FIGURES = {
    "nodes": ",",
    "edges": ",",
    "mean_degree": ",.2f",
    "min_degree": ",",
    "median_degree": ",.1f",
    "max_degree": ",",
    "degree_deviation": ",.2f",
    "mean_clustering": ".4f",
    "transitivity": ".4f",
    "triangles": ",",
}


def stats(
    name: Name,
    *,
    exact: Exact = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw them, as .png or .svg.")
    ] = None,
    seed: Seed = 0,
    output: Output,
) -> None:
    """Measure degree and clustering of a graph and of its random points, in Cypher.

    Example: rhg-graph stats sample --exact
    """
    from rhg_graph.api.stats import stats_stored

    with stored(name) as graph:
        measured = stats_stored(graph, exact=exact, seed=seed, plot=plot)
    if output == "json":
        print_json(measured)
    elif output == "csv":
        rows = [{"graph": key, **figures} for key, figures in measured.items()]
        print_rows(rows, output, [key for key in rows[0] if not key.startswith("by_degree")])
    else:
        print_summary(measured, graph.kind)
        print_line()
        _print_by_degree(measured, graph.kind)


def print_summary(measured: dict[str, dict[str, Any]], kind: Kind) -> None:
    layers = measured.values()
    rows = [
        [key.replace("_", " "), *(_figure(layer, key, spec) for layer in layers)]
        for key, spec in _FIGURES.items()
        if any(layer.get(key) is not None for layer in layers)
    ]
    print_table(["", *(_title(key, kind) for key in measured)], rows)
    if any(layer.get("mean_clustering_error") for layer in layers):
        print_line("± is the error bound of sampling wedges, at 99% confidence. --exact has none.")


def _print_by_degree(measured: dict[str, dict[str, Any]], kind: Kind) -> None:
    tables = [{row["degree"]: row for row in layer["by_degree_bin"]} for layer in measured.values()]
    rows = []
    for low in sorted(set().union(*tables)):
        row = [f"{low:,}–{2 * low - 1:,}" if low > 1 else str(low)]
        for table in tables:
            found = table.get(low, {})
            row += [f"{found.get('nodes', 0):,}", _figure(found, "clustering", ".3f")]
        rows.append(row)
    headings = [title for key in measured for title in (_title(key, kind), "clustering")]
    print_table(["degree", *headings], rows)


def _title(layer: str, kind: Kind) -> str:
    return "points (RHG)" if layer == "rhg" else f"{kind.node}s"


def _figure(figures: dict[str, Any], key: str, spec: str) -> str:
    if figures.get(key) is None:
        return "-"
    error = figures.get(f"{key}_error")
    return f"{figures[key]:{spec}}" + (f" ± {error:{spec}}" if error else "")
