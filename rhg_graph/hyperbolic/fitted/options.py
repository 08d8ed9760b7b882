"""The settings of a fit. None stands for a default that suits the graph."""

from dataclasses import dataclass

from rhg_graph import limits
from rhg_graph.errors import InputError

METHODS = ("poincare", "sarkar", "euclidean")
UPDATES = ("exponential", "project")
DEFAULT_DIM = 10
MAX_EPOCHS = 1_000_000
MAX_NEGATIVES = 1_000
MAX_HOLDOUT = 0.9
MAX_EPSILON = 100.0

_ONLY_FOR = {
    "update": ("poincare",),
    "epsilon": ("sarkar",),
    **dict.fromkeys(("epochs", "learning_rate", "negatives", "holdout"), ("poincare", "euclidean")),
}


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    dim: int | None = None
    method: str = "poincare"
    update: str | None = None
    closure: bool = False
    epochs: int | None = None
    learning_rate: float | None = None
    negatives: int | None = None
    holdout: float | None = None
    epsilon: float | None = None
    seed: int = 0
    repeatable: bool = False

    def __post_init__(self) -> None:
        limits.check_choice("The method", self.method, METHODS)
        limits.check_seed(self.seed)
        for name, methods in _ONLY_FOR.items():
            if getattr(self, name) is not None and self.method not in methods:
                flag = name.replace("_", "-")
                raise InputError(f"--{flag} does not apply to {self.method}. Leave it out.")
        if self.dim is not None:
            limits.check_integer("--dim", self.dim, 1, limits.MAX_DIMENSIONS)
        if self.method == "sarkar" and self.dim not in (None, 2):
            raise InputError("Sarkar's construction has two dimensions. Leave out --dim.")
        if self.update is not None:
            limits.check_choice("The update", self.update, UPDATES)
        if self.epochs is not None:
            limits.check_integer("--epochs", self.epochs, 1, MAX_EPOCHS)
        if self.learning_rate is not None:
            limits.check_number("--learning-rate", self.learning_rate, 0)
        if self.negatives is not None:
            limits.check_integer("--negatives", self.negatives, 1, MAX_NEGATIVES)
        if self.holdout is not None:
            limits.check_number("--holdout", self.holdout, 0, MAX_HOLDOUT)
        if self.epsilon is not None:
            limits.check_number("--epsilon", self.epsilon, 0, MAX_EPSILON)
