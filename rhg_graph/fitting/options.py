"""The fitting methods, and the options of `fit`. None stands for a default that suits the graph.

A method is a function of the graph, the options, a start or None, and a random generator. It
returns the coordinates, and the settings that it used or found.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from rhg_graph.core import limits
from rhg_graph.core.kinds import Kind
from rhg_graph.core.options import (
    Method,
    Options,
    above,
    option,
    seed_option,
    summaries,
    whole,
)
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

UPDATES = ("exponential", "project")
RANKING, STRUCTURE = OBJECTIVES = "ranking", "structure"
DEFAULT_FIT_DIM = 10
MAX_EPSILON = 100.0

_TRAINING = ("epochs", "learning_rate", "negatives", "holdout", "unweighted")


@dataclass(frozen=True)
class FitMethod(Method):
    """Points that are not `hyperbolic` are scored, but never stored.

    One that `is_model` fits the chance of an edge, and is judged by its routes and its log-loss.
    """

    hyperbolic: bool = True
    is_model: bool = False


FIT_METHODS = {
    "poincare": FitMethod(
        "fitting.training:by_training", "trains", (*_TRAINING, "objective", "update", "start")
    ),
    "sarkar": FitMethod("fitting.sarkar:by_construction", "constructs, for trees", ("epsilon",)),
    "likelihood": FitMethod(
        "fitting.likelihood:by_likelihood",
        "maps a network as an RHG",
        ("epochs", "holdout", "start", "unweighted"),
        is_model=True,
    ),
    "euclidean": FitMethod(
        "fitting.training:by_training", "is scored, not stored", _TRAINING, hyperbolic=False
    ),
}


@dataclass(frozen=True, kw_only=True)
class FitOptions(Options):
    dim: int | None = option(
        None,
        f"Dimensions. Default: {DEFAULT_FIT_DIM}, or 2 for likelihood.",
        whole(1, limits.MAX_DIMENSIONS),
    )
    method: str | None = option(
        None,
        f"{summaries(FIT_METHODS)} Default: likelihood for a network, and otherwise poincare.",
        choices=FIT_METHODS,
    )
    objective: str | None = option(
        None,
        "structure, the default for a hierarchy, keeps its shape and implies its closure; "
        "ranking only puts linked nodes near.",
        choices=OBJECTIVES,
    )
    update: str | None = option(
        None,
        "exponential (the default) follows geodesics; project adds and pulls back.",
        choices=UPDATES,
    )
    closure: bool = option(False, "Link each node to all its remote ancestors.")
    unweighted: bool = option(False, "Ignore the edges' weights.")
    epochs: int | None = option(
        None, "Passes over the graph. Default: up to 1,000.", whole(1, 1_000_000)
    )
    learning_rate: float | None = option(
        None, "At its peak. Default: chosen for the graph.", above(0)
    )
    negatives: int | None = option(
        None, "Negatives drawn for each step. Default: 10.", whole(1, 1_000)
    )
    holdout: float | None = option(
        None, "Keep this share of edges, such as 0.1, for link prediction.", above(0, 0.9)
    )
    epsilon: float | None = option(
        None,
        "sarkar's distortion is at most 1 + this. Default: the least it can.",
        above(0, MAX_EPSILON),
    )
    seed: int = seed_option()
    repeatable: bool = option(False, "Train on one thread, so that a seed fixes the result.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_unused(self.method or "poincare", FIT_METHODS)
        if self.method == "sarkar" and self.dim not in (None, 2):
            raise InputError(
                f"Sarkar's construction has two dimensions. Leave out {argument('dim')}."
            )
        if self.method == "likelihood" and self.dim is not None:
            limits.check_integer(argument("dim"), self.dim, 2, limits.MAX_SPACE_DIM)

    @property
    def algorithm(self) -> FitMethod:
        return FIT_METHODS[self.method or "poincare"]

    def suiting(self, kind: Kind, *, has_start: bool = False) -> "FitOptions":
        """With the kind's method, unless another is asked for or the options need training."""
        with suppress(InputError):
            if not (self.method or has_start):
                return replace(self, method=kind.fit_method)
        return replace(self, method=self.method or "poincare")
