"""A table that describes nodes: a row for each, with its label and other attributes."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rhg_graph.core.graphs import SIDE
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import LABEL, storable
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.io.cells import names_of, readings, text_of, whole_ids
from rhg_graph.io.columns import KEYS, LABELS, attribute_name, first_titled, is_id
from rhg_graph.io.edge_tables import EdgeTable, check_size, counted, side_prefixes
from rhg_graph.io.headers import stands_above_values
from rhg_graph.io.table_readers import read_table, record_tables, whole
from rhg_graph.io.tables import Reading, Table

_ORIGIN = "The table of nodes"
_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)


def with_nodes(
    edges: EdgeTable,
    given: Any,
    *,
    encoding: str,
    stored: Collection[str] = (),
    prefixes: dict[str, str] | None = None,
) -> EdgeTable:
    """Add the nodes of a file, a DataFrame or {node: label or {attribute: value}} to `edges`.

    It may also describe nodes that are `stored` already, whose two sides may have `prefixes`.
    """
    known = {*edges.names, *stored}
    table = _titled(_read(given, encoding), known)
    titles = table.titles or []
    if repeated := [title for title, count in Counter(titles).items() if title and count > 1]:
        raise InputError(f"{table.origin} has two columns titled {shown(repeated[0])}. Rename one.")
    key = _key(table, known, may_be_new=bool(stored))
    table = without_totals(table, key, known)
    keys = names_of(_keys(table, key, known), table.place)
    others = [title * (at != key) for at, title in enumerate(titles)]
    sides = {name: edges.properties[name][SIDE] for name in edges.names if edges.first_side}
    if (at := first_titled(others, [SIDE])) is not None and SIDE not in others:
        is_of_sides = {*table.sample(at)} <= {"", *sides.values()}
        others[at] = SIDE if is_of_sides else others[at]
    named = first_titled([title * (title[:1] != ":") for title in others], LABELS)
    described = described_by(table, keys, others, named)
    prefixes = prefixes if stored else side_prefixes(sides)
    described = _prefixed(described, prefixes) if prefixes else described
    added = [name for name in described if name not in known]
    check_size(table.origin, len(known) + len(added), 0)
    properties = dict(edges.properties)
    properties |= {name: {**properties.get(name, {}), **own} for name, own in described.items()}
    if sides and not stored:
        _warn_of_sideless(properties, sides, added, table.origin)
    remarks = counted(len(described), "node", f"described by {table.origin}")
    examples = ", ".join(map(shown, added if len(added) < 4 else added[:: len(added) - 1]))
    remarks += counted(len(added), "node", f"added without edges ({examples})")
    names = [*dict.fromkeys([*edges.names, *described])]
    return replace(edges, names=names, properties=properties).remarking(*remarks)


def _warn_of_sideless(
    properties: Mapping[str, Mapping[Any, Any]],
    linked: Iterable[str],
    added: list[str],
    origin: str,
) -> None:
    sides = {str(properties[name][SIDE]) for name in linked}
    if lacking := [name for name in added if str(properties[name].get(SIDE)) not in sides]:
        warn(
            f"Nothing says whether {shown(lacking[0])}, which has no edge, is on the side "
            f"{' or '.join(map(shown, sorted(sides)[:2]))} ({len(lacking):,} in all), so the "
            f"network loses its two sides. To keep them, say which under {shown(SIDE)} in {origin}."
        )


def _prefixed(
    described: dict[str, dict[str, Any]], prefixes: dict[str, str]
) -> dict[str, dict[str, Any]]:
    """A node's side follows from the start of its key, or that start from its side."""
    found = {}
    for key, own in described.items():
        if sides := [side for side, prefix in prefixes.items() if key.startswith(prefix)]:
            found[key] = {SIDE: sides[0], **own}
        else:
            found[prefixes.get(str(own.get(SIDE)), "") + key] = own
    return found


def without_totals(table: Table, key: int, known: Collection[str]) -> Table:
    last = table.row(len(table) - 1)
    if last[key] in known or not _TOTAL.fullmatch(last[key]) or not any(map(readings, last)):
        return table
    warn(f"{table.place(-1)} is left out, as a row of totals.")
    return table.taking(np.arange(len(table) - 1))


def described_by(
    table: Table, keys: list[str], titles: Sequence[str], named: int | None, *, linked: bool = False
) -> dict[str, dict[str, Any]]:
    """Each node's properties, from the titled columns. Those of `linked` rows may be the link's."""
    kept = {attribute_name(x): table.typed(at) for at, x in enumerate(titles) if x and at != named}
    kept |= {} if named is None else {LABEL: list(map(text_of, table.values(named)))}
    described: dict[str, dict[str, Any]] = {}
    for row, key in enumerate(keys):
        values = {title: storable(column[row]) for title, column in kept.items()}
        own = {title: value for title, value in values.items() if value not in (None, "")}
        earlier = described.setdefault(key, own)
        if any(earlier.get(x) != own.get(x) for x in kept if not linked or x == LABEL or is_id(x)):
            raise InputError(
                f"{table.place(row)}: {shown(key)} was described otherwise above. Keep one row."
            )
    return described


def _read(given: Any, encoding: str) -> Table:
    reading = Reading(encoding=encoding, usual_sheet="nodes", wanted=KEYS)
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):
        return read_table(given, reading, _ORIGIN, keyed=True)
    if not hasattr(given, "items"):
        raise InputError(
            f"{argument('nodes')} must be a path, a DataFrame or a dictionary, "
            f"not a {type(given).__name__}."
        )
    rows = (
        {":ID": node, **(own if isinstance(own, Mapping) else {LABEL: own})}
        for node, own in given.items()
    )
    return whole(record_tables(enumerate(rows), _ORIGIN, reading, "row"), _ORIGIN)


def _titled(table: Table, known: set[str]) -> Table:
    """The graph's own names show whether the first row is a header, and a marked line a row."""
    if table.titles is not None:
        return table
    firsts = list(map(text_of, table.values(0)))
    if table.row(0)[1::2] == ["|"] * 4:  # NCBI's names.dmp, which has synonyms too
        table = table.taking(np.flatnonzero([x == "scientific name" for x in table.values(6)]))
        return replace(table, titles=["id", LABEL], columns=table.columns[:3:2])
    # Groups of columns may have their own titles, above the header.
    is_usual = [first_titled(table.row(row), KEYS) is not None for row in range(len(table))[:2]]
    start = int(is_usual == [False, True] and known.isdisjoint(firsts[:2]))
    is_stray = [x[:1] in ("#", "%") and x not in known for x in firsts]
    is_comment = np.isin(table.rows, [*table.marked]) & is_stray
    rows = np.union1d([start], np.flatnonzero(~is_comment[start:]) + start)
    table, (first, *later) = table.taking(rows), (firsts[row] for row in rows)
    top = table.row(0)
    usual = [first_titled(top, each) is not None for each in (KEYS, LABELS)]
    is_a_class = len(top) == 2 and top[1] in table.later(1) and not usual[0]
    if all(usual) or first in ("id", "") or not (first in known or first.isdigit() or is_a_class):
        # Titles with the capitals of the row below may be a node that has no edge.
        below = table.row(min(1, len(table) - 1))
        cases = [[(x.islower(), x.isupper()) for x in row] for row in (top, below)]
        is_odd = cases[0] != cases[1] or (first.islower() and known.issuperset(later))
        if any(usual) or is_id(first) or not first or is_odd or stands_above_values(table):
            return table.with_header()
    elif len(top) <= 2:
        values = Counter(map(text_of, table.values(len(top) - 1)))
        is_shared = 2 * sum(count for count in values.values() if count > 1) >= len(table)
        return table.without_header(["id", "class" if is_shared else LABEL][: len(top)])
    raise InputError(
        f"{table.origin} may have no header. {table.start()} Give it one that starts with id."
    )


def _keys(table: Table, at: int, known: set[str]) -> list[str]:
    keys = list(map(text_of, table.values(at)))
    # In neo4j-admin's files, a group of ids is one side of a bipartite graph.
    group = re.search(r":ID\((.*)\)", (table.titles or [])[at])
    spellings = [keys, whole_ids(keys)[0], *([[f"{group[1]}:{x}" for x in keys]] if group else [])]
    return max(spellings, key=lambda names: len(known.intersection(names)))


def _key(table: Table, known: set[str], *, may_be_new: bool) -> int:
    """The first likely column that names nodes. An untitled index of numbers comes last."""
    titles = table.titles or []
    is_index = not titles[0] and all(map(str.isdigit, table.sample(0))) and len(titles) > 1
    typed = [at for at, title in enumerate(titles) if re.search(r":ID\b", title)][:1]
    ids = [at for at, title in enumerate(titles) if is_id(title)]
    likely = [first_titled(titles, KEYS), int(is_index), first_titled(titles, ["name"]), *ids, 0]
    keys = {at: _keys(table, at, known) for at in typed or likely if at is not None}
    named = {at: count for at in keys if (count := len(known.intersection(keys[at])))}
    if not named and typed and may_be_new:
        return typed[0]
    if not named:
        raise InputError(
            f"{table.origin} names none of the graph's nodes, such as {shown(min(known))}. "
            f"{table.start()} Put them in its first column, or in one titled id."
            + " If all are new, title their column :ID."
            * may_be_new
        )
    first, *others = [at for at in named if len(set(keys[at])) == len(table)] or named
    if is_index and len(titles) == 2 and 0 in named and not is_id(titles[1]):
        return 0
    for at in others:
        is_beaten = is_id(titles[first]) and is_index and at == 0
        margin = first == first_titled(titles, KEYS)
        if keys[at] != keys[first] and named[at] >= named[first] + margin and not is_beaten:
            raise InputError(
                f"{table.origin}: the nodes may be in column {first + 1} or {at + 1}. "
                f"{table.start()} Title the right one :ID."
            )
    return first
