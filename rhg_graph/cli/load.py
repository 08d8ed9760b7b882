"""`load`."""

from typing import Annotated, Any

import typer
from typer import Option

from rhg_graph.api.options import LoadOptions
from rhg_graph.cli.flags import GRAPHS, OWN_GRAPH, Choices, flags_of, was_typed
from rhg_graph.cli.options import (
    SOURCES,
    DiscardAnnotations,
    Json,
    NewName,
    Preset,
    Replace,
    connect,
)
from rhg_graph.cli.output import print_json, print_line, traits_of
from rhg_graph.core.kinds import KINDS, Kind
from rhg_graph.core.spelling import step_call
from rhg_graph.io.formats import StoredPairs


def load(
    sources: Annotated[list[str] | None, SOURCES] = None,
    *,
    name: NewName = None,
    replace: Replace = False,
    discard_annotations: DiscardAnnotations = False,
    add: Annotated[
        bool,
        Option(
            "--add",
            help="Add to the stored network, hierarchy, documents or vectors of that name.",
        ),
    ] = False,
    stored_pairs: Annotated[
        str | None,
        Option(
            help="With --add, what becomes of the weights of pairs that are stored already. "
            "mirror counts a pair once if it has the same weight again.",
            rich_help_panel=GRAPHS,
        ),
        Choices([each.value for each in StoredPairs]),
    ] = None,
    cypher: Annotated[
        str | None,
        Option(
            metavar="QUERY",
            help="Copy your own nodes, as `source` and `target`, or as `node` with `vector`.",
            rich_help_panel=OWN_GRAPH,
        ),
    ] = None,
    key: Annotated[
        str | None,
        Option(
            metavar="PROPERTY",
            help="What tells the query's nodes apart.",
            rich_help_panel=OWN_GRAPH,
        ),
    ] = None,
    preset: Preset = None,
    options: Annotated[LoadOptions, flags_of(LoadOptions, sectioned=True)],
    as_json: Json = False,
    context: typer.Context,
) -> None:
    """Store a graph of words or documents, a network, a hierarchy, or any vectors.

    Example: rhg-graph load text8
    """
    from rhg_graph.api.load import Request
    from rhg_graph.store.catalogue import can_grow

    typed = {key: value for key, value in vars(options).items() if was_typed(context, key)}
    # A mistyped path should not have to wait for Neo4j to install and start.
    asked = cypher, key, preset, add, replace, discard_annotations, stored_pairs
    request = Request(name, sources or None, typed, None, *asked)
    with connect() as database:
        result = request.carry_out(database.connection)
    name, kind = result["name"], KINDS[result["kind"]]
    if as_json:
        print_json(result)
    elif add:
        print_line(
            f"Added {kind.nodes(result['added_words'])} and {kind.edges(result['added_edges'])} "
            f"to {name!r}, which has {result['words']:,} and {result['word_edges']:,}."
        )
        if (result["added_words"] or result["added_edges"]) and can_grow(result):
            print_line(f"Next: {step_call('fit', name, new_only=True)}.")
        elif result["words"] > result["points"] > 0:
            print_line(f"It has too few random points for a match. Next: {step_call('fit', name)}.")
    else:
        print_load(result, kind)
        step = kind.step if result["points"] else "fit"
        print_line(f"Next: {step_call('stats', name)} or {step_call(step, name)}.")


def print_load(graph: dict[str, Any], kind: Kind) -> None:
    sizes = f"{kind.nodes(graph['words'])}, {kind.edges(graph['word_edges'])}"
    print_line(f"Loaded {graph['name']!r}: {sizes}.")
    if traits := traits_of(graph):
        print_line(f"  Network: {', '.join(traits)}.")
    if "tokens" in graph:
        print_line(
            f"  Text: {graph['tokens']:,} tokens of {graph['types']:,} types; "
            f"minimum count {graph['min_count']:,}, window {graph['window']}."
        )
    if graph.get("points"):
        dim = graph.get("space_dim", 2)
        space = "Disc" if dim == 2 else f"Ball of {dim} dimensions"
        print_line(
            f"  {space}: {graph['points']:,} points, {graph['point_edges']:,} NEAR edges; "
            f"R {graph['radius']:.4g}, alpha {graph['alpha']:.3g}, zeta {graph['zeta']:.3g}, "
            f"temperature {graph['temperature']:.3g}, seed {graph['seed']}."
        )
