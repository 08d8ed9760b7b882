"""Adding terms and links to a stored hierarchy, in one transaction. Nothing old is changed."""

from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.errors import StoreError
from rhg_graph.fitting.links import deepest_parents
from rhg_graph.io.edge_tables import check_size
from rhg_graph.store.batches import NODE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.loading import word_rows


def add_to_hierarchy(graph: StoredGraph, old: Hierarchy, more: Hierarchy) -> tuple[int, int]:
    """Returns the numbers of new terms and of new links."""
    known = set(old.words)
    nodes = [row for row in word_rows(more) if row["word"] not in known]
    words = old.words + [row["word"] for row in nodes]
    position = {word: row for row, word in enumerate(words)}
    moved = np.array([position[word] for word in more.words])
    before = old.child.astype(np.int64) * len(words) + old.ancestor
    links = np.setdiff1d(moved[more.child] * len(words) + moved[more.ancestor], before)
    child, ancestor = np.divmod(np.concatenate([before, links]), len(words))
    check_size("The whole hierarchy", len(words), len(child))
    deepest_parents(Hierarchy(words=words, child=child, ancestor=ancestor))  # Refuses a cycle.
    if not nodes and not len(links):
        return 0, 0
    with progress.stage("Writing to Neo4j"), graph.writing() as (run, _):
        for start in range(0, len(nodes), NODE_BATCH):
            run("load/words", graph=graph.name, nodes=nodes[start : start + NODE_BATCH])
        for start in range(0, len(links), NODE_BATCH):
            ends = np.divmod(links[start : start + NODE_BATCH], len(words))
            below, above = ([words[row] for row in end] for end in ends)
            [(made,)] = run("load/is_a_by_word", graph=graph.name, children=below, ancestors=above)
            if made != len(below):
                raise StoreError("Terms were deleted while this command ran. Run it again.")
        run("graphs/refresh_degrees", graph=graph.name)
        sizes = {"load_words": len(words), "load_word_edges": len(child)}
        run("graphs/update", graph=graph.name, settings=sizes | {"load_id": uuid4().hex})
    return len(nodes), len(links)
