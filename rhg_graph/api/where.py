"""`where`: the nodes that may be answers."""

from typing import Any

import numpy as np

from rhg_graph.core.graphs import SIDE
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import NamedNodes
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.conditions import Condition, judged
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError
from rhg_graph.io.cells import text_of
from rhg_graph.io.columns import SIDES
from rhg_graph.io.tables import Table
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.own_graph import OWN_LABELS
from rhg_graph.store.reads import read_nodes


def meeting(nodes: NamedNodes, where: Any) -> np.ndarray:
    """Whether each node's attributes meet the conditions, which are those of `load`."""
    texts = CorpusOptions(where=where).where
    if not texts:
        return np.ones(len(nodes), bool)
    known = dict(nodes.attributes)
    if OWN_LABELS in known:
        known = dict.fromkeys(["label", "labels"], known[OWN_LABELS]) | known
    if SIDE in known:
        # The prefix of a key names its side too.
        prefixes = (word.partition(":")[0] for word in nodes.words)
        known[SIDE] = [
            [x, y] if y in SIDES else x for x, y in zip(known[SIDE], prefixes, strict=True)
        ]
    conditions, cells = list(map(Condition.parse, texts)), {}
    for field in (each.field for each in conditions):
        if field not in known:
            names = ", ".join(map(shown, nodes.attributes)) or "none"
            raise InputError(f"There is no attribute {shown(field)}. The nodes have {names}.")
        cells[field] = [[*map(text_of, x if type(x) is list else [x])] for x in known[field]]
    table = Table("The graph", [], [], np.array([*map(shown, nodes.words)]), unit="node")
    [(_, _, kept)] = judged([(table, cells)], conditions)
    if not any(kept):
        field = conditions[0].field
        values = sorted({text for cell in cells[field] for text in cell if text})[:5]
        raise InputError(
            f"No node meets {argument('where')}. Values of {shown(field)} include "
            f"{', '.join(map(shown, values))}."
        )
    return np.array(kept)


def failing(graph: StoredGraph, where: Any) -> set[str]:
    """The keys of a stored graph's nodes that do not meet them."""
    if not where:
        return set()
    nodes = read_nodes(graph)
    return {nodes.words[node] for node in np.flatnonzero(~meeting(nodes, where))}
