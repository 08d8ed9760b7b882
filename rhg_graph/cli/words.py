"""`similar`, `analogy` and `show`."""

from typing import Annotated

from typer import Argument, Option

from rhg_graph.api.options import METRICS
from rhg_graph.cli.flags import Choices
from rhg_graph.cli.options import Name, Output, Where, stored
from rhg_graph.cli.output import cell, print_json, print_line, print_rows, titles_of

Word = Annotated[str, Argument(metavar="WORD")]
Top = Annotated[int, Option(help="How many to list.")]


def similar(
    name: Name,
    word: Annotated[str | None, Argument(metavar="[WORD]")] = None,
    *,
    text: Annotated[str | None, Option(help="List the documents nearest to this new text.")] = None,
    top: Top = 10,
    metric: Annotated[
        str | None,
        Option(
            help="The cosine of vectors, or the distance between matched points (hyperbolic) or "
            "fitted ones (poincare). Default: the vectors, or else the map."
        ),
        Choices(METRICS),
    ] = None,
    where: Where = None,
    output: Output,
) -> None:
    """List the words or nodes nearest to one.

    Example: rhg-graph similar sample king --top 5
    """
    from rhg_graph.api.similar import similar_stored

    with stored(name) as graph:
        rows = similar_stored(graph, word, text=text, top=top, metric=metric, where=where)
    by_distance = output == "table" and rows and "distance" in rows[0]
    columns = [key for key in rows[0] if key != "score"] if by_distance else None
    print_rows(rows, output, columns, titles_of(graph.kind))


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
    from rhg_graph.api.similar import analogy_stored

    with stored(name) as graph:
        print_rows(analogy_stored(graph, a, b, c, top=top), output)


def _brief(value: object) -> str:
    """A direction is shown to as many digits as the other figures. A whole number may be a year."""
    if type(value) is int:
        return str(value)
    if isinstance(value, list) and all(isinstance(each, float) for each in value):
        return f"[{', '.join(map(cell, value))}]"
    return cell(value)


def show(name: Name, word: Word, *, top: Top = 10, output: Output) -> None:
    """Describe one word or node, its point and its neighbours.

    With --csv, only the neighbours are printed.

    Example: rhg-graph show sample king
    """
    from rhg_graph.api.show import show_stored

    with stored(name) as graph:
        found = show_stored(graph, word, top=top)
    if output == "json":
        print_json(found)
        return
    columns = ["word", "relation"] if found["directed"] else ["word", "pmi", "count"]
    columns[1:1] = ["direction"] * ("links_out" in found)
    columns[1:1] = ["label"] * any("label" in row for row in found["neighbours"])
    if output == "csv":
        print_rows(found["neighbours"], output, columns)
        return
    titles = titles_of(graph.kind) | {"links_out": "links out", "links_in": "links in"}
    for key, value in found.items():
        if key in ("attributes", "point", "polar") and value:
            value = ", ".join(f"{part} {_brief(figure)}" for part, figure in value.items())
        if key not in ("directed", "neighbours") and value not in (None, {}):
            print_line(f"{titles.get(key, key):11} {cell(value)}")
    print_line()
    filled = [key for key in columns if any(x.get(key) is not None for x in found["neighbours"])]
    print_rows(found["neighbours"], output, filled, titles)
