"""`predict` beside its baselines: python -m benchmarks.prediction [FOLDER | EDGES ...]

A folder holds NAME.train.tsv and NAME.test.tsv for each network. A file of edges has a tenth of
them held out. With neither, an RHG is planted. The target is to be above both the map alone and
resource allocation, on both measures.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

import rhg_graph as rg
from benchmarks.harness import machine
from rhg_graph.evaluation.reconstruction import split_edges
from rhg_graph.prediction.links import score_prediction

TINY_RUNS = ["network.tsv --seeds 1"]
RIVALS = ("map", "resource_allocation")


def splits(paths: list[Path]) -> Iterator[tuple[str, rg.WordGraph, rg.WordGraph]]:
    random = np.random.default_rng(0)
    if not paths:
        planted = rg.hyperbolic_graph(2_000, mean_degree=10, alpha=0.75, temperature=0.5)
        yield "RHG", *split_edges(rg.from_edges(rg.to_networkx(planted).edges), 0.1, random)
    for path in paths:
        if not path.is_dir():
            yield path.stem, *split_edges(rg.from_edges(path), 0.1, random)
        for train in sorted(path.glob("*.train.tsv")):
            name = train.name.removesuffix(".train.tsv")
            seen, test = rg.from_edges(train), rg.from_edges(path / f"{name}.test.tsv")
            row_of = {word: row for row, word in enumerate(seen.words)}
            rows = np.array([row_of[word] for word in test.words])
            source, target = np.sort(rows[[test.source, test.target]], axis=0)
            yield name, seen, replace(seen, source=source, target=target, pmi=test.pmi)


def report(name: str, seen: rg.WordGraph, held_out: rg.WordGraph, seeds: int) -> None:
    runs, seconds = [], []
    for seed in range(seeds):
        result = rg.fit(seen, method="likelihood", seed=seed)
        start = time.perf_counter()
        rg.predict(result)
        seconds.append(time.perf_counter() - start)
        points, weights = result.places, result.link_weights
        runs.append(score_prediction(seen, held_out, points, weights, seed=seed).scores)
    figures = {key: np.array([astuple(run[key]) for run in runs]) for key in runs[0]}
    wins = np.all([figures["combined"] > figures[rival] for rival in RIVALS], axis=(0, 2)).sum()
    print(
        f"{name}: {len(seen):,} nodes, {held_out.edge_count:,} edges held out; the first predict "
        f"takes {np.median(seconds):.1f} s; target {'met' if wins == seeds else 'MISSED'}, "
        f"on {wins} of {seeds} seeds"
    )
    for key, values in figures.items():
        (auc, precision), spread = values.mean(axis=0), values.std(axis=0, ddof=min(1, seeds - 1))
        print(
            f"  {key:20} AUC {auc:.3f} ± {spread[0]:.3f}, "
            f"average precision {precision:.4f} ± {spread[1]:.4f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    print(machine())
    for split in splits(arguments.paths):
        report(*split, arguments.seeds)


if __name__ == "__main__":
    main()
