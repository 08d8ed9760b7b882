"""`evaluate`."""

from dataclasses import asdict
from typing import Any

from rhg_graph.cli.options import Encoding, Name, Output, Pairs, Seed, opened
from rhg_graph.cli.output import print_line, print_rows, print_table


def evaluate(
    name: Name, *, pairs: Pairs = None, encoding: Encoding = "utf-8", seed: Seed = 0, output: Output
) -> None:
    """Score the vectors against people's similarity ratings.

    Example: rhg-graph evaluate sample --pairs WS353 --pairs my-pairs.csv
    """
    from rhg_graph.evaluation.scores import score
    from rhg_graph.evaluation.sets import resolve_pairs
    from rhg_graph.store.reading import read_vectors

    sets = resolve_pairs(pairs or (), encoding=encoding)
    with opened(name) as graph:
        vectors = read_vectors(graph)
    scores = [asdict(score(vectors, pair_set, seed=seed)) for pair_set in sets]
    if output == "table":
        print_scores(scores)
    else:
        print_rows(scores, output)


def print_scores(scores: list[dict[str, Any]]) -> None:
    print_table(
        ["set", "used", "Spearman", "95% interval", "chance", "95% of chance", "p"],
        [
            [
                score["pairs"],
                f"{score['used']:,} of {score['total']:,} pairs",
                _number(score["spearman"]),
                _interval(score["low"], score["high"]),
                _number(score["chance"]),
                _interval(score["chance_low"], score["chance_high"]),
                _number(score["p_value"]),
            ]
            for score in scores
        ],
    )
    for score in scores:
        if score["spearman"] is None:
            print_line(f"{score['pairs']}: too few known pairs, or no variation, for a score.")
        if score["zero_vectors"]:
            print_line(f"{score['pairs']}: {score['zero_vectors']} zero vectors had cosine 0.")


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{_number(low)} to {_number(high)}"
