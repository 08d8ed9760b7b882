"""Anyone's vector file: word2vec text or binary, GloVe, fastText's .vec, CSV, NumPy, Parquet."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError
from rhg_graph.files import cells
from rhg_graph.files.layout import Line, split
from rhg_graph.files.reading import as_text, codec_for, label, open_bytes, open_text, unpacked_name
from rhg_graph.limits import MAX_DIMENSIONS, MAX_TOKEN_LENGTH, check_memory
from rhg_graph.vectors.conversion import checked_vectors, vectors_from_frame
from rhg_graph.vectors.files import words_file
from rhg_graph.vectors.word_vectors import WordVectors

_BUFFER = 1 << 20
_VALUES_AT_ONCE = 1 << 18
_HEADER = r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*\n"
# How a pickle starts, and fastText's own format.
_MODELS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"\xba\x16\x4f\x2f")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ROW = re.compile(r"[ \t]*([^ \t]*)(.*)", re.DOTALL)


def read_vectors(path: str | Path, *, encoding: str = "utf-8") -> WordVectors:
    """Read a vector file. Its content tells word2vec text, binary and GloVe apart."""
    name, extension = label(path), unpacked_name(path).suffix.lower()
    codec_for(encoding)
    with progress.stage("Reading vectors"), open_bytes(path) as raw:
        if extension in (".npy", ".npz", ".parquet"):
            return _read_arrays(raw, path, extension, encoding)
        file = io.BufferedReader(raw, _BUFFER)  # type: ignore[type-var]
        try:
            if file.peek().startswith(_MODELS):
                raise InputError(
                    f"{name} is a saved gensim or fastText model, not a vector file. "
                    "Use fastText's .vec file, or gensim's save_word2vec_format."
                )
            if _is_binary(file.peek(), extension):
                return checked_vectors(*_read_binary(file, name, encoding), name)
            with as_text(file, name, encoding=encoding) as text:
                return checked_vectors(*_read_text(_lines(text, name), name), name)
        finally:
            file.detach()


def _is_binary(start: bytes, extension: str) -> bool:
    header = re.match(_HEADER.encode(), start)
    if not header:
        return False
    row = start[header.end() :].lstrip().partition(b"\n")[0].split()
    if len(row) > 1 and all(re.fullmatch(rb"[-+]?[\d.,]+([eE][-+]?\d+)?", x) for x in row[1:]):
        return len(row) <= int(header[2]) and bool(_CONTROL.search(start))
    return extension == ".bin" or bool(_CONTROL.search(start))


def _check_size(name: str, count: int, dim: int, copies: int) -> None:
    if not 1 <= dim <= MAX_DIMENSIONS:
        raise InputError(
            f"{name} has {dim:,} numbers a word, and may have 1 to {MAX_DIMENSIONS:,}. "
            "Check that it is a vector file, with a word and its numbers on each line."
        )
    needed = count * (4 * dim * copies + 150)
    check_memory(needed, f"Reading {count:,} vectors from {name}", "Use a file with fewer words.")


def _read_binary(file: IO[bytes], name: str, encoding: str) -> tuple[list[str], Floats]:
    count, dim = map(int, next(filter(bytes.strip, file)).split())
    _check_size(name, count, dim, copies=1)
    words, matrix = [], np.empty((count, dim), np.float32)
    data, at, longest_word = b"", 0, 4 * MAX_TOKEN_LENGTH + 2
    for row in range(count):
        if len(data) - at < longest_word + 4 * dim:
            data, at = data[at:] + file.read(_BUFFER), 0
        space = data.find(b" ", at, at + longest_word)
        if space < 0 or space + 1 + 4 * dim > len(data):
            raise InputError(
                f"{name} is cut short or damaged at word {row + 1:,} of {count:,}. "
                "Get a fresh copy."
            )
        try:
            words.append(data[at:space].lstrip(b"\n").decode(encoding))
        except UnicodeError as error:
            raise InputError(
                f"{name}: word {row + 1:,} is not {encoding.upper()} text. "
                "Name its encoding with --encoding; latin-1 reads any bytes."
            ) from error
        matrix[row] = np.frombuffer(data, "<f4", dim, space + 1)
        at = space + 1 + 4 * dim
    if (data[at:] + file.read(_BUFFER)).strip():
        raise InputError(f"{name} holds more than its header's {count:,} words. Get a fresh copy.")
    return words, matrix


def _lines(file: IO[str], name: str) -> Iterator[Line]:
    for number, text in enumerate(iter(lambda: file.readline(_BUFFER), ""), 1):
        if "\0" in text or len(text) == _BUFFER:
            raise InputError(
                f"{name}, line {number} is not a word and its numbers. Use a word2vec or GloVe "
                "file, or name its encoding with --encoding."
            )
        # `#` is also a word in many vocabularies, and then numbers follow it.
        comment = text.startswith("#") and not re.match(r"\S*[\s,;]+[-+]?\.?\d", text)
        if text.strip(" \t\n,;") and not comment:
            yield Line(number, text.rstrip("\n"))


def _read_text(lines: Iterator[Line], name: str) -> tuple[list[str], Floats]:
    head = list(islice(lines, 2))
    header = re.fullmatch(_HEADER, head[0].text + "\n") if head else None
    if len(head) < (2 if header else 1):
        raise InputError(f"{name} has no vectors. Check that it is the right file.")
    separator = _separator(head[-1].text)
    titles = _fields(head[0].text, separator)[1:]
    titled = len(head) == 2 and _are_titles(titles)
    if header or titled:
        del head[0]
    dim = int(header[2]) if header else _count_numbers(_fields(head[0].text, separator))
    _check_size(name, int(header[1]) if header else 0, dim, copies=2)
    rows = chain(head, lines)
    words: list[str] = []
    blocks = []
    while batch := list(islice(rows, _VALUES_AT_ONCE // dim)):
        names, block = _parse_batch(batch, separator, dim, name)
        words += map(cells.unescape_formula, names) if titled else names
        blocks.append(block)
        _check_size(name, len(words), dim, copies=1)
    if header and len(words) != int(header[1]):
        raise InputError(
            f"{name} has {len(words):,} words, but its first line says {int(header[1]):,}. "
            "Get a fresh copy or, if you edited it, delete that line."
        )
    return words, np.concatenate(blocks)


def _separator(text: str) -> str | None:
    """The mark between a row's numbers; None for spaces."""
    for mark in "\t;,":
        row = split(text.rstrip(mark), mark)
        if len(row) > 1 and row[0] and all(cells.readings(x) and " " not in x for x in row[1:]):
            word, *rest = text.split()
            decimal_comma = mark == "," and "," not in word and all(map(cells.readings, rest))
            return None if decimal_comma else mark
    return None


def _fields(text: str, separator: str | None) -> list[str]:
    if separator:
        return split(text.rstrip(separator), separator)
    word, numbers = _word_and_rest(text)
    return [word, *numbers.split()]


def _word_and_rest(text: str) -> tuple[str, str]:
    """Only a plain space or tab ends the word: fastText's may hold no-break spaces."""
    row = _ROW.match(text)
    assert row
    return row[1], row[2]


def _are_titles(fields: list[str]) -> bool:
    counted = [[str(at + first) for at in range(len(fields))] for first in (0, 1)]
    numbered = len(fields) > 2 and fields in counted
    return bool(fields) and (numbered or not any(map(_is_number, fields)))


def _is_number(text: str) -> bool:
    return bool(cells.readings(text)) or text.lower().lstrip("+-") in ("nan", "inf")


def _count_numbers(fields: list[str]) -> int:
    first = next((at for at in range(1, len(fields)) if _is_number(fields[at])), len(fields))
    return len(fields) - first


def _parse_batch(
    batch: list[Line], separator: str | None, dim: int, name: str
) -> tuple[list[str], Floats]:
    if separator is None:
        words, rests = zip(*(_word_and_rest(line.text) for line in batch), strict=True)
        try:
            if all(map(str.strip, rests)):
                block = np.loadtxt(rests, np.float32, comments=None, ndmin=2)
                if block.shape == (len(batch), dim) and np.isfinite(block).all():
                    return list(words), block
        except ValueError:
            pass  # the slow way either reads it or names the line
    rows = [_parse_row(line, separator, dim, name) for line in batch]
    with np.errstate(over="ignore"):  # too large a value is named later, as not finite
        return [word for word, _ in rows], np.array([values for _, values in rows], np.float32)


def _parse_row(line: Line, separator: str | None, dim: int, name: str) -> tuple[str, Floats]:
    place, fields = f"{name}, line {line.number}", _fields(line.text, separator)
    # GloVe's largest vocabulary has words with spaces, such as `. . .`.
    word = fields[:-dim]
    if not word or (len(word) > 1 and (separator or _is_number(word[-1]))):
        raise InputError(
            f"{place}: expected a word and {dim} numbers, but found {len(fields) - 1} after "
            f"{cells.shown(fields[0])}. Correct the line, or delete it."
        )
    numbers = [field.replace(",", ".") for field in fields[-dim:]]
    return " ".join(word), cells.parse_numbers(numbers, lambda _: place)


def _read_arrays(raw: IO[bytes], path: str | Path, extension: str, encoding: str) -> WordVectors:
    name = label(path)
    try:
        if extension == ".parquet":
            import pandas as pd

            return vectors_from_frame(pd.read_parquet(raw), name)
        loaded = np.load(raw, allow_pickle=False)
        if extension == ".npz":
            return checked_vectors(loaded["words"].tolist(), loaded["vectors"], name)
    except InputError:
        raise
    except (ValueError, KeyError, IndexError) as error:
        raise InputError(
            f"{name} is damaged, or is not laid out as `rhg-graph export` writes {extension} "
            "files. Save the vectors as word2vec text."
        ) from error
    beside = words_file(Path(path).with_name(unpacked_name(path).name))
    with open_text(beside, encoding=encoding) as file:
        return checked_vectors(file.read().removesuffix("\n").split("\n"), loaded, name)
