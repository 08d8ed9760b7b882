"""How often `topics` divides what has none: python -m benchmarks.chance TEXT [--sizes N ...]

Networks and clouds are drawn at each size. TEXT is a plain file, of which 100 tokens a node are
shuffled. Each is mapped at the defaults, and a text under `--preset map` too.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.harness import machine  # isort: split

import networkx as nx
import numpy as np

import rhg_graph as rg

TINY_RUNS = ["corpus.txt --sizes 60 --seeds 1"]
_LINE = 100


def random_weights(size: int, seed: int) -> nx.Graph:
    graph, random = nx.gnm_random_graph(size, 4 * size, seed), np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: random.lognormal() for edge in graph.edges}, "weight")
    return graph


NETWORKS: dict[str, Callable[[int, int], nx.Graph]] = {
    "Erdős–Rényi, mean degree 1.5": lambda size, seed: nx.gnm_random_graph(
        size, size * 3 // 4, seed
    ),
    "Erdős–Rényi, mean degree 2": lambda size, seed: nx.gnm_random_graph(size, size, seed),
    "Erdős–Rényi, mean degree 8": lambda size, seed: nx.gnm_random_graph(size, 4 * size, seed),
    "Regular": lambda size, seed: nx.random_regular_graph(4, size, seed),
    "Preferential attachment": lambda size, seed: nx.barabasi_albert_graph(size, 3, seed),
    "Random weights": random_weights,
}


def network(draw: Callable[[int, int], nx.Graph], size: int, seed: int) -> Any:
    return rg.fit(rg.from_edges(draw(size, seed)), seed=seed)


def cloud(distribution: str, size: int, seed: int) -> Any:
    rows = getattr(np.random.default_rng(seed), distribution)(size=(size, 32))
    return rg.fit(rg.from_vectors(rows), seed=seed)


def shuffled(tokens: list[str], preset: str | None, size: int, seed: int) -> Any:
    mixed = np.random.default_rng(seed).permutation(tokens[: _LINE * size])
    lines = (" ".join(mixed[at : at + _LINE]) for at in range(0, len(mixed), _LINE))
    with tempfile.TemporaryDirectory() as folder:
        (text := Path(folder, "text.txt")).write_text("\n".join(lines), "utf-8")
        if preset:
            return rg.run(text, preset=preset, output=Path(folder, "map.html"), seed=seed)
        return rg.match(rg.word_graph(text), seed=seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[60, 300, 1_500])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print(machine())
    with arguments.text.open(encoding="utf-8") as file:
        tokens = file.read(20 * _LINE * max(arguments.sizes)).split()
    sources: dict[str, Callable[[int, int], Any]] = {
        **{title: partial(network, draw) for title, draw in NETWORKS.items()},
        "Gaussian cloud": partial(cloud, "normal"),
        "Uniform cloud": partial(cloud, "uniform"),
        "Shuffled text": partial(shuffled, tokens, None),
        "Shuffled text, the preset": partial(shuffled, tokens, "map"),
    }
    trials = list(product(arguments.sizes, range(arguments.seeds)))
    for title, mapped in sources.items():
        divided = [size for size, seed in trials if len(rg.topics(mapped(size, seed))) > 1]
        print(f"{title}: {len(divided)} of {len(trials)} divided, of sizes {divided}", flush=True)


if __name__ == "__main__":
    main()
