"""Vectors as text: word2vec with its header, GloVe without one, and CSV or TSV."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import IO

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError
from rhg_graph.files import cells
from rhg_graph.files.layout import Line, split
from rhg_graph.limits import MAX_DIMENSIONS, check_memory

HEADER = r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*\n"

_LONGEST_LINE = 1 << 18
_SAMPLE_LINES = 12
_VALUES_AT_ONCE = 1 << 18
_ROW = re.compile(r"[ \t]*([^ \t]*)(.*)", re.DOTALL)


def read_text(file: IO[str], name: str) -> tuple[list[str], Floats]:
    lines = _lines(file, name)
    head = list(islice(lines, _SAMPLE_LINES))
    separator = max(("\t", ";", ",", None), key=lambda mark: _count_cells_with_numbers(head, mark))
    titles = list(takewhile(lambda line: _is_title(line.text, separator), head))
    del head[: len(titles)]
    header = re.fullmatch(HEADER, head[0].text + "\n") if head else None
    if header:
        del head[0]
    if not head:
        raise InputError(f"{name} has no vectors. Give a word and its numbers on each line.")
    if titles:
        progress.note(f"{name}: skipped the titles above line {head[0].number}.")
    dim = int(header[2]) if header else _usual_dimension(head, separator, name)
    check_shape(name, int(header[1]) if header else 0, dim, copies=2)
    rows = chain(head, lines)
    words: list[str] = []
    blocks = []
    while batch := list(islice(rows, _VALUES_AT_ONCE // dim)):
        names, block = _parse_batch(batch, separator, dim, name)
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
                "file, or name its encoding with --encoding."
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
    first, *rest = _fields(text, separator)
    # pandas numbers the columns of a matrix.
    numbered = rest == [str(at) for at in range(len(rest))]
    from_pandas = numbered and separator is not None and first.lower() in ("", "word")
    return from_pandas or not any(map(_is_number, rest))


def _usual_dimension(head: list[Line], separator: str | None, name: str) -> int:
    rows = [_fields(line.text, separator) for line in head]
    if all(re.fullmatch(r"-?\d+\.\d\S*", row[0]) for row in rows):
        raise InputError(f"{name} has numbers but no words. Start each line with its word.")
    return Counter(len(row) - 1 for row in rows).most_common(1)[0][0]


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


def _is_number(text: str) -> bool:
    return bool(cells.readings(text)) or text.lower().lstrip("+-") in ("nan", "inf")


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
