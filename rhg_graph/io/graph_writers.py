"""Graphs as GraphML, or as a table of edges."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import ATTRIBUTE_PREFIX, LABEL, NamedNodes, properties_of, storable
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError
from rhg_graph.io.table_writers import TABLE_EXTENSIONS, Columns, write_table
from rhg_graph.io.writing import check_extension, written_whole

# A directed graph that comes back with this attribute is read as a hierarchy without being asked.
HIERARCHY_MARK = "rhg_graph_hierarchy"
GRAPH_EXTENSIONS = (".graphml", *TABLE_EXTENSIONS)

_ROWS_AT_ONCE = 1 << 15
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Gephi takes a node's key of such a name for its drawing, but makes a column of a key for "all".
_DRAWN = re.compile("[rgb]|[xyz](pos)?|size|color|(node)?label", re.IGNORECASE)
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in '&<>"\t\n\r'}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ExportedGraph:
    """Any graph as it leaves: node ids, the two ends of each edge, and properties of both."""

    ids: Sequence[Any]
    source: Integers
    target: Integers
    directed: bool = False
    is_hierarchy: bool = False
    nodes: Columns
    edges: Columns

    def node_table(self) -> dict[str, Any]:
        table: dict[str, Any] = {"id": list(self.ids)}
        for title, column in self.nodes.items():
            # Parquet has no column of mixed types, so such a one becomes text.
            values = list(map(_as_text, column)) if _type_of(column) == "string" else column
            table[ATTRIBUTE_PREFIX * (title == "id") + title] = values
        return table

    def edge_table(self) -> dict[str, Any]:
        ids = np.array(self.ids, object)
        first, second = ("child", "ancestor") if self.is_hierarchy else ("source", "target")
        return {first: ids[self.source], second: ids[self.target], **self.edges}


def as_network(
    graph: Any, *, ids: Sequence[Any] | None = None, nodes: Columns | None = None
) -> ExportedGraph:
    """Nodes are words, or points' numbers, unless `ids` renames them. `nodes` adds properties.

    An attribute loses the store's prefix, unless a property of ours has its name.
    """
    own: dict[str, Any]
    if isinstance(graph, Hierarchy):
        ends, own, edges = (graph.child, graph.ancestor), {}, {}
    elif isinstance(graph, WordGraph):
        ends = graph.source, graph.target
        own = {"count": graph.counts, "degree": graph.degrees()}
        edges = {"pmi": graph.pmi, "count": graph.pair_counts}
    else:
        ends = graph.source, graph.target
        own = {**Points.from_columns(vars(graph)).flat_columns(), "degree": graph.degrees()}
        edges = {"distance": graph.distances()}
    own = {key: each for key, each in {**own, **(nodes or {})}.items() if each is not None}
    for key, values in (properties_of(graph) if isinstance(graph, NamedNodes) else {}).items():
        name = key.removeprefix(ATTRIBUTE_PREFIX)
        own[key if name in own or name == LABEL else name] = values
    return ExportedGraph(
        ids=getattr(graph, "words", range(len(graph))) if ids is None else ids,
        source=ends[0],
        target=ends[1],
        directed=isinstance(graph, Hierarchy | WordGraph) and graph.is_directed,
        is_hierarchy=isinstance(graph, Hierarchy),
        nodes=own,
        edges={key: each for key, each in edges.items() if each is not None},
    )


def write_graph(network: ExportedGraph, path: str | Path) -> None:
    """GraphML holds everything. A table holds the edges, and so no node without one."""
    if check_extension(path, GRAPH_EXTENSIONS, "a graph") in TABLE_EXTENSIONS:
        write_table(network.edge_table(), path)
        return
    with written_whole(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.writelines(_graphml(network))


def _graphml(network: ExportedGraph) -> Iterator[str]:
    ids = np.array([_escaped(str(node)) for node in network.ids], object)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    nodes, edges = network.nodes, network.edges
    if "r" in nodes and nodes.keys() & {"theta", "d0"}:  # igraph skips a key for "all".
        nodes = {ATTRIBUTE_PREFIX * (t == "radius") + t: c for t, c in nodes.items()}
        nodes |= {"radius": nodes["r"]}
    for element, columns in (("node", nodes), ("edge", edges)):
        for at, (title, column) in enumerate(columns.items()):
            owner = "all" if title != LABEL and _DRAWN.fullmatch(title) else element
            yield (
                f'<key id="{element[0]}{at}" for="{owner}" '
                f'attr.name="{_escaped(title)}" attr.type="{_type_of(column)}"/>\n'
            )
    if network.is_hierarchy:
        yield f'<key id="g" for="graph" attr.name="{HIERARCHY_MARK}" attr.type="boolean"/>\n'
        yield '<graph edgedefault="directed">\n<data key="g">true</data>\n'
    else:
        yield f'<graph edgedefault="{"un" * (not network.directed)}directed">\n'
    yield from _elements("node", 'id="{}"', ids, [np.arange(len(ids))], nodes)
    ends = [network.source, network.target]
    yield from _elements("edge", 'source="{}" target="{}"', ids, ends, edges)
    yield "</graph>\n</graphml>\n"


def _elements(
    tag: str, attributes: str, ids: np.ndarray, ends: list[Integers], data: Columns
) -> Iterator[str]:
    template = f"<{tag} {attributes}>{'{}' * len(data)}</{tag}>\n"
    with progress.stage(f"Writing {tag}s", len(ends[0])) as advance:
        for start in range(0, len(ends[0]), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            names = [ids[end[block]] for end in ends]
            values = [_data(f"{tag[0]}{at}", each[block]) for at, each in enumerate(data.values())]
            yield "".join(map(template.format, *names, *values))
            advance(len(names[0]))


def _type_of(column: Any) -> str:
    kinds = set(map(type, column[:1].tolist() if _is_numbers(column) else map(storable, column)))
    types: dict[str, set[type]] = {"boolean": {bool}, "long": {int}, "double": {int, float}}
    return next((name for name, held in types.items() if kinds - {NoneType} <= held), "string")


def _data(key: str, column: Any) -> list[str]:
    """None and NaN are properties that the element lacks."""
    texts = (text and _escaped(text) for text in map(_as_text, column))
    values = column.tolist() if _is_numbers(column) else texts
    return ["" if x is None or x != x else f'<data key="{key}">{x}</data>' for x in values]


def _is_numbers(column: Any) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "iuf"


def _as_text(value: Any) -> str | None:
    value = storable(value)
    if isinstance(value, bool | list):
        return json.dumps(value, ensure_ascii=False)
    return None if value is None else str(value)


def _escaped(text: str) -> str:
    if _NOT_XML.search(text):
        raise InputError(
            f"GraphML cannot hold the control character in {shown(text)}. "
            "Export to .csv or .parquet, which can."
        )
    return text.translate(_ENTITIES)
