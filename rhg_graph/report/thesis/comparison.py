"""Paired differences between two methods' scores."""

from dataclasses import dataclass

import numpy as np

from rhg_graph.report.thesis.findings import Benchmark, Findings, middle
from rhg_graph.report.thesis.methods import RELATEDNESS, SIMILARITY, WS353

# With fewer pairs, a percentile bootstrap is too sure of itself to decide anything.
LEAST_PAIRS = 20


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:+.3f} ({self.low:+.3f} to {self.high:+.3f})".replace("-", "−")


def deciding_sets(findings: Findings) -> list[Benchmark]:
    """The sets with enough pairs, less WS353's parts if the whole is there to count them."""
    large = [each for each in findings.benchmarks if each.used >= LEAST_PAIRS]
    if any(each.known_as == WS353 for each in large):
        return [each for each in large if each.known_as not in (SIMILARITY, RELATEDNESS)]
    return large


def shared_sets(findings: Findings, *methods: str) -> list[Benchmark]:
    """The deciding sets on which all of `methods` have a score."""
    return [
        each
        for each in deciding_sets(findings)
        if all(each.name in findings.scores.get(method, ()) for method in methods)
    ]


def difference(findings: Findings, first: str, second: str, sets: list[Benchmark]) -> Difference:
    """`first` less `second`, averaged over `sets` in proportion to their pairs; 95% interval."""
    scores = [(findings.scores[first][s.name], findings.scores[second][s.name]) for s in sets]
    weights = [each.used for each in sets]
    value = np.average([a.mean - b.mean for a, b in scores], weights=weights)
    resampled = np.average([a.resampled - b.resampled for a, b in scores], 0, weights)
    return Difference(float(value), *middle(resampled))
