"""Anyone's vector file: word2vec text or binary, GloVe, fastText's .vec, CSV, NumPy, Parquet."""

import io
import os
import re
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.folders import typed_path, words_file
from rhg_graph.core.limits import check_memory
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.io.cells import parse_numbers, readings
from rhg_graph.io.opening import (
    codec_for,
    joined,
    label,
    open_bytes,
    read_as,
    text_lines,
    unpacked_name,
)
from rhg_graph.io.table_readers import table_in
from rhg_graph.io.tables import Reading
from rhg_graph.io.vector_objects import as_vectors, check_dimensions, checked_vectors, vectors_of

HEADER = r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*\n"

# How a pickle starts, and fastText's own format.
_MODELS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"\xba\x16\x4f\x2f")
_UNDECODED = re.compile("[\udc80-\udcff]")
_MOST_BROKEN = 0.01
_LAST_WORD = "<the-end-of-the-file>"
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
# `#` is also a word in many vocabularies, and then numbers follow it.
_COMMENT = r"#(?!\S*\s+[-+]?\.?\d).*"
# The header, or a word and numbers with spaces between. `word 0` and `0.5` start tables.
_NUMBER = r"[-+]?\.?\d([\d.eE+-]|,\d)*+"
_VECTOR = rf"(?!word 0[ \n]|-?\d+\.\d)[^ \t\n]+(\t{_NUMBER})?( +{_NUMBER})+ *\n"
_WORD2VEC = rf"(\s*{_COMMENT}\n)*+({HEADER}|\s*{_VECTOR})"
_LONGEST_LINE = 1 << 18
_SAMPLE_LINES = 12
_VALUES_AT_ONCE = 1 << 18


def vectors_from(
    given: Any, *, encoding: str = "utf-8", first_number: int | None = None
) -> WordVectors:
    """The vectors in a file or an object. Rows without words count from any `first_number`."""
    is_path = isinstance(given, str | os.PathLike)
    if first_number is None or not is_bare(given):
        return read_vectors(os.fspath(given), encoding=encoding) if is_path else as_vectors(given)
    name = label(given) if is_path else "The matrix"
    if is_path:
        with open_bytes(given) as raw, read_as(name, "a NumPy matrix"):
            given = np.atleast_1d(np.load(raw, allow_pickle=False))
    return checked_vectors(range(first_number, first_number + len(given)), given, name)


def is_bare(given: Any) -> bool:
    """Whether it is a matrix without words."""
    if isinstance(given, str | os.PathLike):
        return (
            unpacked_name(Path(given)).suffix.lower() == ".npy"
            and not _words_beside(given).exists()
        )
    return isinstance(given, np.ndarray | list)


def _words_beside(path: Any) -> Path:
    return typed_path(words_file(Path(path).with_name(unpacked_name(path).name)))


def read_vectors(path: str | Path, *, encoding: str = "utf-8") -> WordVectors:
    """Read a vector file. Its content tells word2vec text, binary, GloVe and tables apart."""
    name, extension = label(path), unpacked_name(path).suffix.lower()
    with progress.stage("Reading vectors"), open_bytes(path) as raw:
        if extension in (".npy", ".npz"):
            return _read_arrays(raw, path, extension, encoding)
        start = raw.read(_LONGEST_LINE)
        file, text = joined(io.BytesIO(start), raw), start.decode(codec_for(encoding), "replace")
        if start.startswith(_MODELS):
            raise InputError(
                f"{name} is a saved gensim or fastText model, not a vector file. "
                "Use fastText's .vec file, or gensim's save_word2vec_format."
            )
        if _is_binary(start, extension):
            return _whole_words(*_read_binary(file, name, encoding), name, encoding)
        if extension == ".csv" or not re.match(_WORD2VEC, text.replace("\r", "\n") + "\n"):
            reading = Reading(encoding=encoding, usual_sheet="vectors", least=2)
            return vectors_of(table_in(file, path, text, reading))
        return _whole_words(*_read_text(file, name, encoding), name, encoding)


def _is_binary(start: bytes, extension: str) -> bool:
    header = re.match(HEADER.encode(), start)
    if not header:
        return False
    row = start[header.end() :].lstrip().partition(b"\n")[0].split()
    if len(row) > 1 and all(re.fullmatch(rb"[-+]?[\d.,]+([eE][-+]?\d+)?", x) for x in row[1:]):
        return len(row) <= int(header[2]) and bool(_CONTROL.search(start))
    return extension == ".bin" or bool(_CONTROL.search(start))


def _read_binary(file: IO[bytes], name: str, encoding: str) -> tuple[list[str], Floats]:
    """gensim stops at the header's count, so a last word of ours shows if the file ends there."""
    from gensim.models import KeyedVectors

    count, dim = map(int, next(filter(bytes.strip, file)).split())
    _check_shape(name, count, dim, copies=1)
    header, end = b"%d %d\n" % (count + 1, dim), _LAST_WORD.encode() + b" " + bytes(4 * dim)
    # gensim takes only a path, which standard input and a zip's member lack.
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "vectors").open("wb") as copy:
            shutil.copyfileobj(joined(io.BytesIO(header), file, io.BytesIO(end)), copy)
        try:
            keyed = KeyedVectors.load_word2vec_format(
                copy.name, binary=True, encoding=encoding, unicode_errors="surrogateescape"
            )
        except (EOFError, AssertionError, UnicodeError) as error:
            raise InputError(f"{name} is cut short or damaged. Get a fresh copy.") from error
    *words, last = keyed.index_to_key[: keyed.next_index]
    if last.strip() != _LAST_WORD:
        is_cut = _LAST_WORD[-4:] in last
        fault = "is cut short or damaged" if is_cut else f"exceeds its header's {count:,} words"
        raise InputError(f"{name} {fault}. Get a fresh copy.")
    if len(words) < count:
        warn(f"{name} lists {count - len(words):,} words again. The first vector of each is kept.")
    return words, keyed.vectors[: len(words)]


def _whole_words(words: list[str], matrix: Floats, name: str, encoding: str) -> WordVectors:
    """word2vec cuts long words inside a character, and fastText can leave one blank."""
    broken = [row for row, word in enumerate(words) if not word or _UNDECODED.search(word)]
    if broken:
        fault = f"word {broken[0] + 1:,} is blank, or is not {encoding.upper()} text"
        remedy = (
            f"If the file has another encoding, name it, such as {argument('encoding', 'cp1252')}."
        )
        if len(broken) > max(1, _MOST_BROKEN * len(words)) or len(broken) == len(words):
            raise InputError(f"{name}: {fault} ({len(broken):,} in all). {remedy}")
        warn(f"{name}: {fault}, and is left out ({len(broken):,} in all). {remedy}")
        words = np.delete(np.array(words, object), broken).tolist()
        matrix = np.delete(matrix, broken, 0)
    return checked_vectors(words, matrix, name)


def _read_arrays(raw: IO[bytes], path: str | Path, extension: str, encoding: str) -> WordVectors:
    name = label(path)
    try:
        loaded = np.load(raw, allow_pickle=False)
        arrays = (loaded["words"].tolist(), loaded["vectors"]) if extension == ".npz" else None
    except (ValueError, KeyError, IndexError) as error:
        raise InputError(
            f"{name} is damaged, or is not laid out as `rhg-graph export` writes {extension} "
            "files. Save the vectors as word2vec text."
        ) from error
    if arrays:
        return checked_vectors(*arrays, name)
    beside = _words_beside(path)
    with open_bytes(beside) as file:
        words = [word for _, word in text_lines(file, label(beside), encoding)]
    return checked_vectors(words, loaded, name)


def _read_text(file: IO[bytes], name: str, encoding: str) -> tuple[list[str], Floats]:
    """word2vec's text, or GloVe's, which lacks its first line. Nothing in either is quoted."""
    every = text_lines(file, name, encoding, "surrogateescape")
    lines = (line for line in every if line[1].strip() and not re.match(_COMMENT, line[1]))
    head = list(islice(lines, _SAMPLE_LINES))
    if header := re.fullmatch(HEADER, head[0][1] + "\n"):
        del head[0]
    if not head:
        raise InputError(f"{name} has no vectors. Give a word and its numbers on each line.")
    widths = Counter(len(_word_and_rest(text)[1].split()) for _, text in head)
    dim = int(header[2]) if header else widths.most_common(1)[0][0]
    _check_shape(name, int(header[1]) if header else 0, dim, copies=2)
    rows, words, blocks = chain(head, lines), list[str](), []
    while batch := list(islice(rows, _VALUES_AT_ONCE // dim)):
        names, block = _parse_batch(batch, dim, name)
        words += names
        blocks.append(block)
        _check_shape(name, len(words), dim, copies=1)
    if header and len(words) != int(header[1]):
        raise InputError(
            f"{name} has {len(words):,} words, but its first line says {int(header[1]):,}. "
            "Get a fresh copy or, if you edited it, delete that line."
        )
    return words, np.concatenate(blocks)


def _check_shape(name: str, count: int, dim: int, copies: int) -> None:
    check_dimensions(name, dim)
    needed = count * (4 * dim * copies + 150)
    check_memory(needed, f"Reading {count:,} vectors from {name}", "Use a file with fewer words.")


def _word_and_rest(text: str) -> tuple[str, str]:
    """Only a plain space or tab ends the word: fastText's may hold no-break spaces."""
    word, *rest = re.split("[ \t]", text.lstrip(" \t"), maxsplit=1)
    return word, "".join(rest)


def _parse_batch(batch: list[tuple[int, str]], dim: int, name: str) -> tuple[list[str], Floats]:
    words, rests = zip(*(_word_and_rest(text) for _, text in batch), strict=True)
    with suppress(ValueError):  # the slow way either reads it or names the line
        if all(map(str.strip, rests)):
            block = np.loadtxt(rests, np.float32, comments=None, ndmin=2)
            if block.shape == (len(batch), dim) and np.isfinite(block).all():
                return list(words), block
    rows = [_parse_row(text, dim, f"{name}, line {number}") for number, text in batch]
    with np.errstate(over="ignore"):  # too large a value is named later, as not finite
        return [word for word, _ in rows], np.array([values for _, values in rows], np.float32)


def _parse_row(text: str, dim: int, place: str) -> tuple[str, Floats]:
    first, rest = _word_and_rest(text)
    fields = [first, *rest.split()]
    # GloVe's largest vocabulary has words with spaces, such as `. . .`.
    word = [""] if len(fields) == dim and text[0] == " " else fields[:-dim]
    if not word or (len(word) > 1 and readings(word[-1])):
        raise InputError(
            f"{place}: expected a word and {dim} numbers, but found {len(fields) - 1} after "
            f"{shown(first)}. Correct the line, or delete it."
        )
    numbers = [field.replace(",", ".") for field in fields[-dim:]]
    return " ".join(word), parse_numbers(numbers, lambda _: place)
