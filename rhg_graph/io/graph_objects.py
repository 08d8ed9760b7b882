"""Graphs to and from NetworkX, SciPy, pandas and plain lists."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from rhg_graph.errors import InputError
from rhg_graph.io.edge_lists import Purpose, edges_of_rows
from rhg_graph.io.edge_tables import (
    EdgeTable,
    check_size,
    network_table,
    node_names,
    numbered_table,
)
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_writers import ExportedGraph

if TYPE_CHECKING:
    import networkx as nx


def table_from_object(
    data: Any, words: Iterable[Any] | None, options: ReadOptions, purpose: Purpose
) -> tuple[EdgeTable, str]:
    """The edges of a NetworkX graph, an adjacency matrix, a DataFrame or rows, and which it was.

    `words` names a matrix's rows, which are otherwise "0", "1", ….
    """
    if hasattr(data, "is_directed"):
        listed = data.nodes(data=True), list(data.edges(data=True)), data.is_directed()
        kind, table = "networkx", network_table("The graph", *listed, of_file=False)
        table = replace(table, is_hierarchy=data.is_directed())
    elif _is_adjacency_frame(data):
        matrix, names = data[data.index].to_numpy(), data.index if words is None else words
        kind, table = "matrix", _matrix_table(matrix, names)
    elif sparse.issparse(data) or (not options.columns and _is_dense_matrix(data, words)):
        kind, table = "matrix", _matrix_table(data, words)
    else:
        kind, table = "rows", edges_of_rows(data, "The edge list", options, purpose)
    if words is not None and kind != "matrix":
        raise InputError("words names the rows of a square matrix, and this is none. Leave it out.")
    for key in replace(options, bipartite=options.bipartite or None).changed():
        if key != "encoding" and (kind != "rows" or key not in ("columns", "unit", "bipartite")):
            raise InputError(f"{key} describes a file. Leave it out, and give the edges alone.")
    return table, kind


def to_networkx(network: ExportedGraph) -> "nx.Graph":
    """A Graph or DiGraph with every property, as plain Python values."""
    import networkx as nx

    def properties(columns: Any, count: int) -> Iterable[dict[str, Any]]:
        lists = {key: x.tolist() if isinstance(x, np.ndarray) else x for key, x in columns.items()}
        for at in range(count):
            yield {title: values[at] for title, values in lists.items() if values[at] is not None}

    graph = nx.DiGraph() if network.directed else nx.Graph()
    ids = np.array(network.ids, object)
    graph.add_nodes_from(zip(ids, properties(network.nodes, len(ids)), strict=True))
    edges = properties(network.edges, len(network.source))
    graph.add_edges_from(zip(ids[network.source], ids[network.target], edges, strict=True))
    return graph


def _is_adjacency_frame(data: Any) -> bool:
    """Whether rows and columns have the same labels, and not just by being 0, 1 and 2."""
    if not hasattr(data, "columns") or data.empty or data.shape[0] != data.shape[1]:
        return False
    numbered_edges = len(data) <= 3 and data.index.dtype.kind in "iu"
    return set(data.index) == set(data.columns) and not numbered_edges


def _is_dense_matrix(data: Any, words: Iterable[Any] | None) -> bool:
    if isinstance(data, list) and words is not None:
        return True
    if not isinstance(data, np.ndarray) or data.ndim != 2 or data.dtype.kind not in "biuf":
        return False
    rows, columns = data.shape
    if rows == columns <= 3 and words is None and not np.array_equal(data, data.T):
        raise InputError(
            f"A {rows} × {rows} array may be an adjacency matrix or a list of edges. "
            "Pass words for a matrix, or array.tolist() for edges."
        )
    return rows == columns or columns > 3


def _matrix_table(data: Any, words: Iterable[Any] | None) -> EdgeTable:
    try:
        if np.iscomplexobj(data):
            raise TypeError("complex weights")
        given = data if sparse.issparse(data) else np.asarray(data, np.float64)
        matrix = sparse.coo_array(given, dtype=np.float64, copy=True)
    except (ValueError, TypeError) as error:
        raise InputError("The matrix must hold real numbers, in rows of equal length.") from error
    size = matrix.shape[0]
    if matrix.shape != (size, size):
        raise InputError(f"The matrix has shape {matrix.shape}. Give a square adjacency matrix.")
    check_size("The matrix", size, matrix.nnz)
    names = node_names(range(size) if words is None else words, "The matrix")
    if len(names) != size:
        raise InputError(f"The matrix has {size:,} rows, but {len(names):,} words. Give one a row.")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return numbered_table("The matrix", names, matrix.row, matrix.col, matrix.data)
