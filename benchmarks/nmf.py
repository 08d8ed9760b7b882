"""Non-negative factors of a corpus's BPMI matrix, beside scikit-learn's.

python -m benchmarks.nmf CORPUS --min-count 500 [--dim 200] [--pairs FILE]...
"""

import argparse
import warnings

from benchmarks.harness import compare, machine, measure  # isort: split

import numpy as np

from rhg_graph.api.graphs import word_graph
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.evaluation.pair_sets import resolve_pairs
from rhg_graph.evaluation.scores import point_score
from rhg_graph.vectors.nmf import factorise

TINY_RUNS = ["corpus.txt --dim 6 --pairs pairs.tsv"]


def our_factors(graph: WordGraph, dim: int):
    factors = factorise(graph, dim=dim)
    return factors.left, factors.right


def peer_factors(graph: WordGraph, dim: int):
    """scikit-learn's defaults, with columns balanced as ours are, since that affects cosines."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    warnings.simplefilter("ignore", ConvergenceWarning)
    model = NMF(dim, random_state=0)
    left, right = model.fit_transform(graph.adjacency()), model.components_.T
    norms = [np.maximum(np.linalg.norm(factor, axis=0), 1e-12) for factor in (left, right)]
    balance = np.sqrt(norms[1] / norms[0])
    return left * balance, right / balance


def error(graph: WordGraph, left: np.ndarray, right: np.ndarray) -> float:
    """‖A − WHᵀ‖, without forming the product."""
    matrix, left, right = graph.adjacency(), left.astype(float), right.astype(float)
    shared, own = np.sum(matrix @ right * left), np.sum((left.T @ left) * (right.T @ right))
    return float(np.sqrt(matrix.nnz - 2 * shared + own))


def warm_up() -> None:
    import sklearn.decomposition  # noqa: F401

    ends = np.arange(2, dtype=np.int32)
    factorise(WordGraph(words=["a", "b"], source=ends[:1], target=ends[1:], pmi=np.ones(1)), dim=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--dim", type=int, default=200)
    parser.add_argument("--pairs", action="append", default=[])
    arguments = parser.parse_args()
    print(machine())
    sets = resolve_pairs(arguments.pairs)
    graph = word_graph([arguments.corpus], min_count=arguments.min_count)
    ours, peer = (
        measure(job, graph, arguments.dim, warm_up=warm_up) for job in (our_factors, peer_factors)
    )
    errors = [error(graph, *run.result) for run in (ours, peer)]
    for name, run, loss in zip(("rhg-graph", "scikit-learn"), (ours, peer), errors, strict=True):
        vectors = WordVectors(graph.words, sum(run.result) / 2)
        found = {pairs.name: point_score(vectors, pairs) for pairs in sets}
        shown = "".join(f", {key} {value:.3f}" for key, value in found.items() if value is not None)
        print(f"{name}: ‖A − WHᵀ‖ = {loss:.1f}{shown}")
    title = f"NMF of {len(graph):,} words, rank {arguments.dim}"
    compare(title, ours, "scikit-learn", peer, target=1, agree=errors[0] <= 1.005 * errors[1])


if __name__ == "__main__":
    main()
