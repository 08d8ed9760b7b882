"""`query`."""

from typing import Annotated

import typer

from rhg_graph.cli.options import Output, connect
from rhg_graph.cli.output import print_rows
from rhg_graph.cli.terminal import say


def query(
    text: Annotated[str, typer.Argument(metavar="CYPHER", help="The query.")],
    *,
    write: Annotated[bool, typer.Option("--write", help="Let the query change data.")] = False,
    output: Output,
) -> None:
    """Run Cypher, read-only unless asked.

    Example: rhg-graph query "MATCH (w:Word) RETURN w.word ORDER BY w.degree DESC LIMIT 5"
    """
    from rhg_graph.store.user_queries import run_query

    with connect() as connection:
        columns, rows, changes = run_query(connection, text, {}, write=write)
    print_rows(rows, output, columns)
    if changes:
        say(", ".join(f"{key.replace('_', ' ')}: {count:,}" for key, count in changes.items()))
    elif not rows and output == "table":
        say("No rows.")
