"""`show`: all that is stored of one node."""

from typing import Any

from rhg_graph.api.options import check_top
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import lookup_in, read_word, read_words


def show_stored(graph: StoredGraph, word: str, *, top: int) -> dict[str, Any]:
    with graph.reading("match", "fit"):
        top, words = check_top(top), read_words(graph)
        return read_word(graph, words[lookup_in(graph, words).require(word)], top=top)
