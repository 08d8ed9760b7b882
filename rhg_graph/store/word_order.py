"""A graph's word order, which is kept as lists on its words and not as relationships."""

from array import array
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core.graphs import Graph, WordOrder
from rhg_graph.core.names import shown
from rhg_graph.store.catalogue import StoredGraph

ORDER_PROPERTIES = "next_words", "next_counts", "next_total", "previous_total"


def order_columns(graph: Graph) -> dict[str, Any]:
    """Each of ORDER_PROPERTIES for each word, if the graph has a word order."""
    if graph.word_order is None:
        return {}
    met = graph.word_order.counts
    words, counts = np.array(graph.words, object)[met.indices].tolist(), met.data.tolist()
    lists = ([each[low:high] for low, high in pairwise(met.indptr)] for each in (words, counts))
    return dict(zip(ORDER_PROPERTIES, [*lists, *graph.word_order.totals], strict=True))


def read_word_order(graph: StoredGraph, words: list[str]) -> WordOrder | None:
    """Among `words`. A pair with any other word, such as a deleted one, is left out."""
    if graph.settings.get("word_order") is not True:
        return None
    position = {word: row for row, word in enumerate(words)}
    totals = np.zeros((2, len(words)), np.int64)
    first, second, counts = array("i"), array("i"), array("q")
    for word, following, met, *sums in graph.connection.stream("read/word_order", graph=graph.name):
        if (row := position.get(word)) is None:
            continue
        try:
            second.extend(map(position.get, following, repeat(-1)))
            first.extend(array("i", [row]) * len(following))
            counts.extend(met)
        except TypeError:
            is_sound = False
        else:
            is_sound = len(counts) == len(second)
        if not is_sound:
            expected = "a whole number for each of its `next_words`"
            raise graph.edited("load", f"The word {shown(word)}", "next_counts", met, expected)
        totals[:, row] = sums
    kept = (np.asarray(second) >= 0) & (np.asarray(counts) > 0)
    values, *ends = (np.asarray(each)[kept] for each in (counts, first, second))
    matrix = sparse.csr_array((values, tuple(ends)), shape=(len(words),) * 2)
    return WordOrder(counts=matrix, totals=totals) if matrix.nnz else None
