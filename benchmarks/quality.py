"""The scores of one disc and of many over several seeds, beside SGNS.

python -m benchmarks.quality CORPUS --min-count 500 --pairs WS353 MEN SimLex999
python -m benchmarks.quality CORPUS --min-count 500 --discs 100 --counting '{"window": 5}'
"""

import argparse
import json
from dataclasses import replace

import numpy as np

from rhg_graph.corpus.build import word_graph
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.evaluation.analogies import read_questions, score_analogies
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.scores import difference, point_score, score
from rhg_graph.evaluation.sets import resolve_pairs
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.matching.controls import gaussian_plane_vectors
from rhg_graph.matching.guide import guide_vectors
from rhg_graph.matching.matchers import align_discs
from rhg_graph.matching.overlap import overlap
from rhg_graph.vectors.embedding import rhg_vectors, word_graph_vectors
from rhg_graph.vectors.reading import read_vectors
from rhg_graph.vectors.sgns import sgns_vectors
from rhg_graph.vectors.word_vectors import WordVectors


def spread(values: list[float]) -> str:
    deviation = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
    return f"{np.mean(values):.3f}{deviation}"


def print_row(title: str, runs: list[WordVectors], sets: list[PairSet]) -> None:
    """The mean and standard deviation of each set's Spearman, then of analogy accuracy."""
    questions = read_questions()
    cells = [spread([point_score(run, pairs) for run in runs]) for pairs in sets]
    cells.append(spread([score_analogies(run, questions)[0].accuracy for run in runs]))
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def print_differences(runs: list[WordVectors], rivals: dict, sets: list[PairSet]) -> None:
    """Against the best rival on each set. A verdict needs every seed's interval to agree."""
    for pairs in sets:
        name = max(rivals, key=lambda name: point_score(rivals[name], pairs))
        found = [difference(run, rivals[name], pairs, seed=0) for run in runs]
        mean, low, high = np.mean([(each.difference, each.low, each.high) for each in found], 0)
        wins, losses = sum(each.low > 0 for each in found), sum(each.high < 0 for each in found)
        print(
            f"{pairs.name}, against {name}: {mean:+.3f}, 95% interval {low:+.3f} to {high:+.3f}; "
            f"of {len(runs)} seeds, {wins} win and {losses} lose"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--pairs", nargs="+", default=["WS353", "SimLex999"])
    parser.add_argument("--discs", nargs="+", type=int, default=[1, 100])
    parser.add_argument("--seeds", type=int, default=5, help="run the seeds from 0 to this, less 1")
    parser.add_argument("--counting", type=json.loads, default={}, help="CorpusOptions, as JSON")
    parser.add_argument("--sgns-windows", nargs="*", type=int, default=[2, 5, 10])
    parser.add_argument("--vectors", nargs="+", default=[], help="files of further rivals")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    sets, seeds = resolve_pairs(arguments.pairs), range(arguments.seeds)
    plain = CorpusOptions(min_count=arguments.min_count)
    graph = word_graph(arguments.corpus, replace(plain, **arguments.counting))
    guide = guide_vectors(graph)
    discs = [hyperbolic_graph(len(graph), mean_degree=graph.mean_degree, seed=s) for s in seeds]

    def named(*matrices: np.ndarray) -> list[WordVectors]:
        return [WordVectors(graph.words, matrix) for matrix in matrices]

    guides = named(guide.for_cosines())
    heads = [f"{s.name} ({score(guides[0], s, chance=False).used:,} pairs)" for s in sets]
    asked = score_analogies(guides[0], read_questions())[0].used
    print(f"{graph}\n| Vectors | {' | '.join(heads)} | Analogies ({asked:,}) |")
    for count in arguments.discs:
        matched = [(d, align_discs(graph, d, guide, discs=count, seed=d.seed)) for d in discs]
        runs = named(*(rhg_vectors(disc, assignment) for disc, assignment in matched))
        ranks = [overlap(graph, disc, each.points).degree_correlation for disc, each in matched]
        print_row(f"Discs: {count} (degree correlation {spread(ranks)})", runs, sets)
    if count > 1:
        planes = (gaussian_plane_vectors(graph, discs=count, seed=s, guide=guide) for s in seeds)
        print_row(f"{count} Gaussian planes", named(*planes), sets)
    print_row("The guide", guides, sets)
    print_row("PPMI + SVD", named(word_graph_vectors(graph, method="ppmi")), sets)

    rivals = {path: read_vectors(path) for path in arguments.vectors}
    for window in arguments.sgns_windows:
        options = replace(plain, window=window, subsample=arguments.counting.get("subsample"))
        rivals[f"SGNS, window {window}"] = sgns_vectors(
            read_corpus(arguments.corpus, options), options
        )
    for name, vectors in rivals.items():
        print_row(name, [vectors], sets)
    if rivals:
        print(f"Paired bootstrap of {count} discs:")
        print_differences(runs, rivals, sets)


if __name__ == "__main__":
    main()
