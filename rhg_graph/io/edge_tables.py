"""What every reader of edges gives, and the one way in which that becomes a graph."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph
from rhg_graph.core.names import path_text, shown
from rhg_graph.core.nodes import LABEL, description_of, storable
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.io.cells import names_of, parse_numbers, readings, text_of
from rhg_graph.io.columns import weight_columns

Edge = tuple[Any, Any, dict[Any, Any]]


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeTable:
    """Row i holds `names[first[i]]`, `names[second[i]]` and `numbers[i]`; `place(i)` locates it.

    `properties` describes some of the names. `directed` is None unless the source says, and
    `is_hierarchy` that it was exported as one. `remarks` say how it was read.
    """

    origin: str
    names: list[str]
    first: Integers
    second: Integers
    numbers: Floats | None
    place: Callable[[int], str]
    properties: Mapping[str, Mapping[Any, Any]] = field(default_factory=dict)
    directed: bool | None = None
    is_hierarchy: bool = False
    remarks: tuple[str, ...] = ()

    def remarking(self, *remarks: str) -> "EdgeTable":
        return replace(self, remarks=(*self.remarks, *remarks))


def check_size(origin: str, names: int, rows: int) -> None:
    if names > limits.MAX_WORDS or rows > limits.MAX_EDGES:
        raise InputError(
            f"{origin} is past the limit of {limits.MAX_WORDS:,} names or "
            f"{limits.MAX_EDGES:,} rows. Use a part of it."
        )
    # A header can declare millions of nodes in a few bytes.
    limits.check_memory(500 * names, f"Holding the nodes of {origin}", "Use a part of it.")


def node_names(nodes: Iterable[Any], origin: str) -> list[str]:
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
        weights = parse_numbers(weights, place)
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
    if of_file and not titles:
        numeric = [bool(readings(text_of(value))) for value in samples.values()]
        titles = [list(samples)[at] for at in weight_columns(list(samples), numeric)]
    weights = [own.get(titles[0], own.get("pmi", 1)) for *_, own in edges] if titles else None
    names = node_names((node for node, _ in nodes), origin)
    return replace(
        numbered_table(origin, names, first, second, weights),
        properties={name: own for name, (_, own) in zip(names, nodes, strict=True)},
        directed=directed,
        remarks=(f"weights from {shown(titles[0])}" if titles else "no weights",),
    )


def counted(count: int, noun: str, fate: str) -> list[str]:
    """A remark, if there is anything to count.

    >>> counted(2, "loop", "dropped"), counted(0, "loop", "dropped")
    (['2 loops dropped'], [])
    """
    return [f"{count:,} {noun}{'s' * (count > 1)} {fate}"] if count else []


def report(table: EdgeTable) -> None:
    progress.note(f"{table.origin}: {'; '.join(table.remarks)}.")


def graph_from_table(table: EdgeTable, *, source: str, directed: bool | None) -> Graph:
    """Every name is a node, ordered by spelling. One note says how the source was read.

    Loops are dropped, and repeats merged. An undirected edge that is given twice, in either
    direction, keeps its largest weight. In a hierarchy, weights are ignored.
    """
    directed = table.is_hierarchy if directed is None else bool(directed)
    if directed and table.directed is False:
        raise InputError(
            f"{table.origin} is undirected, so it does not say who is the child. "
            f"Give a directed graph, or leave out {argument('directed')}."
        )
    order = sorted(range(len(table.names)), key=table.names.__getitem__)
    position = np.argsort(order).astype(np.int32)
    first, second = position[table.first], position[table.second]
    if not directed:
        first, second = np.minimum(first, second), np.maximum(first, second)
    rows = _distinct_edges(table, first, second, None if directed else table.numbers)
    words = [table.names[old] for old in order]
    fields = description_of(table.properties.get(word, {}) for word in words)
    fields["words"] = words
    settings = {"source": source, "edge_list": True, "directed": directed}
    loops = int(np.count_nonzero(first == second))
    remarks = counted(loops, "loop", "dropped")
    remarks += counted(len(first) - loops - len(rows), "repeated edge", "merged")
    if table.directed and not directed:
        remarks.append(f"directions ignored, as {argument('directed')} is not set")
    if directed:
        _refuse_cycles(table, rows)
    remarks.append(f"{len(words):,} nodes and {len(rows):,} edge{'s' * (len(rows) > 1)}")
    report(table.remarking(*remarks))
    if directed:
        return Hierarchy(**fields, child=first[rows], ancestor=second[rows], settings=settings)
    weights = np.ones(len(rows)) if table.numbers is None else table.numbers[rows]
    if weights.min() <= 0:
        warn(
            f"{table.place(int(rows[weights <= 0].min()))}: a weight of zero or less still "
            f"makes an edge ({np.sum(weights <= 0):,} in all). Delete the rows that are not edges."
        )
    settings["weighted"] = table.numbers is not None
    return WordGraph(
        **fields, source=first[rows], target=second[rows], pmi=weights, settings=settings
    )


def _distinct_edges(
    table: EdgeTable, first: Integers, second: Integers, weights: Floats | None
) -> Integers:
    """One row for each edge that is not a loop, sorted by its ends."""
    rows = np.flatnonzero(first != second)
    if not len(rows):
        raise InputError(f"{table.origin} has no edge between two different names. Add some.")
    keys = first[rows].astype(np.int64) << 32 | second[rows]
    order = np.argsort(keys, kind="stable")
    if not (np.diff(keys[order]) == 0).any():
        return rows[order]
    if weights is not None:
        order = np.lexsort((-weights[rows], keys))
    rows, repeat = rows[order], np.diff(keys[order], prepend=-1) == 0
    if weights is not None and (clash := repeat[1:] & (np.diff(weights[rows]) != 0)).any():
        row = int(rows[1:][clash].min())
        names = shown(table.names[table.first[row]]), shown(table.names[table.second[row]])
        warn(
            f"{table.place(row)}: the edge between {names[0]} and {names[1]} is also given with a "
            f"larger weight. The largest is kept ({clash.sum():,} such rows in all)."
        )
    return rows[~repeat]


def _refuse_cycles(table: EdgeTable, rows: Integers) -> None:
    from scipy.sparse import csgraph

    child, ancestor = table.first[rows], table.second[rows]
    links = sparse.csr_array((np.ones(len(rows)), (child, ancestor)), shape=(len(table.names),) * 2)
    _, component = csgraph.connected_components(links, connection="strong")
    in_cycle = rows[component[child] == component[ancestor]]
    if not len(in_cycle):
        return
    row = int(in_cycle.max())
    start, parent = table.first[row], table.second[row]
    _, previous = csgraph.breadth_first_order(links, parent)
    way_back = [start]
    while way_back[-1] != parent:
        way_back.append(previous[way_back[-1]])
    cycle = path_text(table.names, [start, *reversed(way_back)])
    raise InputError(
        f"{table.place(row)} closes a cycle, {cycle}, which a hierarchy cannot have. "
        "Remove one of those edges, or load the graph as undirected."
    )
