"""Saved queries and links to Browser, checked against what is stored."""

import re
from collections.abc import Mapping
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.errors import InputError
from rhg_graph.server.local import LocalServer
from rhg_graph.store.browser import HOSTED_BROWSER, browser_url, link
from rhg_graph.store.catalogue import StoredGraph, list_graphs
from rhg_graph.store.connection import Connection
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.reads import lookup_in, read_words
from rhg_graph.store.user_queries import Value, explorations, prepare, run_query
from rhg_graph.store.vector_index import indexed_dim

_WORD_PARAMETERS = ("word", "other")


# Far enough down the vocabulary to be past the function words.
_CONTENT_RANK = 200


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
    """Like `prepare`, but an unknown graph or word, or a step not yet run, is an error.

    In Cypher, each of these would only give no rows.
    """
    text, parameters = prepare(name, given)
    if "graph" not in parameters:
        return text, parameters
    graph = choose_graph(connection, str(parameters["graph"]), explorations()[name].step)
    parameters["graph"] = graph.name
    if "db.index.vector" in text and not indexed_dim(connection, graph.name):
        embed = graph.rerun("embed", index=True)
        raise InputError(f"{graph.name!r} has no vector index. First run {embed}.")
    keys = [key for key in _WORD_PARAMETERS if key in parameters]
    words = read_words(graph) if keys else []
    lookup = lookup_in(graph, words)
    for key in keys:
        word = str(parameters[key])
        if key not in given and lookup.find(word) is None:
            raise InputError(f"{graph.name!r} lacks the default {word!r}. Set the parameter {key}.")
        parameters[key] = words[lookup.require(word)]
    return text, parameters


def choose_graph(connection: Connection, name: str | None, step: str = "load") -> StoredGraph:
    """The graph named, or else the latest loaded of those that have been through `step`."""
    if not name:
        graphs = list_graphs(connection)
        if not graphs:
            raise InputError("No graph is stored. First run `rhg-graph run sample`.")
        name = max(graphs, key=lambda g: (g.has(step), str(g.settings.get("loaded_at", "")))).name
        if len(graphs) > 1:
            progress.note(f"Using the graph {name!r}.")
    graph = open_graph(connection, name)
    if step != "load":
        graph.require(step)
    return graph


def plan_visit(connection: Connection, name: str | None, word: str | None) -> dict[str, Any]:
    """Show a word's neighbours. With nothing stored or asked for, list the graphs."""
    if name or word or list_graphs(connection):
        graph = choose_graph(connection, name)
        name, word = graph.name, _first_word(graph, word)
        query = explorations()["neighbours"].filled({"graph": name, "word": word})
    else:
        query = explorations()["graphs"].text
    url = browser_url(connection)
    return {
        "browser_url": url,
        "link": link(url, connection, query),
        "query": query,
        "graph": name,
        "word": word,
        "uri": connection.uri,
        "username": connection.username,
        "password_file": LocalServer().status().password_file if connection.is_private else None,
        "favourites": CYPHER_FOLDER / "browser" / "favourites.zip",
        "style": CYPHER_FOLDER / "browser" / "style.grass",
        "hosted_browser_url": HOSTED_BROWSER,
    }


def _first_word(graph: StoredGraph, asked: str | None) -> str:
    words = read_words(graph)
    if asked:
        return words[lookup_in(graph, words).require(asked)]
    usual = str(explorations()["neighbours"].defaults["word"])
    return usual if usual in words else words[min(_CONTENT_RANK, len(words) // 2)]
