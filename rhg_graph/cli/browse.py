"""`browse`."""

import os
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from rhg_graph.cli.options import Json, connect
from rhg_graph.cli.output import print_json, print_line


def browse(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A stored graph. Default: the latest.")
    ] = None,
    *,
    word: Annotated[str | None, typer.Option(help="The word whose neighbours come first.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
    as_json: Json = False,
) -> None:
    """Open Neo4j Browser with a first query ready, and say how to log in.

    Example: rhg-graph browse sample --word music
    """
    import shlex

    from rhg_graph.store.browser import HOSTED_BROWSER
    from rhg_graph.store.cypher_files import CYPHER_FOLDER
    from rhg_graph.store.server.local import LocalServer
    from rhg_graph.workflows.browse import plan_visit

    with connect() as connection:
        visit = plan_visit(connection, name, word)
    password_file = LocalServer().status().password_file if connection.is_private else None
    favourites = CYPHER_FOLDER / "browser" / "favourites.zip"
    style = CYPHER_FOLDER / "browser" / "style.grass"
    opened = not no_open and _open(visit.link)
    if as_json:
        login = {"uri": connection.uri, "username": connection.username}
        files = {"password_file": password_file, "favourites": favourites, "style": style}
        print_json(asdict(visit) | login | files | {"opened": opened})
        return

    print_line(f"Neo4j Browser is {'opening ' if opened else ''}at {visit.browser_url}")
    print_line(f"  connect URL  {connection.uri}")
    print_line(f"  username     {connection.username}")
    if password_file:
        print_line(f"  password     shown by: cat {shlex.quote(str(password_file))}")
    else:
        print_line("  password     the one in NEO4J_PASSWORD")
    if visit.word:
        print_line(f"Log in, then run the query in the editor: the neighbours of {visit.word!r}.")
    else:
        print_line("No graph is stored yet. Load one with `rhg-graph run sample`.")
    print_line(f"For more queries, drop this file on the page: {favourites}")
    if not connection.is_private:
        print_line(
            f"For legible drawings, drop {style} too, and run `:config autoComplete: false`."
        )
        if visit.browser_url != HOSTED_BROWSER:
            print_line(f"If that server offers no Browser, use {HOSTED_BROWSER}")
    if not opened:
        print_line()
        print_line("This link fills in the login form and the query:")
        print_line(visit.link)


def _open(link: str) -> bool:
    import webbrowser

    # Without a screen, `webbrowser` would take over the terminal with one that has no JavaScript.
    screen = any(os.environ.get(key) for key in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return (screen or sys.platform != "linux") and webbrowser.open(link)
