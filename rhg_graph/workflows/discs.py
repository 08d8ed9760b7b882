"""The random hyperbolic graph that goes with a word graph."""

from dataclasses import dataclass

from rhg_graph import progress
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.graph import MIN_RADIUS, DiscModel, HyperbolicGraph


@dataclass(frozen=True, kw_only=True)
class DiscOptions:
    """With no `radius`, it is solved so that the two graphs have the same mean degree."""

    alpha: float = 1.0
    zeta: float = 1.0
    radius: float | None = None
    temperature: float = 0.0
    fit_model: bool = False

    def __post_init__(self) -> None:
        # Any radius will do for checking the others.
        radius = MIN_RADIUS if self.radius is None else self.radius
        DiscModel(radius=radius, alpha=self.alpha, zeta=self.zeta, temperature=self.temperature)
        if self.fit_model and (self.alpha, self.radius, self.temperature) != (1, None, 0):
            raise InputError("--fit-model chooses alpha, radius and temperature. Leave them out.")


def disc_for(words: WordGraph, options: DiscOptions, *, seed: int) -> HyperbolicGraph:
    if not words.edge_count:
        raise InputError("The word graph has no edges, so there is nothing to match or embed.")
    if options.fit_model:
        from rhg_graph.hyperbolic.model_fit import fit_model

        return fit_model(words, zeta=options.zeta, seed=seed)
    with progress.stage("Throwing points on the disc"):
        return hyperbolic_graph(
            len(words),
            mean_degree=words.mean_degree if options.radius is None else None,
            radius=options.radius,
            alpha=options.alpha,
            zeta=options.zeta,
            temperature=options.temperature,
            seed=seed,
        )
