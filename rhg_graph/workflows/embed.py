"""`embed`: factorise the permuted RHG, or the word graph, and store the vectors."""

from typing import Any

from rhg_graph import progress
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import read_assignment, read_disc, read_word_graph, read_words
from rhg_graph.store.results import write_vectors
from rhg_graph.vectors.embedding import rhg_vectors
from rhg_graph.vectors.word_vectors import WordVectors
from rhg_graph.workflows.factorise import factorise_words
from rhg_graph.workflows.step_checks import check_embed


def embed_stored(
    graph: StoredGraph, *, method: str, dim: int | None = None, power: float = 0.5
) -> tuple[WordVectors, dict[str, Any]]:
    """Return the vectors that were stored, and a description of them."""
    check_embed(method=method, dim=dim, power=power)
    from_assignment = method == "rhg"
    if from_assignment:
        graph.require("match")
        with graph.reading("match"), progress.stage("Reading the disc and the assignment"):
            sizes = graph.warn_if_edited("match")
            words, disc = read_words(graph), read_disc(graph)
            assignment = read_assignment(graph, words, disc)
        matrix = rhg_vectors(disc.graph, assignment, dim=dim, power=power)
    else:
        with graph.reading(), progress.stage("Reading the word graph"):
            sizes = graph.warn_if_edited("load")
            word_graph = read_word_graph(graph)
        words = word_graph.words
        seed = graph.settings["seed"]
        matrix = factorise_words(word_graph, method=method, dim=dim, power=power, seed=seed)
    vectors = WordVectors(words, matrix)
    settings = {"method": method, "power": power, **sizes}
    with progress.stage("Writing the vectors"):
        write_vectors(graph, "embed", vectors, settings, from_assignment=from_assignment)
    return vectors, {
        "name": graph.name,
        "method": method,
        "words": len(words),
        "dim": matrix.shape[1],
        "power": power,
        "zero_vectors": int((~matrix.any(axis=1)).sum()),
    }
