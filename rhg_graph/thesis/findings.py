"""What one run measured. Figures, verdicts and the page are functions of these alone."""

from dataclasses import dataclass, field
from typing import Any

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.corpus.pmi import WordPair
from rhg_graph.evaluation.scores import MeanScore
from rhg_graph.hyperbolic.model import DiscModel


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    """A set of rated pairs. `known_as` names the published set with exactly these rows, if any.

    If too few pairs are `used` for a score, `untested` says so, and what to try.
    """

    name: str
    known_as: str | None
    used: int
    total: int
    untested: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Curve:
    """Simulation beside one or more named theories, all at `x`."""

    x: Floats | Integers
    simulated: Floats
    theory: dict[str, Floats]
    model: DiscModel
    points: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulations:
    """The thesis's chapter 3. `distances` is of this corpus's disc; the rest use its parameters."""

    distances: Curve
    degree_by_radius: list[Curve]
    degree_at_radius: Curve
    degrees: Curve


@dataclass(frozen=True, eq=False, kw_only=True)
class PmiComparison:
    """Densities at `x`. `shift` is the median PMI less the median of R − X, and `gap` the largest
    difference between the two distribution functions once that shift is removed."""

    x: Floats
    pmi: Floats
    closeness: Floats
    shift: float
    gap: float


@dataclass(frozen=True, kw_only=True)
class Tail:
    """A power law fitted to the `size` degrees from `start` to `end`.

    `rivals` holds, for other laws, the normalised log-likelihood ratio, which is positive where
    the power law fits better, and its p-value.
    """

    exponent: float
    error: float
    start: int
    end: int
    size: int
    rivals: dict[str, tuple[float, float]]


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkFigures:
    degrees: Integers
    mean_clustering: float
    transitivity: float
    tail: Tail | None = None
    model: DiscModel | None = None


@dataclass(frozen=True, kw_only=True)
class Ball:
    """Means over the seeds. A ball `is_sparser` if no radius gave it the words' mean degree."""

    radius: float
    mean_degree: float
    is_sparser: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class ExtremePairs:
    least_count: int
    highest: list[WordPair]
    lowest: list[WordPair]


@dataclass(frozen=True, eq=False, kw_only=True)
class Findings:
    """`scores[method][set]` is absent where it is undefined or the method is in `omissions`.

    `networks` has the keys `words` and `rhg`, and unless omitted `fitted` and `rewired`. `balls`
    are by dimension.
    """

    corpus: str
    settings: dict[str, Any]
    seeds: list[int]
    benchmarks: list[Benchmark]
    missing_sets: list[str]
    scores: dict[str, dict[str, MeanScore]]
    extremes: ExtremePairs
    simulations: Simulations
    pmi: PmiComparison
    networks: dict[str, NetworkFigures]
    omissions: dict[str, str]
    balls: dict[int, Ball] = field(default_factory=dict)
