"""The one way in for a graph that a user brings, as a file or as an object."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.graphs import Graph
from rhg_graph.core.source_marks import as_setting, marks_of
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.edge_lists import Purpose, edges_of, reading_of
from rhg_graph.io.edge_tables import EdgeTable, graph_from_table
from rhg_graph.io.formats import FORMATS, ReadOptions, choose_format
from rhg_graph.io.graph_objects import table_from_object
from rhg_graph.io.node_tables import with_nodes
from rhg_graph.io.opening import label, open_with_start
from rhg_graph.io.table_readers import whole


def graph_from(
    given: Any,
    options: ReadOptions,
    *,
    directed: bool | None = None,
    keep_direction: bool = False,
    words: Iterable[Any] | None = None,
    nodes: Any = None,
    stored: Graph | None = None,
) -> Graph:
    """`stored` is the graph that this one will be added to."""
    purpose = Purpose(directed=bool(directed)).about(stored)
    with progress.stage("Reading edges"):
        if isinstance(given, str | os.PathLike):
            if words is not None:
                raise InputError("words names the rows of a matrix, and a file names its own.")
            table, source = read_edges(os.fspath(given), options, purpose), Path(given).name
        else:
            table, source = table_from_object(given, words, options, purpose)
        if nodes is not None:
            prefixes = dict(zip(purpose.sides, purpose.prefixes, strict=False))
            table = with_nodes(
                table, nodes, encoding=options.encoding, stored=purpose.stored, prefixes=prefixes
            )
        graph = graph_from_table(
            table, source=source, directed=directed, keep_direction=keep_direction
        )
    graph.settings.update(as_setting(marks_of([given, nodes])))
    return graph


def table_from(given: Any, options: ReadOptions, purpose: Purpose) -> EdgeTable:
    """The rows of a file, a DataFrame or a list, as they stand."""
    if isinstance(given, str | os.PathLike):
        return read_edges(os.fspath(given), options, purpose)
    return table_from_object(given, None, options, purpose)[0]


def read_edges(path: str | Path, options: ReadOptions, purpose: Purpose) -> EdgeTable:
    name = label(path)
    with open_with_start(path, options.encoding) as (raw, start):
        chosen = FORMATS[choose_format(path, start, options.format)]
        if purpose.rated and not chosen.has_columns:
            raise InputError(f"{name} is {chosen.summary}, not a table of rated pairs.")
        for key in replace(options, bipartite=options.bipartite or None).changed():
            if key not in ("format", "encoding", *chosen.takes):
                raise InputError(f"{argument(key)} does not apply to {chosen.summary}. Omit it.")
        if chosen.has_columns:
            parts = chosen.run(raw, name, reading_of(options, purpose.rated))
            edges = edges_of(whole(parts, name), options, purpose)
        else:
            edges = chosen.run(raw, name, options)
    return replace(edges, remarks=(f"read as {chosen.summary}", *edges.remarks))
