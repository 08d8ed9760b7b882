"""Likelihood maps beside NetworkX's Louvain: python -m benchmarks.networks [EDGES ...]

With no file, an RHG is planted. `--growth` times planted networks of those sizes instead.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import rhg_graph as rg
from benchmarks.harness import compare, machine, measure
from benchmarks.quality import spread

TINY_RUNS = ["network.tsv --seeds 2 --growth 200 400"]
MOST_TIMES_LOUVAIN, MOST_GROWTH = 4, 15


def planted(size: int, mean_degree: int = 10) -> rg.WordGraph:
    disc = rg.hyperbolic_graph(size, mean_degree=mean_degree, alpha=0.75, temperature=0.5)
    # The generator numbers its points by their places, which must be no hint.
    names = np.random.default_rng(0).permutation(size)
    source, target = np.sort(names[[disc.source, disc.target]], axis=0)
    words = list(map(str, range(size)))
    return rg.WordGraph(words=words, source=source, target=target, pmi=np.ones(len(source)))


def mapped(graph: rg.WordGraph, seed: int = 0, dim: int = 2) -> rg.Fit:
    return rg.fit(graph, method="likelihood", seed=seed, dim=dim)


def warm_up() -> None:
    mapped(planted(300))


def communities(network: nx.Graph) -> int:
    return sum(map(len, nx.community.louvain_communities(network, seed=0)))


def report(name: str, graph: rg.WordGraph, seeds: int, dim: int) -> None:
    network = nx.empty_graph(len(graph))
    network.add_edges_from(zip(graph.source.tolist(), graph.target.tolist(), strict=True))
    ours = measure(mapped, graph, 0, dim, warm_up=warm_up, repeats=3)
    peer = measure(communities, network, repeats=3)
    agree = peer.result == len(ours.result.words)
    compare(name, ours, "Louvain", peer, target=1 / MOST_TIMES_LOUVAIN, agree=agree)
    fits = [ours.result, *(mapped(graph, seed, dim) for seed in range(1, seeds))]
    table = pd.concat(map(rg.evaluate, fits))
    keys = "greedy_success", "stretch", "map", "log_loss", "temperature"
    print("  " + ", ".join(f"{key} {spread(table[key])}" for key in keys), flush=True)


def report_growth(sizes: list[int]) -> None:
    before = None
    for size in sizes:
        run = measure(mapped, planted(size), warm_up=warm_up)
        growth = f"; {run.seconds / before:.1f} times (target {MOST_GROWTH})" if before else ""
        print(
            f"{size:,} planted nodes: {run.seconds:.3g} s, {run.peak_gb:.2f} GB, "
            f"T {run.result.settings['temperature']:.3f}, "
            f"MAP {run.result.reconstruction.map:.3f}{growth}",
            flush=True,
        )
        before = run.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--dim", type=int, default=2)
    parser.add_argument("--growth", nargs="+", type=int, metavar="NODES")
    arguments = parser.parse_args()
    print(machine())
    if arguments.growth:
        report_growth(arguments.growth)
    elif not arguments.edges:
        report("RHG", planted(10_000), arguments.seeds, arguments.dim)
    for path in arguments.edges:
        report(path.name, rg.from_edges(path), arguments.seeds, arguments.dim)


if __name__ == "__main__":
    main()
