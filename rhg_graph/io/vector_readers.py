"""Anyone's vector file: word2vec text or binary, GloVe, fastText's .vec, CSV, NumPy, Parquet."""

import io
import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.folders import words_file
from rhg_graph.core.limits import MAX_DIMENSIONS, check_memory
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.io import cells
from rhg_graph.io.columns import WORD_TITLES, title_key
from rhg_graph.io.lines import SPACES, Line, has_stray_quote, split
from rhg_graph.io.opening import (
    as_text,
    codec_for,
    joined,
    label,
    open_bytes,
    open_text,
    unpacked_name,
)
from rhg_graph.io.vector_objects import as_vectors, checked_vectors, vectors_from_frame

_BUFFER = 1 << 20
# How a pickle starts, and fastText's own format.
_MODELS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"\xba\x16\x4f\x2f")
_UNDECODED = re.compile("[\udc80-\udcff]")
_MOST_BROKEN = 0.01
_LAST_WORD = "<the-end-of-the-file>"
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_INDEX_TITLES = ("", "unnamed0", "index", "id")

HEADER = r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*\n"

_LONGEST_LINE = 1 << 18
_SAMPLE_LINES = 12
_VALUES_AT_ONCE = 1 << 18
_ROW = re.compile(r"[ \t]*([^ \t]*)(.*)", re.DOTALL)


def vectors_from(given: Any, *, encoding: str = "utf-8") -> WordVectors:
    """The vectors in a file, if `given` is a path, and otherwise in that object."""
    if isinstance(given, str | os.PathLike):
        return read_vectors(os.fspath(given), encoding=encoding)
    return as_vectors(given)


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
                return _whole_words(*_read_binary(file, name, encoding), name, encoding)
            with as_text(file, name, encoding=encoding, errors="surrogateescape") as text:
                return _whole_words(*read_text(text, name), name, encoding)
        finally:
            file.detach()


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
    check_shape(name, count, dim, copies=1)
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
        fault = (
            "is cut short or damaged"
            if _LAST_WORD[-4:] in last
            else f"holds more than its header's {count:,} words"
        )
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


def read_text(file: IO[str], name: str) -> tuple[list[str], Floats]:
    lines = _lines(file, name)
    head = list(islice(lines, _SAMPLE_LINES))
    separator = max(("\t", ";", ",", None), key=lambda mark: _count_cells_with_numbers(head, mark))
    titles = _title_lines(name, head, separator)
    del head[: len(titles)]
    if not separator and titles and titles[-1].text.startswith('"'):
        separator = SPACES  # R's write.table, which quotes the words too
    if separator and (stray := [x for x in titles if has_stray_quote(x.text, separator)]):
        raise InputError(f"{name}, line {stray[0].number}: a quote is not closed. Close it.")
    named = _fields(titles[-1].text, separator) if titles and separator else []
    skipped = int(_starts_with_index(named, head, separator))
    if late := [title for title in named[skipped + 1 :] if title_key(title) in WORD_TITLES]:
        raise InputError(
            f"{name} has the column {shown(late[0])} among its numbers. "
            "Put the words first, and only numbers after them."
        )
    header = re.fullmatch(HEADER, head[0].text + "\n") if head else None
    if header:
        del head[0]
    if not head:
        raise InputError(f"{name} has no vectors. Give a word and its numbers on each line.")
    if titles:
        progress.note(f"{name}: skipped the titles above line {head[0].number}.")
    has_words = header or (named and title_key(named[0]) in WORD_TITLES)
    firsts = (_fields(line.text, separator)[0] for line in head)
    if not has_words and all(re.fullmatch(r"-?\d+\.\d\S*", first) for first in firsts):
        raise InputError(f"{name} has numbers but no words. Start each line with its word.")
    dim = int(header[2]) if header else _usual_dimension(head, separator) - skipped
    # R leaves out the title of the words.
    lacks_first_title = dim + skipped == len(named) and not _is_of_words(named[skipped:])
    if len(named) > 1 and not header and not lacks_first_title:
        dim = len(named) - 1 - skipped
    check_shape(name, int(header[1]) if header else 0, dim, copies=2)
    rows = chain(head, lines)
    words: list[str] = []
    blocks = []
    while batch := list(islice(rows, _VALUES_AT_ONCE // dim)):
        names, block = _parse_batch(batch, separator, dim, name, skipped)
        words += map(cells.unescape_formula, names) if titles else names
        blocks.append(block)
        check_shape(name, len(words), dim, copies=1)
    if header and len(words) != int(header[1]):
        raise InputError(
            f"{name} has {len(words):,} words, but its first line says {int(header[1]):,}. "
            "Get a fresh copy or, if you edited it, delete that line."
        )
    return words, np.concatenate(blocks)


def check_shape(name: str, count: int, dim: int, copies: int) -> None:
    if not 1 <= dim <= MAX_DIMENSIONS:
        raise InputError(
            f"{name} has {dim:,} numbers a word, and may have 1 to {MAX_DIMENSIONS:,}. "
            "Check that it is a vector file, with a word and its numbers on each line."
        )
    needed = count * (4 * dim * copies + 150)
    check_memory(needed, f"Reading {count:,} vectors from {name}", "Use a file with fewer words.")


def _lines(file: IO[str], name: str) -> Iterator[Line]:
    for number, text in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
        if "\0" in text or len(text) == _LONGEST_LINE:
            raise InputError(
                f"{name}, line {number} is not a word and its numbers. Use a word2vec or GloVe "
                f"file, or name its encoding, such as {argument('encoding', 'utf-16')}."
            )
        # `#` is also a word in many vocabularies, and then numbers follow it.
        comment = text.startswith("#") and not re.match(r"\S*[\s,;]+[-+]?\.?\d", text)
        if text.strip(" \t\n,;") and not comment:
            yield Line(number, text.rstrip("\n"))


def _count_cells_with_numbers(head: list[Line], separator: str | None) -> int:
    return sum(sum(map(_is_number, _fields(line.text, separator)[1:])) for line in head)


def _is_title(text: str, separator: str | None) -> bool:
    if re.fullmatch(HEADER, text + "\n"):
        return False
    return not any(map(_is_number, _fields(text, separator)[1:]))


def _title_lines(name: str, head: list[Line], separator: str | None) -> list[Line]:
    titles = list(takewhile(lambda line: _is_title(line.text, separator), head))
    return titles or (head[:1] if _has_numbered_titles(name, head, separator) else [])


def _has_numbered_titles(name: str, head: list[Line], separator: str | None) -> bool:
    """Whether the first line numbers the columns, as pandas does, after a title for the words."""
    first, *rest = _fields(head[0].text, separator) if head else [""]
    if not first and rest and not _is_number(rest[0]):
        first, *rest = rest
    counts = [[str(start + at) for at in range(len(rest))] for start in (0, 1)]
    if not rest or rest not in counts:
        return False
    below = [cell for line in head[1:] for cell in _fields(line.text, separator)[-len(rest) :]]
    is_titled = title_key(first) in ("", *WORD_TITLES)
    are_whole = all(re.fullmatch(r"-?\d+", cell) for cell in below)
    if not separator:  # GloVe's layout has no header, so it takes both signs
        return first in WORD_TITLES and not are_whole
    if is_titled or not are_whole:
        return True
    if rest == counts[1] or len(rest) < 3:
        return False
    raise InputError(
        f"{name}, line {head[0].number}: {shown(head[0].text)} may be a header or a vector. "
        "If it is a header, call its first column word; if not, add such a header."
    )


def _starts_with_index(titles: list[str], head: list[Line], separator: str | None) -> bool:
    """Whether the rows' numbers come before the words, as pandas writes them."""
    if len(titles) < 3 or title_key(titles[0]) not in _INDEX_TITLES:
        return False
    seconds = [cell for line in head for cell in _fields(line.text, separator)[1:2]]
    is_text = not any(map(_is_number, seconds))
    if titles[0]:
        return is_text or title_key(titles[1]) in WORD_TITLES
    return is_text or _is_of_words(titles[1:])


def _is_of_words(titles: list[str]) -> bool:
    """Whether the first title is the words': a known one, or the only one without a number."""
    if not titles:
        return False
    first, *others = (title[-1:].isdigit() for title in titles)
    return title_key(titles[0]) in WORD_TITLES or (not first and len(others) > 1 and all(others))


def _usual_dimension(head: list[Line], separator: str | None) -> int:
    rows = [_fields(line.text, separator) for line in head]
    return Counter(len(row) - 1 for row in rows).most_common(1)[0][0]


def _fields(text: str, separator: str | None) -> list[str]:
    if separator:
        return split(text.rstrip(separator), separator) or [""]
    word, numbers = _word_and_rest(text)
    return [word, *numbers.split()]


def _word_and_rest(text: str) -> tuple[str, str]:
    """Only a plain space or tab ends the word: fastText's may hold no-break spaces."""
    row = _ROW.match(text)
    assert row
    return row[1], row[2]


def _is_number(text: str) -> bool:
    return bool(cells.readings(text)) or text.lower().lstrip("+-") in ("nan", "inf")


def _parse_batch(
    batch: list[Line], separator: str | None, dim: int, name: str, skipped: int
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
    rows = [_parse_row(line, separator, dim, name, skipped) for line in batch]
    with np.errstate(over="ignore"):  # too large a value is named later, as not finite
        return [word for word, _ in rows], np.array([values for _, values in rows], np.float32)


def _parse_row(
    line: Line, separator: str | None, dim: int, name: str, skipped: int
) -> tuple[str, Floats]:
    place, fields = f"{name}, line {line.number}", _fields(line.text, separator)[skipped:]
    # GloVe's largest vocabulary has words with spaces, such as `. . .`.
    word = fields[:-dim]
    if not separator and len(fields) == dim and line.text[0] == " ":
        word = [""]
    if not word or (len(word) > 1 and (separator or _is_number(word[-1]))):
        raise InputError(
            f"{place}: expected a word and {dim} numbers, but found {len(fields) - 1} after "
            f"{shown(''.join(fields[:1]))}. Correct the line, or delete it."
        )
    numbers = [field.replace(",", ".") for field in fields[-dim:]]
    return " ".join(word), cells.parse_numbers(numbers, lambda _: place)
