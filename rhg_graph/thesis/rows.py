"""The rows of the table. Wherever the product has a step for one, the row is that step."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import WordGraph
from rhg_graph.corpus.counts import Cooccurrences
from rhg_graph.corpus.pmi import representation
from rhg_graph.errors import RhgWarning
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.linalg.eigenpairs import svd_vectors
from rhg_graph.maps.matching import Matching, embed_matching, match_words
from rhg_graph.matching.align import align
from rhg_graph.matching.baselines import matcher_stream
from rhg_graph.matching.controls import control_vectors
from rhg_graph.matching.guide import guide_for
from rhg_graph.matching.options import ControlOptions, MatchOptions
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import DEFAULT_DIM, SVD, EmbedOptions
from rhg_graph.vectors.sgns import NEGATIVES

DISC_COUNTS = (2, 8, 32, 100)
MOST_DISCS, MOST_PLANES = f"discs-{DISC_COUNTS[-1]}", f"gaussian-{DISC_COUNTS[-1]}"
SGNS = "sgns"
SPACE_DIMS = (3, 6, 12)
# Fixed beforehand, because the best of several noisy rows would flatter the ball.
JUDGED_BALL, JUDGED_SPHERE = "ball-6", "sphere-6"
# These rows share almost no work with the others, so they make do with the first few seeds.
SPACE_SEEDS = 3


@dataclass(frozen=True, eq=False)
class Material:
    """What rows are made from. `discs` has an RHG for each seed, and `balls` those drawn so far."""

    counts: Cooccurrences
    graph: WordGraph
    discs: list[HyperbolicGraph]
    power: float
    balls: dict[int, list[HyperbolicGraph]] = field(default_factory=dict)

    def draw_balls(self, space_dim: int) -> list[HyperbolicGraph]:
        options = DiscOptions(space_dim=space_dim)
        with warnings.catch_warnings():
            # The report gives each ball's mean degree, and says where it falls short.
            warnings.filterwarnings("ignore", "Found no radius", RhgWarning)
            drawn = [disc_for(self.graph, options, seed=d.seed) for d in self.discs[:SPACE_SEEDS]]
        self.balls[space_dim] = drawn
        return drawn

    @cached_property
    def fitted_discs(self) -> list[HyperbolicGraph]:
        """An RHG for each seed, with α and the temperature fitted once, at the first."""
        first = disc_for(self.graph, DiscOptions(fit_model=True), seed=self.discs[0].seed)
        shape = DiscOptions(alpha=first.model.alpha, temperature=first.model.temperature)
        return [first, *(disc_for(self.graph, shape, seed=disc.seed) for disc in self.discs[1:])]

    @property
    def shift(self) -> float:
        """The k of `sppmi` and `sigmoid`: the user's, or else SGNS's number of negatives."""
        return NEGATIVES if self.counts.options.shift == 1 else self.counts.options.shift


class Row(NamedTuple):
    """`make` gives a matrix for each run. SGNS has none, as it trains beside the rest."""

    title: str
    make: Callable[[Material], list[Floats]] | None


def _embedded(title: str, method: str) -> Row:
    return Row(
        title, lambda of: [embed_words(of.graph, EmbedOptions(method=method, power=of.power))]
    )


def _of_all_counts(title: str, kind: str, *, shifted: bool = False) -> Row:
    """These need the diagonal and the pairs of negative PMI, which the word graph lacks."""

    def make(of: Material) -> list[Floats]:
        matrix = representation(of.counts, kind, shift=of.shift if shifted else 1)
        return [svd_vectors(matrix, DEFAULT_DIM, power=of.power)]

    return Row(title, make)


def _matched(
    title: str,
    targets: Callable[[Material], list[HyperbolicGraph]] = lambda of: of.discs,
    **options: Any,
) -> Row:
    chosen = MatchOptions(**options)

    def make(of: Material) -> list[Floats]:
        return [
            embed_matching(match_words(of.graph, disc, chosen, seed=disc.seed), EmbedOptions())
            for disc in targets(of)
        ]

    return Row(title, make)


def _cooled(of: Material) -> list[Floats]:
    """`align` without the layout that only a disc can start from, so that only spaces differ."""
    alike, degrees = guide_for(of.graph, MatchOptions.guide).for_neighbours, of.graph.degrees()
    matchings = (
        Matching.from_permutation(of.graph, d, align(alike, degrees, d, matcher_stream(d.seed)))
        for d in of.discs
    )
    return [embed_matching(matching, EmbedOptions()) for matching in matchings]


def _control(title: str, *, seeds: int | None = None, **options: Any) -> Row:
    chosen = ControlOptions(**options)
    return Row(
        title, lambda of: [control_vectors(of.graph, chosen, seed=d.seed) for d in of.discs[:seeds]]
    )


GROUPS = {
    "From the text": {
        SGNS: Row("Skip-gram with negative sampling", None),
        "pmi": _of_all_counts("PMI + SVD", "pmi"),
        "ppmi": _embedded("Positive PMI + SVD", "ppmi"),
        "ppmi-diagonal": _of_all_counts("Positive PMI, with its diagonal, + SVD", "ppmi"),
        "sppmi": _of_all_counts("Shifted positive PMI + SVD", "ppmi", shifted=True),
        "bpmi": _embedded("Binarised PMI + SVD", "bpmi"),
        "sigmoid": _of_all_counts("σ(PMI − log k) + SVD", "sigmoid", shifted=True),
    },
    "From one random graph": {
        "umeyama": _matched("RHG, Umeyama's matcher", method="umeyama"),
        "align": _matched("RHG, matched by similarity"),
        "fitted": _matched("RHG of fitted α and temperature", lambda of: of.fitted_discs),
        "cooled": Row("RHG, matched as the balls and controls are", _cooled),
        "euclidean": _control("Control: flat geometric graph", space="plane"),
        "random": _matched("Control: RHG, random assignment", method="random"),
    },
    "From one random graph in more dimensions": {
        f"ball-{d}": _matched(f"RHG in {d} dimensions", partial(Material.draw_balls, space_dim=d))
        for d in SPACE_DIMS
    }
    | {
        f"sphere-{d}": _control(
            f"Control: sphere of {d} dimensions", seeds=SPACE_SEEDS, space="sphere", space_dim=d
        )
        for d in (2, *SPACE_DIMS)
    },
    # The polar readout leaves nothing of the curvature, which is what these rows ask about.
    "From many": {f"discs-{k}": _matched(f"{k} RHGs", discs=k, readout=SVD) for k in DISC_COUNTS}
    | {
        f"gaussian-{k}": _control(
            f"Control: {k} Gaussian planes", space="gaussian", discs=k, readout=SVD
        )
        for k in DISC_COUNTS
    },
}
ROWS = {name: row for group in GROUPS.values() for name, row in group.items()}
