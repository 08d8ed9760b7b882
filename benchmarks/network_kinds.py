"""Weights, sides, direction and growth: python -m benchmarks.network_kinds JOB [EDGES ...]

A tenth of the edges are hidden at random, even a node's only one. `groups` and `time` plant their
networks, and `time` takes numbers of nodes in place of files.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, normalized_mutual_info_score

import rhg_graph as rg
from benchmarks.harness import machine
from benchmarks.networks import planted, warm_up
from benchmarks.quality import spread
from rhg_graph.core.graphs import among, with_edges
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.prediction.links import score_prediction

TINY_RUNS = [
    "sides network.tsv --seeds 1",
    "direction network.tsv --seeds 1",
    "growth network.tsv --seeds 1",
    "weights sample-network --seeds 1",
    "groups 40 --seeds 1",
    "time 200 --seeds 1",
]
PENALTIES = (10, 30, 100, 300, 1000)

Figures = dict[str, float]


def hide(graph: rg.WordGraph, seed: int) -> tuple[rg.WordGraph, rg.WordGraph]:
    is_hidden = np.random.default_rng([seed, 1]).random(graph.edge_count) < 0.1
    return with_edges(graph, ~is_hidden), with_edges(graph, is_hidden)


def groups(size: str, seed: int) -> Figures:
    """Four groups in a complete graph, and in a random one, whose counts are Poisson's."""
    random, figures = np.random.default_rng(seed), {}
    group, ends = random.permutation(int(size)) % 4, np.array(np.triu_indices(int(size), 1))
    counts = 1 + random.poisson(1 + 4 * (group[ends[0]] == group[ends[1]]))
    for density in (1, 0.5, 0.2):
        rows = np.vstack([ends, counts]).T[random.random(len(counts)) < density]
        topics = rg.topics(rg.fit(rg.from_edges(rows.tolist()), seed=seed)).words
        found, nodes = np.array([(at, int(x)) for at, each in enumerate(topics) for x in each]).T
        figures[f"NMI at density {density}"] = normalized_mutual_info_score(group[nodes], found)
    return figures


def weights(path: str, seed: int) -> Figures:
    (seen, hidden), figures = hide(rg.from_edges(path), seed), {}
    for title, unweighted in (("", False), (" unweighted", True)):
        found = rg.fit(seen, seed=seed, unweighted=unweighted)
        lengths = distances(found.places[hidden.source], found.places[hidden.target])
        figures[f"Spearman on hidden edges{title}"] = spearmanr(hidden.pmi, -lengths)[0]
        figures[f"on fitted edges{title}"] = found.reconstruction.weight_correlation
        figures[f"MAP{title}"] = rg.evaluate(found)["map"].item()
    return figures


def prediction(graph: rg.WordGraph, seed: int) -> Figures:
    """Average precision. EASE gets the better of its two orientations, and its best penalty."""
    seen, hidden = hide(graph, seed)
    found = rg.fit(seen, seed=seed)
    scores = score_prediction(seen, hidden, found.places, found.link_weights, seed=seed).scores
    figures = {key: scores[key].average_precision for key in ("combined", "map")}
    if graph.sides is not None:
        rows, columns = np.flatnonzero(~graph.sides), np.flatnonzero(graph.sides)
        links, truth = (each.links()[rows][:, columns].toarray() for each in (seen, hidden))
        figures["EASE"] = max(
            average_precision_score(truth[links == 0], fitted[links == 0])
            for penalty in PENALTIES
            for fitted in (ease(links, penalty), ease(links.T, penalty).T)
        )
    return figures


def ease(links: np.ndarray, penalty: float) -> np.ndarray:
    inverse = np.linalg.inv(links.T @ links + penalty * np.eye(links.shape[1], dtype=np.float32))
    return links - links @ (inverse / inverse.diagonal())


def growth(path: str, seed: int) -> Figures:
    """A twentieth of the nodes come later, with those that have no other neighbours."""
    graph = rg.from_edges(path)
    links = graph.adjacency()
    is_old = np.random.default_rng(seed).random(len(graph)) >= 0.05
    is_old &= links @ is_old > 0
    old = rg.fit(among(graph, np.flatnonzero(is_old)), seed=seed)
    maps = {
        "placed later": rg.fit(graph, start=old, new_only=True, seed=seed),
        "in a refit": rg.fit(graph, start=old, seed=seed),
        "in a fresh fit": rg.fit(graph, seed=seed),
    }

    def precision(found: rg.Fit, node: int) -> float:
        nearness = -distances(found.places[node], found.places)
        return average_precision_score(*np.delete([links[node].toarray(), nearness], node, axis=1))

    new = np.flatnonzero(~is_old)
    figures = {f"MAP {x}": np.mean([precision(maps[x], node) for node in new]) for x in maps}
    turns = np.angle(np.exp(1j * (maps["in a refit"].places.theta[is_old] - old.places.theta)))
    return figures | {"median turn in a refit, in degrees": np.degrees(np.median(np.abs(turns)))}


def timing(size: str, seed: int) -> Figures:
    """CPU seconds of a plain fit, and how many times that each kind takes for as many edges."""
    plain, random = planted(int(size)), np.random.default_rng(seed)
    is_turned = random.random(plain.edge_count) < 0.5
    source, target = np.where(is_turned, plain.ends[::-1], plain.ends)
    dense = planted(int(size), mean_degree=20)
    side = random.random(len(dense)) < 0.5
    across = with_edges(dense, side[dense.source] != side[dense.target])
    kinds = {
        "weighted": replace(plain, pmi=random.geometric(0.5, plain.edge_count) * 1.0),
        "two-sided": replace(across, attributes={"side": side.tolist()}),
        "directed": replace(plain, source=source, target=target, is_directed=True),
    }

    def seconds(graph: rg.WordGraph) -> float:
        start = time.process_time()
        rg.fit(graph, seed=seed)
        return time.process_time() - start

    warm_up()
    usual = seconds(plain)
    return {"plain": usual} | {kind: seconds(graph) / usual for kind, graph in kinds.items()}


JOBS: dict[str, Callable[[str, int], Figures]] = {
    "groups": groups,
    "weights": weights,
    "sides": lambda path, seed: prediction(rg.from_edges(path, bipartite=True), seed),
    "direction": lambda path, seed: prediction(rg.from_edges(path, keep_direction=True), seed),
    "growth": growth,
    "time": timing,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("edges", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    print(machine())
    warnings.simplefilter("ignore", rg.RhgWarning)
    for given in arguments.edges:
        runs = [JOBS[arguments.job](given, seed) for seed in range(arguments.seeds)]
        figures = (f"{key} {spread([run[key] for run in runs])}" for key in runs[0])
        print(f"{given}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
