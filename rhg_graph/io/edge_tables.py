"""What every reader of edges gives, and the one way in which that becomes a graph."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import SIDE, Graph, Hierarchy, WordGraph
from rhg_graph.core.names import path_text, shown
from rhg_graph.core.nodes import LABEL, description_of, storable
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.io.cells import are_amounts, names_of, parse_weights
from rhg_graph.io.columns import weight_columns
from rhg_graph.io.repeats import Merged, merged

Edge = tuple[Any, Any, dict[Any, Any]]


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeTable:
    """Row i holds `names[first[i]]`, `names[second[i]]` and `numbers[i]`; `place(i)` locates it.

    `properties` describes some of the names. `directed` is None unless the source says, and
    `is_hierarchy` and `is_multigraph` that it calls itself one. `first_side` names the first of any
    two sides. `remarks` say how it was read.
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
    is_multigraph: bool = False
    first_side: str | None = None
    remarks: tuple[str, ...] = ()

    def remarking(self, *remarks: str) -> "EdgeTable":
        return replace(self, remarks=(*self.remarks, *remarks))


def with_sides(table: EdgeTable, sides: tuple[str, ...], is_second: np.ndarray) -> EdgeTable:
    properties = {
        name: {**table.properties.get(name, {}), SIDE: sides[side]}
        for name, side in zip(table.names, is_second.tolist(), strict=True)
    }
    remark = "two sides, {} and {}".format(*map(shown, sides))
    return replace(table, properties=properties, first_side=sides[0]).remarking(remark)


def side_prefixes(sides: Mapping[str, Any]) -> dict[str, str]:
    """Given each node's side, what the keys of each side start with, if that tells them apart.

    >>> side_prefixes({"left:1": "user", "right:1": "film"}), side_prefixes({"1": "a", "2": "b"})
    ({'user': 'left:', 'film': 'right:'}, {})
    """
    pairs = {(str(side), key[: key.find(":") + 1]): None for key, side in sides.items()}
    prefixes = dict([*pairs])
    return prefixes if len(pairs) == len({*prefixes.values()} - {""}) == 2 else {}


def sides_by_column(table: EdgeTable, sides: tuple[str, ...], *, is_expected: bool) -> EdgeTable:
    """There are two if no node stands in both columns, unless that is only as in some trees."""
    size = len(table.names)
    is_second = np.bincount(table.second, minlength=size) > 0
    if is_second[table.first].any():
        return table
    from scipy.sparse.csgraph import connected_components

    links = sparse.csr_array((np.ones(len(table.first)), (table.first, table.second)), (size, size))
    has_cycle = links.nnz > size - connected_components(links, directed=False)[0]
    return with_sides(table, sides, is_second) if has_cycle or is_expected else table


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
    origin: str, names: list[str], first: Any, second: Any, weights: Any, unit: str | None = None
) -> EdgeTable:
    def place(edge: int) -> str:
        return f"{origin}, from {shown(names[first[edge]])} to {shown(names[second[edge]])}"

    check_size(origin, len(names), len(first))
    if weights is not None and not (isinstance(weights, np.ndarray) and np.isfinite(weights).all()):
        weights = parse_weights(weights, place, declared=unit)
    return EdgeTable(
        origin=origin, names=names, first=first, second=second, numbers=weights, place=place
    )


def network_table(
    origin: str,
    nodes: Any,
    edges: list[Edge],
    directed: bool | None,
    *,
    of_file: bool = True,
    unit: str | None = None,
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
        numeric = [are_amounts([value]) for value in samples.values()]
        titles = [list(samples)[at] for at in weight_columns(list(samples), numeric)]
    weights = [own.get(titles[0], own.get("pmi", 1)) for *_, own in edges] if titles else None
    names = node_names((node for node, _ in nodes), origin)
    return replace(
        numbered_table(origin, names, first, second, weights, unit),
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


def graph_from_table(
    table: EdgeTable, *, source: str, directed: bool | None, keep_direction: bool = False
) -> Graph:
    """Every name is a node, ordered by spelling. One note says how the source was read.

    Loops are dropped, and repeats merged. In a hierarchy, weights are ignored.
    """
    is_hierarchy = (table.is_hierarchy and not keep_direction) if directed is None else directed
    is_directed = _has_direction(table, bool(is_hierarchy), keep_direction)
    order = sorted(range(len(table.names)), key=table.names.__getitem__)
    position = np.argsort(order).astype(np.int32)
    first, second = position[table.first], position[table.second]
    if table.is_multigraph and table.directed is False:
        # Each row is an edge of its own, so none is another's mirror.
        first, second = np.sort([first, second], axis=0)
    numbers = np.ones(len(first)) if table.numbers is None else table.numbers
    edges = merged(first, second, numbers, is_directed=is_directed)
    if not len(rows := edges.rows):
        raise InputError(f"{table.origin} has no edge between two different names. Add some.")
    words = [table.names[old] for old in order]
    fields = description_of(table.properties.get(word, {}) for word in words)
    fields["words"] = words
    settings = {"source": source, "edge_list": True, "directed": bool(is_hierarchy)}
    remarks = counted(int(np.count_nonzero(first == second)), "loop", "dropped")
    sizes = f"{len(words):,} nodes and {len(rows):,} edge{'s' * (len(rows) > 1)}"
    ends = np.array([first[rows], second[rows]])
    if is_hierarchy:
        _refuse_cycles(table, rows)
        report(table.remarking(*remarks, *counted(edges.added, "repeated edge", "merged"), sizes))
        return Hierarchy(**fields, child=ends[0], ancestor=ends[1], settings=settings)
    remarks += counted(edges.added, "repeated edge", "added up")
    remarks += counted(edges.mirrored, "pair", "listed both ways and counted once")
    if table.directed is not False:
        remarks.append(
            "directions kept"
            if is_directed
            else f"undirected, as {argument('keep_direction', True)} is not set"
        )
    report(table.remarking(*remarks, sizes))
    _check_weights(table, edges)
    settings["weighted"] = table.numbers is not None or bool(edges.added)
    settings |= {"first_side": table.first_side} if table.first_side else {}
    source_end, target_end = ends if is_directed else np.sort(ends, axis=0)
    links = {"source": source_end, "target": target_end, "pmi": edges.weights}
    return WordGraph(**fields, **links, is_directed=is_directed, settings=settings)


def _has_direction(table: EdgeTable, is_hierarchy: bool, keep_direction: bool) -> bool:
    flags = argument("directed", True), argument("keep_direction", True)
    if is_hierarchy and keep_direction:
        raise InputError("Give either {}, for a hierarchy, or {}, for a network.".format(*flags))
    if (is_hierarchy or keep_direction) and table.directed is False:
        lack = "who is the child" if is_hierarchy else "which way its edges lead"
        raise InputError(
            f"{table.origin} is undirected, so it does not say {lack}. "
            f"Give a directed graph, or leave out {flags[keep_direction]}."
        )
    return is_hierarchy or keep_direction


def _check_weights(table: EdgeTable, edges: Merged) -> None:
    for row in edges.rows[~np.isfinite(edges.weights)][:1]:
        raise InputError(f"{table.place(row)}: this pair's weights overflow. Scale them down.")
    if len(weak := edges.rows[edges.weights <= 0]):
        warn(
            f"{table.place(int(weak.min()))}: a weight of zero or less still makes an edge "
            f"({len(weak):,} in all). Delete the rows that are not edges."
        )
    if len(edges.uneven):
        warn(
            f"{table.place(int(edges.uneven.min()))}: this pair has another weight the other way "
            f"({len(edges.uneven):,} in all). Nearly all pairs agree, so the larger is kept. "
            f"{argument('keep_direction', True)} keeps both."
        )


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
        f"Remove one of those edges, or load a network with {argument('keep_direction', True)}."
    )
