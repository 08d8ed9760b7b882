"""Text in memory, read as a stream of passages: strings, lists of tokens, or rows with fields."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, groupby
from typing import Any

from rhg_graph.core.spelling import argument
from rhg_graph.corpus.documents import evened, running_text
from rhg_graph.corpus.fields import reading_for, texts_of
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.tokens import LISTED, Passage, passages, text_ending
from rhg_graph.errors import InputError
from rhg_graph.io.table_readers import record_tables
from rhg_graph.io.tables import Table

DOCUMENT = "the text"

_NOT_A_SEQUENCE = (bytes, os.PathLike, Mapping, Set)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_lines(lines: Any, options: CorpusOptions, remarks: Remarks) -> Iterator[Passage]:
    """A line is a string, a list of tokens, or a row. One string is taken as the whole text."""
    if isinstance(lines, str):
        lines = [lines]
    elif hasattr(lines, "itertuples"):
        lines = _frame_rows(lines)
    if not _is_sequence(lines) or hasattr(lines, "columns"):
        raise InputError(
            f"A {type(lines).__name__} is not lines of text. "
            "Give strings, lists of tokens, dictionaries or a pandas DataFrame."
        )
    for kind, run in groupby(enumerate(lines, start=1), lambda pair: _kind(pair[1])):
        first = next(run)
        numbered = chain([first], run)  # noqa: B031 (the rest of the same run)
        if kind is Mapping:
            rows = record_tables(numbered, "The table", reading_for(options), "row")
            texts = texts_of("the table", rows, options, remarks)
        elif options.text_field or options.where:
            raise InputError(
                f"Line {first[0]:,} has no fields. Give dictionaries or a DataFrame, or leave out "
                f"{argument('text_field')} and {argument('where')}."
            )
        else:
            texts = (_text_of(*pair) + _ending(pair[1], options) for pair in numbered)
        if kind is list:
            yield from passages(DOCUMENT, evened(texts), LISTED, line=first[0])
        else:
            yield from running_text(
                DOCUMENT, evened(texts), options, remarks, of_rows=kind is Mapping, line=first[0]
            )


def as_rows(lines: Any, options: CorpusOptions) -> Iterator[Table]:
    """Strings, dictionaries or a DataFrame, as a table. A missing string is an empty one."""
    rows = _frame_rows(lines) if hasattr(lines, "itertuples") else lines
    if not _is_sequence(rows) or hasattr(rows, "columns"):
        raise InputError(
            f"Give strings, dictionaries or a DataFrame, not a {type(lines).__name__}."
        )
    filled = ("" if row is None or (isinstance(row, float) and row != row) else row for row in rows)
    return record_tables(enumerate(filled, 1), "The table", reading_for(options), "row")


def _kind(line: Any) -> type:
    return str if isinstance(line, str) else Mapping if isinstance(line, Mapping) else list


def _ending(line: Any, options: CorpusOptions) -> str:
    """A string is a text of its own, unless it is one line of an open file."""
    is_text = (options.paragraphs or options.unwrap or options.widespread) and isinstance(line, str)
    return text_ending(options) if is_text and line.find("\n") != len(line) - 1 else "\n"


def _frame_rows(frame: Any) -> Iterator[dict[str, Any]]:
    titles, filled = list(map(str, frame.columns)), frame.astype(object).where(frame.notna(), None)
    return (dict(zip(titles, row, strict=True)) for row in filled.itertuples(index=False))


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, _NOT_A_SEQUENCE)


def _text_of(number: int, line: Any) -> str:
    if isinstance(line, str):
        text = line.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        readable = "\0" not in text
    else:
        tokens = list(line) if _is_sequence(line) else [line]
        try:
            text = "\0".join(tokens)
        except TypeError as error:
            odd = next(token for token in tokens if not isinstance(token, str))
            raise InputError(
                f"Line {number:,} holds {odd!r:.40}, which is not a string. Drop or convert it."
            ) from error
        readable = "\n" not in text and text.count("\0") == max(len(tokens) - 1, 0)
    if not readable or (not text.isascii() and _SURROGATE.search(text)):
        raise InputError(
            f"Line {number:,} holds a NUL, half a surrogate pair, or a line end inside a token. "
            "Check how the text was decoded and split."
        )
    return text
