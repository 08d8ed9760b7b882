"""Give each word a point."""

import numpy as np

from rhg_graph import limits
from rhg_graph.arrays import Integers
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.matching.align import align
from rhg_graph.matching.assignment import Assignment
from rhg_graph.matching.faq import faq
from rhg_graph.matching.guide import directions, guide_spectrum
from rhg_graph.matching.umeyama import umeyama

METHODS = ("align", "umeyama", "faq", "degree", "random")


def match(
    graph: WordGraph,
    disc: HyperbolicGraph,
    *,
    method: str = "align",
    discs: int = 1,
    seed: int = 0,
) -> Assignment:
    """Assign each word of `graph` its own point of `disc`. No point moves."""
    limits.check_integer("The number of discs", discs, 1, 1)
    points = match_nodes(graph, disc, method=method, seed=seed)
    return Assignment(
        method=method,
        points=points,
        disc_r=disc.r[points, None],
        disc_theta=disc.theta[points, None],
        disc_weights=np.ones(1),
    )


def match_nodes(graph: WordGraph, target: UndirectedGraph, *, method: str, seed: int) -> Integers:
    """A node of any graph `target` for each word, no node twice."""
    limits.check_choice("The matching method", method, METHODS)
    # The disc may have been drawn from the same seed; this stream is another.
    random = np.random.default_rng([limits.check_seed(seed), *b"match"])
    if not len(graph):
        raise InputError("The graph has no words to match. Load it again.")
    if len(graph) > len(target):
        raise InputError(
            f"{len(graph):,} words cannot each have one of {len(target):,} points. "
            "Load the graph again, so that there is a point for each word."
        )
    if method == "align":
        values, vectors = guide_spectrum(graph)
        return align(directions(vectors * values**0.25), graph.degrees(), target, random)
    if method == "umeyama":
        return umeyama(graph, target)
    if method == "faq":
        return faq(graph, target, random)
    if method == "degree":
        return _by_degree(target, random)[np.argsort(_by_degree(graph, random))]
    return random.permutation(len(target))[: len(graph)]


def _by_degree(graph: UndirectedGraph, random: np.random.Generator) -> Integers:
    """The nodes from the highest degree down, ties in random order."""
    return np.lexsort((random.random(len(graph)), -graph.degrees()))
