"""`similar`, `analogy` and `show`."""

from typing import Annotated, Literal

from typer import Argument, Option

from rhg_graph.cli.options import Name, Output, opened
from rhg_graph.cli.output import cell, print_json, print_line, print_rows

Word = Annotated[str, Argument(metavar="WORD")]
Top = Annotated[int, Option(help="How many words to list.")]


def similar(
    name: Name,
    word: Word,
    *,
    top: Top = 10,
    metric: Annotated[
        Literal["cosine", "hyperbolic", "poincare"] | None,
        Option(
            help="The cosine of vectors (default), or the distance between matched points "
            "(hyperbolic) or between fitted coordinates (poincare)."
        ),
    ] = None,
    output: Output,
) -> None:
    """List the words nearest to a word.

    Example: rhg-graph similar sample king --top 5
    """
    from rhg_graph.workflows.words import similar

    with opened(name) as graph:
        rows = similar(graph, word, top=top, metric=metric)
    by_distance = output == "table" and rows and "distance" in rows[0]
    print_rows(rows, output, ["word", "distance"] if by_distance else None)


def analogy(
    name: Name,
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    c: Annotated[str, Argument(metavar="C")],
    *,
    top: Top = 10,
    output: Output,
) -> None:
    """A is to B as C is to what?

    Example: rhg-graph analogy sample man king woman
    """
    from rhg_graph.workflows.words import analogy

    with opened(name) as graph:
        print_rows(analogy(graph, a, b, c, top=top), output)


def show(name: Name, word: Word, *, top: Top = 10, output: Output) -> None:
    """Describe one word, its point and its neighbours.

    With --csv, only the neighbours are printed.

    Example: rhg-graph show sample king
    """
    from rhg_graph.workflows.words import show

    with opened(name) as graph:
        found = show(graph, word, top=top)
    if output == "json":
        print_json(found)
        return
    if output == "table":
        for key, value in found.items():
            if key == "point" and value:
                value = ", ".join(f"{part} {cell(figure)}" for part, figure in value.items())
            if key != "neighbours" and value is not None:
                print_line(f"{key:11} {cell(value)}")
        print_line()
    columns = ["word", "relation"] if graph.is_hierarchy else ["word", "pmi", "count"]
    print_rows(found["neighbours"], output, columns)
