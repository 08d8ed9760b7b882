"""`run`: the whole job."""

import shlex
from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.evaluate import print_results
from rhg_graph.cli.graphs import print_load
from rhg_graph.cli.load_options import Request
from rhg_graph.cli.options import Json, Pairs, connect
from rhg_graph.cli.output import print_json, print_line
from rhg_graph.cli.stats import Exact, print_summary
from rhg_graph.cli.steps import Dim, Discs, EmbedMethod, Matcher, Power, print_embed, print_match

_PRINTERS: dict[str, Any] = {
    "load": print_load,
    "stats": print_summary,
    "match": print_match,
    "embed": print_embed,
    "evaluate": print_results,
}


def run(
    request: Request,
    exact: Exact = False,
    method: Matcher = "align",
    discs: Discs = 1,
    embed_method: Annotated[EmbedMethod, Option(help="The --method of `embed`.")] = "rhg",
    dim: Dim = None,
    power: Power = 0.5,
    pairs: Pairs = None,
    as_json: Json = False,
) -> None:
    """Do it all: load, stats, match, embed and evaluate.

    Example: rhg-graph run sample --discs 100
    """
    from rhg_graph.workflows.pipeline import Pipeline

    pipeline = Pipeline(
        request,
        exact=exact,
        match_method=method,
        discs=discs,
        embed_method=embed_method,
        dim=dim,
        power=power,
        pairs=pairs or (),
    )
    results, seconds = {}, {}
    with connect() as connection:
        for step, result, elapsed in pipeline.steps(connection):
            results[step], seconds[step] = result, elapsed
            if not as_json:
                _PRINTERS[step](result)
                print_line()
    if as_json:
        print_json({**results, "seconds": seconds})
        return
    print_line("Seconds: " + ", ".join(f"{step} {time:.1f}" for step, time in seconds.items()))
    _print_suggestions(shlex.quote(results["load"]["name"]), pipeline.example_word, discs)


def _print_suggestions(name: str, word: str, discs: int) -> None:
    print_line("Try next:")
    suggestions = {
        f"similar {name} {shlex.quote(word)}": "nearest words",
        f"plot {name} --output disc.html": "the disc, as an interactive page",
        f"browse {name}": "Neo4j Browser",
        f"export {name} --output vectors.vec": "vectors for gensim",
    }
    if discs == 1:
        suggestions[f"match {name} --discs 100"] = "better vectors, after another `embed`"
    for command, purpose in suggestions.items():
        print_line(f"  rhg-graph {command:{max(map(len, suggestions))}}  # {purpose}")
