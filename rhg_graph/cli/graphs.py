"""`load`, `list` and `drop`."""

import sys
from typing import Annotated, Any

import typer

from rhg_graph.cli.load_options import Request
from rhg_graph.cli.options import Json, Name, Output, connect
from rhg_graph.cli.output import print_json, print_line, print_rows, print_table
from rhg_graph.errors import InputError


def load(request: Request, as_json: Json = False) -> None:
    """Build and store a word graph and a random hyperbolic graph.

    Example: rhg-graph load text8
    """
    from rhg_graph.workflows.catalogue import describe
    from rhg_graph.workflows.load import load

    with connect() as connection:
        graph = load(connection, request)
        result = describe(graph)
    if as_json:
        print_json(result)
    else:
        print_load(result)
        following = graph.command("fit" if graph.is_hierarchy else "match")
        print_line(f"Next: {graph.command('stats')} or {following}.")


def print_load(graph: dict[str, Any]) -> None:
    kind = "IS_A" if graph["directed"] else "BPMI"
    print_line(
        f"Loaded {graph['name']!r}: {graph['words']:,} words, {graph['word_edges']:,} {kind} edges."
    )
    if "tokens" in graph:
        print_line(
            f"  Text: {graph['tokens']:,} tokens of {graph['types']:,} types; "
            f"minimum count {graph['min_count']:,}, window {graph['window']}."
        )
    if not graph["directed"]:
        print_line(
            f"  Disc: {graph['points']:,} points, {graph['point_edges']:,} NEAR edges; "
            f"R {graph['radius']:.4g}, alpha {graph['alpha']:.3g}, zeta {graph['zeta']:.3g}, "
            f"temperature {graph['temperature']:.3g}, seed {graph['seed']}."
        )


def list_graphs(output: Output) -> None:
    """List the stored graphs, and the steps each has been through.

    Example: rhg-graph list --json
    """
    from rhg_graph.store import catalogue
    from rhg_graph.workflows.catalogue import describe

    with connect() as connection:
        graphs = [describe(graph) for graph in catalogue.list_graphs(connection)]
    if output != "table":
        print_rows(graphs, output)
    elif graphs:
        headings = ["name", "steps", "words", "word edges", "points", "point edges"]
        rows = [[g["name"], _steps(g), *(g[key] for key in catalogue.SIZES)] for g in graphs]
        print_table(headings, rows, text_columns=2)
    else:
        print_line("No graphs yet. Try `rhg-graph load sample`.")


def _steps(graph: dict[str, Any]) -> str:
    if graph["words"] is None:
        return f"format {graph['format']}: needs a newer rhg-graph"
    done = [
        f"{s} ({graph[f'{s}_method']})" for s in ("match", "embed", "fit") if f"{s}_id" in graph
    ]
    return ", ".join(["load", *done])


def drop(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a graph, with its assignment and vectors.

    Example: rhg-graph drop sample --yes
    """
    from rhg_graph.store.catalogue import open_graph
    from rhg_graph.workflows.catalogue import drop

    with connect() as connection:
        if not yes:
            words = open_graph(connection, name).sizes()["words"]
            print(
                f"Drop {name!r} and its {words:,} words? [y/N] ",
                end="",
                file=sys.stderr,
                flush=True,
            )
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was dropped. Answer y, or add --yes.")
        drop(connection, name)
    if as_json:
        print_json({"dropped": name})
    else:
        print_line(f"Dropped {name!r}.")
