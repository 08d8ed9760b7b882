"""`query`."""

import json
import re
from typing import Annotated, Any

from typer import Argument, Option

from rhg_graph.cli.options import Output, connect
from rhg_graph.cli.output import print_rows
from rhg_graph.cli.terminal import say
from rhg_graph.errors import InputError


def query(
    text: Annotated[
        str | None,
        Argument(metavar="CYPHER", help="Cypher, or a saved query's name. Omit it to list those."),
    ] = None,
    *,
    param: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Sets $KEY. In your own Cypher, VALUE is JSON if it parses as such, else text.",
        ),
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the query change data.")] = False,
    output: Output,
) -> None:
    """Run Cypher, read-only unless asked.

    Example: rhg-graph query neighbours --param graph=sample --param word=king
    """
    from rhg_graph.store.explore import explorations
    from rhg_graph.store.user_queries import run_query

    if text is None:
        saved = [
            {"name": name, "parameters": ", ".join(found.defaults), "summary": found.summary}
            for name, found in explorations().items()
        ]
        print_rows(saved, output)
        return
    given = dict(map(_key_and_value, param or ()))
    parameters: dict[str, Any]
    with connect() as connection:
        # No useful statement is a single word.
        if re.fullmatch(r"[\w-]+", text):
            from rhg_graph.workflows.explore import resolve

            text, parameters = resolve(connection, text, given)
        else:
            parameters = {key: _json_or_text(value) for key, value in given.items()}
        columns, rows, changes = run_query(connection, text, parameters, write=write)
    print_rows(rows, output, columns)
    if changes:
        say(", ".join(f"{key.replace('_', ' ')}: {count:,}" for key, count in changes.items()))
    elif not rows and output == "table":
        say("No rows.")


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise InputError(f"--param takes KEY=VALUE, not {text!r}.")
    return key.strip().removeprefix("$"), value


def _json_or_text(value: str) -> Any:
    """`null`, `NaN` and `Infinity` are words in a corpus, so they stay text."""
    if value in ("null", "NaN", "Infinity", "-Infinity"):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value
