"""Nearest words and analogies, by cosine."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.limits import MAX_WORDS, check_integer
from rhg_graph.core.names import Lookup, shown
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError


@dataclass(frozen=True)
class Neighbour:
    word: str
    score: float


def nearest(vectors: WordVectors, word: str, *, top: int = 10) -> list[Neighbour]:
    """The `top` other words with the largest cosine to `word`."""
    return _closest(vectors, [word], [1], top)


def analogy(vectors: WordVectors, a: str, b: str, c: str, *, top: int = 10) -> list[Neighbour]:
    """`a` is to `b` as `c` is to what? The other words nearest to b − a + c, on unit vectors."""
    return _closest(vectors, [a, b, c], [-1, 1, 1], top)


def best_words(
    words: Sequence[str], scores: Floats, *, top: int, without: Collection[int]
) -> list[Neighbour]:
    """The `top` highest of one score a word, but for the rows `without`. Ties keep their order."""
    top = check_integer("The number of words", top, 1, MAX_WORDS)
    order = np.argsort(-scores, kind="stable")[: top + len(without)]
    return [Neighbour(words[row], float(scores[row])) for row in order if row not in without][:top]


def unit_rows(matrix: Floats) -> Floats:
    """Each row scaled to length 1. A zero row stays zero, so its cosines are 0."""
    return matrix / _lengths(matrix).astype(matrix.dtype)[:, None]


def _lengths(matrix: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return np.where(lengths > 0, lengths, 1)


def _closest(vectors: WordVectors, words: list[str], signs: list[int], top: int) -> list[Neighbour]:
    rows = list(map(Lookup(vectors.words).require, words))
    for row in rows:
        if not vectors.matrix[row].any():
            raise InputError(
                f"{shown(vectors.words[row])} has a zero vector, as a word without edges does, "
                "so no word is nearer than another. Try another word."
            )
    query = unit_rows(np.array([signs]) @ unit_rows(vectors.matrix[rows].astype(np.float64)))[0]
    cosines = np.einsum("ij,j->i", vectors.matrix, query) / _lengths(vectors.matrix)
    return best_words(vectors.words, np.clip(cosines, -1, 1), top=top, without=rows)
