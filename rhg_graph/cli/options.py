"""Arguments and flags that mean the same on every command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rhg_graph.api.options import PLACED_BY, PRESETS
from rhg_graph.cli.flags import Choices, Group
from rhg_graph.cli.output import Format
from rhg_graph.corpus.samples import GRAPHS, TEXTS
from rhg_graph.errors import InputError

if TYPE_CHECKING:
    from rhg_graph.api.database import Database
    from rhg_graph.store.catalogue import StoredGraph

Name = Annotated[str, typer.Argument(metavar="NAME", help="A stored graph.")]
SOURCES = typer.Argument(
    metavar="SOURCE...",
    help="Text, documents, folders, a graph, an ontology, or - for standard input. Built in: "
    f"{', '.join(TEXTS | GRAPHS)}.",
)
Sources = Annotated[list[str], SOURCES]
NewName = Annotated[str | None, typer.Option(help="Default: the source's stem.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ATTRIBUTE=VALUE", help="Consider only such nodes as answers. May be repeated."
    ),
]
Seed = Annotated[int, typer.Option(help="The seed of every random choice.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a graph of that name.")]
DiscardAnnotations = Annotated[
    bool,
    typer.Option(
        "--discard-annotations",
        help="Go ahead even if that deletes relationships, labels or properties that you added.",
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(
        help="The best settings for that purpose. They are printed, and flags override them."
    ),
    Choices(PRESETS),
]
Placed = Annotated[
    str | None,
    typer.Option(help="The points of `match`, or of `fit`. Default: whichever ran last."),
    Choices(PLACED_BY),
]
Encoding = Annotated[str, typer.Option(help="The encoding of text files.")]
OutputFile = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Its extension sets the format.")
]
Pairs = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|SET",
        help="Word pairs with ratings: a file, a published set such as MEN, or `all`. "
        "May be repeated. Default: WS353.",
    ),
]


def _format(
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")] = False,
) -> Format:
    if as_json and as_csv:
        raise InputError("Choose --json or --csv, not both.")
    return "json" if as_json else "csv" if as_csv else "table"


Output = Annotated[Format, Group(_format)]


def connect() -> "Database":
    from rhg_graph.api.database import Database

    return Database()


@contextmanager
def stored(name: str) -> Iterator["StoredGraph"]:
    from rhg_graph.store.migrations import open_graph

    with connect() as database:
        yield open_graph(database.connection, name)
