"""The one way in for a table, whether it holds edges, nodes, documents, ratings or points.

A reader is a function of the open file, its name and a `Reading`. It yields the table in parts.
"""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow

from rhg_graph.core import limits
from rhg_graph.core.names import fold, shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import text_of
from rhg_graph.io.columns import pairs_among
from rhg_graph.io.delimited import read_delimited
from rhg_graph.io.edge_tables import check_size
from rhg_graph.io.formats import FORMATS, TEXT, choose_format
from rhg_graph.io.opening import LONGEST_ROW, as_text, label, open_with_start, read_as, text_lines
from rhg_graph.io.tables import Cells, Reading, Table, no_rows, plain_title

_ROWS_AT_ONCE = 128
_JSON = json.JSONDecoder(strict=False)
_ITEM = re.compile(r"[^\s,]")


def read_table(given: Any, reading: Reading, origin: str, *, keyed: bool = False) -> Table:
    """The whole of a file or a DataFrame. If `keyed`, a DataFrame's index is its first column."""
    if not isinstance(given, str | os.PathLike):
        return frame_table(given, origin, keyed=keyed)
    with open_with_start(os.fspath(given), reading.encoding) as (raw, start):
        return table_in(raw, os.fspath(given), start, reading)


def table_in(raw: IO[bytes], path: str | Path, start: str, reading: Reading) -> Table:
    name, chosen = label(path), FORMATS[choose_format(path, start)]
    if not chosen.has_columns:
        raise InputError(f"{name} is {chosen.summary}. Give CSV, JSON, Parquet or Excel.")
    return whole(chosen.run(raw, name, reading), name)


def whole(parts: Iterable[Table], name: str) -> Table:
    held, size = [], 0
    for part in parts:
        held.append(part)
        check_size(name, 0, size := size + len(part))
        if len(held) % 100 == 0:
            limits.check_memory(pyarrow.total_allocated_bytes(), f"Reading {name}", "Use a part.")
    if not size or not held[0].columns:
        raise no_rows(name)
    if len(held) == 1:
        return held[0]
    pieces = zip(*(part.columns for part in held), strict=True)
    columns = [pyarrow.chunked_array([x for part in each for x in part.chunks]) for each in pieces]
    return replace(held[0], columns=columns, rows=np.concatenate([part.rows for part in held]))


def frame_table(frame: Any, origin: str, *, keyed: bool = False) -> Table:
    """Rows count from 0, as Python's do."""
    levels = range(frame.index.nlevels * keyed)
    titles = [*(frame.index.names[at] for at in levels), *frame.columns]
    columns = [frame.index.get_level_values(at).tolist() for at in levels]
    columns += [_cells(frame.iloc[:, at]) for at in range(frame.shape[1])]
    return Table(origin, list(map(plain_title, titles)), columns, np.arange(len(frame)))


def _cells(column: Any) -> Cells:
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype in (np.float32, np.float64)
    return pyarrow.chunked_array([column.to_numpy()]) if is_plain else column.tolist()


def read_parquet(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    from pyarrow import parquet

    with read_as(name, "Parquet"):
        file = parquet.ParquetFile(raw if raw.seekable() else io.BytesIO(raw.read()))
        check_size(name, 0, file.metadata.num_rows)
        # pandas keeps its index last, or in the metadata alone if it only counts.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        titles = sorted(file.schema_arrow.names, key=lambda title: title not in index)
        counted = next((x for x in index if isinstance(x, dict) and x["name"]), None)
        if reading.prose and reading.wanted and set(reading.wanted) <= set(titles):
            titles = list(set(reading.wanted))
        start, size = 0, _ROWS_AT_ONCE if reading.prose else 1 << 16
        for batch in file.iter_batches(size, columns=titles):
            rows = np.arange(start, start := start + len(batch))
            columns = {title: batch[title] for title in titles}
            if counted:
                columns = {counted["name"]: counted["start"] + counted["step"] * rows} | columns
            chunked = [pyarrow.chunked_array([each]) for each in columns.values()]
            yield Table(name, list(map(plain_title, columns)), chunked, rows + 1)


def read_workbook(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    """The sheet is read as the CSV that it would be saved as, but with every digit."""
    from python_calamine import CalamineWorkbook

    with read_as(name, "a spreadsheet"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw.read()))
        names, asked = book.sheet_names, reading.sheet or reading.usual_sheet
        chosen = [each for each in names if fold(each) == fold(asked)]
        if not chosen and not reading.sheet:
            chosen = [each for each in names if book.get_sheet_by_name(each).height] or names[:1]
        if len(chosen) != 1:
            flag = f"Choose one with {argument('sheet')}"
            remedy = flag if reading.has_flags else f"Call the right one {reading.usual_sheet}"
            raise InputError(f"{name} has the sheets {', '.join(map(shown, names))}. {remedy}.")
        rows = book.get_sheet_by_name(chosen[0]).to_python(skip_empty_area=False)
    start = min((at for row in rows for at, cell in enumerate(row) if cell != ""), default=0)
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(text_of, row[start:]) for row in rows)
    saved = replace(reading, encoding="utf-8", separator=",", comments=False)
    return read_delimited(io.BytesIO(text.getvalue().encode()), name, saved)


def read_lines(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    def values() -> Iterator[tuple[int, Any]]:
        for line, text in text_lines(raw, name, reading.encoding):
            try:
                if text.strip():
                    yield line, _JSON.decode(text)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{name}, line {line:,}, is not JSON. Put one whole object on each line."
                ) from error

    return record_tables(values(), name, reading, "line")


def read_json(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    """A list is streamed. An object is read whole, and may be one row or hold many."""
    with read_as(name, "JSON"), as_text(raw, name, reading.encoding) as file:
        yield from record_tables(zip(count(1), _items(file, name, reading)), name, reading, "item")


def _items(file: IO[str], name: str, reading: Reading) -> Iterator[Any]:
    """The values in a list, or the rows of each value in a file that is no list."""
    text = file.read(1 << 16).lstrip()
    is_list = text.startswith("[")
    at = int(is_list)
    while True:
        start = found.start() if (found := _ITEM.search(text, at)) else len(text)
        if is_list and text[start : start + 1] == "]":
            if (text[start + 1 :] + file.read(1 << 16)).strip():
                raise ValueError("more follows its list")
            return
        try:
            value, at = _JSON.raw_decode(text, start)
        except ValueError:
            text, at = text[at:], 0
            limits.check_memory(10 * len(text), f"Reading {name}", "Save it as JSON Lines.")
            if len(text) > LONGEST_ROW and (is_list or text[-(1 << 20) :].isspace()):
                raise ValueError(f"a row is past the limit of {LONGEST_ROW:,} characters") from None
            if not (more := file.read(max(1 << 18, len(text) // 2))):
                if is_list or found:
                    raise
                return
            text += more
        else:
            rows = [value] if is_list else _within(value, reading)
            # An object may just as well map each node to its neighbours, or to its parent.
            is_of_edges = not is_list and reading.least > 1 and not reading.wanted
            if is_of_edges and rows and isinstance(rows[0], dict) and not pairs_among([*rows[0]]):
                raise ValueError("give a list of rows, with keys such as source and target")
            yield from rows


def _within(value: Any, reading: Reading) -> list[Any]:
    """The rows in an object: pandas' layouts, columns, objects by id, its one list, or itself."""
    if not isinstance(value, dict) or not value:
        return [value]
    inner, own = list(value.values()), (reading.wanted or [TEXT])[0].partition(".")[0] in value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    if all(isinstance(each, dict) for each in inner):
        index = list(inner[0])
        if all(map(str.isdigit, index)) and all(list(each) == index for each in inner):
            return [{title: column[row] for title, column in value.items()} for row in index]
        return [value] if own else [{"": key, **row} for key, row in value.items()]
    lists = [x for x in inner if isinstance(x, list) and x and isinstance(x[0], dict | list)]
    if len(lists) == 1 and not own:
        return lists[0]
    is_columns = all(isinstance(x, list) and len(x) == len(inner[0]) for x in inner)
    if is_columns and len(inner) > 1 and not reading.prose:
        return [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]
    return [value]


def record_tables(
    records: Iterable[tuple[int, Any]], name: str, reading: Reading, unit: str
) -> Iterator[Table]:
    """Numbered objects, strings, or lists of one length. A key that an object lacks is None."""
    records = iter(records)
    while part := list(islice(records, _ROWS_AT_ONCE if reading.prose else None)):
        rows = [{TEXT: row} if isinstance(row, str) else row for _, row in part]
        is_listed = isinstance(rows[0], list)
        for (number, _), row in zip(part, rows, strict=True):
            is_alike = isinstance(row, list) and len(row) == len(rows[0])
            if not (is_alike if is_listed else isinstance(row, Mapping)):
                raise InputError(
                    f"{name}, {unit} {number:,}, is no row. Give objects, or lists of one length."
                )
        keys = range(len(rows[0])) if is_listed else dict.fromkeys(chain.from_iterable(rows))
        limits.check_memory(8 * len(keys) * len(rows), f"Reading {name}", "Keep fewer keys.")
        cell: Callable[[Any, Any], Any] = list.__getitem__ if is_listed else lambda x, k: x.get(k)
        columns = [[cell(row, key) for row in rows] for key in keys]
        titles = None if is_listed else list(map(plain_title, keys))
        yield Table(name, titles, columns, np.array([number for number, _ in part]), unit)
