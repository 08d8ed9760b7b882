"""Vector files that other tools open."""

import re
from pathlib import Path

from rhg_graph import progress
from rhg_graph.errors import InputError
from rhg_graph.files.cells import shown
from rhg_graph.files.writing import check_extension, written_whole
from rhg_graph.vectors.word_vectors import WordVectors

VECTOR_EXTENSIONS = (".vec",)


def write_vectors(vectors: WordVectors, path: str | Path) -> None:
    """Write word2vec text, whose numbers read back exactly as float32 or as float64."""
    check_extension(path, VECTOR_EXTENSIONS, "vectors")
    _refuse_white_space(vectors.words)
    with (
        progress.stage("Writing vectors", len(vectors.words)) as advance,
        written_whole(path) as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.write("{} {}\n".format(*vectors.matrix.shape))
        for word, row in zip(vectors.words, vectors.matrix, strict=True):
            file.write(f"{word} {' '.join(map(repr, row.tolist()))}\n")
            advance(1)


def _refuse_white_space(words: list[str]) -> None:
    for word in words:
        if not re.fullmatch(r"\S+", word):
            raise InputError(
                f"word2vec's format cannot hold {shown(word)}, as it ends a word at white space. "
                "Rename the word, joining its parts with underscores."
            )
