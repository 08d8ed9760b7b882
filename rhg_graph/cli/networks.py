"""`predict` and `geometry`, and the printing of a map's measures."""

from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.flags import flags_of
from rhg_graph.cli.options import Name, Output, Seed, Where, stored
from rhg_graph.cli.output import print_json, print_line, print_rows, print_table, three_places
from rhg_graph.io.formats import ReadOptions

_TITLES = {
    "log_loss": "log-loss",
    "temperature": "T",
    "greedy_success": "greedy success",
    "clustering": "mean clustering",
    "combined": "predict",
    "map": "the map alone",
    "resource_allocation": "resource allocation",
    "degree_product": "degree product",
}


def predict(
    name: Name,
    *,
    word: Annotated[str | None, Option(help="The node or term to list them for.")] = None,
    top: Annotated[int, Option(help="How many links to list.")] = 10,
    pairs: Annotated[
        str | None, Option(metavar="FILE", help="Score these instead: two nodes on each row.")
    ] = None,
    where: Where = None,
    reading: Annotated[ReadOptions, flags_of(ReadOptions)],
    output: Output,
) -> None:
    """List a network's likeliest missing links, or a term's likely parents.

    Example: rhg-graph predict airports --word LHR --top 5
    """
    from rhg_graph.api.predict import COLUMNS, predict_stored

    with stored(name) as graph:
        rows = predict_stored(graph, word=word, top=top, pairs=pairs, where=where, reading=reading)
    columns = list(rows[0]) if rows else COLUMNS
    if output == "table" and word is not None and "source_label" in columns:
        columns = ["target", "target_label", "probability"]
    print_rows(rows, output, columns)
    if output == "table" and not rows:
        print_line("No link is missing.")


def geometry(
    name: Name,
    *,
    copies: Annotated[
        int | None, Option(help="Rewired copies to map. Default: from 4 to 20, by size.")
    ] = None,
    seed: Seed = 0,
    output: Output,
) -> None:
    """Test whether a network has more structure than its degrees explain.

    With --csv, only the evidence is printed.

    Example: rhg-graph geometry airports
    """
    from rhg_graph.api.geometry import geometry_stored

    with stored(name) as graph:
        found = geometry_stored(graph, copies=copies, seed=seed)
    if output == "json":
        print_json(found)
    elif output == "csv":
        print_rows(found["evidence"], output)
    else:
        _print_geometry(found)


def print_measures(row: dict[str, Any]) -> None:
    keys = ("greedy_success", "stretch", "log_loss", "radius", "temperature")
    print_table(
        ["greedy success", "stretch", "log-loss", "R", "T"],
        [[three_places(row[key]) for key in keys]],
        text_columns=0,
    )
    if row["routes_sampled"]:
        print_line(f"Routing: estimated from a random sample of {row['routes']:,} pairs.")
    if row["log_loss_sampled"]:
        print_line("Log-loss: estimated from every edge and a sample of the non-edges.")


def print_prediction(scores: dict[str, Any]) -> None:
    print_table(
        ["held-out edges, ranked by", "AUC", "average precision"],
        [
            [_TITLES[key], f"{row['auc']:.3f}", f"{row['average_precision']:.4f}"]
            for key, row in scores["scores"].items()
        ],
    )
    among = "a weighted sample of the" if scores["sampled"] else "all"
    print_line(f"{scores['links']:,} edges, against {among} {scores['non_edges']:,} non-edges.")


def _print_geometry(found: dict[str, Any]) -> None:
    verdict = "has" if found["geometric"] else "is not shown to have"
    side = "below" if found["gain"] >= 0 else "above"
    print_line(f"{found['name']!r} {verdict} more structure than its degrees explain.")
    print_line(
        f"Its map's log-loss is {abs(found['gain']):.1%} {side} that of rewired copies, "
        f"p = {found['p_value']:.2g}."
    )
    print_table(
        ["", "network", f"{found['copies']:,} copies", "s.d."],
        [
            [_TITLES[row["measure"]]]
            + [three_places(row[key]) for key in ("network", "rewired", "spread")]
            for row in found["evidence"]
        ],
    )
