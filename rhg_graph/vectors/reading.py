"""Anyone's vector file: word2vec text or binary, GloVe, fastText's .vec, CSV, NumPy, Parquet."""

import io
import re
from pathlib import Path
from typing import IO

import numpy as np

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError
from rhg_graph.files.reading import as_text, codec_for, label, open_bytes, open_text, unpacked_name
from rhg_graph.limits import MAX_TOKEN_LENGTH
from rhg_graph.vectors.conversion import checked_vectors, vectors_from_frame
from rhg_graph.vectors.files import words_file
from rhg_graph.vectors.text_reading import HEADER, check_shape, read_text
from rhg_graph.vectors.word_vectors import WordVectors

_BUFFER = 1 << 20
# How a pickle starts, and fastText's own format.
_MODELS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"\xba\x16\x4f\x2f")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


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
                return checked_vectors(*read_text(text, name), name)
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
    count, dim = map(int, next(filter(bytes.strip, file)).split())
    check_shape(name, count, dim, copies=1)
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
