"""Vectors from tables, and to and from gensim and pandas."""

import re
from collections.abc import Iterable, Mapping
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.core.limits import MAX_DIMENSIONS
from rhg_graph.core.names import shown
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.io.cells import NUMBERS, is_mostly, not_text, readings
from rhg_graph.io.columns import KEYS, LABELS, title_key
from rhg_graph.io.table_readers import frame_table
from rhg_graph.io.tables import Table, listed

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

_WORD_TITLES = (*KEYS, *LABELS, "token", "words", "index")


def as_vectors(data: Any) -> WordVectors:
    """Take WordVectors, gensim's KeyedVectors or a model, a DataFrame, or {word: vector}."""
    if isinstance(data, WordVectors):
        return checked_vectors(data.words, data.matrix, "The vectors")
    if isinstance(data, Mapping):
        return checked_vectors(data, list(data.values()), "The dictionary")
    if hasattr(data, "iloc") and data.ndim == 2:
        return vectors_of(frame_table(data, "The DataFrame", keyed=True))
    keyed = getattr(data, "wv", data)
    if hasattr(keyed, "index_to_key"):
        return checked_vectors(keyed.index_to_key, keyed.vectors, "The KeyedVectors")
    raise InputError(
        f"Cannot take vectors from a {type(data).__name__}. "
        "Give KeyedVectors, a DataFrame, or a dictionary from words to vectors."
    )


def vectors_of(table: Table) -> WordVectors:
    """The words are the one column of text, else that with their title, else the first."""
    table = _titled(table)
    titles = table.titles or []
    keys = list(map(title_key, titles))
    ends = {0, min(1, len(keys) - 1), len(keys) - 1}
    lists = [at for at in ends if isinstance(listed(table.columns[at][:1])[0], list | np.ndarray)]
    text = [at for at in sorted(ends - {*lists}) if not is_mostly(NUMBERS, table.sample(at))]
    is_index = keys[0] in ("", "index", "id") and any(titles)
    named = [at for at, key in enumerate(keys) if key in _WORD_TITLES and (at or not is_index)]
    # As in `,item,d0,d1`, the words' title may be the only one without a number.
    is_second = is_index and [x[-1:].isdigit() for x in keys[1:4]] == [False, True, True]
    words = next(iter(text or named), int(is_second))
    titled = [at for at, title in enumerate(titles) if title] or range(words, len(keys))
    others = [at for at in titled if at != words and keys[at] not in ("index", "id")]
    is_fraction = [bool(re.fullmatch(r"-?\d+\.\d\S*|", x)) for x in table.sample(words)]
    if (words not in named or not any(table.sample(words))) and mean(is_fraction) > 0.5:
        raise InputError(f"{table.origin} has numbers but no words. Start each row with its word.")
    check_dimensions(table.origin, len(others))
    if lists:
        return checked_vectors(table.values(words), table.values(lists[0]), table.origin)
    is_double = str(getattr(table.columns[others[0]], "type", "")) == "double"
    matrix = np.empty((len(table), len(others)), np.float64 if is_double else np.float32)
    with np.errstate(over="ignore"):  # too large a value is named later, as not finite
        for axis, at in enumerate(others):
            matrix[:, axis] = table.numbers(at)
    return checked_vectors(table.values(words), matrix, table.origin)


def _titled(table: Table) -> Table:
    """A header has no numbers, or those with which pandas titles columns: 0, 1, 2, …"""
    if table.titles is not None:
        return table
    first, *rest = table.row(0)
    numbers = [cell for cell in rest if readings(cell)]
    is_counted = numbers == list(map(str, range(len(numbers))))
    if not is_counted or (numbers and not readings(rest[-1])):
        return table.without_header()
    is_titled = title_key(first) in ("", *_WORD_TITLES) and table.separator != " "
    has_fractions = any(not x.lstrip("-").isdigit() for x in table.sample(len(rest), 1))
    if len(table) > 1 and (not numbers or has_fractions or is_titled):
        return table.with_header()
    if not numbers:
        raise InputError(f"{table.origin} has no vectors. Give a word and its numbers on each row.")
    if len(numbers) < 3 or table.separator == " ":
        return table.without_header()
    raise InputError(
        f"{table.place(0)} may be a header or a vector. {table.start()} "
        "If it is a header, call its first column word; if not, add such a header."
    )


def check_dimensions(name: str, dim: int) -> None:
    if not 1 <= dim <= MAX_DIMENSIONS:
        raise InputError(
            f"{name} has {dim:,} numbers a word, and may have 1 to {MAX_DIMENSIONS:,}. "
            "Check that it is a vector file, with a word and its numbers on each line."
        )


def checked_vectors(words: Iterable[Any], matrix: Any, origin: str) -> WordVectors:
    """One finite row for each word. Of a repeated word, the first row stays."""
    try:
        matrix = np.asarray(matrix)
        if matrix.dtype not in (np.float32, np.float64):
            matrix = matrix.astype(np.float64)
    except (ValueError, TypeError) as error:
        raise InputError(f"{origin}: give each word equally many numbers.") from error
    words = list(words)
    if matrix.ndim != 2 or len(matrix) != len(words) or not matrix.size:
        raise InputError(
            f"{origin}: {len(words):,} words do not fit a matrix of shape {matrix.shape}. "
            "Give one row of numbers for each word."
        )
    first_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if not isinstance(word, str | int | np.integer):
            raise not_text(f"{origin}: word {row + 1:,}", word)
        first_rows.setdefault(str(word), row)
    finite = np.isfinite(matrix.min(axis=1)) & np.isfinite(matrix.max(axis=1))
    if not finite.all():
        word = shown(str(words[finite.argmin()]))
        raise InputError(f"{origin}: the vector of {word} is not finite. Correct it, or remove it.")
    if len(first_rows) < len(words):
        word = next(str(word) for row, word in enumerate(words) if first_rows[str(word)] != row)
        warn(
            f"{origin}: {shown(word)} is listed again, and its first vector is kept "
            f"({len(words) - len(first_rows):,} repeats in all)."
        )
        matrix = matrix[list(first_rows.values())]
    return WordVectors(list(first_rows), matrix)


def to_keyed_vectors(vectors: WordVectors) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(vectors.matrix.shape[1], dtype=vectors.matrix.dtype)
    keyed.add_vectors(vectors.words, vectors.matrix)
    return keyed


def to_frame(vectors: WordVectors) -> "pd.DataFrame":
    """One row a word, indexed by the words."""
    import pandas as pd

    return pd.DataFrame(vectors.matrix, pd.Index(vectors.words, name="word"), copy=True)
