"""Vector files that other tools open."""

import re
from pathlib import Path

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.folders import words_file
from rhg_graph.core.names import shown
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.io.table_writers import TABLE_EXTENSIONS, write_table
from rhg_graph.io.writing import check_extension, written_whole

VECTOR_EXTENSIONS = (".vec", ".txt", ".bin", ".npy", ".npz", *TABLE_EXTENSIONS)


def write_vectors(vectors: WordVectors, path: str | Path) -> None:
    """Write in the format of the extension. All but .bin, which is float32, keep every digit."""
    extension = check_extension(path, VECTOR_EXTENSIONS, "vectors")
    if extension in TABLE_EXTENSIONS:
        numbers = {f"d{at}": column for at, column in enumerate(vectors.matrix.T)}
        write_table({"word": vectors.words, **numbers}, path)
    elif extension == ".npz":
        with written_whole(path) as temporary, temporary.open("wb") as file:
            np.savez(file, words=np.array(vectors.words), vectors=vectors.matrix)
    elif extension == ".npy":
        _write_matrix_and_words(vectors, path)
    else:
        _write_word2vec(vectors, path, binary=extension == ".bin")


def _write_matrix_and_words(vectors: WordVectors, path: str | Path) -> None:
    _refuse(vectors.words, r"[\r\n]", "A list of one word a line", "a line break")
    with written_whole(words_file(path)) as words, written_whole(path) as matrix:
        words.write_bytes("".join(word + "\n" for word in vectors.words).encode())
        with matrix.open("wb") as file:
            np.save(file, vectors.matrix)


def _write_word2vec(vectors: WordVectors, path: str | Path, *, binary: bool) -> None:
    _refuse(vectors.words, r"\s|^$", "word2vec's format", "white space")
    with (
        progress.stage("Writing vectors", len(vectors.words)) as advance,
        written_whole(path) as temporary,
        temporary.open("wb") as file,
    ):
        file.write(b"%d %d\n" % vectors.matrix.shape)
        for word, row in zip(vectors.words, vectors.matrix, strict=True):
            # The shortest digits of the float64 are exact for a reader of either precision.
            text = b"" if binary else " ".join(map(repr, row.tolist())).encode()
            file.write(b"%s %s\n" % (word.encode(), text or row.astype("<f4").tobytes()))
            advance(1)


def _refuse(words: list[str], pattern: str, form: str, ending: str) -> None:
    for word in filter(re.compile(pattern).search, words):
        raise InputError(
            f"{form} cannot hold {shown(word)}, as it ends a word at {ending}. "
            "Export to .npz, .csv or .parquet, which can."
        )
