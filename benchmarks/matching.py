"""The auction and faq beside SciPy's solvers, on a corpus's word graph and its RHG.

python -m benchmarks.matching CORPUS --min-count 500 [--faq-words N]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.harness import compare, machine, measure  # isort: split

import numpy as np
from scipy.optimize import linear_sum_assignment, quadratic_assignment

from rhg_graph.api.graphs import word_graph
from rhg_graph.api.match import match
from rhg_graph.core.graphs import WordGraph
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.linalg.auction import best_assignment
from rhg_graph.matching.overlap import overlap
from rhg_graph.matching.umeyama import relaxed_permutation

TINY_RUNS = ["corpus.txt"]


def our_assignment(path: Path) -> float:
    benefits = np.load(path, mmap_mode="r")
    return float(benefits[np.arange(len(benefits)), best_assignment(benefits)].sum())


def peer_assignment(path: Path) -> float:
    benefits = np.load(path, mmap_mode="r")
    return float(benefits[linear_sum_assignment(benefits, maximize=True)].sum())


def our_match(graph, disc, method: str):
    return match(graph, disc, method=method).points


def peer_faq(graph, disc):
    first, second = (each.adjacency().toarray().astype(float) for each in (graph, disc))
    options = {"maximize": True, "rng": np.random.default_rng(0)}
    return quadratic_assignment(first, second, options=options).col_ind


def warm_up() -> None:
    disc = hyperbolic_graph(30, radius=4)
    words = [str(node) for node in range(len(disc))]
    graph = WordGraph(words=words, source=disc.source, target=disc.target, pmi=disc.distances())
    match(graph, disc, method="faq")


def most_frequent(graph: WordGraph, count: int) -> WordGraph:
    keep = graph.target < count
    source, target, pmi = graph.source[keep], graph.target[keep], graph.pmi[keep]
    return WordGraph(words=graph.words[:count], source=source, target=target, pmi=pmi)


def time_assignment(graph, disc) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "benefits.npy"
        np.save(path, relaxed_permutation(graph, disc))
        ours = measure(our_assignment, path, warm_up=warm_up, repeats=3)
        peer = measure(peer_assignment, path)
    print(f"Objective {ours.result:.9f}; SciPy's {peer.result:.9f}")
    title, agree = (
        f"Umeyama's assignment, {len(graph):,} words",
        abs(ours.result - peer.result) < 1e-6,
    )
    compare(title, ours, "linear_sum_assignment", peer, target=30, agree=agree)


def time_faq(graph: WordGraph) -> None:
    disc = hyperbolic_graph(len(graph), mean_degree=graph.mean_degree)
    ours = measure(our_match, graph, disc, "faq", warm_up=warm_up)
    peer = measure(peer_faq, graph, disc)
    found, theirs = (overlap(graph, disc, each.result).shared_edges for each in (ours, peer))
    print(f"Shared edges {found:,}; SciPy's {theirs:,}")
    title = f"faq, {len(graph):,} words"
    compare(title, ours, "quadratic_assignment", peer, target=10, agree=found >= theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument(
        "--faq-words", type=int, help="run faq on the most frequent words only; SciPy's is slow"
    )
    arguments = parser.parse_args()
    print(machine())
    graph = word_graph(arguments.corpus, min_count=arguments.min_count)
    disc = hyperbolic_graph(len(graph), mean_degree=graph.mean_degree)
    aligned = measure(our_match, graph, disc, "align", warm_up=warm_up)
    print(f"align, {len(graph):,} words: {aligned.seconds:.3g} s, {aligned.peak_gb:.2f} GB")
    time_assignment(graph, disc)
    time_faq(most_frequent(graph, arguments.faq_words or len(graph)))


if __name__ == "__main__":
    main()
