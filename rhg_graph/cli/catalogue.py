"""Which graphs are stored, and moving them and their results in and out."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rhg_graph.api.options import EXPORTS, WRITTEN_BACK
from rhg_graph.cli.flags import Choices
from rhg_graph.cli.options import (
    DiscardAnnotations,
    Json,
    Name,
    Output,
    OutputFile,
    Replace,
    Where,
    connect,
    stored,
)
from rhg_graph.cli.output import print_json, print_line, print_rows, print_table, traits_of
from rhg_graph.core.kinds import KINDS, NETWORK
from rhg_graph.errors import InputError


def list_graphs(output: Output) -> None:
    """List the stored graphs, and the steps each has been through.

    Example: rhg-graph list --json
    """
    from rhg_graph.store.catalogue import list_graphs

    with connect() as database:
        graphs = [graph.describe() for graph in list_graphs(database.connection)]
    if output != "table":
        print_rows(graphs, output)
    elif graphs:
        sizes = "words", "word_edges", "points", "point_edges"
        rows = [[g["name"], _kind(g), _steps(g), *(g[key] for key in sizes)] for g in graphs]
        headings = ["name", "kind", "steps", "nodes", "edges", "points", "point edges"]
        print_table(headings, rows, text_columns=3)
    else:
        print_line("No graphs yet. Try `rhg-graph load sample`.")


def drop(
    name: Name,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    discard_annotations: DiscardAnnotations = False,
    as_json: Json = False,
) -> None:
    """Delete a graph, with its assignment and vectors.

    Example: rhg-graph drop sample --yes
    """
    with connect() as database:
        if not yes:
            nodes = _nodes(database.describe(name))
            print(f"Drop {name!r} and its {nodes}? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was dropped. Answer y, or add --yes.")
        database.drop(name, discard_annotations=discard_annotations)
    _report(f"Dropped {name!r}.", {"dropped": name}, as_json)


def backup(
    name: Name,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: NAME.rhg, if unused.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a graph, whole, to one file.

    Example: rhg-graph backup sample --output sample.rhg
    """
    if output is None:
        output = Path(f"{_file_stem(name)}.rhg")
        if output.exists():
            raise InputError(f"{output} exists. To overwrite it, name it with --output.")
    with connect() as database:
        database.backup(name, output)
    _report(f"Saved {name!r} to {output}.", {"name": name, "output": output}, as_json)


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="Written by `backup`.")],
    name: Annotated[str | None, Option(help="Default: the name it was saved under.")] = None,
    replace: Replace = False,
    discard_annotations: DiscardAnnotations = False,
    as_json: Json = False,
) -> None:
    """Load a graph from a backup, on any server.

    Example: rhg-graph restore sample.rhg --name sample-copy
    """
    with connect() as database:
        result = database.restore(
            file, name=name, replace=replace, discard_annotations=discard_annotations
        )
    _report(f"Restored {result['name']!r}: {_nodes(result)}.", result, as_json)


def export(
    name: Name,
    output: OutputFile,
    what: Annotated[str, Option(help="What to write."), Choices(EXPORTS)] = "vectors",
    as_json: Json = False,
) -> None:
    """Write vectors, points, topics or a graph to a file.

    Vectors go to .vec or .txt (word2vec text), .bin, .npy or .npz, and graphs to .graphml.
    Anything goes to .csv, .tsv or .parquet.

    Example: rhg-graph export sample --output sample.vec
    """
    from rhg_graph.api.export import export_stored

    with stored(name) as graph:
        rows = export_stored(graph, what, output)
    size = f"{rows:,} edges" if what in ("bpmi", "rhg", "hierarchy") else graph.kind.nodes(rows)
    result = {"name": name, "what": what, "output": output, "rows": rows}
    _report(f"Wrote {what} ({size}) to {output}.", result, as_json)


def write_back(
    name: Name,
    *,
    what: Annotated[
        str | None,
        Option(help="Default: the vectors, or else the map."),
        Choices(WRITTEN_BACK),
    ] = None,
    property: Annotated[str | None, Option(metavar="NAME", help="The property to set.")] = None,
    neighbours: Annotated[
        int | None,
        Option("--neighbours", "--neighbors", metavar="K", help="Link each node to its K nearest."),
    ] = None,
    relationship: Annotated[
        str | None, Option(metavar="TYPE", help="The type of those links.")
    ] = None,
    where: Where = None,
    replace: Annotated[
        bool, Option("--replace", help="Overwrite other values, or links written before.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write results onto your own nodes, which `load --cypher` copied.

    Example: rhg-graph write-back people --what tangent --property position
    """
    from rhg_graph.api.write_back import write_back

    with stored(name) as graph:
        done = write_back(graph, what, property, neighbours, relationship, where, replace)
    written = (
        f"{neighbours:,} {relationship} links" if neighbours else f"{done['what']} as {property}"
    )
    rest = f"Already up to date: {done['unchanged']:,}. Gone: {len(done['gone']):,}."
    _report(f"Wrote {written} on {done['written']:,} nodes. {rest}", done, as_json)


def _report(sentence: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print_line(sentence)


def _nodes(graph: dict[str, Any]) -> str:
    return KINDS.get(str(graph["kind"]), NETWORK).nodes(graph["words"])


def _kind(graph: dict[str, Any]) -> str | None:
    return ", ".join([graph["kind"], *traits_of(graph)]) if "kind" in graph else None


def _steps(graph: dict[str, Any]) -> str:
    if graph["words"] is None:
        return f"format {graph['format']}: needs a newer rhg-graph"
    done = [
        f"{s} ({graph.get(f'{s}_method', 'unknown')})"
        for s in ("match", "embed", "fit")
        if f"{s}_id" in graph
    ]
    return ", ".join(["load", *done, *["topics"] * ("topics_id" in graph)])


def _file_stem(name: str) -> str:
    """A graph's name, made safe to use as a file's in the current folder."""
    return re.sub(r"[^\w.-]+", "_", name).strip(".-")[:60] or "graph"
