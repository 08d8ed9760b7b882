"""Graphs to and from NetworkX, SciPy, pandas and plain lists."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from rhg_graph.core.names import shown
from rhg_graph.core.nodes import LABEL, storable
from rhg_graph.errors import InputError
from rhg_graph.io.cells import parse_numbers, readings
from rhg_graph.io.columns import weight_column
from rhg_graph.io.edge_tables import EdgeTable, check_size
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_writers import Network
from rhg_graph.io.rows import names_of, number_texts, table_from_rows

if TYPE_CHECKING:
    import networkx as nx

Edge = tuple[Any, Any, dict[Any, Any]]


def table_from_object(
    data: Any, words: Iterable[Any] | None, options: ReadOptions
) -> tuple[EdgeTable, str]:
    """The edges of a NetworkX graph, an adjacency matrix, a DataFrame or rows, and which it was.

    `words` names a matrix's rows, which are otherwise "0", "1", ….
    """
    if hasattr(data, "is_directed"):
        listed = data.nodes(data=True), list(data.edges(data=True)), data.is_directed()
        kind, table = "networkx", network_table("The graph", *listed, of_file=False)
        table = replace(table, is_hierarchy=data.is_directed())
    elif _is_adjacency_frame(data):
        matrix = data[data.index].to_numpy()
        kind, table = "matrix", _matrix_table(matrix, data.index if words is None else words)
    elif sparse.issparse(data) or (not options.columns and _is_dense_matrix(data, words)):
        kind, table = "matrix", _matrix_table(data, words)
    else:
        kind, table = "rows", table_from_rows(data, "The edge list", options)
    if words is not None and kind != "matrix":
        raise InputError("words names the rows of a square matrix, and this is none. Leave it out.")
    for key in options.changed():
        if key != "encoding" and (kind != "rows" or key not in ("columns", "bipartite")):
            raise InputError(f"{key} describes a file. Leave it out, and give the edges alone.")
    return table, kind


def to_networkx(network: Network) -> "nx.Graph":
    """A Graph or DiGraph with every property, as plain Python values."""
    import networkx as nx

    def properties(columns: Any, count: int) -> Iterable[dict[str, Any]]:
        lists = {
            title: column.tolist() if isinstance(column, np.ndarray) else column
            for title, column in columns.items()
        }
        for at in range(count):
            yield {title: values[at] for title, values in lists.items() if values[at] is not None}

    graph = nx.DiGraph() if network.directed else nx.Graph()
    ids = np.array(network.ids, object)
    graph.add_nodes_from(zip(ids, properties(network.nodes, len(ids)), strict=True))
    edges = properties(network.edges, len(network.source))
    graph.add_edges_from(zip(ids[network.source], ids[network.target], edges, strict=True))
    return graph


def _node_names(nodes: Iterable[Any], origin: str) -> list[str]:
    names = names_of(nodes, lambda node: f"{origin}, node {node}")
    if twice := next((name for name, count in Counter(names).items() if count > 1), None):
        raise InputError(f"{origin} has two nodes that are both {shown(twice)}. Rename one.")
    return names


def numbered_table(
    origin: str, names: list[str], first: Any, second: Any, weights: Any
) -> EdgeTable:
    def place(edge: int) -> str:
        return f"{origin}, from {shown(names[first[edge]])} to {shown(names[second[edge]])}"

    check_size(origin, len(names), len(first))
    if weights is not None and not (isinstance(weights, np.ndarray) and np.isfinite(weights).all()):
        weights = parse_numbers(number_texts(weights), place)
    return EdgeTable(
        origin=origin, names=names, first=first, second=second, numbers=weights, place=place
    )


def network_table(
    origin: str, nodes: Any, edges: list[Edge], directed: bool | None, *, of_file: bool = True
) -> EdgeTable:
    """`nodes` are pairs of an id and its attributes. An edge may name a node that they lack.

    In a file, `name` stands in for the label, and any weight's title for `weight` or `pmi`.
    """
    for node, own in nodes if of_file else ():
        offered = (own[title] for title in (LABEL, "Label", "name", "Name") if title in own)
        if label := next((x for x in offered if storable(x) and str(x) != str(node)), None):
            own[LABEL] = label
    implied = {end for edge in edges for end in edge[:2]} - {node for node, _ in nodes}
    nodes = [*nodes, *((node, {}) for node in implied)]
    position = {node: at for at, (node, _) in enumerate(nodes)}
    first, second = (np.array([position[edge[end]] for edge in edges], np.int32) for end in (0, 1))
    samples = {str(key): value for *_, found in edges for key, value in found.items()}
    titles: list[str] = [key for key in ("weight", "pmi") if key in samples]
    numeric = [bool(readings(text)) for text in number_texts(list(samples.values()))]
    if of_file and not titles and (at := weight_column(list(samples), numeric)) is not None:
        titles = [list(samples)[at]]
    weights = [own.get(titles[0], own.get("pmi", 1)) for *_, own in edges] if titles else None
    names = _node_names((node for node, _ in nodes), origin)
    return replace(
        numbered_table(origin, names, first, second, weights),
        properties={name: own for name, (_, own) in zip(names, nodes, strict=True)},
        directed=directed,
        remarks=(f"weights from {shown(titles[0])}" if titles else "no weights",),
    )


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
    names = _node_names(range(size) if words is None else words, "The matrix")
    if len(names) != size:
        raise InputError(f"The matrix has {size:,} rows, but {len(names):,} words. Give one a row.")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return numbered_table("The matrix", names, matrix.row, matrix.col, matrix.data)


def one_way(table: EdgeTable) -> EdgeTable:
    """A symmetric matrix states each edge twice, which is no repeat to report."""
    shape = (len(table.names),) * 2
    matrix = sparse.csr_array((table.numbers, (table.first, table.second)), shape=shape)
    if (matrix != matrix.T).nnz:
        return table
    upper = sparse.triu(matrix, format="coo")
    return numbered_table(table.origin, table.names, upper.row, upper.col, upper.data)
