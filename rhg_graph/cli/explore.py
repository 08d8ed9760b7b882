"""`plot`, `browse` and `query`: looking at a stored graph."""

import json
import os
import shlex
import sys
from typing import Annotated, Any

from typer import Argument, Option

from rhg_graph.cli.flags import flags_of
from rhg_graph.cli.options import Json, Name, Output, OutputFile, Placed, connect, stored
from rhg_graph.cli.output import print_json, print_line, print_rows
from rhg_graph.cli.terminal import say
from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.core.kinds import Kind
from rhg_graph.errors import InputError
from rhg_graph.plotting.options import PlotOptions


def plot(
    name: Name,
    output: OutputFile,
    *,
    what: Placed = None,
    words: Annotated[
        list[str] | None,
        Option("--word", metavar="WORD", help="Highlight it and its neighbours. May be repeated."),
    ] = None,
    options: Annotated[PlotOptions, flags_of(PlotOptions)],
    as_json: Json = False,
) -> None:
    """Draw the disc as .png, .svg, or an interactive .html page.

    Example: rhg-graph plot sample --output disc.html
    """
    from rhg_graph.api.plot import plot_stored

    with stored(name) as graph:
        result: Any = plot_stored(graph, output, what, words or (), options)
    if as_json:
        print_json(result)
    else:
        print_plot(result, graph.kind)


def print_plot(result: dict[str, Any], kind: Kind) -> None:
    print_line(f"Drew {kind.nodes(result['words'])} in {result['output']}.")


def browse(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A stored graph. Default: the latest.")
    ] = None,
    *,
    word: Annotated[str | None, Option(help="The node whose neighbours come first.")] = None,
    no_open: Annotated[bool, Option("--no-open", help="Only print the link.")] = False,
    as_json: Json = False,
) -> None:
    """Open Neo4j Browser with a first query ready, and say how to log in.

    Example: rhg-graph browse sample --word music
    """
    with connect() as database:
        visit = database.browse(name, word=word)
    opened = not no_open and _open(visit["link"])
    if as_json:
        print_json(visit | {"opened": opened})
        return
    print_line(f"Neo4j Browser is {'opening ' if opened else ''}at {visit['browser_url']}")
    print_line(f"  connect URL  {visit['uri']}")
    print_line(f"  username     {visit['username']}")
    if password_file := visit["password_file"]:
        print_line(f"  password     shown by: cat {shlex.quote(str(password_file))}")
    else:
        print_line("  password     the one in NEO4J_PASSWORD")
    if visit["word"]:
        print_line(
            f"Log in, then run the query in the editor: the neighbours of {visit['word']!r}."
        )
        print_line(
            f"The saved queries now use {visit['graph']!r}."
            if visit["remembered"]
            else "Nothing may be written here. For the saved queries to use this graph, write "
            f"{visit['graph']!r} in place of '' on their line `WITH '' AS graph`."
        )
    else:
        print_line("No graph is stored yet. Load one with `rhg-graph run sample`.")
    # Either Browser may be served, even by the private server: it depends on how Neo4j came.
    print_line("In the classic Browser:")
    print_line(f"  for more queries, drop this file on the page: {visit['favourites']}")
    if not password_file:
        print_line(f"  for colours and captions, drop this one too: {visit['style']}")
        print_line("  for legible drawings, run `:config autoComplete: false`")
    print_line("In the newer Browser, as in Neo4j's own archive, Docker and Aura:")
    print_line(f"  for more queries, paste a file from {CYPHER_FOLDER / 'explore'}")
    print_line(f'  for colours and captions, use "Upload GraSS styles" with {visit["style"]}')
    if not password_file and visit["browser_url"] != visit["hosted_browser_url"]:
        print_line(f"If that server offers no Browser, use {visit['hosted_browser_url']}")
    if not opened:
        print_line()
        print_line("This link fills in the login form and the query:")
        print_line(visit["link"])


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
    from rhg_graph.api.exploring import is_query_name, query, saved_queries

    if text is None:
        print_rows(saved_queries(), output)
        return
    given: dict[str, Any] = dict(map(_key_and_value, param or ()))
    if not is_query_name(text):
        given = {key: _json_or_text(value) for key, value in given.items()}
    with connect() as database:
        columns, rows, changes = query(database.connection, text, given, write=write)
    print_rows(rows, output, columns)
    if changes:
        say(", ".join(f"{key.replace('_', ' ')}: {count:,}" for key, count in changes.items()))
    elif not rows and output == "table":
        say("No rows.")


def _open(link: str) -> bool:
    import webbrowser

    # Without a screen, `webbrowser` would take over the terminal with one that has no JavaScript.
    screen = any(os.environ.get(key) for key in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return (screen or sys.platform != "linux") and webbrowser.open(link)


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
