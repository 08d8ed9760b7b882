"""Poincaré training beside gensim's, on the transitive closure of WordNet's hypernyms.

python -m benchmarks.poincare MAMMALS
"""

import argparse
from functools import partial

from benchmarks.harness import TINY, compare, machine, measure  # isort: split

import numpy as np

from rhg_graph.api.fit import fit
from rhg_graph.api.graphs import from_edges
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.evaluation.reconstruction import reconstruction
from rhg_graph.evaluation.shape import shape
from rhg_graph.hyperbolic.geometry import from_ball

TINY_RUNS = ["tree.tsv"]
DIM = 10
PEER_EPOCHS = 1 if TINY else 50
PEER_BURN_IN = 1 if TINY else 10
SMALLEST = Hierarchy(words=list("abc"), child=np.array([1, 2]), ancestor=np.array([0, 0]))


def peer_fit(graph: Hierarchy) -> np.ndarray:
    """gensim's defaults. It has no parallel training."""
    from gensim.models.poincare import PoincareModel

    pairs = zip(graph.child, graph.ancestor, strict=True)
    relations = [(graph.words[child], graph.words[ancestor]) for child, ancestor in pairs]
    model = PoincareModel(relations, size=DIM, burn_in=PEER_BURN_IN, seed=0)
    model.train(epochs=PEER_EPOCHS)
    return np.array([model.kv[word] for word in graph.words])


def warm_up() -> None:
    fit(SMALLEST, epochs=1)


def import_peer() -> None:
    import gensim.models.poincare  # noqa: F401


def scores(graph: Hierarchy, points: np.ndarray) -> dict[str, float]:
    kept = shape(graph, from_ball(points), seed=0)
    found = {"map": reconstruction(graph, points).map}
    return found | {key: getattr(kept, key) for key in ("parent", "tree", "depth")}


def mammals(graph: Hierarchy) -> None:
    ours = measure(partial(fit, dim=DIM), graph, warm_up=warm_up, repeats=3)
    peer = measure(peer_fit, graph, warm_up=import_peer)
    mine, theirs = scores(graph, ours.result.coordinates), scores(graph, peer.result)
    for key in mine:
        print(f"{key}: {mine[key]:.3f}; gensim {theirs[key]:.3f}")
    is_ahead = all(mine[key] >= theirs[key] for key in mine)
    compare("Fitting and scoring", ours, "gensim", peer, target=10, agree=is_ahead)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mammals")
    arguments = parser.parse_args()
    print(machine())
    mammals(from_edges(arguments.mammals, directed=True))


if __name__ == "__main__":
    main()
