"""Small reads about a few words, which spare fetching a whole graph."""

from typing import Any

from rhg_graph.arrays import Floats
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import as_word_vectors
from rhg_graph.vectors.word_vectors import WordVectors


def read_vectors_of(graph: StoredGraph, words: list[str]) -> WordVectors:
    rows = graph.run("read/vectors_of", words=list(dict.fromkeys(words)))
    return as_word_vectors(graph, rows, "embed")


def words_towards(graph: StoredGraph, direction: Floats, count: int) -> list[str]:
    """The words whose vectors have the greatest cosine with `direction`, in single precision."""
    rows = graph.run("read/nearest_words", direction=direction.tolist(), top=count)
    return [row["word"] for row in rows]


def read_word(graph: StoredGraph, word: str, *, top: int) -> dict[str, Any]:
    [found] = graph.run("read/word", word=word, top=top)
    [measured] = graph.run("stats/exact_by_paths", ids=[found["id"]])
    return {
        "word": word,
        "count": found["count"],
        "degree": measured["degree"],
        "clustering": measured["clustering"],
        "point": found["point"]
        and {k: found["point"][k] for k in ("index", "r", "theta", "degree")},
        "poincare": found["poincare"],
        "neighbours": found["neighbours"],
    }
