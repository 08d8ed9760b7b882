"""The matchers that know nothing of meaning."""

import numpy as np

from rhg_graph.core import limits
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import UndirectedGraph, WordGraph
from rhg_graph.core.points import Assignment
from rhg_graph.hyperbolic.model import HyperbolicGraph, points_of
from rhg_graph.hyperbolic.sampling import further_discs


def matcher_stream(seed: int) -> np.random.Generator:
    """Random numbers apart from those of a disc drawn from the same seed."""
    return np.random.default_rng([limits.check_seed(seed), *b"match"])


def by_degree(
    graph: UndirectedGraph, target: UndirectedGraph, random: np.random.Generator
) -> Integers:
    return _hubs_first(target, random)[np.argsort(_hubs_first(graph, random))]


def at_random(
    graph: WordGraph, disc: HyperbolicGraph, random: np.random.Generator, *, discs: int
) -> Assignment:
    points = random.permutation(len(disc))[: len(graph)]
    further = [
        each[random.permutation(len(graph))] for each in further_discs(disc, len(graph), discs)
    ]
    return Assignment(
        points=points, discs=[points_of(disc)[points], *further], weights=np.ones(discs)
    )


def _hubs_first(graph: UndirectedGraph, random: np.random.Generator) -> Integers:
    """The nodes from the highest degree down, ties in random order."""
    return np.lexsort((random.random(len(graph)), -graph.degrees()))
