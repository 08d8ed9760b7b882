"""`fit`."""

from typing import Annotated, Any, Literal

from typer import Option

from rhg_graph.cli.options import Json, Name, Seed, opened
from rhg_graph.cli.output import print_json, print_line, print_table

Method = Annotated[
    Literal["poincare", "sarkar", "euclidean"],
    Option(help="poincare trains; sarkar constructs, for trees; euclidean is scored, not stored."),
]
Dim = Annotated[int | None, Option(help="Dimensions. Default: 10. `plot` draws 2.")]
Update = Annotated[
    Literal["exponential", "project"] | None,
    Option(help="exponential (the default) follows geodesics; project adds and pulls back."),
]
Closure = Annotated[bool, Option("--closure", help="Link each node to all its remote ancestors.")]
Epochs = Annotated[int | None, Option(help="Passes over the edges. Default: up to 1,000.")]
Rate = Annotated[float | None, Option(help="At its peak. Default: chosen for the graph.")]
Negatives = Annotated[int | None, Option(help="Negatives drawn for each step. Default: 10.")]
Holdout = Annotated[
    float | None, Option(help="Keep this share of edges, such as 0.1, for link prediction.")
]
FromMatch = Annotated[
    bool, Option("--from-match", help="Start from the matched points, in two dimensions.")
]
Epsilon = Annotated[
    float | None, Option(help="sarkar's distortion is at most 1 + this. Default: the least it can.")
]
Repeatable = Annotated[
    bool, Option("--repeatable", help="Train on one thread, so that a seed fixes the result.")
]


def fit(
    name: Name,
    dim: Dim = None,
    method: Method = "poincare",
    update: Update = None,
    closure: Closure = False,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    negatives: Negatives = None,
    holdout: Holdout = None,
    from_match: FromMatch = False,
    epsilon: Epsilon = None,
    seed: Seed = 0,
    repeatable: Repeatable = False,
    as_json: Json = False,
) -> None:
    """Train Poincaré coordinates for a word graph or a hierarchy, and store them.

    Example: rhg-graph fit sample --dim 2
    """
    from rhg_graph.hyperbolic.fitted.options import FitOptions
    from rhg_graph.workflows.fit import fit_stored

    options = FitOptions(
        dim=dim,
        method=method,
        update=update,
        closure=closure,
        epochs=epochs,
        learning_rate=learning_rate,
        negatives=negatives,
        holdout=holdout,
        epsilon=epsilon,
        seed=seed,
        repeatable=repeatable,
    )
    with opened(name) as graph:
        result = fit_stored(graph, options, from_match=from_match)
    if as_json:
        print_json(result)
    else:
        _print_fit(result)


def print_rankings(rankings: dict[str, dict[str, Any]]) -> None:
    print_table(
        ["", "links", "mean rank", "MAP"],
        [
            [title, row["links"], f"{row['mean_rank']:,.2f}", f"{row['map']:.3f}"]
            for title, row in rankings.items()
        ],
    )
    for title, row in rankings.items():
        if row["sampled"]:
            print_line(f"{title}: estimated from a random sample of {row['nodes']:,} nodes.")


def _print_fit(result: dict[str, Any]) -> None:
    placed = f"{result['words']:,} points in {result['dim']:,} dimensions"
    if result["method"] == "sarkar":
        print_line(
            f"Stored {placed}, by Sarkar's construction: edges of length "
            f"{result['edge_length']:.2f}, distortion {result['distortion']:.4f}."
        )
    elif result["stored"]:
        part = ", without the held-out edges" if result["holdout"] else ""
        print_line(f"Stored {placed}, trained for {result['epochs']:,} epochs{part}.")
    else:
        print_line(f"Trained {placed}. Euclidean points are for comparison: nothing was stored.")
    rankings = {
        "matched points": result["before"],
        "reconstruction": result,
        "link prediction": result["link_prediction"],
    }
    print_rankings({title: row for title, row in rankings.items() if row})
