"""Saved queries and links to Browser, checked against what is stored."""

import re
from collections.abc import Mapping
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.errors import InputError
from rhg_graph.server.local import LocalServer
from rhg_graph.store import user_queries
from rhg_graph.store.browser import HOSTED_BROWSER, browser_url, link, remember
from rhg_graph.store.catalogue import list_graphs
from rhg_graph.store.connection import Connection
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.reads import lookup_in, read_words
from rhg_graph.store.user_queries import Value, choices, explorations, prepare, run_query
from rhg_graph.store.vector_index import indexed_dim


def saved_queries() -> list[dict[str, str]]:
    return [
        {"name": name, "parameters": ", ".join(found.defaults), "summary": found.summary}
        for name, found in explorations().items()
    ]


def is_query_name(text: str) -> bool:
    # No useful statement is a single word.
    return bool(re.fullmatch(r"[\w-]+", text))


def query(
    connection: Connection, cypher: str, parameters: Mapping[str, Any], *, write: bool
) -> tuple[list[str], list[dict[str, Any]], dict[str, int]]:
    """The columns, the rows and the counts of changes, of a statement or a saved query."""
    if is_query_name(cypher):
        cypher, parameters = resolve(connection, cypher, {k: str(x) for k, x in parameters.items()})
    return run_query(connection, cypher, dict(parameters), write=write)


def resolve(
    connection: Connection, name: str, given: Mapping[str, str]
) -> tuple[str, dict[str, Value]]:
    """Like `prepare`, with the graph and nodes settled. What does not suit is an error."""
    text, parameters = prepare(name, given)
    if user_queries.BODY not in text:
        return text, parameters
    chosen = parameters["graph"] or choices(connection, text, parameters)["graph"]
    if not chosen:
        raise InputError("No graph is stored. First run `rhg-graph run sample`.")
    graph = open_graph(connection, str(chosen))
    if not parameters["graph"] and len(list_graphs(connection)) > 1:
        progress.note(f"Using the graph {graph.name!r}.")
    parameters["graph"] = graph.name
    if named := [key for key in user_queries.NODE_PARAMETERS if parameters.get(key)]:
        words = read_words(graph)
        lookup = lookup_in(graph, words)
        parameters |= {key: words[lookup.require(str(parameters[key]))] for key in named}
    found = choices(connection, text, parameters)
    if found["why"]:
        graph.require(graph.map_step if found["needs"] in ("map", "points") else found["needs"])
        if "db.index.vector" in text and not indexed_dim(connection, graph.name):
            found["why"] = f"It has no vector index. First run {graph.rerun('embed', index=True)}."
        raise InputError(f"{graph.name!r} does not suit the query {name}. {found['why']}")
    for key in user_queries.NODE_PARAMETERS:
        if parameters.get(key) == "" and "theta" not in given:
            parameters[key] = found[key]
            progress.note(f"Using {key}={found[key]!r}.")
    return text, parameters


def plan_visit(connection: Connection, name: str | None, word: str | None) -> dict[str, Any]:
    """Show a node's neighbours. With nothing stored or asked for, list the graphs."""
    query, graphs = explorations()["graphs"].text, list_graphs(connection)
    if graphs and not name:
        name = max(graphs, key=lambda graph: str(graph.settings.get("loaded_at", ""))).name
    if name or word:
        _, used = resolve(connection, "neighbours", {"graph": name or "", "word": word or ""})
        name, word = str(used["graph"]), str(used["word"])
        query = explorations()["neighbours"].filled(used)
    url = browser_url(connection)
    return {
        "browser_url": url,
        "link": link(url, connection, query),
        "query": query,
        "graph": name,
        "word": word,
        "remembered": remember(connection, name) if name else False,
        "uri": connection.uri,
        "username": connection.username,
        "password_file": LocalServer().status().password_file if connection.is_private else None,
        "favourites": CYPHER_FOLDER / "browser" / "favourites.zip",
        "style": CYPHER_FOLDER / "browser" / "style.grass",
        "hosted_browser_url": HOSTED_BROWSER,
    }
