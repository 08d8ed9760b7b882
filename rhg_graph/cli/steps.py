"""`match` and `embed`."""

from typing import Annotated, Any, Literal

from typer import Option

from rhg_graph.cli.options import Json, Name, opened
from rhg_graph.cli.output import print_json, print_line, print_table, three_places

MatchMethod = Literal["align", "umeyama", "faq", "degree", "random"]
EmbedMethod = Literal["rhg", "ppmi", "bpmi", "nmf"]
Matcher = Annotated[
    MatchMethod,
    Option(help="align matches similarity, umeyama is the thesis's, the rest are baselines."),
]
Discs = Annotated[int, Option(help="Independent discs. One makes a map; 100 make good vectors.")]
Dim = Annotated[int | None, Option(help="Dimensions. Default: 200, or 2 a disc if that is more.")]
Power = Annotated[float, Option(help="Vectors are U·S^power.")]
GraphSeed = Annotated[int | None, Option(help="Default: the seed that the graph was loaded with.")]


def match(
    name: Name,
    method: Matcher = "align",
    discs: Discs = 1,
    seed: GraphSeed = None,
    as_json: Json = False,
) -> None:
    """Assign each word its own point, and store that as ASSIGNED_TO.

    Example: rhg-graph match sample --method umeyama
    """
    from rhg_graph.workflows.match import match_stored

    with opened(name) as graph:
        result = match_stored(graph, method=method, discs=discs, seed=seed)
    if as_json:
        print_json(result)
    else:
        print_match(result)
        print_line(f"Next: {graph.command('embed')}.")


def print_match(result: dict[str, Any]) -> None:
    where = "one disc" if result["discs"] == 1 else f"{result['discs']:,} discs"
    spare = f", leaving {result['spare_points']:,} points spare" if result["spare_points"] else ""
    print_line(f"Matched {result['words']:,} words in {where} by {result['method']}{spare}.")
    shared = [result["shared_edges"], result["chance_shared_edges"]]
    print_table(
        ["first disc" if result["discs"] > 1 else "", "matched", "chance"],
        [
            [
                "||A − PBPᵀ||²",
                round(result["squared_error"]),
                round(result["chance_squared_error"]),
            ],
            ["shared edges", *map(round, shared)],
            ["  of word edges", *(f"{count / max(result['edges'], 1):.1%}" for count in shared)],
            ["degree Spearman", three_places(result["degree_correlation"]), 0],
        ],
    )


def embed(
    name: Name,
    dim: Dim = None,
    method: Annotated[
        EmbedMethod, Option(help="rhg factorises the permuted RHG; the rest, the word graph.")
    ] = "rhg",
    power: Power = 0.5,
    as_json: Json = False,
) -> None:
    """Derive a vector for each word, and store it.

    Example: rhg-graph embed sample --method ppmi --dim 100
    """
    from rhg_graph.workflows.embed import embed_stored

    with opened(name) as graph:
        _, result = embed_stored(graph, method=method, dim=dim, power=power)
    if as_json:
        print_json(result)
    else:
        print_embed(result)
        print_line(f"Next: {graph.command('evaluate')}.")


def print_embed(result: dict[str, Any]) -> None:
    zero = f" {result['zero_vectors']:,} are zero." if result["zero_vectors"] else ""
    print_line(
        f"Stored {result['words']:,} vectors of {result['dim']:,} dimensions, "
        f"by {result['method']}.{zero}"
    )
