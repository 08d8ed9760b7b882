"""`evaluate`."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from rhg_graph.cli.fit import print_rankings
from rhg_graph.cli.options import Encoding, Output, Pairs, Seed, opened
from rhg_graph.cli.output import print_line, print_rows, print_table, three_places
from rhg_graph.errors import InputError


def evaluate(
    name: Annotated[str | None, Argument(metavar="NAME", help="A stored graph.")] = None,
    *,
    pairs: Pairs = None,
    analogies: Annotated[
        list[str] | None,
        Option(metavar="FILE|google", help="Analogy questions, four words a line."),
    ] = None,
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="Score a word2vec or GloVe file instead of NAME.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="FILE", help="Test the difference from this vector file.")
    ] = None,
    what: Annotated[
        Literal["vectors", "poincare"] | None,
        Option(help="Default: the vectors, or the fitted coordinates if there are only those."),
    ] = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    output: Output,
) -> None:
    """Score vectors against people's similarity ratings.

    Example: rhg-graph evaluate sample --pairs WS353 --pairs SimLex999 --analogies google
    """
    from rhg_graph.vectors.reading import read_vectors
    from rhg_graph.workflows.evaluate import Benchmarks, evaluate_stored

    if (name is None) == (vectors is None):
        raise InputError("Give either a graph's NAME or --vectors FILE.")
    benchmarks = Benchmarks.read(
        pairs or (), analogies or (), encoding=encoding, seed=seed, against=against
    )
    if vectors is not None:
        found = read_vectors(vectors, encoding=encoding)
        results = benchmarks.score(found, hyperbolic=what == "poincare")
    else:
        with opened(str(name)) as graph:
            results = evaluate_stored(graph, benchmarks, what=what)
    if output == "table":
        print_results(results)
    else:
        print_rows(results, output)


def print_results(results: list[dict[str, Any]]) -> None:
    printers = {"pairs": _print_pairs, "questions": _print_analogies, "task": _print_rankings}
    kinds = [key for key in printers if any(key in row for row in results)]
    for key in kinds:
        if key != kinds[0]:
            print_line()
        printers[key]([row for row in results if key in row])


def _print_pairs(scores: list[dict[str, Any]]) -> None:
    print_table(
        ["set", "used", "Spearman", "95% interval", "chance", "95% of chance", "p"],
        [
            [
                score["pairs"],
                f"{score['used']:,} of {score['total']:,} pairs",
                three_places(score["spearman"]),
                _interval(score["low"], score["high"]),
                three_places(score["chance"]),
                _interval(score["chance_low"], score["chance_high"]),
                three_places(score["p_value"]),
            ]
            for score in scores
        ],
    )
    for score in scores:
        if score["spearman"] is None:
            print_line(f"{score['pairs']}: too few known pairs, or no variation, for a score.")
        if (gap := score.get("against")) and gap["difference"] is not None:
            print_line(
                f"{score['pairs']}: {gap['first']:.3f} against {gap['second']:.3f} on "
                f"{gap['used']:,} shared pairs; the difference is {gap['difference']:+.3f}, "
                f"{_interval(gap['low'], gap['high'])}, p = {gap['p_value']:.3f}."
            )
        if score["zero_vectors"]:
            print_line(f"{score['pairs']}: {score['zero_vectors']} of the words have zero vectors.")


def _print_analogies(scores: list[dict[str, Any]]) -> None:
    print_table(
        ["questions", "section", "used", "accuracy", "95% interval"],
        [
            [
                score["questions"],
                score["section"],
                f"{score['used']:,} of {score['total']:,}",
                three_places(score["accuracy"]),
                _interval(score["low"], score["high"]),
            ]
            for score in scores
        ],
        text_columns=2,
    )


def _print_rankings(rankings: list[dict[str, Any]]) -> None:
    print_rankings({row["task"]: row for row in rankings})


def _interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{three_places(low)} to {three_places(high)}"
