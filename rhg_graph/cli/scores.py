"""`evaluate`, `compare` and `reproduce`: the commands that score."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rhg_graph.api.options import SCORED
from rhg_graph.cli.flags import Choices, flags_of
from rhg_graph.cli.networks import print_measures
from rhg_graph.cli.options import Encoding, Name, Output, Pairs, Seed, Sources, stored
from rhg_graph.cli.output import print_line, print_rows, print_table, three_places
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError
from rhg_graph.vectors.options import DEFAULT_DIM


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
        str | None,
        Option(help="The result of embed, fit or match. Default: the vectors, or else the map."),
        Choices(SCORED),
    ] = None,
    coordinates: Annotated[
        str | None,
        Option(metavar="FILE", help="Score this map of NAME: a polar table, or an .inf_coord."),
    ] = None,
    columns: Annotated[
        str | None,
        Option(metavar="A,B,RATING", help="Of the pairs files: titles, or numbers from 1."),
    ] = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    output: Output,
) -> None:
    """Score vectors against people's ratings, or a map against its network.

    Example: rhg-graph evaluate sample --pairs WS353 --pairs SimLex999 --analogies google
    """
    if (name is None) == (vectors is None):
        raise InputError("Give either a graph's NAME or --vectors FILE.")
    if name is None and (coordinates is not None or what == "assignments"):
        raise InputError("A map is scored against its graph. Give NAME, and leave out --vectors.")
    from rhg_graph.api.evaluate import evaluate_file, evaluate_stored
    from rhg_graph.evaluation.benchmarks import Benchmarks

    asked = Benchmarks.read(
        pairs or None, analogies, against=against, columns=columns, encoding=encoding, seed=seed
    )
    if name is None:
        results = evaluate_file(vectors, asked, what, encoding)
    else:
        with stored(name) as graph:
            results = evaluate_stored(graph, asked, what, coordinates, encoding)
    if output == "table":
        print_results(results)
    else:
        print_rows(results, output)


def compare(
    name: Name,
    *,
    method: Annotated[
        list[str] | None, Option(help="A method of `match`. May be repeated. Default: all.")
    ] = None,
    seeds: Annotated[int, Option(help="Runs of each matcher to average.")] = 3,
    dim: Annotated[int | None, Option(help=f"Dimensions. Default: {DEFAULT_DIM}.")] = None,
    pairs: Pairs = None,
    encoding: Encoding = "utf-8",
    output: Output,
) -> None:
    """Try the matchers side by side, changing nothing.

    Example: rhg-graph compare sample --method align --method random
    """
    from rhg_graph.api.compare import compare_stored

    with stored(name) as graph:
        rows = compare_stored(graph, method or (), pairs or "WS353", seeds, dim, encoding)
    if output != "table":
        print_rows(rows, output)
        return
    headings = ["method", "||A − PBPᵀ||²", "shared edges", "degree Spearman", "seconds"]
    sets = list(dict.fromkeys(row["pairs"] for row in rows))
    by_method = [rows[start : start + len(sets)] for start in range(0, len(rows), len(sets))]
    chance = [round(rows[0][f"chance_{key}"]) for key in ("squared_error", "shared_edges")]
    print_table(
        headings + sets,
        [*map(_compared, by_method), ["(chance)", *chance, 0, *[None] * (1 + len(sets))]],
    )
    print_line("Scores are Spearman's: the mean ± s.d. over the matcher's seeds, on this one disc.")


def reproduce(
    sources: Sources,
    *,
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the report.")
    ],
    pairs: Annotated[
        list[str] | None,
        Option(
            metavar="FILE|SET",
            help="Word pairs with ratings, to score besides WS353, its two parts and SimLex999: "
            "a file, a published set such as MEN, or `all`. May be repeated.",
        ),
    ] = None,
    power: Annotated[
        float, Option(help="The power of the singular values in the rows made from PMI.")
    ] = 0.5,
    options: Annotated[CorpusOptions, flags_of(CorpusOptions)],
    output: Output,
) -> None:
    """Repeat the thesis's tables and figures, with controls. Needs no database.

    Example: rhg-graph reproduce sample --output report
    """
    from rhg_graph.api.reproduce import reproduce

    report = reproduce(sources, folder, pairs=pairs or (), power=power, **vars(options))
    if output != "table":
        print_rows(report["results"], output)
        return
    by_method: dict[str, list[dict[str, Any]]] = {}
    for row in report["results"]:
        by_method.setdefault(row["method"], []).append(row)
    first = next(iter(by_method.values()))
    print_line(f"Spearman on {first[0]['corpus']}; ± is the standard deviation over seeds.")
    print_table(
        ["method", *(row["pairs"] for row in first)],
        [
            ["pairs used", *(f"{row['used']:,} of {row['total']:,}" for row in first)],
            *([method, *map(_reproduced, rows)] for method, rows in by_method.items()),
        ],
    )
    print_line()
    print_table(["verdict", "claim"], report["verdicts"], text_columns=2)
    print_line()
    print_line(f"The evidence, intervals and figures are in {report['page']}")


def print_rankings(rankings: dict[str, dict[str, Any]]) -> None:
    print_table(
        ["", "links", "mean rank", "MAP"],
        [
            [title, row["links"], f"{row['mean_rank']:,.2f}", f"{row['map']:.3f}"]
            for title, row in rankings.items()
        ],
    )
    for title, row in rankings.items():
        if (correlation := row["weight_correlation"]) is not None:
            print_line(f"{title}: Spearman of weight with nearness is {correlation:.3f}.")
        if row["sampled"]:
            print_line(f"{title}: estimated from a random sample of {row['nodes']:,} nodes.")


def print_shape(row: dict[str, Any]) -> None:
    meanings = {
        "parent": "the share of terms whose nearest ancestor is a parent",
        "tree": "Spearman of distance with path length" + ", in a sample" * row["tree_sampled"],
        "depth": "Spearman of radius with depth",
    }
    for key, meaning in meanings.items():
        print_line(f"{key:6}  {three_places(row[key]):>5}  {meaning}")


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
        elif score["low"] is None:
            print_line(f"{score['pairs']}: too few known pairs for an interval, or to rely on.")
        if (gap := score.get("against")) and gap["difference"] is None:
            print_line(
                f"{score['pairs']}: no difference is tested on {gap['used']:,} shared pairs."
            )
        elif gap:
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
    for row in rankings:
        print_line()
        if "parent" in row:
            print_shape(row)
            print_line()
        print_measures(row)


def _interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{three_places(low)} to {three_places(high)}"


def _compared(rows: list[dict[str, Any]]) -> list[Any]:
    first = rows[0]
    return [
        first["method"],
        round(first["squared_error"]),
        round(first["shared_edges"]),
        three_places(first["degree_correlation"]) if first["degree_target"] is None else "steered",
        f"{first['seconds']:.1f}",
        *(
            three_places(row["spearman"])
            + ("" if row["spread"] is None else f" ± {row['spread']:.3f}")
            for row in rows
        ),
    ]


def _reproduced(row: dict[str, Any]) -> str:
    if row["spearman"] is None:
        return "omitted" if row["omitted"] else "not tested"
    spread = " " * 8 if row["spread"] is None else f" ± {row['spread']:.3f}"
    return f"{row['spearman']:z.3f}{spread}"
