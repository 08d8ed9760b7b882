"""`load`, `match`, `embed` and `fit`, and `run`, which does them in turn."""

import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from rhg_graph.api.options import LoadOptions
from rhg_graph.cli.flags import flags_of, was_typed
from rhg_graph.cli.networks import print_measures, print_prediction
from rhg_graph.cli.options import (
    SOURCES,
    DiscardAnnotations,
    Json,
    Name,
    NewName,
    Pairs,
    Preset,
    Replace,
    Sources,
    connect,
)
from rhg_graph.cli.output import print_json, print_line, print_table, three_places
from rhg_graph.cli.scores import print_rankings, print_results, print_shape
from rhg_graph.cli.stats import Exact, print_summary
from rhg_graph.cli.topics import print_topics
from rhg_graph.core.spelling import step_call
from rhg_graph.errors import InputError
from rhg_graph.fitting.options import FitOptions
from rhg_graph.matching.options import MatchOptions
from rhg_graph.vectors.options import EmbedOptions

_Load = Annotated[LoadOptions, flags_of(LoadOptions)]
_Match = Annotated[MatchOptions, flags_of(MatchOptions)]


def load(
    sources: Annotated[list[str] | None, SOURCES] = None,
    *,
    name: NewName = None,
    replace: Replace = False,
    discard_annotations: DiscardAnnotations = False,
    add: Annotated[
        bool, Option("--add", help="Add new terms and links to the stored hierarchy of that name.")
    ] = False,
    cypher: Annotated[
        str | None,
        Option(metavar="QUERY", help="Copy your own nodes, as `source` and `target`."),
    ] = None,
    key: Annotated[
        str | None, Option(metavar="PROPERTY", help="What tells the query's nodes apart.")
    ] = None,
    preset: Preset = None,
    options: _Load,
    as_json: Json = False,
    context: typer.Context,
) -> None:
    """Store a text's word graph or a network, with random points, or a hierarchy.

    Example: rhg-graph load text8
    """
    from rhg_graph.api.loading import check_load, what_to_load

    # A mistyped path should not have to wait for Neo4j to install and start.
    given = what_to_load(sources or None, cypher, key)
    name = name if add else check_load(name, given, options)
    typed = {key: value for key, value in vars(options).items() if was_typed(context, key)}
    asked = {
        "replace": replace,
        "discard_annotations": discard_annotations,
        "add": add,
        "cypher": cypher,
        "key": key,
        "preset": preset,
        **typed,
    }
    with connect() as database:
        result = database.load(name, sources or None, **asked)
    if as_json:
        print_json(result)
    elif add:
        print_line(
            f"Added {result['added_words']:,} terms and {result['added_edges']:,} links to "
            f"{name!r}, which has {result['words']:,} and {result['word_edges']:,}."
        )
        if result["added_words"] and result.get("fit_method") == "poincare":
            print_line(f"Next: {step_call('fit', result['name'], new_only=True)}.")
    else:
        _print_load(result)
        name = result["name"]
        print_line(f"Next: {step_call('stats', name)} or {_after_load(name, result)}.")


def match(
    name: Name,
    options: _Match,
    seed: Annotated[
        int | None, Option(help="Default: the seed that the graph was loaded with.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Assign each word its own point, and store that as ASSIGNED_TO.

    Example: rhg-graph match sample --method umeyama
    """
    with connect() as database:
        result = database.match(name, seed=seed, **vars(options))
    if as_json:
        print_json(result)
    else:
        _print_match(result)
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
    """Derive a vector for each word, and store it.

    Example: rhg-graph embed sample --method ppmi --dim 100
    """
    from rhg_graph.api.results import embed_summary

    with connect() as database:
        vectors = database.embed(name, index=index, **vars(options))
    result = embed_summary(name, options, vectors.vectors)
    if as_json:
        print_json(result)
    else:
        _print_embed(result)
        print_line(f"Next: {step_call('evaluate', name)}.")


def fit(
    name: Name,
    options: Annotated[FitOptions, flags_of(FitOptions)],
    from_match: Annotated[
        bool, Option("--from-match", help="Start from the matched points, in two dimensions.")
    ] = False,
    new_only: Annotated[
        bool, Option("--new-only", help="Place the nodes that lack coordinates, and move no other.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Fit hyperbolic coordinates to a word graph, a network or a hierarchy, and store them.

    Example: rhg-graph fit sample --dim 2
    """
    with connect() as database:
        result = database.fit(name, from_match=from_match, new_only=new_only, **vars(options))
    if as_json:
        print_json(result)
    else:
        _print_fit(result)


def run(
    sources: Sources,
    *,
    name: NewName = None,
    replace: Replace = False,
    discard_annotations: DiscardAnnotations = False,
    preset: Preset = None,
    loading: _Load,
    exact: Exact = False,
    matching: _Match,
    embedding: Annotated[EmbedOptions, flags_of(EmbedOptions, method="embed_method")],
    pairs: Pairs = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also export the vectors.")
    ] = None,
    no_database: Annotated[
        bool, Option("--no-database", help="Work in memory, and store nothing.")
    ] = False,
    as_json: Json = False,
    context: typer.Context,
) -> None:
    """Do it all, from text to a map and vectors.

    The steps are load, stats, match, embed and evaluate. With --preset map, topics takes the place
    of stats and evaluate.

    Example: rhg-graph run speeches.jsonl --text-field text --preset map
    """
    from rhg_graph.api.pipeline import Pipeline

    if no_database and (exact or replace):
        raise InputError("--exact and --replace concern a stored graph. Leave out --no-database.")
    flags = [*vars(loading), *vars(matching), *vars(embedding), "embed_method"]
    typed = {key: context.params[key] for key in flags if was_typed(context, key)}
    pipeline = Pipeline(sources, typed, name=name, preset=preset, output=output, pairs=pairs or ())
    results, seconds = {}, {}
    with nullcontext() if no_database else connect() as database:
        steps = pipeline.steps(
            database, replace=replace, discard_annotations=discard_annotations, exact=exact
        )
        for step, result, elapsed in steps:
            results[step], seconds[step] = result, elapsed
            if not as_json:
                _PRINTERS[step](result)
                print_line()
    if as_json:
        print_json({**results, "seconds": seconds})
        return
    print_line("Seconds: " + ", ".join(f"{step} {time:.1f}" for step, time in seconds.items()))
    if not no_database:
        words = pipeline.vectors.words
        example = "king" if "king" in words else words[len(words) // 10]
        example = max((topic.words for topic in pipeline.topics), key=len, default=[example])[0]
        is_coarse = pipeline.matching.discs == 1 and pipeline.embedding.of_assignment
        _print_suggestions(shlex.quote(pipeline.name), example, is_coarse)
    elif output is None:
        print_line("Nothing was kept. Add --output FILE to save the vectors.")


def _after_load(name: str, graph: dict[str, Any]) -> str:
    if graph["directed"]:
        return step_call("fit", name)
    if "tokens" in graph and graph["points"]:
        return step_call("match", name)
    return step_call("fit", name, method="likelihood")


def _print_load(graph: dict[str, Any]) -> None:
    kind = "IS_A" if graph["directed"] else "BPMI"
    nodes = f"{graph['words']:,} {'words' if 'tokens' in graph else 'nodes'}"
    print_line(f"Loaded {graph['name']!r}: {nodes}, {graph['word_edges']:,} {kind} edges.")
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


def _print_match(result: dict[str, Any]) -> None:
    where = "one disc" if result["discs"] == 1 else f"{result['discs']:,} discs"
    spare = f", leaving {result['spare_points']:,} points spare" if result["spare_points"] else ""
    print_line(f"Matched {result['words']:,} words in {where} by {result['method']}{spare}.")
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
            ["  of word edges", *(f"{count / max(result['edges'], 1):.1%}" for count in shared)],
            *([] if "degree_target" in result else [correlation]),
        ],
    )


def _print_embed(result: dict[str, Any]) -> None:
    zero = f" {result['zero_vectors']:,} are zero." if result["zero_vectors"] else ""
    print_line(
        f"Made {result['words']:,} vectors of {result['dim']:,} dimensions, "
        f"by {result['method']}.{zero}"
    )


def _print_fit(result: dict[str, Any]) -> None:
    placed = f"{result['words']:,} points in {result['dim']:,} dimensions"
    part = ", without the held-out edges" if result.get("holdout") else ""
    if "placed" in result:
        print_line(f"Placed {result['placed']:,} new nodes and moved no other: {placed}.")
    elif result["method"] == "sarkar":
        print_line(
            f"Stored {placed}, by Sarkar's construction: edges of length "
            f"{result['edge_length']:.2f}, distortion {result['distortion']:.4f}."
        )
    elif "temperature" in result:
        print_line(f"Stored {placed}, by likelihood{part}.")
    elif result["stored"]:
        aim = f" on the objective {result['objective']}" if "objective" in result else ""
        print_line(f"Stored {placed}, trained for {result['epochs']:,} epochs{aim}{part}.")
    else:
        print_line(f"Trained {placed}. Euclidean points are for comparison: nothing was stored.")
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


def _print_suggestions(name: str, word: str, is_coarse: bool) -> None:
    print_line("Try next:")
    suggestions = {
        f"similar {name} {shlex.quote(word)}": "nearest words",
        f"plot {name} --output disc.html": "the disc, as an interactive page",
        f"browse {name}": "Neo4j Browser",
        f"export {name} --output vectors.vec": "vectors for gensim",
    }
    if is_coarse:
        suggestions[f"embed {name} --method logistic"] = "better vectors than one disc gives"
    for command, purpose in suggestions.items():
        print_line(f"  rhg-graph {command:{max(map(len, suggestions))}}  # {purpose}")


_PRINTERS: dict[str, Any] = {
    "load": _print_load,
    "stats": print_summary,
    "match": _print_match,
    "topics": print_topics,
    "embed": _print_embed,
    "export": lambda result: print_line(f"Wrote {result['rows']:,} vectors to {result['output']}."),
    "evaluate": print_results,
}
