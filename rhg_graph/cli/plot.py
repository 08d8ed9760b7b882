"""`plot`."""

from typing import Annotated, Literal

from typer import Option

from rhg_graph.cli.options import Json, Name, OutputFile, opened
from rhg_graph.cli.output import print_json, print_line

What = Annotated[
    Literal["assignments", "poincare"] | None,
    Option(help="The points of `match`, or of `fit`. Default: the first that exists."),
]
Words = Annotated[
    list[str] | None,
    Option("--word", metavar="WORD", help="Highlight it and its neighbours. May be repeated."),
]
Projection = Annotated[
    Literal["native", "poincare"],
    Option(help="native keeps distances from the centre; poincare keeps angles."),
]


def plot(
    name: Name,
    output: OutputFile,
    what: What = None,
    words: Words = None,
    projection: Projection = "native",
    labels: Annotated[int, Option(help="Name at most this many other words.")] = 240,
    neighbours: Annotated[int, Option(help="Strongest neighbours shown for a word.")] = 12,
    as_json: Json = False,
) -> None:
    """Draw the disc as .png, .svg, or an interactive .html page.

    Example: rhg-graph plot sample --output disc.html
    """
    from rhg_graph.workflows.plot import plot_stored

    with opened(name) as graph:
        result = plot_stored(
            graph,
            output,
            what=what,
            words=words or (),
            projection=projection,
            labels=labels,
            neighbours=neighbours,
        )
    if as_json:
        print_json(result)
    else:
        print_line(f"Drew {result['words']:,} words in {output}.")
