"""Vectors as features for a classifier: python -m benchmarks.features [EDGES ...] [--scale NODES]

Beside each NAME.tsv lies NAME.labels.tsv, with a node and its class on each line. With no file,
classes are planted in a network. Weights are left out. The score is the accuracy of a logistic
regression on rows of length 1, over five random splits. The target is to be ahead of FastRP from a
tenth of the labels.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score

import rhg_graph as rg
from benchmarks.harness import TINY, machine, measure
from rhg_graph.core.graphs import unweighted
from rhg_graph.vectors.neighbours import unit_rows

TINY_RUNS = ["--seeds 1 --scale 200"]
SHARES = (0.1, 0.5)


def fast_rp(graph: rg.WordGraph, seed: int) -> np.ndarray:
    """Chen et al. 2019, with 256 dimensions and the weights 0, 1, 1 on steps of unit rows."""
    links, degrees = graph.adjacency(), np.maximum(graph.degrees(), 1)[:, None]
    rows = np.random.default_rng(seed).choice([-1, 0, 1], (len(graph), 256), p=np.r_[1, 4, 1] / 6)
    total = np.zeros(rows.shape)
    for weight in (0, 1, 1):
        rows = unit_rows(links @ rows / degrees)
        total += weight * rows
    return total


def ours(graph: rg.WordGraph, seed: int, method: str) -> np.ndarray:
    return rg.embed(graph, method=method, seed=seed).vectors


METHODS: dict[str, Callable[[rg.WordGraph, int], np.ndarray]] = {
    **{method: partial(ours, method=method) for method in ("walks", "ppmi", "logistic")},
    "FastRP": fast_rp,
}


def labelled(paths: list[Path]) -> Iterator[tuple[str, rg.WordGraph, dict[str, str]]]:
    if not paths:
        size = 30 if TINY else 400
        planted = nx.planted_partition_graph(8, size, 4 / size, 0.2 / size, seed=0)
        classes = {str(node): str(block) for node, block in planted.nodes(data="block")}
        yield "planted classes", rg.from_edges(planted.edges), classes
    for path in paths:
        lines = path.with_suffix(".labels.tsv").read_text("utf-8").splitlines()
        yield path.stem, rg.from_edges(path), dict(line.split("\t") for line in lines)


def accuracy(vectors: np.ndarray, classes: list[str], share: float, seed: int) -> float:
    splits = ShuffleSplit(5, train_size=share, test_size=None, random_state=seed)
    model = LogisticRegression(max_iter=1_000)
    return cross_val_score(model, unit_rows(vectors), classes, cv=splits).mean()


def report(name: str, graph: rg.WordGraph, class_of: dict[str, str], seeds: int) -> None:
    # Keys may follow the classes, so the nodes are put in a random order.
    place = np.random.default_rng(0).permutation(len(graph))
    words = [graph.words[node] for node in np.argsort(place)]
    graph = unweighted(words, *np.sort(place[np.array(graph.ends)], axis=0))
    rows = [row for row, word in enumerate(words) if word in class_of]
    classes, means = [class_of[words[row]] for row in rows], {}
    print(f"{name}: {len(rows):,} labelled nodes, {len(set(classes))} classes")
    for method, embed in METHODS.items():
        runs = [embed(graph, seed)[rows] for seed in range(seeds)]
        scores = np.array(
            [[accuracy(run, classes, x, seed) for seed, run in enumerate(runs)] for x in SHARES]
        )
        figures = (
            f"{each.mean():.3f} ± {each.std(ddof=min(1, seeds - 1)):.3f} from {share:.0%}"
            for share, each in zip(SHARES, scores, strict=True)
        )
        print(f"  {method:9} {', '.join(figures)}", flush=True)
        means[method] = scores[0].mean()
    print(f"  target {'met' if means['walks'] > means['FastRP'] else 'MISSED'}")


def embed_shape(graph: rg.WordGraph) -> tuple[int, ...]:
    return ours(graph, 0, "walks").shape


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--scale", type=int, help="Also time walks on an RHG of so many nodes.")
    arguments = parser.parse_args()
    print(machine())
    for network in labelled(arguments.paths):
        report(*network, arguments.seeds)
    if size := arguments.scale:
        disc = rg.hyperbolic_graph(size, mean_degree=10, alpha=0.75, temperature=0.5)
        cost = measure(embed_shape, unweighted([*map(str, range(size))], *disc.ends))
        print(f"An RHG of {size:,} nodes: {cost.seconds:.1f} s, {cost.peak_gb:.2f} GB")


if __name__ == "__main__":
    main()
