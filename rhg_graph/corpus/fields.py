"""From rows to their text: which field holds it, and which rows are wanted."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from rhg_graph.core.names import fold, shown
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.conditions import Condition, Fields, judged
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.tokens import text_ending
from rhg_graph.corpus.wrapping import is_hard_wrapped, unwrapped
from rhg_graph.errors import InputError
from rhg_graph.io.cells import text_of
from rhg_graph.io.formats import TEXT
from rhg_graph.io.tables import Reading, Table, listed

_ROWS_TO_JUDGE = 20
_ROWS_TO_SEARCH = 1_000
# Names and titles are shorter than this, on average.
_WORDS_OF_PROSE = 8
_FIELDS_SHOWN = 30
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


def reading_for(options: CorpusOptions) -> Reading:
    fields = [Condition.parse(each).field for each in options.where or ()]
    return Reading(
        encoding=options.encoding,
        sheet=options.sheet,
        prose=True,
        wanted=[options.text_field, *fields] if options.text_field else (),
        has_flags=True,
    )


def texts_of(
    name: str, parts: Iterable[Table], options: CorpusOptions, remarks: Remarks, usual: str = TEXT
) -> Iterator[str]:
    """The text of each wanted row of the file `name`, ending in a blank line."""
    for *_, text in rows_of(name, parts, options, remarks, usual):
        if options.unwrap and is_hard_wrapped(text):
            text, remarks.wrapped = "".join(unwrapped([text])), remarks.wrapped or name
        if text:
            yield text + text_ending(options)


def rows_of(
    name: str, parts: Iterable[Table], options: CorpusOptions, remarks: Remarks, usual: str
) -> Iterator[tuple[Table, int, str, str]]:
    """Each wanted row as its part and its place there, the text's field, and the text."""
    parts = _titled(iter(parts), options.text_field)
    if (first := next(parts, None)) is None:
        return
    text_field, seen = options.text_field, [first]
    if text_field is None:
        text_field = _obvious_field(name, first, usual)
        remarks.chosen_fields.setdefault(text_field, name)
    text_field = _spelled(name, "text_field", text_field, seen, parts)
    conditions = list(map(Condition.parse, options.where or ()))
    keys = {each.field: _spelled(name, "where", each.field, seen, parts) for each in conditions}

    def fields(part: Table) -> Fields:
        return {field: list(map(_items, _cells(part, key))) for field, key in keys.items()}

    for part, cells, kept in judged(((x, fields(x)) for x in chain(seen, parts)), conditions):
        for row, cell in enumerate(_cells(part, text_field)):
            remarks.rows += 1
            if not kept[row]:
                remarks.pass_over({field: column[row] for field, column in cells.items()})
                continue
            text = _text(part, row, text_field, cell)
            remarks.rows_read += bool(text)
            remarks.empty_rows += not text
            yield part, row, text_field, text


def _titled(parts: Iterator[Table], text_field: str | None) -> Iterator[Table]:
    """The first row is the header, unless the text's column is given by its number."""
    titles: list[str] | None = None
    for part in parts:
        if part.titles is None and titles is None:
            top = part.row(0)
            is_like_a_row = any(re.search(r"^[\d.]+$|\S\s+\S", cell) for cell in top)
            is_numbered = (text_field or "").isdigit() and not all(map(str.isdigit, top))
            has_header = not (is_numbered and is_like_a_row)
            # A header that is too narrow for the rows has been taken for a title.
            if text_field and not is_numbered and fold(text_field) not in map(fold, top):
                part.without_header()
            part = part.with_header() if has_header else part.without_header()
            named = enumerate(part.titles or (), 1)
            titles = [x if top.count(x) < 2 or not x else f"{x} (column {k})" for k, x in named]
        if len(part):
            yield replace(part, titles=titles or part.titles)


def _cells(part: Table, key: str) -> list[Any]:
    """A field is a title or a column's number. Dots lead into an object, as in `meta.party`."""
    titles = part.titles or []
    if key in titles:
        return listed(part.columns[titles.index(key)])
    if part.is_text and key.isdigit() and 1 <= int(key) <= len(titles):
        return listed(part.columns[int(key) - 1])
    outer, _, inner = key.partition(".")
    return [_inside(cell, inner) for cell in _cells(part, outer)] if inner else [None] * len(part)


def _inside(cell: Any, key: str) -> Any:
    if not isinstance(cell, Mapping):
        return None
    outer, _, inner = key.partition(".")
    return cell[key] if key in cell else _inside(cell.get(outer), inner) if inner else None


def _items(cell: Any) -> list[str]:
    return list(map(text_of, cell if isinstance(cell, list | tuple | np.ndarray) else [cell]))


def _text(part: Table, row: int, field: str, cell: Any) -> str:
    if isinstance(cell, list | tuple | np.ndarray) and all(isinstance(x, str) for x in cell):
        are_passages = any(" " in each for each in cell)
        cell = ("\n\n" if are_passages else " ").join(cell)
    if isinstance(cell, bytes | Mapping | list | tuple | np.ndarray):
        inner = (
            f", such as {field}.{next(iter(cell))}" if isinstance(cell, Mapping) and cell else ""
        )
        raise InputError(
            f"{part.place(row)}, has a {type(cell).__name__} in {shown(field)}, not text. "
            f"Choose another {argument('text_field')}{inner}."
        )
    text = (
        (cell if isinstance(cell, str) else text_of(cell)).replace("\r\n", "\n").replace("\r", "\n")
    )
    # Half an emoji is what is left where a message was cut to a length.
    return _UNREADABLE.sub(" ", text).strip()


def _spelled(name: str, option: str, field: str, seen: list[Table], rest: Iterator[Table]) -> str:
    """The file's own spelling of `field`. Parts that are read to find it are added to `seen`."""

    def has_it(part: Table) -> bool:
        return field in (part.titles or ()) or any(x is not None for x in _cells(part, field))

    if any(map(has_it, seen)):
        return field
    if len(alike := [key for key in _fields(seen) if fold(key) == fold(field)]) == 1:
        return alike[0]
    while sum(map(len, seen)) < _ROWS_TO_SEARCH and (part := next(rest, None)):
        seen.append(part)
        if has_it(part):
            return field
    raise InputError(
        f"{name} has no field {shown(field)}. {argument(option)} takes {_listed(seen)}."
    )


def _obvious_field(name: str, part: Table, usual: str) -> str:
    """The one field that is called `usual`, or else the one that holds prose."""
    fields = _fields([part])
    prose = [key for key in fields if _mean_words(part, key) >= _WORDS_OF_PROSE]
    # A title with spaces may be the first document of a table that has no titles.
    titled = [key for key in prose if " " not in key] if len(prose) == 1 else []
    called = [key for key in fields if fold(key) == usual and _mean_words(part, key)]
    if len(obvious := called or titled) == 1:
        return obvious[0]
    raise InputError(
        f"{name} has the fields {_listed([part])}. Say which holds the text with "
        f"{argument('text_field')}, which also takes a column's number. If the file holds edges, "
        f"add {argument('edges', True)}, and if it is running text, {argument('format', TEXT)}."
    )


def _mean_words(part: Table, key: str) -> float:
    cells = _cells(part, key)[:_ROWS_TO_JUDGE]
    lengths = [len(cell.split()) for cell in cells if isinstance(cell, str) and cell.strip()]
    return sum(lengths) / max(len(lengths), 1)


def _fields(parts: list[Table]) -> list[str]:
    titles = (x or str(at) for part in parts for at, x in enumerate(part.titles or (), 1))
    return list(dict.fromkeys(titles))


def _listed(parts: list[Table]) -> str:
    fields = _fields(parts)
    more = f" and {len(fields) - _FIELDS_SHOWN:,} more" if len(fields) > _FIELDS_SHOWN else ""
    return ", ".join(map(shown, fields[:_FIELDS_SHOWN])) + more
