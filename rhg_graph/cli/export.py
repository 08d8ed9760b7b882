"""`export`."""

from rhg_graph.cli.options import Json, Name, OutputFile, opened
from rhg_graph.cli.output import print_json, print_line


def export(name: Name, output: OutputFile, as_json: Json = False) -> None:
    """Write the vectors to a file.

    Example: rhg-graph export sample --output sample.vec
    """
    from rhg_graph.store.reading import read_vectors
    from rhg_graph.vectors.files import write_vectors

    with opened(name) as graph:
        vectors = read_vectors(graph)
    write_vectors(vectors, output)
    if as_json:
        print_json({"output": str(output), "rows": len(vectors.words)})
    else:
        print_line(f"Wrote {len(vectors.words):,} vectors to {output}.")
