"""The defaults of training, which follow from the graph."""

import numpy as np

from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.hyperbolic.fitted.forests import spanning_forest
from rhg_graph.hyperbolic.fitted.links import Links
from rhg_graph.hyperbolic.fitted.options import FitOptions
from rhg_graph.hyperbolic.fitted.starts import along_forest, by_diffusion
from rhg_graph.hyperbolic.fitted.training import Schedule, steps_per_node

_DENSE_DEGREE = 32
_TREE_LIKE_DEGREE = 2.2
_TREE_RATE = 0.15
_RATE = 0.02
_NEGATIVES = 10
_STEPS_PER_NODE = 1_000
_MOST_STEPS = 1e8
_LEAST_EPOCHS = 10


def schedule_for(graph: WordGraph | Hierarchy, links: Links, options: FitOptions) -> Schedule:
    steps = steps_per_node(links)
    budget = min(_STEPS_PER_NODE * np.count_nonzero(steps), _MOST_STEPS)
    sparse = isinstance(graph, Hierarchy) or graph.mean_degree <= _DENSE_DEGREE
    return Schedule(
        mode="euclidean" if options.method == "euclidean" else options.update or "exponential",
        epochs=options.epochs or max(_LEAST_EPOCHS, round(budget / steps.sum())),
        learning_rate=options.learning_rate or (_TREE_RATE if _is_tree_like(graph) else _RATE),
        negatives=options.negatives or _NEGATIVES,
        # The closest unlinked nodes are the very ones that link prediction should find.
        hard_negatives=sparse and not options.holdout,
        repeatable=options.repeatable,
    )


def start_for(graph: WordGraph | Hierarchy, dim: int, generator: np.random.Generator) -> Floats:
    if isinstance(graph, WordGraph) and not _is_tree_like(graph):
        return by_diffusion(graph, dim, generator)
    return along_forest(spanning_forest(graph), dim, generator)


def _is_tree_like(graph: WordGraph | Hierarchy) -> bool:
    if isinstance(graph, Hierarchy):
        return True
    return 2 * graph.edge_count <= _TREE_LIKE_DEGREE * int(np.count_nonzero(graph.degrees()))
