"""Vectors from the word graph itself, which need no assignment."""

import math
from dataclasses import replace

from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.vectors.embedding import word_graph_vectors


def factorise_words(
    words: WordGraph, *, method: str, dim: int | None, power: float, seed: int
) -> Floats:
    if method == "nmf":
        from rhg_graph.vectors.nmf import nmf_vectors

        return nmf_vectors(words, dim=dim, seed=seed)
    # Edges keep their own PMI, so a graph built with a shift gives shifted PPMI here.
    shifted = replace(words, pmi=words.pmi - math.log(words.settings.get("shift", 1)))
    return word_graph_vectors(shifted, method=method, dim=dim, power=power)
