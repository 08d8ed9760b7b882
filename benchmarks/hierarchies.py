"""Both objectives on a hierarchy, over several seeds: python -m benchmarks.hierarchies FILE

`--parents` scores `predict` on hidden links instead. With WordNet's nouns, `--hyperlex FILE` also
scores those of HyperLex.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import rhg_graph as rg
from benchmarks.quality import spread
from rhg_graph.fitting.options import OBJECTIVES
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.prediction.parents import SIGNALS, Candidates, hide_parents

TINY_RUNS = ["tree.tsv --seeds 1 --hyperlex hyperlex.txt", "tree.tsv --seeds 1 --parents"]
# Of Nickel and Kiela (2017), section 4.3.
NORM_PENALTY = 1_000


def hyperlex(result: rg.Fit, path: str) -> float:
    """Their is-a score, −(1 + α(‖v‖ − ‖u‖))·d(u, v), at the best pair of senses."""
    senses, points = defaultdict(list), result.places
    for row, word in enumerate(result.words):
        senses[word.rsplit(".", 2)[0]].append(row)
    norms, pairs = np.linalg.norm(result.coordinates, axis=1), []
    table = np.loadtxt(path, str, skiprows=1, usecols=range(5))
    for first, second, kind, _, rating in table:
        if kind == "N" and senses[first] and senses[second]:
            u, v = np.meshgrid(senses[first], senses[second])
            scores = -(1 + NORM_PENALTY * (norms[v] - norms[u])) * distances(points[u], points[v])
            pairs.append((scores.max(), float(rating)))
    print(f"  HyperLex: {len(pairs):,} of {sum(table[:, 2] == 'N'):,} pairs of nouns")
    return spearmanr(pairs).statistic


def of_objective(graph: rg.Hierarchy, ratings: str | None, **options) -> dict[str, float]:
    start = time.perf_counter()
    result = rg.fit(graph, closure=True, **options)
    row = {"seconds": time.perf_counter() - start, "map": result.reconstruction.map}
    row |= {key: value for key, value in asdict(result.shape).items() if key != "tree_sampled"}
    row["radius"] = result.places.r.max()
    return row | ({"hyperlex": hyperlex(result, ratings)} if ratings else {})


def of_parents(graph: rg.Hierarchy, seed: int, dim: int) -> dict[str, float]:
    """The hidden links reach neither the fit nor the regression. Ties take their mean rank."""
    seen, hidden = hide_parents(graph, np.random.default_rng(seed))
    result = rg.fit(seen, dim=dim, seed=seed)
    candidates, weights = Candidates(seen, result.places), result.link_weights
    ranks = defaultdict(list)
    for term, parent in hidden:
        nodes, features = candidates.of(term)
        rivals = ("nearness", "sibling_votes", "label_cosine")
        scores = {name: features[:, SIGNALS.index(name)] for name in rivals}
        for name, score in (scores | {"predict": features @ weights[1:]}).items():
            own = score[nodes == parent]
            ranks[name].append((score > own).sum() + ((score == own).sum() + 1) / 2)
    measures = {"first": lambda r: r == 1, "top 10": lambda r: r <= 10, "MRR": lambda r: 1 / r}
    return {
        f"{name} {title}": measure(np.array(found)).mean()
        for name, found in ranks.items()
        for title, measure in measures.items()
    }


def print_runs(title: str, runs: list[dict[str, float]]) -> None:
    table = pd.DataFrame(runs)
    print(title, *(f"{key} {spread(table[key])}" for key in table), sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--dims", nargs="+", type=int, default=[10])
    parser.add_argument("--objectives", nargs="+", choices=OBJECTIVES, default=OBJECTIVES)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--parents", action="store_true")
    parser.add_argument("--hyperlex", metavar="FILE")
    arguments = parser.parse_args()
    graph, seeds = rg.from_edges(arguments.file, directed=True), range(arguments.seeds)
    rg.fit(rg.from_edges([("a", "b")], directed=True), epochs=1)  # Pays for compiling.
    for dim in arguments.dims:
        if arguments.parents:
            print_runs(f"Parents, {dim}", [of_parents(graph, seed, dim) for seed in seeds])
            continue
        for objective in arguments.objectives:
            asked = {"dim": dim, "objective": objective}
            runs = [of_objective(graph, arguments.hyperlex, seed=seed, **asked) for seed in seeds]
            print_runs(f"{objective}, {dim}", runs)


if __name__ == "__main__":
    main()
