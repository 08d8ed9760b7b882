"""JSON, JSON Lines and Parquet: columns of values that a library has already told apart."""

import io
import json
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

from rhg_graph.core import limits
from rhg_graph.errors import InputError
from rhg_graph.io.columns import is_like_the_names, name_columns
from rhg_graph.io.edge_tables import EdgeTable
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.opening import as_text, read_as
from rhg_graph.io.rows import frame_columns, table_from_values


class Records(NamedTuple):
    titles: list[str]
    columns: list[Sequence[Any]]
    place: Callable[[int], str]


def read_json(raw: IO[bytes], name: str, options: ReadOptions, rated: bool) -> EdgeTable:
    with as_text(raw, name, encoding=options.encoding) as file:
        text = file.read()
    with read_as(name, "JSON"):
        data = json.loads(text)
    rows = data if isinstance(data, list) else [data]
    return _table(name, records_of(name, rows, lambda at: f"{name}, item {at + 1}"), options, rated)


def read_json_lines(raw: IO[bytes], name: str, options: ReadOptions, rated: bool) -> EdgeTable:
    return _table(name, json_lines(raw, name, options.encoding), options, rated)


def read_parquet(raw: IO[bytes], name: str, options: ReadOptions, rated: bool) -> EdgeTable:
    return _table(name, parquet(raw, name), options, rated)


def json_lines(raw: IO[bytes], name: str, encoding: str) -> Records:
    with as_text(raw, name, encoding=encoding) as file:
        lines = [(number, text) for number, text in enumerate(file, 1) if text.strip()]
    rows = []
    try:
        for _, text in lines:
            rows.append(json.loads(text))
    except (ValueError, RecursionError) as error:
        where = f"{name}, line {lines[len(rows)][0]}"
        raise InputError(f"{where} is not JSON. Put one whole object on each line.") from error
    return records_of(name, rows, lambda at: f"{name}, line {lines[at][0]}")


def parquet(raw: IO[bytes], name: str) -> Records:
    import pandas as pd

    with read_as(name, "Parquet"):
        # pyarrow's types keep whole numbers whole where some are missing.
        frame = pd.read_parquet(io.BytesIO(raw.read()), dtype_backend="pyarrow")
        frame = frame.reset_index() if all(frame.index.names) else frame
        return Records(*frame_columns(frame), lambda at: f"{name}, row {at + 1}")


def records_of(name: str, rows: list[Any], place: Callable[[int], str]) -> Records:
    """The columns of objects, or of equally long lists. A key that an object lacks is None."""
    if not rows:
        raise InputError(f"{name} has no rows. Check that it is the right file.")
    kind = dict if isinstance(rows[0], dict) else list
    for at, row in enumerate(rows):
        if not isinstance(row, kind) or (kind is list and len(row) != len(rows[0])):
            raise InputError(
                f"{place(at)} is not like the first row. Give objects, or lists of one length."
            )
    if kind is list:
        return _from_lists(rows, place)
    if len(rows) == 1 and (columns := _whole_columns(rows[0])):
        return Records(list(rows[0]), columns, lambda at: f"{name}, row {at + 1}")
    titles = list(dict.fromkeys(key for row in rows for key in row))
    limits.check_memory(8 * len(titles) * len(rows), f"Reading {name}", "Keep fewer keys.")
    return Records(titles, [[row.get(title) for row in rows] for title in titles], place)


def _from_lists(rows: list[list[Any]], place: Callable[[int], str]) -> Records:
    titles, *below = ([str(cell) for cell in row] for row in rows[:200])
    is_text = all(isinstance(cell, str) for cell in rows[0])
    is_header = is_text and name_columns(titles) and not is_like_the_names(titles, below)
    if is_header and not any(set(titles[:2]) & set(row) for row in below):
        return Records(titles, list(zip(*rows[1:], strict=True)), lambda at: place(at + 1))
    return Records([""] * len(titles), list(zip(*rows, strict=True)), place)


def _whole_columns(table: dict[str, Any]) -> list[Sequence[Any]] | None:
    """By default pandas writes one object, which holds each column by its rows' numbers."""
    if not name_columns(list(table)) or not all(isinstance(x, dict) for x in table.values()):
        return None
    index = list(next(iter(table.values())))
    if not all(map(str.isdigit, index)) or any(list(x) != index for x in table.values()):
        return None
    return [list(column.values()) for column in table.values()]


def _table(name: str, records: Records, options: ReadOptions, rated: bool) -> EdgeTable:
    titles, columns, place = records
    if not columns or not len(columns[0]):
        raise InputError(f"{name} has no rows. Check that it is the right file.")
    return table_from_values(name, titles, columns, options, place, rated=rated)
