"""Exploration queries, checked against what is stored, for `query` and `browse`."""

from collections.abc import Mapping

from rhg_graph import progress
from rhg_graph.errors import InputError
from rhg_graph.store.catalogue import StoredGraph, list_graphs, open_graph
from rhg_graph.store.connection import Connection
from rhg_graph.store.explore import Value, explorations, prepare
from rhg_graph.store.reading import read_words
from rhg_graph.vectors.lookup import Lookup

_WORD_PARAMETERS = ("word", "other")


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
    keys = [key for key in _WORD_PARAMETERS if key in parameters]
    words = read_words(graph) if keys else []
    lookup = Lookup(words)
    for key in keys:
        word = str(parameters[key])
        if key not in given and lookup.find(word) is None:
            raise InputError(f"{graph.name!r} lacks the default {word!r}. Add --param {key}=WORD.")
        parameters[key] = words[lookup.require(word)]
    return text, parameters


def choose_graph(connection: Connection, name: str | None, step: str = "load") -> StoredGraph:
    """The graph named, or else the latest loaded of those that have been through `step`."""
    if not name:
        graphs = list_graphs(connection)
        if not graphs:
            raise InputError("No graph is stored. First run `rhg-graph run sample`.")
        name = max(graphs, key=lambda g: (g.has(step), g.settings.get("loaded_at", ""))).name
        if len(graphs) > 1:
            progress.note(f"Using the graph {name!r}.")
    graph = open_graph(connection, name)
    if step != "load":
        graph.require(step)
    return graph
