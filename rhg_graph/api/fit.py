"""The `fit` step: place a graph's nodes by one of the fitting methods, and score the places."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rhg_graph.api.signatures import takes
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.maps import Measures, measures
from rhg_graph.evaluation.parents import learn_parent_weights
from rhg_graph.evaluation.prediction import Prediction, learn_weights, score_prediction
from rhg_graph.evaluation.reconstruction import (
    QUICK_WORK,
    Ranking,
    link_prediction,
    reconstruction,
    split_edges,
)
from rhg_graph.evaluation.shape import Shape, shape
from rhg_graph.fitting.links import is_shallow, transitive_closure
from rhg_graph.fitting.options import FIT_METHODS, RANKING, STRUCTURE, FitOptions
from rhg_graph.hyperbolic.geometry import from_ball, in_ball


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit:
    """Coordinates for a graph's nodes, and how well their distances give back its edges.

    Attributes:
        words: The nodes' keys.
        coordinates: A float64 row for each word: in the unit ball, unless Euclidean. Far
            from the origin the ball loses digits, which `to_frame` keeps.
        settings: The options with their defaults filled in, and the final `loss`, or Sarkar's
            `distortion` and `edge_length`.
        reconstruction: The `map` and `mean_rank` of the edges that were fitted.
        link_prediction: The same for the edges that were held out, if any were.
        before: The reconstruction from the start, if one was given.
        graph: The graph as it was given.
    """

    words: list[str]
    coordinates: Floats
    settings: dict[str, Any]
    reconstruction: Ranking
    link_prediction: Ranking | None = None
    before: Ranking | None = None
    graph: WordGraph | Hierarchy | None = None
    _points: Points | None = None
    _seen: WordGraph | Hierarchy | None = None
    _held_out: WordGraph | Hierarchy | None = None

    @cached_property
    def measures(self) -> Measures:
        """The map's `greedy_success`, `stretch` and `log_loss`, on the edges that were fitted."""
        return measures(_seen_by(self), fitted_points(self), seed=self.settings.get("seed", 0))

    @cached_property
    def shape(self) -> Shape | None:
        """How well a hierarchy's shape is kept: `parent`, `tree` and `depth`. Else None."""
        if not isinstance(self.graph, Hierarchy):
            return None
        points = fitted_points(self) if is_hyperbolic(self) else self.coordinates
        return shape(self.graph, points, seed=self.settings.get("seed", 0))

    @cached_property
    def prediction(self) -> Prediction | None:
        """The AUC and average precision of `predict` and its baselines on the held-out edges.

        It is None unless edges of a network were held out from a hyperbolic fit.
        """
        seen, held_out = self._seen, self._held_out
        if not (isinstance(seen, WordGraph) and isinstance(held_out, WordGraph)):
            return None
        if not is_hyperbolic(self):
            return None
        points, seed = fitted_points(self), self.settings["seed"]
        try:
            return score_prediction(seen, held_out, points, self._link_weights, seed=seed)
        except InputError as error:
            warn(f"Prediction is not scored. {error}")
            return None

    @cached_property
    def _link_weights(self) -> Floats:
        return learned_weights(_seen_by(self), options_of(self.settings))

    def to_frame(self) -> pd.DataFrame:
        """A row a word, with its polar coordinates: `r`, and `theta` or a direction's d0, d1, …"""
        return pd.DataFrame({"word": self.words, **fitted_points(self).flat_columns()})

    def __repr__(self) -> str:
        size, dim = self.coordinates.shape
        return f"<Fit: {size:,} nodes, {dim:,} dimensions, MAP {self.reconstruction.map:.3f}>"


@takes(FitOptions)
def fit(graph: WordGraph | Hierarchy, *, start: ArrayLike | None = None, **options: Any) -> Fit:
    """Place a graph's nodes so that linked ones lie close.

    Args:
        graph: The word graph, network or hierarchy.
        start: The first coordinates, one row a node, inside the unit ball.

    >>> animals = Hierarchy(
    ...     words=["animal", "cat", "dog", "manx", "pug"],
    ...     child=np.array([1, 2, 3, 4]),
    ...     ancestor=np.array([0, 0, 1, 2]),
    ... )
    >>> fit(animals, dim=2, closure=True, objective="ranking")
    <Fit: 5 nodes, 2 dimensions, MAP 1.000>
    """
    chosen = _with_objective(graph, FitOptions(**options))
    given = None if start is None else _checked_start(start, len(graph), chosen)
    return _fitted(graph, chosen, given)


def fit_new(graph: WordGraph | Hierarchy, placed: WordVectors, options: FitOptions) -> Fit:
    """Place the nodes that `placed` lacks, and move no other."""
    row_of = {word: row for row, word in enumerate(graph.words)}
    known = np.full((len(graph), placed.matrix.shape[1]), np.nan)
    known[[row_of[word] for word in placed.words]] = placed.matrix
    return _fitted(graph, options, known, new_only=True)


def _fitted(
    graph: WordGraph | Hierarchy, chosen: FitOptions, start: Floats | None, **placing: bool
) -> Fit:
    whole = _edges_to_fit(graph, chosen)
    random = np.random.default_rng(chosen.seed)
    [splitting] = random.spawn(1)
    seen, held_out = (
        split_edges(whole, chosen.holdout, splitting) if chosen.holdout else (whole, None)
    )
    points, used = FIT_METHODS[chosen.method].run(seen, chosen, start, random, **placing)
    polar, ball = (points, in_ball(points)) if isinstance(points, Points) else (None, points)
    scoring: dict[str, Any] = {"euclidean": not chosen.hyperbolic, "seed": chosen.seed}
    if maps_networks(chosen.method) or placing:
        scoring["work"] = QUICK_WORK
    return Fit(
        words=graph.words,
        coordinates=ball,
        settings={"method": chosen.method, "dim": ball.shape[1], "closure": chosen.closure} | used,
        reconstruction=reconstruction(seen, points, **scoring),
        link_prediction=link_prediction(whole, held_out, points, **scoring) if held_out else None,
        before=None if start is None or placing else reconstruction(seen, start, **scoring),
        graph=graph,
        _points=polar,
        _seen=seen,
        _held_out=held_out,
    )


def maps_networks(method: object) -> bool:
    return method == "likelihood"


def is_of_words(graph: WordGraph | Hierarchy, method: object) -> bool:
    """Any other fit is judged as a map, and on word pairs only if they are asked for."""
    return isinstance(graph, WordGraph) and graph.counts is not None and not maps_networks(method)


def is_hyperbolic(result: Fit) -> bool:
    return FIT_METHODS[result.settings["method"]].hyperbolic


def fitted_points(result: Fit) -> Points:
    if not is_hyperbolic(result):
        raise InputError("Euclidean points have no hyperbolic coordinates. Use another method.")
    return result._points or from_ball(result.coordinates)


def fitted_graph(result: Fit) -> WordGraph | Hierarchy:
    """Every edge, the held-out ones too, with the closure if that was fitted."""
    if result.graph is None:
        raise InputError("This Fit does not hold its graph. Use what `fit` returns.")
    if isinstance(result.graph, Hierarchy) and result.settings.get("closure"):
        return transitive_closure(result.graph)
    return result.graph


def link_weights(result: Fit) -> Floats:
    """Learned once, from the edges that were fitted."""
    return result._link_weights


def learned_weights(graph: WordGraph | Hierarchy, options: FitOptions) -> Floats:
    """Those of `predict`, for maps that are made with these options."""
    if "holdout" not in FIT_METHODS[options.method].takes:
        better = "poincare" if isinstance(graph, Hierarchy) else "likelihood"
        raise InputError(
            f"{options.method} cannot map a graph with edges hidden, which prediction learns from. "
            f"Fit with {argument('method', better)}."
        )
    if isinstance(graph, Hierarchy):
        return learn_parent_weights(graph, options)
    return learn_weights(graph, options)


def options_of(settings: Mapping[str, Any]) -> FitOptions:
    """The options that make a fit like this one, of whichever edges they are given."""
    method = FitOptions(method=settings.get("method", "")).method
    keys = {"dim", "seed", "repeatable", "closure", *FIT_METHODS[method].takes} - {
        "holdout",
        "start",
    }
    return FitOptions(method=method, **{key: settings[key] for key in keys if key in settings})


def _seen_by(result: Fit) -> WordGraph | Hierarchy:
    return result._seen or fitted_graph(result)


def _with_objective(graph: WordGraph | Hierarchy, options: FitOptions) -> FitOptions:
    if not isinstance(graph, WordGraph | Hierarchy):
        raise InputError(f"Fit a WordGraph or a Hierarchy, not a {type(graph).__name__}.")
    if "objective" not in FIT_METHODS[options.method].takes:
        return options
    if isinstance(graph, Hierarchy):
        objective = options.objective or (STRUCTURE if is_shallow(graph) else RANKING)
        closure = options.closure or objective == STRUCTURE
        return replace(options, objective=objective, closure=closure)
    if options.objective == STRUCTURE:
        raise InputError(
            f"{argument('objective', STRUCTURE)} needs a hierarchy. Read the edges with "
            f"{argument('directed', True)}."
        )
    return options


def _edges_to_fit(graph: WordGraph | Hierarchy, options: FitOptions) -> WordGraph | Hierarchy:
    if not graph.edge_count:
        raise InputError("The graph has no edges to fit. Use one that has some.")
    if isinstance(graph, Hierarchy):
        _warn_if_upside_down(graph)
        return transitive_closure(graph) if options.closure else graph
    if options.closure:
        raise InputError(
            f"{argument('closure')} needs a hierarchy. Read the edges with "
            f"{argument('directed', True)}."
        )
    return graph


def _warn_if_upside_down(graph: Hierarchy) -> None:
    roots = len(np.setdiff1d(graph.ancestor, graph.child))
    leaves = len(np.setdiff1d(graph.child, graph.ancestor))
    if roots > 5 * leaves > 0:
        warn(
            f"{roots:,} nodes have no ancestor and only {leaves:,} no descendant. "
            "If the columns are swapped, load the hierarchy again with the child first."
        )


def _checked_start(start: ArrayLike, size: int, options: FitOptions) -> Floats:
    if "start" not in FIT_METHODS[options.method].takes:
        raise InputError(f"A start does not apply to {options.method}. Leave it out.")
    refusal = InputError(f"The start must be {size:,} points inside the unit ball, one a row.")
    try:
        points = np.asarray(start, np.float64)
    except (TypeError, ValueError):
        raise refusal from None
    if points.ndim != 2 or len(points) != size or not (np.vecdot(points, points) < 1).all():
        raise refusal
    if options.dim not in (None, points.shape[1]):
        raise InputError(
            f"The start has {points.shape[1]:,} dimensions. Leave out {argument('dim')}."
        )
    return points
