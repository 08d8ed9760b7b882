"""Tables of edges or of rated pairs, from a file or from Python, become an `EdgeTable`."""

import io
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import labels_by_key
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import MISSING, names_of, parse_weights, text_of, whole_ids
from rhg_graph.io.columns import (
    PARENT,
    SIDES,
    Roles,
    are_alike,
    choose_roles,
    columns_flag,
    pairs_among,
    side_columns,
    title_key,
)
from rhg_graph.io.delimited import read_delimited
from rhg_graph.io.edge_tables import (
    EdgeTable,
    check_size,
    counted,
    side_prefixes,
    sides_by_column,
    with_sides,
)
from rhg_graph.io.formats import SEPARATORS, ReadOptions
from rhg_graph.io.headers import titled
from rhg_graph.io.opening import joined
from rhg_graph.io.parent_tables import parent_links, path_column, path_links
from rhg_graph.io.table_readers import frame_table, whole
from rhg_graph.io.tables import Reading, Table

_CHANCE_CLASHES = 0.02


@dataclass(frozen=True)
class Purpose:
    """The rows may be `rated` pairs or `bare` ones, be `directed`, or be about `stored` nodes.

    Those have labels, and may have two `sides`, whose keys may start with `prefixes`.
    """

    rated: bool = False
    bare: bool = False
    directed: bool = False
    stored: Mapping[str, str | None] = field(default_factory=dict)
    sides: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()

    def about(self, graph: Graph | None) -> "Purpose":
        if graph is None or graph.sides is None or not graph.side_name:
            return replace(self, stored=labels_by_key(graph) if graph else {})
        values = graph.attributes[graph.side_name]
        sides = tuple(str(values[node]) for node in (graph.sides.argmin(), graph.sides.argmax()))
        starts = side_prefixes(dict(zip(graph.words, values, strict=True)))
        prefixes = tuple(starts[side] for side in sides if starts)
        return replace(self, stored=labels_by_key(graph), sides=sides, prefixes=prefixes)


def reading_of(options: ReadOptions, rated: bool = False) -> Reading:
    return Reading(
        **{key: getattr(options, key) for key in ("encoding", "separator", "comments", "sheet")},
        usual_sheet="pairs" if rated else "edges",
        least=2 + rated,
        wanted=options.columns or (),
        ragged=rated,
        has_flags=not rated,
    )


def edges_of(
    table: Table, options: ReadOptions, purpose: Purpose, *, selected: bool = False
) -> EdgeTable:
    """`selected` columns come from Python, where the user has chosen them."""
    rated = purpose.rated
    if (
        not (rated or selected or purpose.bare or options.columns)
        and (at := path_column(table)) is not None
    ):
        return path_links(table, at, options)
    if (
        options.header is None
        and table.titles is None
        and side_columns(table.row(0), purpose.sides)
    ):
        options = replace(options, header=True)
    table = titled(table, options, purpose.stored, rated=rated)
    use = "rated" if rated else "selected" if selected else "directed" * purpose.directed
    use = "directed" if purpose.bare else use
    roles = choose_roles(table, options.columns, use, purpose.sides)
    if options.unit and roles.number is None:
        raise InputError(
            f"{argument('unit', options.unit)} is for weights, but no column of {table.origin} was "
            f"taken for them. Name it after the two ends in {argument('columns')}."
        )
    titles = table.titles or []
    has_roots = purpose.directed and not (pairs_among(titles) or len({*titles}) == 1)
    if not (rated or purpose.bare) and (
        PARENT.fullmatch(title_key(titles[roles.second])) or has_roots
    ):
        edges = parent_links(table, roles, purpose.stored, options.unit)
    else:
        edges = _pairs(table, roles, options, purpose)
    chosen = [shown(titles[at]) if titles[at] else str(at + 1) for at in roles if at is not None]
    weights = f"numbers from {chosen[2]}" if chosen[2:] else "no weights"
    mark = SEPARATORS.get(table.separator or "", repr(table.separator))
    header = f"a header on line {table.header}" if table.header else "no header"
    remarks = [f"split at {mark}s", header] if table.is_text else []
    remarks.append(f"columns {chosen[0]} and {chosen[1]}, with {weights}")
    remarks += [x for noun, count in table.skipped.items() for x in counted(count, noun, "skipped")]
    return replace(edges, remarks=(*remarks, *edges.remarks))


def _pairs(table: Table, roles: Roles, options: ReadOptions, purpose: Purpose) -> EdgeTable:
    (firsts, first), (seconds, second) = (table.distinct(at) for at in roles[:2])
    ends = [names_of(firsts, table.locate(first)), names_of(seconds, table.locate(second))]
    if not purpose.rated:
        ends = whole_ids(*ends)
        odd = {name for end in ends for name in end if not name.isdigit()}
        if odd and {*map(str.lower, odd)} <= MISSING and len(ends[0]) > 2 + len(odd & {*ends[0]}):
            cause = f"{shown(min(odd))} stands among numbers, so an id is missing"
            raise InputError(f"{table.origin}: {cause}. Fill it in, or delete its rows.")
    one, other = ((table.titles or [])[at] for at in roles[:2])
    sides: tuple[str, ...] = (one, other) if one and other and not are_alike(one, other) else SIDES
    prefixes = None if purpose.rated else _prefixes(table, roles, ends, options, purpose)
    if purpose.sides:
        # The titles may say that the columns stand the other way round.
        named = map(title_key, (other, one)), map(title_key, purpose.sides)
        turn = -1 if any(map(operator.eq, *named)) else 1
        sides, prefixes = purpose.sides[::turn], purpose.prefixes[::turn]
    elif prefixes and prefixes[0] != f"{SIDES[0]}:":
        sides = tuple(each[:-1] for each in prefixes)
    if prefixes:
        ends = [
            [name if name.startswith(purpose.prefixes) else prefix + name for name in end]
            for prefix, end in zip(prefixes, ends, strict=True)
        ]
    codes: dict[str, int] = {}
    coded = [np.array([codes.setdefault(x, len(codes)) for x in end], np.int32) for end in ends]
    check_size(table.origin, len(codes), len(table))
    edges = EdgeTable(
        origin=table.origin,
        names=list(codes),
        first=coded[0][first],
        second=coded[1][second],
        numbers=_numbers(table, roles, options.unit, purpose),
        place=table.place,
    )
    if prefixes and not purpose.sides:
        return with_sides(edges, sides, np.isin(np.arange(len(codes)), coded[1]))
    if purpose.rated or purpose.bare or purpose.directed or options.bipartite is False:
        return edges
    return sides_by_column(edges, sides, is_expected=bool(purpose.sides))


def _numbers(table: Table, roles: Roles, unit: str | None, purpose: Purpose) -> Floats | None:
    parse = partial(parse_weights, declared=unit)
    try:
        return None if roles.number is None else table.numbers(roles.number, parse)
    except InputError as error:
        if purpose.rated:
            raise
        without = f"To load no weights, pass {columns_flag(table, roles[:2])}."
        raise InputError(f"{error} {without}") from None


def _prefixes(
    table: Table, roles: Roles, ends: list[list[str]], options: ReadOptions, purpose: Purpose
) -> tuple[str, ...] | None:
    """What goes in front of the names, if the two columns hold different kinds of thing."""
    titles = [(table.titles or [])[at] for at in roles[:2]]
    groups = [(found := re.search(r"_ID\((.*)\)", title)) and found[1] for title in titles]
    if groups[0] != groups[1]:
        return tuple(f"{group or side}:" for group, side in zip(groups, SIDES, strict=True))
    is_open = options.bipartite is None and not (
        purpose.directed or purpose.stored or are_alike(*titles)
    )
    shared = set(ends[0]) & set(ends[1]) if is_open else set()
    # Ids are handed out for each kind of thing, and short codes of two kinds clash now and then.
    are_numbers = any(all(map(str.isdigit, end)) for end in ends)
    if shared and (are_numbers or len(shared) < _CHANCE_CLASHES * min(map(len, ends))):
        raise InputError(
            f"{table.origin}: {shown(titles[0])} {min(shared)} and {shown(titles[1])} "
            f"{min(shared)} may be one node or two. {table.start()} For two kinds of thing pass "
            f"{argument('bipartite', True)}, and for one {argument('bipartite', False)}."
        )
    return tuple(f"{side}:" for side in SIDES) if options.bipartite else None


def edges_of_rows(data: Any, origin: str, options: ReadOptions, purpose: Purpose) -> EdgeTable:
    """A DataFrame, rows like `(a, b)`, `(a, b, 2)` or `(a, b, {"weight": 2})`, or {(a, b): 2}."""
    expected = "two words and a rating" if purpose.rated else "two names and an optional weight"
    if hasattr(data, "iloc") and data.ndim == 2:
        table = frame_table(data, origin, keyed=data.shape[1] < 2)
    else:
        rows = _rows(data, origin, expected, any_width=bool(options.columns))
        columns = list(map(list, zip(*rows, strict=True)))
        table = Table(origin, [""] * len(columns), columns, np.arange(len(rows)))
    if not len(table):
        raise InputError(f"{origin} is empty. Give rows of {expected}.")
    return edges_of(table, options, purpose, selected=True)


def _rows(data: Any, origin: str, expected: str, *, any_width: bool) -> list[Any]:
    if isinstance(data, np.ndarray):
        data = data.tolist()
    elif hasattr(data, "items") and all(isinstance(key, tuple) for key, _ in data.items()):
        data = [(*pair, number) for pair, number in data.items()]
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise InputError(f"{origin} cannot be a {type(data).__name__}. Give rows of {expected}.")
    rows: list[Any] = []
    for at, row in enumerate(data):
        is_row = isinstance(row, tuple | list | np.ndarray) and (any_width or len(row) in (2, 3))
        if not is_row or (rows and len(row) != len(rows[0])):
            raise InputError(
                f"{origin}, row {at}: expected {expected}, but found {shown(text_of(row))}. "
                "Make each row a tuple of them, and all equally long."
            )
        if len(row) == 3 and isinstance(row[2], Mapping):
            row = row[0], row[1], row[2].get("weight", row[2].get("pmi", 1))
        rows.append(row)
    return rows


def read_konect(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """The first line says if there are two sides, and what a third column means."""
    first = raw.readline(1 << 16)
    shape, meaning, *_ = [*re.findall(r"\w+", first.decode(errors="replace").lower()), "", ""]
    if meaning == "dynamic" and not options.columns:
        raise InputError(
            f"{name} lists additions and removals of edges. "
            f"To read every row as an edge, pass {argument('columns', '1,2')}."
        )
    options = replace(options, bipartite=options.bipartite or shape == "bip", comments=True)
    reading = replace(reading_of(options), separator=options.separator or " ")
    table = whole(read_delimited(joined(io.BytesIO(first), raw), name, reading), name)
    # A row's fourth cell is a time.
    has_weights = len(table.columns) > 2 and "unweighted" not in meaning
    options = replace(options, columns=options.columns or (1, 2, 3)[: 2 + has_weights])
    edges = edges_of(table.without_header(), options, Purpose())
    return replace(edges, directed={"sym": False, "asym": True}.get(shape))


def read_movielens(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """Rows of user::movie::rating::time, where users and movies are numbered apart."""
    table = whole(read_delimited(raw, name, replace(reading_of(options), separator=":")), name)
    table = replace(table, columns=table.columns[:7:2])
    titles = ["user", "movie", "rating", "time"][: len(table.columns)]
    bipartite = options.bipartite is not False
    options = replace(options, bipartite=bipartite, columns=options.columns or (1, 2, 3))
    return edges_of(table.without_header(titles), options, Purpose())
