"""Files that keep documents in rows, read one row at a time."""

import codecs
import csv
import html
import io
import json
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import IO, Any

from rhg_graph.core.names import clean_name, fold
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.document_formats import TABLE_SEPARATORS, TEXT, Row
from rhg_graph.io.lines import outside_quotes
from rhg_graph.io.opening import as_text, codec_for, joined, read_as, read_errors_named

Rows = Iterator[Row]
Lines = Iterator[tuple[int, str]]

LONGEST_ROW = 1 << 27
_HEADING_LINES = 10
_PARQUET_ROWS = 256
_NO_SEPARATOR = "\x1f"
_CONLLU_COLUMNS = 10
_WIKI_START = re.compile(r'<doc id="[^\n]*>\s*')
_WIKI_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|>)')
# WikiExtractor keeps links if asked, and lets a few other tags through.
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>")


def read_table(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    csv.field_size_limit(LONGEST_ROW)
    with as_text(raw, name, encoding=encoding) as file:
        lines = _without_heading(_lines(file, name), wanted[0] if wanted else TEXT)
        first = next((line for line in lines if line[1].strip()), None)
        if first is None:
            return
        if declared := re.fullmatch(r'"?sep=(.)"?\n', first[1]):
            records = _records(lines, declared[1], name)
        else:
            records = _records(chain([first], lines), _separator(first[1]), name)
        if (top := next(records, None)) is None:
            return
        titles, numbers = _titles(top[1]), [str(column + 1) for column in range(len(top[1]))]
        chosen = wanted[0] if wanted else None
        # pandas titles columns 0, 1, 2, … if it is given no names.
        is_numbered = chosen in numbers and not all(map(str.isdigit, titles))
        if is_numbered and not _are_titles(top[1]):
            records, titles = chain([top], records), numbers
        for line, cells in records:
            fields = dict(zip(titles, cells, strict=True))
            if is_numbered:
                fields |= zip(numbers, cells, strict=True)
            yield Row(f"line {line:,}", fields)


def _without_heading(lines: Lines, title: str) -> Lines:
    """Pass over lines of one cell, such as a report's name, above the row that holds `title`."""
    top = list(islice(lines, _HEADING_LINES))
    for number, (_, text) in enumerate(top):
        cells = [cell for x in text.split(_separator(text)) if (cell := fold(x.strip(' "\n')))]
        if len(cells) > 1 or text.lstrip('"').startswith("sep=") or fold(title) in cells:
            is_header = len(cells) > 1 and fold(title) in cells
            return chain(top[number * is_header :], lines)
    return chain(top, lines)


def _separator(header: str) -> str:
    bare = outside_quotes(header)
    if "\t" in bare:
        return "\t"
    commonest = max(TABLE_SEPARATORS, key=bare.count)
    return commonest if commonest in bare else _NO_SEPARATOR


def _titles(cells: list[str]) -> list[str]:
    names = [clean_name(cell) or str(column) for column, cell in enumerate(cells, 1)]
    times = Counter(names)
    return [x if times[x] == 1 else f"{x} (column {k})" for k, x in enumerate(names, 1)]


def _are_titles(cells: list[str]) -> bool:
    return not any(re.search(r"^[\d.]+$|\S\s+\S", cell.strip()) for cell in cells)


def _records(lines: Lines, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and cells. All must be as wide as the first."""
    taken: list[tuple[int, str]] = []
    returned: deque[tuple[int, str]] = deque()

    def take() -> str | None:
        if line := returned.popleft() if returned else next(lines, None):
            taken.append(line)
        return line and line[1]

    width = 0
    while True:
        taken.clear()
        try:
            reader = csv.reader(
                iter(take, None), delimiter=separator, skipinitialspace=True, strict=True
            )
            cells = next(reader, None)
            if cells is None:
                return
        except csv.Error:
            cells = None
        line, text = taken[0]
        if not text.strip():
            continue
        if separator in ("\t", _NO_SEPARATOR) and (not cells or len(cells) != width > 0):
            # Most programs write TSV without quoting, so a quote there may be part of the text.
            cells = text.removesuffix("\n").split(separator)
            returned.extendleft(reversed(taken[1:]))
        if cells is None or len(cells) != (width := width or len(cells)):
            fault = "a stray quote" if cells is None else f"{len(cells):,} cells, not {width:,}"
            raise InputError(
                f"{name}, line {line:,}, has {fault}. Put quotes round a text that holds the "
                f"separator and double those inside it, or pass {argument('format', TEXT)}."
            )
        yield line, cells


def read_json_lines(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    with as_text(raw, name, encoding=encoding) as file:
        for line, text in _lines(file, name):
            # Files that were joined by `cat` may each have had a byte-order mark.
            if not (text := text.strip().removeprefix("\ufeff")):
                continue
            try:
                value = json.loads(text, strict=False)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{name}, line {line:,}, is not JSON. Put one whole object on each line."
                ) from error
            yield _row(name, f"line {line:,}", value)


def read_json(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    """A list is streamed. An object is read whole, and may be one document or hold many."""
    import ijson

    utf8: Any = codecs.EncodedFile(raw, "utf-8", codec_for(encoding))
    with read_as(name, "JSON"), read_errors_named(name, encoding=encoding):
        start = utf8.read(1 << 16)
        if not start.strip():
            return
        is_list = start.lstrip().startswith(b"[")
        stream = joined(io.BytesIO(start), utf8)
        values = ijson.items(stream, "item" if is_list else "", multiple_values=True)
        documents = values if is_list else chain.from_iterable(_within(x, wanted) for x in values)
        for number, value in enumerate(documents, 1):
            yield _row(name, f"item {number:,}", value)


def _within(value: Any, wanted: Sequence[str]) -> list[Any]:
    """The documents in an object: pandas' columns, objects by id, its one list, or else itself."""
    if not isinstance(value, dict) or not value:
        return [value]
    inner = list(value.values())
    if all(isinstance(each, dict) for each in inner):
        index = list(inner[0])
        if all(map(str.isdigit, index)) and all(list(each) == index for each in inner):
            return [{title: column[row] for title, column in value.items()} for row in index]
        return [value] if wanted and wanted[0].partition(".")[0] in value else inner
    lists = [x for x in inner if isinstance(x, list) and x and isinstance(x[0], dict)]
    has_text = (wanted[0].partition(".")[0] if wanted else TEXT) in value
    return lists[0] if len(lists) == 1 and not has_text else [value]


def _row(name: str, place: str, value: Any) -> Row:
    if isinstance(value, str):
        return Row(place, {TEXT: value})
    if not isinstance(value, dict):
        raise InputError(
            f"{name}, {place}, is neither an object nor a string. "
            f"If the file holds edges, add {argument('edges', True)}."
        )
    return Row(place, value)


def read_parquet(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    from pyarrow import parquet

    with read_as(name, "Parquet"):
        file = parquet.ParquetFile(raw if raw.seekable() else io.BytesIO(raw.read()))
        is_known = wanted and set(wanted) <= set(file.schema_arrow.names)
        batches = file.iter_batches(_PARQUET_ROWS, columns=list({*wanted}) if is_known else None)
        rows = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, fields in enumerate(rows, 1):
            yield Row(f"row {number:,}", fields)


def read_conllu(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    """A row a sentence, with its words as `form` and `lemma`, and its comments as fields."""
    about: dict[str, str] = {}
    with as_text(raw, name, encoding=encoding) as file:
        for is_sentence, run in groupby(_lines(file, name), lambda line: bool(line[1].strip())):
            if not is_sentence:
                continue
            lines, words = list(run), []
            about = {key: about[key] for key in about if key.startswith("newdoc")}
            for number, line in lines:
                if line.startswith("#"):
                    key, _, value = line[1:].partition("=")
                    about[key.strip()] = value.strip()
                elif len(cells := line.rstrip("\n").split("\t")) != _CONLLU_COLUMNS:
                    raise InputError(
                        f"{name}, line {number:,}, has {len(cells)} columns, and CoNLL-U has "
                        f"{_CONLLU_COLUMNS}, parted by tabs. Correct it."
                    )
                elif cells[0].isdigit():  # 1-2 repeats its words, and 1.1 was never written.
                    words.append(["_".join(cell.split()) for cell in cells[1:3]])
            lemmas = " ".join(form if lemma == "_" else lemma for form, lemma in words)
            has_lemmas = any(lemma != "_" for _, lemma in words)
            forms = " ".join(form for form, _ in words)
            if words:
                fields = {"form": forms, "lemma": lemmas if has_lemmas else None}
                yield Row(f"line {lines[0][0]:,}", fields | about)


def read_wiki_extracts(raw: IO[bytes], name: str, encoding: str, wanted: Sequence[str]) -> Rows:
    """A row an article, with its `id`, `url`, `title` and `text`."""
    with as_text(raw, name, encoding=encoding) as file:
        lines = _lines(file, name)
        for number, line in lines:
            if not line.strip():
                continue
            if not _WIKI_START.fullmatch(line):
                raise InputError(f"{name}, line {number:,}, is outside any <doc>. Correct it.")
            body = []
            for _, text in lines:
                if text.strip() == "</doc>":
                    break
                body.append(_TAG.sub(" ", html.unescape(text)))
            else:
                raise InputError(f"{name} is cut short: the <doc> on line {number:,} never ends.")
            about = {key: html.unescape(value) for key, value in _WIKI_ATTRIBUTE.findall(line)}
            yield Row(f"line {number:,}", about | {TEXT: "".join(body)})


def _lines(file: IO[str], name: str) -> Lines:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_ROW), ""), 1):
        if len(line) == LONGEST_ROW:
            raise InputError(
                f"{name}, line {number:,}, is longer than {LONGEST_ROW:,} characters. Put one "
                "document on each line."
            )
        if "\0" in line:
            raise InputError(
                f"{name}, line {number:,}, holds a NUL character. Name its encoding, such as "
                f"{argument('encoding', 'utf-16')}, or remove that character."
            )
        yield number, line
