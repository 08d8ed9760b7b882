"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rhg_graph.cli.options import Json, Name, Replace, connect, file_stem, opened
from rhg_graph.cli.output import print_json, print_line
from rhg_graph.errors import InputError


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
    from rhg_graph.store.backup import backup

    if output is None:
        output = Path(f"{file_stem(name)}.rhg")
        if output.exists():
            raise InputError(f"{output} exists. To overwrite it, name it with --output.")
    with opened(name) as graph:
        backup(graph, output)
    if as_json:
        print_json({"name": name, "output": output})
    else:
        print_line(f"Saved {name!r} to {output}.")


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="Written by `backup`.")],
    name: Annotated[str | None, Option(help="Default: the name it was saved under.")] = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Load a graph from a backup, on any server.

    Example: rhg-graph restore sample.rhg --name sample-copy
    """
    from rhg_graph.store.backup import restore
    from rhg_graph.workflows.catalogue import describe

    with connect() as connection:
        result = describe(restore(connection, file, name=name, replace=replace))
    if as_json:
        print_json(result)
    else:
        print_line(f"Restored {result['name']!r}: {result['words']:,} words.")
