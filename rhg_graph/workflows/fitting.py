"""Fitting coordinates to a graph in memory, and scoring them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph import limits
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.link_prediction import link_prediction, split_edges
from rhg_graph.evaluation.reconstruction import Ranking, reconstruction
from rhg_graph.hyperbolic.fitted.hierarchies import transitive_closure
from rhg_graph.hyperbolic.fitted.links import links_of
from rhg_graph.hyperbolic.fitted.options import DEFAULT_DIM, FitOptions
from rhg_graph.hyperbolic.fitted.plans import schedule_for, start_for
from rhg_graph.hyperbolic.fitted.sarkar import sarkar
from rhg_graph.hyperbolic.fitted.training import train


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit:
    """Row i of `coordinates` (float64) places `words[i]`: in the unit ball, unless Euclidean.

    `reconstruction` ranks the edges that were fitted, `link_prediction` those held out, and
    `before` is the reconstruction from a given start. `settings` has the defaults filled in, and
    the final `loss`, or Sarkar's `distortion` and `edge_length`.
    """

    words: list[str]
    coordinates: Floats
    settings: dict[str, Any]
    reconstruction: Ranking
    link_prediction: Ranking | None = None
    before: Ranking | None = None

    def __repr__(self) -> str:
        size, dim = self.coordinates.shape
        return f"<Fit: {size:,} nodes, {dim:,} dimensions, MAP {self.reconstruction.map:.3f}>"


def fit(
    graph: WordGraph | Hierarchy,
    *,
    dim: int | None = None,
    method: str = "poincare",
    update: str | None = None,
    closure: bool = False,
    epochs: int | None = None,
    learning_rate: float | None = None,
    negatives: int | None = None,
    holdout: float | None = None,
    epsilon: float | None = None,
    start: ArrayLike | None = None,
    seed: int = 0,
    repeatable: bool = False,
) -> Fit:
    """Place a graph's nodes so that linked ones lie close. The options are those of the command.

    `start` gives the first coordinates, one row a node, inside the unit ball.

    >>> animals = Hierarchy(
    ...     words=["animal", "cat", "dog", "manx", "pug"],
    ...     child=np.array([1, 2, 3, 4]),
    ...     ancestor=np.array([0, 0, 1, 2]),
    ... )
    >>> fit(animals, dim=2, closure=True)
    <Fit: 5 nodes, 2 dimensions, MAP 1.000>
    """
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
    return fit_graph(graph, options, start)


def fit_graph(
    graph: WordGraph | Hierarchy, options: FitOptions, start: ArrayLike | None = None
) -> Fit:
    if not isinstance(graph, WordGraph | Hierarchy):
        raise InputError(f"Fit a WordGraph or a Hierarchy, not a {type(graph).__name__}.")
    if not len(graph.child if isinstance(graph, Hierarchy) else graph.source):
        raise InputError("The graph has no edges to fit. Use one that has some.")
    if isinstance(graph, Hierarchy):
        _warn_if_upside_down(graph)
    if options.closure:
        if not isinstance(graph, Hierarchy):
            raise InputError("--closure needs a hierarchy. Load one with --edges --directed.")
        graph = transitive_closure(graph)
    given = None if start is None else _checked_start(start, len(graph), options)
    if options.method == "sarkar":
        return _constructed(graph, options)
    return _trained(graph, options, given)


def _constructed(graph: WordGraph | Hierarchy, options: FitOptions) -> Fit:
    tree = sarkar(graph, epsilon=options.epsilon)
    settings = {"method": "sarkar", "dim": 2, "closure": options.closure}
    return Fit(
        words=graph.words,
        coordinates=tree.coordinates,
        settings=settings | {"distortion": tree.distortion, "edge_length": tree.edge_length},
        reconstruction=reconstruction(graph, tree.coordinates, seed=options.seed),
    )


def _trained(whole: WordGraph | Hierarchy, options: FitOptions, given: Floats | None) -> Fit:
    dim = (options.dim or DEFAULT_DIM) if given is None else given.shape[1]
    limits.check_memory(
        40 * len(whole) * dim,
        f"Fitting {len(whole):,} nodes in {dim:,} dimensions",
        "Ask for fewer dimensions.",
    )
    splitting, starting, training = np.random.default_rng(options.seed).spawn(3)
    graph, held_out = whole, None
    if options.holdout:
        graph, held_out = split_edges(whole, options.holdout, splitting)
    links = links_of(graph)
    schedule = schedule_for(graph, links, options)
    start = start_for(graph, dim, starting) if given is None else given
    points, loss = train(links, start, schedule, training)
    scoring: dict[str, Any] = {"euclidean": options.method == "euclidean", "seed": options.seed}
    return Fit(
        words=graph.words,
        coordinates=points,
        settings={
            "method": options.method,
            "dim": dim,
            "closure": options.closure,
            "update": schedule.mode,
            "epochs": schedule.epochs,
            "learning_rate": schedule.learning_rate,
            "negatives": schedule.negatives,
            "holdout": options.holdout or 0.0,
            "seed": options.seed,
            "repeatable": options.repeatable,
            "loss": loss,
        },
        reconstruction=reconstruction(graph, points, **scoring),
        link_prediction=link_prediction(whole, held_out, points, **scoring) if held_out else None,
        before=None if given is None else reconstruction(graph, given, **scoring),
    )


def _warn_if_upside_down(graph: Hierarchy) -> None:
    roots = len(np.setdiff1d(graph.ancestor, graph.child))
    leaves = len(np.setdiff1d(graph.child, graph.ancestor))
    if roots > 5 * leaves > 0:
        warn(
            f"{roots:,} nodes have no ancestor and only {leaves:,} no descendant. "
            "If the columns are swapped, load the hierarchy again with the child first."
        )


def _checked_start(start: ArrayLike, size: int, options: FitOptions) -> Floats:
    if options.method != "poincare":
        raise InputError(f"A start does not apply to {options.method}. Leave it out.")
    refusal = InputError(f"The start must be {size:,} points inside the unit ball, one a row.")
    try:
        points = np.asarray(start, np.float64)
    except (TypeError, ValueError):
        raise refusal from None
    if points.ndim != 2 or len(points) != size or not (np.vecdot(points, points) < 1).all():
        raise refusal
    if options.dim not in (None, points.shape[1]):
        raise InputError(f"The start has {points.shape[1]:,} dimensions. Leave out --dim.")
    return points
