"""`match`, `embed` and `fit`."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Context, Option

from rhg_graph.cli.flags import flags_of, was_typed
from rhg_graph.cli.networks import print_measures, print_prediction
from rhg_graph.cli.options import (
    Json,
    Name,
    stored,
)
from rhg_graph.cli.output import print_json, print_line, print_table, three_places
from rhg_graph.cli.scores import print_rankings, print_shape
from rhg_graph.core.kinds import Kind
from rhg_graph.core.spelling import step_call
from rhg_graph.fitting.options import FitOptions
from rhg_graph.matching.options import MatchOptions
from rhg_graph.vectors.options import EmbedOptions

_FIT_DETAILS = {
    "objective": "on the objective {}",
    "epochs": "for {:,} epochs",
    "edge_length": "with edges of length {:.2f}",
    "distortion": "distortion {:.4f}",
    "unweighted": "without the weights",
    "holdout": "without the held-out edges",
}


def match(
    name: Name,
    options: Annotated[MatchOptions, flags_of(MatchOptions)],
    seed: Annotated[
        int | None, Option(help="Default: the seed that the graph was loaded with.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Assign each word or node its own point, and store that as ASSIGNED_TO.

    Example: rhg-graph match sample --method umeyama
    """
    from rhg_graph.api.match import match_stored

    with stored(name) as graph:
        result = {"name": name, **match_stored(graph, options, seed).summary()}
    if as_json:
        print_json(result)
    else:
        print_match(result, graph.kind)
        print_line(f"Next: {step_call('topics', name)} or {step_call('embed', name)}.")


def embed(
    name: Name,
    options: Annotated[EmbedOptions, flags_of(EmbedOptions)],
    index: Annotated[
        bool | None,
        Option("--index/--no-index", help="Keep a Neo4j vector index. Default: if there is one."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Derive a vector for each word or node, and store it.

    Example: rhg-graph embed sample --method ppmi --dim 100
    """
    from rhg_graph.api.embed import embed_stored, embed_summary, options_for

    with stored(name) as graph:
        options = options_for(graph, options)
        result = embed_summary(name, options, embed_stored(graph, options, index=index).matrix)
    if as_json:
        print_json(result)
    else:
        print_embed(result)
        export = step_call("export", name, output="vectors.csv")
        print_line(f"Next: {step_call('evaluate', name) if graph.kind.is_rated else export}.")


def fit(
    name: Name,
    options: Annotated[FitOptions, flags_of(FitOptions)],
    from_match: Annotated[
        bool, Option("--from-match", help="Start from the matched points, in two dimensions.")
    ] = False,
    new_only: Annotated[
        bool, Option("--new-only", help="Place the nodes that lack coordinates, and move no other.")
    ] = False,
    fresh: Annotated[
        bool, Option("--fresh", help="Start anew, and not from the stored likelihood map.")
    ] = False,
    as_json: Json = False,
    *,
    context: Context,
) -> None:
    """Fit hyperbolic coordinates to a word graph, a network or a hierarchy, and store them.

    Example: rhg-graph fit sample --dim 2
    """
    from rhg_graph.api.fit import fit_stored

    with stored(name) as graph:
        found = fit_stored(
            graph,
            options,
            from_match=from_match,
            new_only=new_only,
            fresh=fresh,
            is_seeded=was_typed(context, "seed"),
        )
    result = {"name": name, **found.summary()}
    if as_json:
        print_json(result)
    else:
        print_fit(result, graph.kind)


def print_match(result: dict[str, Any], kind: Kind) -> None:
    where = "one disc" if result["discs"] == 1 else f"{result['discs']:,} discs"
    spare = f", leaving {result['spare_points']:,} points spare" if result["spare_points"] else ""
    print_line(f"Matched {kind.nodes(result['words'])} in {where} by {result['method']}{spare}.")
    shared = [result["shared_edges"], result["chance_shared_edges"]]
    # A matcher that steers the correlation towards a target has not found it.
    correlation = ["degree Spearman", three_places(result["degree_correlation"]), 0]
    print_table(
        ["first disc" if result["discs"] > 1 else "", "matched", "chance"],
        [
            [
                "||A − PBPᵀ||²",
                round(result["squared_error"]),
                round(result["chance_squared_error"]),
            ],
            ["shared edges", *map(round, shared)],
            [
                f"  of {kind.node} edges",
                *(f"{count / max(result['edges'], 1):.1%}" for count in shared),
            ],
            *([] if "degree_target" in result else [correlation]),
        ],
    )


def print_embed(result: dict[str, Any]) -> None:
    zero = f" {result['zero_vectors']:,} are zero." if result["zero_vectors"] else ""
    print_line(
        f"Made {result['words']:,} vectors of {result['dim']:,} dimensions, "
        f"by {result['method']}.{zero}"
    )


def print_fit(result: dict[str, Any], kind: Kind) -> None:
    placed = f"{kind.nodes(result['words'])} in {result['dim']:,} dimensions"
    # Each method reports its own figures.
    details = [text.format(result[key]) for key, text in _FIT_DETAILS.items() if result.get(key)]
    if "placed" in result:
        new = replace(kind, node=f"new {kind.node}").nodes(result["placed"])
        print_line(f"Placed {new} and moved no other: {placed}.")
    else:
        print_line(f"{', '.join([f'Fitted {placed} by ' + result['method'], *details])}.")
    if not result["stored"]:
        print_line("Euclidean points are for comparison: nothing was stored.")
    rankings = {
        "matched points": result["before"],
        "reconstruction": result,
        "link prediction": result["link_prediction"],
    }
    print_rankings({title: row for title, row in rankings.items() if row})
    if "parent" in result:
        print_line()
        print_shape(result)
    if "log_loss" in result:
        print_line()
        print_measures(result)
    if result["prediction"]:
        print_line()
        print_prediction(result["prediction"])
