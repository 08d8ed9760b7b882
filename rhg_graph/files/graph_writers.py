"""Graphs as GraphML, or as a table of edges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Integers
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.files.cells import shown
from rhg_graph.files.table_writers import TABLE_EXTENSIONS, Columns, write_table
from rhg_graph.files.writing import check_extension, written_whole

if TYPE_CHECKING:
    from rhg_graph.hyperbolic.graph import HyperbolicGraph

GRAPH_EXTENSIONS = (".graphml", *TABLE_EXTENSIONS)

_ROWS_AT_ONCE = 1 << 15
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in '&<>"\t\n\r'}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Network:
    """Any graph as it leaves: node ids, the two ends of each edge, and properties of both."""

    ids: Sequence[Any]
    source: Integers
    target: Integers
    directed: bool = False
    nodes: Columns
    edges: Columns

    def edge_table(self) -> dict[str, Any]:
        ids = np.array(self.ids, object)
        first, second = ("child", "ancestor") if self.directed else ("source", "target")
        return {first: ids[self.source], second: ids[self.target], **self.edges}


def as_network(
    graph: "WordGraph | Hierarchy | HyperbolicGraph",
    *,
    ids: Sequence[Any] | None = None,
    nodes: Columns | None = None,
) -> Network:
    """Nodes are words, or points' numbers, unless `ids` renames them. `nodes` adds properties."""
    own: dict[str, Any]
    if isinstance(graph, Hierarchy):
        ends, own, edges = (graph.child, graph.ancestor), {}, {}
    elif isinstance(graph, WordGraph):
        ends = graph.source, graph.target
        own = {"count": graph.counts, "degree": graph.degrees()}
        edges = {"pmi": graph.pmi, "count": graph.pair_counts}
    else:
        ends = graph.source, graph.target
        own = {"r": graph.r, "theta": graph.theta, "degree": graph.degrees()}
        edges = {"distance": graph.distances()}
    return Network(
        ids=getattr(graph, "words", range(len(graph))) if ids is None else ids,
        source=ends[0],
        target=ends[1],
        directed=isinstance(graph, Hierarchy),
        nodes={key: each for key, each in {**own, **(nodes or {})}.items() if each is not None},
        edges={key: each for key, each in edges.items() if each is not None},
    )


def write_graph(network: Network, path: str | Path) -> None:
    """GraphML holds everything. A table holds the edges, and so no node without one."""
    if check_extension(path, GRAPH_EXTENSIONS, "a graph") in TABLE_EXTENSIONS:
        write_table(network.edge_table(), path)
        return
    with written_whole(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.writelines(_graphml(network))


def _graphml(network: Network) -> Iterator[str]:
    ids = np.array([_escaped(str(node)) for node in network.ids], object)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    nodes = {title: np.asarray(column) for title, column in network.nodes.items()}
    edges = {title: np.asarray(column) for title, column in network.edges.items()}
    for element, columns in (("node", nodes), ("edge", edges)):
        for at, (title, column) in enumerate(columns.items()):
            kind = {"i": "long", "u": "long", "f": "double"}.get(column.dtype.kind, "string")
            yield (
                f'<key id="{element[0]}{at}" for="{element}" '
                f'attr.name="{_escaped(title)}" attr.type="{kind}"/>\n'
            )
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">\n'
    yield from _elements("node", 'id="{}"', ids, [np.arange(len(ids))], nodes)
    yield from _elements(
        "edge", 'source="{}" target="{}"', ids, [network.source, network.target], edges
    )
    yield "</graph>\n</graphml>\n"


def _elements(
    tag: str, attributes: str, ids: np.ndarray, ends: list[Integers], data: dict[str, np.ndarray]
) -> Iterator[str]:
    template = f"<{tag} {attributes}>{'{}' * len(data)}</{tag}>\n"
    with progress.stage(f"Writing {tag}s", len(ends[0])) as advance:
        for start in range(0, len(ends[0]), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            names = [ids[end[block]] for end in ends]
            values = [_data(f"{tag[0]}{at}", each[block]) for at, each in enumerate(data.values())]
            yield "".join(map(template.format, *names, *values))
            advance(len(names[0]))


def _data(key: str, column: np.ndarray) -> list[str]:
    """None and NaN are properties that the element lacks."""
    values = column.tolist()
    if column.dtype.kind not in "iuf":
        values = [None if value is None else _escaped(str(value)) for value in values]
    return [
        "" if value is None or value != value else f'<data key="{key}">{value}</data>'
        for value in values
    ]


def _escaped(text: str) -> str:
    if _NOT_XML.search(text):
        raise InputError(
            f"GraphML cannot hold the control character in {shown(text)}. "
            "Export to .csv or .parquet, which can."
        )
    return text.translate(_ENTITIES)
