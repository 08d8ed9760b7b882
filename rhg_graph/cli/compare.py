"""`compare`."""

from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.options import Encoding, Name, Output, Pairs, opened
from rhg_graph.cli.output import print_line, print_rows, print_table, three_places
from rhg_graph.cli.steps import Dim


def compare(
    name: Name,
    *,
    method: Annotated[
        list[str] | None, Option(help="A method of `match`. May be repeated. Default: all.")
    ] = None,
    seeds: Annotated[int, Option(help="Runs of each matcher to average.")] = 3,
    dim: Dim = None,
    pairs: Pairs = None,
    encoding: Encoding = "utf-8",
    output: Output,
) -> None:
    """Try the matchers side by side, changing nothing.

    Example: rhg-graph compare sample --method align --method random
    """
    from rhg_graph.evaluation.sets import resolve_pairs
    from rhg_graph.workflows.compare import compare

    sets = resolve_pairs(pairs or (), encoding=encoding)
    with opened(name) as graph:
        rows = compare(graph, method or (), sets, seeds=seeds, dim=dim)
    if output != "table":
        print_rows(rows, output)
        return
    headings = ["method", "||A − PBPᵀ||²", "shared edges", "degree Spearman", "seconds"]
    by_method = [rows[start : start + len(sets)] for start in range(0, len(rows), len(sets))]
    chance = [round(rows[0][f"chance_{key}"]) for key in ("squared_error", "shared_edges")]
    print_table(
        headings + [pair_set.name for pair_set in sets],
        [*map(_cells, by_method), ["(chance)", *chance, 0, *[None] * (1 + len(sets))]],
    )
    print_line("Scores are Spearman's: the mean ± s.d. over the matcher's seeds, on this one disc.")


def _cells(rows: list[dict[str, Any]]) -> list[Any]:
    first = rows[0]
    return [
        first["method"],
        round(first["squared_error"]),
        round(first["shared_edges"]),
        three_places(first["degree_correlation"]),
        f"{first['seconds']:.1f}",
        *(
            three_places(row["spearman"])
            + ("" if row["spread"] is None else f" ± {row['spread']:.3f}")
            for row in rows
        ),
    ]
