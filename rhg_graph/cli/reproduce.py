"""`reproduce`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.load_options import Corpus, Sources
from rhg_graph.cli.options import Output
from rhg_graph.cli.output import print_line, print_rows, print_table


def reproduce(
    sources: Sources,
    *,
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the report.")
    ],
    pairs: Annotated[
        list[str] | None,
        Option(
            metavar="FILE|SET",
            help="Word pairs with ratings, to score besides WS353, its two parts and SimLex999: "
            "a file, a published set such as MEN, or `all`. May be repeated.",
        ),
    ] = None,
    power: Annotated[
        float, Option(help="The power of the singular values in the rows made from PMI.")
    ] = 0.5,
    corpus: Corpus,
    output: Output,
) -> None:
    """Repeat the thesis's tables and figures, with controls. Needs no database.

    Example: rhg-graph reproduce sample --output report
    """
    from rhg_graph.workflows.reproduce.run import reproduce as run

    report = run(sources, folder, options=corpus, pairs=pairs or (), power=power)
    if output != "table":
        print_rows(report.results, output)
        return
    by_method: dict[str, list[dict[str, Any]]] = {}
    for row in report.results:
        by_method.setdefault(row["method"], []).append(row)
    first = next(iter(by_method.values()))
    print_line(f"Spearman on {first[0]['corpus']}; ± is the standard deviation over seeds.")
    print_table(
        ["method", *(row["pairs"] for row in first)],
        [
            ["pairs used", *(f"{row['used']:,} of {row['total']:,}" for row in first)],
            *([method, *map(_cell, rows)] for method, rows in by_method.items()),
        ],
    )
    print_line()
    print_table(["verdict", "claim"], report.verdicts, text_columns=2)
    print_line()
    print_line(f"The evidence, intervals and figures are in {report.page}")


def _cell(row: dict[str, Any]) -> str:
    if row["spearman"] is None:
        return "omitted" if row["omitted"] else "-"
    spread = " " * 8 if row["spread"] is None else f" ± {row['spread']:.3f}"
    return f"{row['spearman']:z.3f}{spread}"
