"""The `fit` step: place a graph's nodes by one of the fitting methods, and score the places."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph, without_weights
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.maps import Measures, measures
from rhg_graph.evaluation.reconstruction import QUICK_WORK, Ranking, reconstruction, split_edges
from rhg_graph.evaluation.shape import Shape, shape
from rhg_graph.fitting.links import is_shallow, transitive_closure
from rhg_graph.fitting.options import FIT_METHODS, RANKING, STRUCTURE, FitOptions
from rhg_graph.hyperbolic.geometry import from_ball, in_ball
from rhg_graph.maps.map import Map
from rhg_graph.prediction.links import Prediction, learn_weights, score_prediction
from rhg_graph.prediction.parents import learn_parent_weights


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit(Map):
    """A map whose points were moved to suit the graph, and how well they give back its edges.

    Attributes:
        words: The nodes' keys.
        coordinates: A float64 row for each word: in the unit ball, unless Euclidean. Far
            from the origin the ball loses digits, which `to_frame` keeps.
        settings: The options with their defaults filled in, and the final `loss`, or Sarkar's
            `distortion` and `edge_length`.
        reconstruction: The `map` and `mean_rank` of the edges that were fitted.
        link_prediction: The same for the edges that were held out, if any were.
        before: The reconstruction from the start, if one was given.
    """

    coordinates: Floats
    reconstruction: Ranking
    link_prediction: Ranking | None = None
    before: Ranking | None = None
    seen: Graph
    held_out: Graph | None = None

    @property
    def words(self) -> list[str]:
        return self.graph.words

    @cached_property
    def measures(self) -> Measures:
        """The map's `greedy_success`, `stretch` and `log_loss`, on the edges that were fitted."""
        return measures(self.seen, self.places, seed=self.settings.get("seed", 0))

    @cached_property
    def shape(self) -> Shape | None:
        """How well a hierarchy's shape is kept: `parent`, `tree` and `depth`. Else None."""
        if not isinstance(self.graph, Hierarchy):
            return None
        return shape(self.graph, self.polar or self.coordinates, seed=self.settings.get("seed", 0))

    @cached_property
    def prediction(self) -> Prediction | None:
        """The AUC and average precision of `predict` and its baselines on the held-out edges.

        It is None unless edges of a network were held out from a hyperbolic fit.
        """
        seen, held_out, seed = self.seen, self.held_out, self.settings.get("seed", 0)
        if not (isinstance(seen, WordGraph) and isinstance(held_out, WordGraph) and self.polar):
            return None
        seen = without_weights(seen) if self.settings.get("unweighted") else seen
        try:
            return score_prediction(seen, held_out, self.polar, self.link_weights, seed=seed)
        except InputError as error:
            warn(f"Prediction is not scored. {error}")
            return None

    @cached_property
    def link_weights(self) -> Floats:
        return learned_weights(self.seen, options_of(self.settings))

    def summary(self) -> dict[str, Any]:
        """What the command `fit` prints as JSON."""
        extras = {key: getattr(self, key) for key in ("link_prediction", "prediction", "before")}
        return {
            "words": len(self.graph),
            "stored": self.polar is not None,
            **(asdict(self.measures) if FIT_METHODS[self.settings["method"]].is_model else {}),
            **(asdict(self.shape) if self.shape else {}),
            **self.settings,
            **asdict(self.reconstruction),
            **{key: ranking and asdict(ranking) for key, ranking in extras.items()},
        }

    def __repr__(self) -> str:
        size, dim = self.coordinates.shape
        return f"<Fit: {size:,} nodes, {dim:,} dimensions, MAP {self.reconstruction.map:.3f}>"


def fit_graph(graph: Graph, options: FitOptions, start: ArrayLike | None = None) -> Fit:
    chosen = _with_objective(graph, options.suiting(graph.kind, has_start=start is not None))
    given = None if start is None else _checked_start(start, len(graph), chosen)
    found = _fitted(
        graph,
        chosen,
        from_ball(given) if given is not None and chosen.algorithm.is_model else given,
    )
    if given is None:
        return found
    before = reconstruction(found.seen, given, euclidean=found.polar is None, seed=chosen.seed)
    return replace(found, before=before)


def fit_on(
    graph: Graph, words: list[str], placed: Points | Floats, options: FitOptions, *, new_only: bool
) -> Fit:
    """Carry on from the points of these words. With `new_only`, none of them moves.

    A model takes polar points, and training takes those of the ball.
    """
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.array([row_of.get(word, -1) for word in graph.words])
    if (rows < 0).all():
        raise InputError("The start has no node of this graph. Leave it out.")
    start = placed[rows]
    (start.r if isinstance(start, Points) else start)[rows < 0] = np.nan
    if (rows < 0).any() and not (new_only or options.algorithm.is_model):
        raise InputError(f"The start lacks some nodes. Add {argument('new_only', True)}.")
    found = _fitted(graph, _with_objective(graph, options), start, new_only=new_only)
    found.settings.update({"placed": int((rows < 0).sum())} if new_only else {"carried_on": True})
    return found


def fit_at(graph: Graph, points: Points, settings: dict[str, Any]) -> Fit:
    """Points that were placed in another way, with their score."""
    ranking = reconstruction(graph, points, seed=settings.get("seed", 0), work=QUICK_WORK)
    known = {"method", "dim", "placed", "radius", "temperature", "seed"}
    place: dict[str, Any] = {"polar": points, "coordinates": in_ball(points)}
    settings = {key: settings[key] for key in settings if key in known}
    return Fit(graph=graph, seen=graph, settings=settings, reconstruction=ranking, **place)


def _fitted(
    graph: Graph, chosen: FitOptions, start: Points | Floats | None, **placing: bool
) -> Fit:
    whole = _edges_to_fit(graph, chosen)
    random = np.random.default_rng(chosen.seed)
    [splitting] = random.spawn(1)
    seen, held_out = (
        split_edges(whole, chosen.holdout, splitting) if chosen.holdout else (whole, None)
    )
    points, used = chosen.algorithm.run(
        _as_fitted(seen, chosen.unweighted), chosen, start, random, **placing
    )
    ball = in_ball(points) if isinstance(points, Points) else points
    is_flat = not chosen.algorithm.hyperbolic
    ranked = partial(reconstruction, euclidean=is_flat, seed=chosen.seed)
    if chosen.algorithm.is_model or any(placing.values()):
        ranked = partial(ranked, work=QUICK_WORK)
    used |= {"unweighted": True} if chosen.unweighted else {}
    return Fit(
        coordinates=ball,
        settings={"method": chosen.method, "dim": ball.shape[1], "closure": chosen.closure} | used,
        reconstruction=ranked(seen, points),
        link_prediction=ranked(held_out, points, whole=whole) if held_out else None,
        graph=graph,
        polar=points if isinstance(points, Points) else None if is_flat else from_ball(ball),
        seen=seen,
        held_out=held_out,
    )


def _as_fitted(graph: Graph, unweighted: bool) -> Graph:
    if unweighted and (graph.kind.has_vectors or not graph.kind.weight):
        raise InputError(
            f"Only words and networks have weights. Leave out {argument('unweighted')}."
        )
    return without_weights(graph) if unweighted else graph


def learned_weights(graph: Graph, options: FitOptions) -> Floats:
    """Those of `predict`, for maps that are made with these options."""
    if "holdout" not in options.algorithm.takes:
        raise InputError(
            f"{options.method} cannot map a graph with edges hidden, which prediction learns from. "
            f"Fit with {argument('method', graph.kind.fit_method)}."
        )
    if isinstance(graph, Hierarchy):
        return learn_parent_weights(graph, options)
    return learn_weights(without_weights(graph) if options.unweighted else graph, options)


def options_of(settings: Mapping[str, Any]) -> FitOptions:
    """The options that make a fit like this one, of whichever edges they are given."""
    takes = FitOptions(method=settings.get("method", "")).algorithm.takes
    keys = {"method", "dim", "seed", "repeatable", "closure", *takes} - {"holdout", "start"}
    return FitOptions(**{key: settings[key] for key in keys if key in settings})


def _with_objective(graph: Graph, options: FitOptions) -> FitOptions:
    if "objective" not in options.algorithm.takes:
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


def _edges_to_fit(graph: Graph, options: FitOptions) -> Graph:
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
    if "start" not in options.algorithm.takes:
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
