"""Tables that are hierarchies by their shape: a node and its parents on each row, or a path."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import IO, Any

import numpy as np

from rhg_graph.core.names import shown
from rhg_graph.core.nodes import LABEL
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import MISSING, text_of, whole_ids
from rhg_graph.io.columns import LABELS, Roles, first_titled, is_id, pairs_among, title_key
from rhg_graph.io.delimited import PATH_STEP, read_delimited
from rhg_graph.io.edge_tables import Edge, EdgeTable, network_table
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.headers import either, stands_above_values
from rhg_graph.io.node_tables import described_by, without_totals
from rhg_graph.io.table_readers import whole
from rhg_graph.io.tables import Reading, Table

# As Python, NumPy, R, JSON and PostgreSQL print a list.
_LIST = re.compile(r"(?:c|set|character(?=\(0\)))?[\[({](?:(?<=r\()0|(.*))[\])}]", re.DOTALL)
_QUOTED = re.compile(r"""(['"])(.*?)\1""")


def parent_links(
    table: Table, roles: Roles, stored: Mapping[str, str | None], unit: str | None = None
) -> EdgeTable:
    """A link for each parent that a row lists. A parent is a key, or else a node's label."""
    titles = table.titles or []
    if not table.row(len(table) - 1)[roles.second]:
        table = without_totals(table, roles.first, [*map(text_of, table.values(roles.second))])
    children = whole_ids(table.names(roles.first))[0]
    cells = [x if np.ndim(x) else text_of(x) for x in table.values(roles.second)]
    # Where each row is a node's own, the other columns describe it.
    key = title_key(titles[roles.first])
    is_a_node = not key.startswith("child") and (is_id(titles[roles.first]) or key in LABELS)
    others = [title * (is_a_node and at not in roles) for at, title in enumerate(titles)]
    properties = described_by(table, children, others, first_titled(others, LABELS), linked=True)
    labels = {**stored, **{child: own.get(LABEL) for child, own in properties.items()}}
    labelled, links = defaultdict(set), list[Edge]()
    for node, label in [*labels.items(), *stored.items()]:
        labelled[label].add(node)
    known = {*labels, *(cell for cell in cells if isinstance(cell, str))}
    weights = [] if roles.number is None else table.values(roles.number)
    for row, cell in enumerate(cells):
        try:
            listed = _listed(cell, labels, known) if isinstance(cell, str) else cell
            nodes = [x for y in listed for x in _nodes(text_of(y), labels, labelled, is_a_node)]
        except LookupError as error:
            raise InputError(f"{table.place(row)}: {error.args[0]}") from None
        links += [(children[row], x, {"weight": weights[row]} if weights else {}) for x in nodes]
    edges = network_table(table.origin, properties.items(), links, None, of_file=False, unit=unit)
    return replace(edges, remarks=())


def _listed(cell: str, nodes: Mapping[str, Any], known: set[str]) -> list[str]:
    if cell in nodes or not cell:
        return [cell] * bool(cell)
    inner = (found[1] or "") if (found := _LIST.fullmatch(cell)) else cell
    if found and (quoted := _QUOTED.findall(inner)) and "':" not in inner:
        return [item for _, item in quoted]
    mark = r"," if found and "," in inner else r"\s" if found else r"\|" if "|" in cell else "[;,]"
    parts = [part.strip() for part in re.split(mark, inner) if part.strip()]
    is_known = [part in known for part in parts]
    if (found or "|" in cell) and (any(is_known) or not parts):
        return parts
    if parts[1:] and ("|" in cell or all(is_known) or (found and "," in inner) or "':" in inner):
        raise LookupError(
            f"{shown(cell)} may be one parent or several. Give the one a row of its own, or list "
            "several as in ['a', 'b']."
        )
    return [cell]


def _nodes(
    parent: str, nodes: Mapping[str, Any], labelled: Mapping[Any, set[str]], is_a_node: bool
) -> list[str]:
    if (parent := parent if parent in nodes else whole_ids([parent])[0][0]) in nodes:
        return [parent]
    if len(named := [*labelled.get(parent, ())]) > 1:
        raise LookupError(f"{shown(parent)} is the label of {len(named):,} nodes. Use an id.")
    is_nothing = parent.lower() in MISSING or parent == "-1"
    if is_nothing and not (is_a_node or named):
        raise LookupError(
            f"{shown(parent)} may be a node or mark a root. Empty the cell, or give it a row."
        )
    return named or ([] if is_a_node and (is_nothing or parent == "0") else [parent])


def path_column(table: Table) -> int | None:
    """The one column that mostly holds paths, unless the titles are those of an edge list."""
    samples = map(table.sample, range(min(len(table.columns), 100)))
    found = [
        at for at, x in enumerate(samples) if 3 * sum(map(bool, map(PATH_STEP.search, x))) >= len(x)
    ]
    return found[0] if len(found) == 1 and not pairs_among(table.titles or table.row(0)) else None


def path_links(table: Table, at: int, options: ReadOptions) -> EdgeTable:
    """A node's key is its whole path, since a name may recur in other branches."""
    texts = [re.sub(r"^\d+ - ", "", text) for text in table.names(at)]
    paths = [[step.strip() for step in PATH_STEP.split(text)] for text in texts]
    lasts = {path[-1] for path in paths if path[1:]}
    may_be_edges = max(map(len, paths)) == 2 and any(path[0] in lasts for path in paths)
    if options.format != "paths" and (table.columns[1:] or may_be_edges):
        other = argument("columns", "1,2") if table.columns[1:] else argument("separator", ">")
        raise InputError(
            f"{table.origin} may hold paths or edges. {table.start()} "
            f"Pass {argument('format', 'paths')} or {other}."
        )
    is_alone = not paths[0][1:] and Counter(path[0] for path in paths)[paths[0][0]] == 1
    is_title = re.search("(?i)path|categor|taxonomy", texts[0]) or stands_above_values(table)
    if table.titles is None and is_alone and options.header is None and not is_title:
        cause = f"{table.place(0)} may be a header or a root."
        raise InputError(f"{cause} {table.start()} {either('header')}.")
    start = table.titles is None and (is_alone if options.header is None else options.header)
    steps = {tuple(path[: end + 1]) for path in paths[start:] for end in range(len(path))}
    nodes = [(" > ".join(path), {LABEL: path[-1]}) for path in steps]
    links: list[Edge] = [(" > ".join(x), " > ".join(x[:-1]), {}) for x in steps if x[1:]]
    edges = network_table(table.origin, nodes, links, True, of_file=False)
    return replace(edges, is_hierarchy=True, remarks=("a path on each row",))


def read_ncbi(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """The taxonomy's nodes.dmp. Its root is its own parent."""
    reading = Reading(encoding=options.encoding, separator="|")
    table = whole(read_delimited(raw, name, reading), name)
    table = replace(table, columns=table.columns[:3]).without_header(["id", "parent", "rank"])
    return replace(parent_links(table, Roles(0, 1), {}), directed=True, is_hierarchy=True)
