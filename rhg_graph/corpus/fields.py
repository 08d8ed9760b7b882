"""From rows to their text: which field holds it, and which rows are wanted."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from rhg_graph.core.names import fold, shown
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.conditions import Condition, all_hold
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.tokens import text_ending
from rhg_graph.corpus.wrapping import is_hard_wrapped, unwrapped
from rhg_graph.errors import InputError
from rhg_graph.io.document_formats import TEXT, Row

_ROWS_TO_JUDGE = 20
_ROWS_TO_SEARCH = 1_000
# Names and titles are shorter than this, on average.
_WORDS_OF_PROSE = 8
_FIELDS_SHOWN = 30
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_ABSENT = object()


def wanted_fields(options: CorpusOptions) -> list[str]:
    """The fields that a reader must give, or none if it should give all."""
    if options.text_field is None:
        return []
    return [options.text_field, *(Condition.parse(each).field for each in options.where or ())]


def texts_of(
    name: str, rows: Iterable[Row], options: CorpusOptions, remarks: Remarks, usual: str = TEXT
) -> Iterator[str]:
    """The text of each wanted row of the file `name`, ending in a blank line."""
    rows = iter(rows)
    seen = list(islice(rows, _ROWS_TO_JUDGE))
    if not seen:
        return
    text_field = options.text_field
    if text_field is None:
        text_field = _obvious_field(name, seen, usual)
        remarks.chosen_fields.setdefault(text_field, name)
    text_field = _spelled(name, "text_field", text_field, seen, rows)
    conditions = list(map(Condition.parse, options.where or ()))
    keys = {each.field: _spelled(name, "where", each.field, seen, rows) for each in conditions}
    for place, fields in chain(seen, rows):
        remarks.rows += 1
        cells = {field: _cell(fields, key, None) for field, key in keys.items()}
        if not all_hold(conditions, cells):
            remarks.pass_over(cells)
        elif text := _text(f"{name}, {place},", text_field, _cell(fields, text_field, None)):
            remarks.rows_read += 1
            if options.unwrap and is_hard_wrapped(text):
                text, remarks.wrapped = "".join(unwrapped([text])), remarks.wrapped or name
            yield text + text_ending(options)
        else:
            remarks.empty_rows += 1


def _cell(fields: Any, key: str, default: Any) -> Any:
    """Dots lead into an object, as in `meta.party`."""
    if not isinstance(fields, Mapping):
        return default
    if key in fields:
        return fields[key]
    outer, dot, inner = key.partition(".")
    return _cell(fields.get(outer), inner, default) if dot else default


def _text(where: str, field: str, cell: Any) -> str:
    if isinstance(cell, list | tuple | np.ndarray) and all(isinstance(x, str) for x in cell):
        are_passages = any(" " in each for each in cell)
        cell = ("\n\n" if are_passages else " ").join(cell)
    if isinstance(cell, bytes | Mapping | list | tuple | np.ndarray):
        inner = (
            f", such as {field}.{next(iter(cell))}" if isinstance(cell, Mapping) and cell else ""
        )
        raise InputError(
            f"{where} has a {type(cell).__name__} in {shown(field)}, not text. "
            f"Choose another {argument('text_field')}{inner}."
        )
    # NaN is how pandas writes a missing text.
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    text = str(cell).replace("\r\n", "\n").replace("\r", "\n")
    # Half an emoji is what is left where a message was cut to a length.
    return _UNREADABLE.sub(" ", text).strip()


def _spelled(name: str, option: str, field: str, seen: list[Row], rest: Iterator[Row]) -> str:
    """The file's own spelling of `field`. Rows that are read to find it are added to `seen`."""

    def has_it(row: Row) -> bool:
        return _cell(row.fields, field, _ABSENT) is not _ABSENT

    if any(map(has_it, seen)):
        return field
    if len(alike := [key for key in _fields(seen) if fold(key) == fold(field)]) == 1:
        return alike[0]
    for row in islice(rest, max(0, _ROWS_TO_SEARCH - len(seen))):
        seen.append(row)
        if has_it(row):
            return field
    raise InputError(
        f"{name} has no field {shown(field)}. {argument(option)} takes {_listed(seen)}."
    )


def _obvious_field(name: str, rows: list[Row], usual: str) -> str:
    """The one field that is called `usual`, or else the one that holds prose."""
    fields = _fields(rows)
    prose = [key for key in fields if _mean_words(rows, key) >= _WORDS_OF_PROSE]
    # A title with spaces may be the first document of a table that has no titles.
    titled = [key for key in prose if " " not in key] if len(prose) == 1 else []
    called = [key for key in fields if fold(key) == usual and _mean_words(rows, key)]
    if len(obvious := called or titled) == 1:
        return obvious[0]
    raise InputError(
        f"{name} has the fields {_listed(rows)}. Say which holds the text with "
        f"{argument('text_field')}, which also takes a column's number. If the file holds edges, "
        f"add {argument('edges', True)}, and if it is running text, {argument('format', TEXT)}."
    )


def _mean_words(rows: list[Row], key: str) -> float:
    cells = [row.fields.get(key) for row in rows]
    lengths = [len(cell.split()) for cell in cells if isinstance(cell, str) and cell.strip()]
    return sum(lengths) / max(len(lengths), 1)


def _fields(rows: list[Row]) -> list[str]:
    return [key for key in dict.fromkeys(key for row in rows for key in row.fields) if key]


def _listed(rows: list[Row]) -> str:
    fields = _fields(rows)
    more = f" and {len(fields) - _FIELDS_SHOWN:,} more" if len(fields) > _FIELDS_SHOWN else ""
    return ", ".join(map(shown, fields[:_FIELDS_SHOWN])) + more
