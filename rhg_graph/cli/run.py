"""`run`, which does the steps in turn."""

import shlex
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from rhg_graph.api.options import LoadOptions
from rhg_graph.cli.explore import print_plot
from rhg_graph.cli.flags import GRAPHS, flags_of, was_typed
from rhg_graph.cli.load import print_load
from rhg_graph.cli.options import (
    DiscardAnnotations,
    Json,
    NewName,
    Pairs,
    Preset,
    Replace,
    Sources,
    connect,
)
from rhg_graph.cli.output import print_json, print_line
from rhg_graph.cli.scores import print_results
from rhg_graph.cli.stats import Exact, print_summary
from rhg_graph.cli.steps import print_embed, print_fit, print_match
from rhg_graph.cli.topics import print_topics
from rhg_graph.core.kinds import DOCUMENTS, Kind
from rhg_graph.errors import InputError
from rhg_graph.matching.options import MatchOptions
from rhg_graph.vectors.options import EmbedOptions

if TYPE_CHECKING:
    from rhg_graph.api.run import Pipeline


def run(
    sources: Sources,
    *,
    name: NewName = None,
    replace: Replace = False,
    discard_annotations: DiscardAnnotations = False,
    preset: Preset = None,
    loading: Annotated[LoadOptions, flags_of(LoadOptions, sectioned=True)],
    unweighted: Annotated[
        bool,
        Option("--unweighted", help="Fit a network without its weights.", rich_help_panel=GRAPHS),
    ] = False,
    exact: Exact = False,
    matching: Annotated[MatchOptions, flags_of(MatchOptions, sectioned=True)],
    embedding: Annotated[
        EmbedOptions, flags_of(EmbedOptions, sectioned=True, method="embed_method")
    ],
    pairs: Pairs = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Draw the map (.html, .png or .svg), or export the vectors.",
        ),
    ] = None,
    no_database: Annotated[
        bool, Option("--no-database", help="Work in memory, and store nothing.")
    ] = False,
    as_json: Json = False,
    context: typer.Context,
) -> None:
    """Do it all, from text, documents, vectors, a network or an ontology to its map or its vectors.

    Text goes through load, stats, match, embed and evaluate. For a map, with --preset map or a
    picture as the output, topics takes the place of stats and evaluate. Other graphs are fitted,
    unless you ask for vectors or give a flag of matching.

    Example: rhg-graph run speeches.jsonl --documents --output map.html
    """
    from rhg_graph.api.run import Pipeline

    if no_database and (exact or replace):
        raise InputError("--exact and --replace concern a stored graph. Leave out --no-database.")
    flags = [*vars(loading), *vars(matching), *vars(embedding), "embed_method"]
    typed = {key: context.params[key] for key in flags if was_typed(context, key)}
    pipeline = Pipeline(
        sources,
        typed,
        name=name,
        preset=preset,
        output=output,
        pairs=pairs or (),
        unweighted=unweighted,
    )

    def show(step: str, result: Any) -> None:
        if not as_json:
            _PRINTERS[step](result, pipeline.kind)
            print_line()
            sys.stdout.flush()

    with nullcontext() if no_database else connect() as database:
        results = pipeline.carry_out(database, replace, discard_annotations, exact, show)
    if as_json:
        print_json(results)
        return
    seconds = (f"{step} {time:.1f}" for step, time in results["seconds"].items())
    print_line("Seconds: " + ", ".join(seconds))
    if not no_database:
        print_line(f"Stored {pipeline.name!r} in Neo4j.")
        _print_suggestions(pipeline, results)
    elif output is None:
        print_line("Nothing was kept. Add --output FILE to save the map or the vectors.")


def _print_suggestions(pipeline: "Pipeline", results: dict[str, Any]) -> None:
    name, words = shlex.quote(pipeline.name), pipeline.vectors.words
    example = "king" if "king" in words else words[len(words) // 10]
    example = max((x["words"] for x in results.get("topics", ())), key=len, default=[example])[0]
    flag = "--text " * (pipeline.kind is DOCUMENTS)
    if flag and "encoder" not in results["load"]:
        flag, example = "", words[0]
    suggestions = {
        f"similar {name} {flag}{shlex.quote(example)}": f"the nearest {pipeline.kind.node}s",
        f"browse {name}": "Neo4j Browser",
    }
    if pipeline.map is None:
        suggestions[f"fit {name} --dim 2"] = "a map, for plot to draw"
    elif "plot" not in results:
        suggestions[f"plot {name} --output map.html"] = "the map, as an interactive page"
    if "embed" not in results:
        suggestions[f"evaluate {name}"] = "how well the map keeps the graph"
    else:
        suggestions[f"export {name} --output vectors.vec"] = "vectors for gensim"
        if pipeline.matching.discs == 1 and pipeline.embedding.of_assignment:
            better = "logistic" if pipeline.kind.is_rated else "walks"
            suggestions[f"embed {name} --method {better}"] = "better vectors than one disc gives"
    print_line("Try next:")
    for command, purpose in suggestions.items():
        print_line(f"  rhg-graph {command:{max(map(len, suggestions))}}  # {purpose}")


_PRINTERS: dict[str, Callable[[Any, Kind], None]] = {
    "load": print_load,
    "stats": print_summary,
    "match": print_match,
    "fit": print_fit,
    "topics": lambda found, _: print_topics(found),
    "embed": lambda result, _: print_embed(result),
    "plot": print_plot,
    "export": lambda x, _: print_line(f"Wrote {x['rows']:,} vectors to {x['output']}."),
    "evaluate": lambda results, _: print_results(results),
}
