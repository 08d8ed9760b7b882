"""`export`."""

from typing import Annotated, Literal

from typer import Option

from rhg_graph.cli.options import Json, Name, OutputFile, opened
from rhg_graph.cli.output import print_json, print_line

What = Literal["vectors", "poincare", "assignments", "bpmi", "rhg", "hierarchy"]


def export(
    name: Name,
    output: OutputFile,
    what: Annotated[What, Option(help="What to write.")] = "vectors",
    as_json: Json = False,
) -> None:
    """Write vectors, assignments or a graph to a file.

    Vectors go to .vec or .txt (word2vec text), .bin, .npy or .npz, and graphs to .graphml.
    Anything goes to .csv, .tsv or .parquet.

    Example: rhg-graph export sample --output sample.vec
    """
    from rhg_graph.workflows.export import export

    with opened(name) as graph:
        rows = export(graph, what, output)
    if as_json:
        print_json({"name": graph.name, "what": what, "output": output, "rows": rows})
    else:
        unit = "words" if what in ("vectors", "poincare", "assignments") else "edges"
        print_line(f"Wrote {what} ({rows:,} {unit}) to {output}.")
