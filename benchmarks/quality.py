"""The scores of one disc and of many over several seeds, beside the controls and SGNS.

python -m benchmarks.quality CORPUS --min-count 500 --discs 1 100 --sgns 2
python -m benchmarks.quality CORPUS --min-count 500 --preset --sgns 5 5:1e-4
python -m benchmarks.quality CORPUS --min-count 500 --space-dims 2 6 --discs --sgns
"""

import argparse
import json
from dataclasses import fields

import numpy as np
import pandas as pd

import rhg_graph as rg
from rhg_graph.api.options import PRESETS
from rhg_graph.core.reuse import reusing
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.evaluation.analogies import interval_of_mean, mark, read_questions
from rhg_graph.io.vector_readers import vectors_from
from rhg_graph.matching.guide import guide_for
from rhg_graph.matching.options import MATCHERS
from rhg_graph.vectors.options import FACTORISATIONS

TINY_RUNS = ["corpus.txt --pairs pairs.tsv --seeds 1 --discs 2 --space-dims 3"]
PAIRS = ["WS353", "MEN", "SimLex999"]


def spread(values) -> str:
    deviation = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
    return f"{np.mean(values):.3f}{deviation}"


def figures(vectors, pairs: list[str]) -> dict[str, float]:
    """Each set's Spearman, then the accuracy on analogies, under titles that give their sizes."""
    *sets, analogies = rg.evaluate(vectors, pairs, analogies="google").to_dict("records")[
        : len(pairs) + 1
    ]
    scores = {f"{row['pairs']} ({row['used']:,})": row["spearman"] for row in sets}
    return scores | {f"Analogies ({analogies['used']:,})": analogies["accuracy"]}


def print_row(title: str, runs: list, pairs: list[str]) -> None:
    table = pd.DataFrame([figures(run, pairs) for run in runs])
    cells = (f"{column} {spread(table[column])}" for column in table)
    print(title, *cells, sep=" | ", flush=True)


def analogy_difference(ours, rival) -> dict:
    (rows, right), (others, also_right) = (
        mark(vectors_from(vectors), read_questions()) for vectors in (ours, rival)
    )
    shared = (np.hstack([rows, others]) >= 0).all(axis=1)
    gains = right[shared].astype(float) - also_right[shared]
    low, high = interval_of_mean(rows[shared], gains, 0)
    return {"pairs": "Analogies", "difference": gains.mean(), "low": low, "high": high}


def print_differences(runs: list, rival, pairs: list[str]) -> None:
    """A verdict needs every seed's interval to agree."""
    found = pd.concat(
        pd.DataFrame(
            [*rg.evaluate(run, pairs, against=rival).against, analogy_difference(run, rival)]
        )
        for run in runs
    )
    for name, rows in found.groupby("pairs", sort=False):
        print(
            f"  {name}: {rows.difference.mean():+.3f}, 95% interval {rows.low.mean():+.3f} to "
            f"{rows.high.mean():+.3f}; of {len(rows)} seeds, {sum(rows.low > 0)} win and "
            f"{sum(rows.high < 0)} lose"
        )


def preset_counting(min_count: int | None) -> dict:
    names = {each.name for each in fields(CorpusOptions)}
    counting = {key: value for key, value in PRESETS["vectors"].items() if key in names}
    return counting | ({"min_count": min_count} if min_count else {})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--pairs", nargs="+", default=PAIRS)
    parser.add_argument("--preset", action="store_true", help="the counting and guide of `vectors`")
    parser.add_argument("--counting", type=json.loads, default={}, help="word_graph's, as JSON")
    parser.add_argument("--method", choices=MATCHERS, default="align")
    parser.add_argument("--discs", nargs="*", type=int, default=[100])
    parser.add_argument("--space-dims", nargs="+", type=int, default=[], help="of single RHGs")
    parser.add_argument("--embed-methods", nargs="*", choices=FACTORISATIONS, default=["ppmi"])
    parser.add_argument("--seeds", type=int, default=5, help="run the seeds from 0 to this, less 1")
    parser.add_argument("--sgns", nargs="*", default=["2"], metavar="WINDOW[:SUBSAMPLE]")
    parser.add_argument("--vectors", nargs="+", default=[], help="files of further rivals")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    pairs, seeds, text = arguments.pairs, range(arguments.seeds), {"min_count": arguments.min_count}
    counting = preset_counting(arguments.min_count) if arguments.preset else text
    guide = PRESETS["vectors"]["guide"] if arguments.preset else "ppmi"
    words = rg.word_graph(arguments.corpus, **counting | arguments.counting)
    print(words)
    ours = {}

    def matched(seed: int, disc=None, **options):
        return rg.embed(
            rg.match(words, disc, method=arguments.method, guide=guide, seed=seed, **options)
        )

    for dim in arguments.space_dims:
        shape = {"mean_degree": words.mean_degree, "space_dim": dim}
        runs = [matched(s, rg.hyperbolic_graph(len(words), seed=s, **shape)) for s in seeds]
        print_row(f"One RHG in {dim} dimensions", runs, pairs)
        runs = [
            rg.control(words, space="sphere", space_dim=dim, guide=guide, seed=s) for s in seeds
        ]
        print_row(f"A sphere of {dim} dimensions", runs, pairs)
    for discs in arguments.discs:
        ours[f"{discs} discs"] = runs = [matched(s, discs=discs) for s in seeds]
        print_row(f"{discs} discs", runs, pairs)
        runs = [
            rg.control(words, space="gaussian", discs=discs, guide=guide, seed=s) for s in seeds
        ]
        print_row(f"{discs} Gaussian planes", runs, pairs)
    vectors = pd.DataFrame(guide_for(words, guide).for_cosines, words.words)
    print_row(f"The guide {guide}", [vectors], pairs)
    for method in arguments.embed_methods:
        runs = seeds if FACTORISATIONS[method].seeded else [0]
        ours[method] = [rg.embed(words, method=method, seed=s) for s in runs]
        print_row(f"embed by {method}", ours[method], pairs)

    rivals = {path: path for path in arguments.vectors}
    for setting in arguments.sgns:
        window, _, subsample = setting.partition(":")
        rivals[f"SGNS {setting}"] = rg.sgns(
            arguments.corpus,
            min_count=words.settings["min_count"],
            window=int(window),
            subsample=float(subsample) if subsample else None,
            repeatable=True,
        )
    for name, vectors in rivals.items():
        print_row(name, [vectors], pairs)
        for title, runs in ours.items():
            print(f"{title} minus that, by a paired bootstrap:")
            print_differences(runs, vectors, pairs)


if __name__ == "__main__":
    with reusing():
        main()
