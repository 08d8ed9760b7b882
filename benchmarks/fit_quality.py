"""The tables of fitting in docs/results.md: the mean and standard deviation over seeds.

python -m benchmarks.fit_quality --hierarchy FILE
python -m benchmarks.fit_quality --corpus CORPUS --min-count 500 [--pairs FILE]...
"""

import argparse

import numpy as np

from benchmarks.harness import TINY
from rhg_graph.api.fit import fit
from rhg_graph.api.graphs import from_edges, word_graph
from rhg_graph.api.match import match
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.evaluation.pair_sets import PairSet, resolve_pairs
from rhg_graph.evaluation.reconstruction import Ranking, reconstruction
from rhg_graph.evaluation.scores import point_score
from rhg_graph.fitting.options import UPDATES
from rhg_graph.hyperbolic.geometry import distances, from_ball, poincare_coordinates

TINY_RUNS = ["--hierarchy tree.tsv --corpus corpus.txt --pairs pairs.tsv"]
SEEDS = range(2 if TINY else 3)
TRAINING = {"repeatable": True} | ({"epochs": 2} if TINY else {})


def print_row(title: str, runs: list[list[float]]) -> None:
    pairs = zip(np.mean(runs, axis=0), np.std(runs, axis=0, ddof=1), strict=True)
    print(title, *(f"{mean:.3f} ± {spread:.3f}" for mean, spread in pairs), sep=" | ", flush=True)


def both(ranking: Ranking) -> list[float]:
    return [ranking.map, ranking.mean_rank]


def hierarchy_tables(graph: Hierarchy) -> None:
    def row(**options) -> None:
        try:
            aim = {} if options.get("method") == "euclidean" else {"objective": "ranking"}
            fits = [fit(graph, seed=seed, **TRAINING, **aim, **options) for seed in SEEDS]
        except InputError as error:
            print(options, error, sep=" | ")
            return
        print_row(str(options), [both(run.link_prediction or run.reconstruction) for run in fits])

    print("options | MAP | mean rank")
    for holdout in (None, 0.1):
        for method in ("poincare", "euclidean"):
            for dim in (2, 5, 10, 50):
                row(method=method, dim=dim, holdout=holdout)
    for rate in (None, 3, 10):
        for update in UPDATES:
            row(dim=5, update=update, learning_rate=rate)


def poincare_similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return -distances(from_ball(first), from_ball(second))


def word_table(graph: WordGraph, sets: list[PairSet]) -> None:
    def row(title: str, runs: list[np.ndarray], euclidean: bool = False) -> None:
        similarity = flat_similarity if euclidean else poincare_similarity
        scores = [
            both(reconstruction(graph, points, euclidean=euclidean))
            + [
                point_score(WordVectors(graph.words, points), s, similarity=similarity)
                for s in sets
            ]
            for points in runs
        ]
        print_row(title, scores)

    print("points | MAP | mean rank", *(pairs.name for pairs in sets), sep=" | ")
    starts = [matched_points(graph, seed) for seed in SEEDS]
    row("matched", starts)
    moved = [
        fit(graph, method="poincare", start=starts[seed], seed=seed, **TRAINING) for seed in SEEDS
    ]
    row("from the match", [run.coordinates for run in moved])
    for dim in (2, 10):
        for method in ("poincare", "euclidean"):
            fits = [fit(graph, dim=dim, method=method, seed=s, **TRAINING) for s in SEEDS]
            row(f"{method} {dim}", [run.coordinates for run in fits], method == "euclidean")


def flat_similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return -np.linalg.norm(first - second, axis=1)


def matched_points(graph: WordGraph, seed: int) -> np.ndarray:
    held = match(graph, seed=seed).to_frame()
    return poincare_coordinates(held.r, held.theta)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hierarchy")
    parser.add_argument("--corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--pairs", action="append", default=[])
    arguments = parser.parse_args()
    if arguments.hierarchy:
        hierarchy_tables(from_edges(arguments.hierarchy, directed=True))
    if arguments.corpus:
        graph = word_graph(arguments.corpus, min_count=arguments.min_count)
        word_table(graph, resolve_pairs(arguments.pairs))


if __name__ == "__main__":
    main()
