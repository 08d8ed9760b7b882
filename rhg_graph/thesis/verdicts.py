"""A verdict on each claim. Every one is a stated rule applied to the run's own numbers.

None judges a quantity that the run has fitted, such as the fitted RHG's clustering.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from rhg_graph.evaluation.bootstrap import middle
from rhg_graph.evaluation.scores import LEAST_PAIRS
from rhg_graph.thesis.findings import Benchmark, Curve, Findings, Tail
from rhg_graph.thesis.published import RELATEDNESS, SIMILARITY, WS353, published
from rhg_graph.thesis.rows import JUDGED_BALL, JUDGED_SPHERE, MOST_DISCS, MOST_PLANES

Outcome = Literal["supported", "contradicted", "undecided", "not tested"]

LEAST_WORDS = 50
COMPARABLE = 0.1
DISTRIBUTION_GAP = 0.05
DEGREE_ERROR = 0.1
EXPONENTS = (2.0, 3.5)
SIGNIFICANCE = 0.05
CLUSTERING_RATIO = 1.25
CLUSTERING_GAP = 0.03


@dataclass(frozen=True)
class Verdict:
    """`by_set` holds, for a claim about scores, the difference on each set alone."""

    claim: str
    outcome: Outcome
    evidence: str
    by_set: dict[str, str] = field(default_factory=dict)


def all_verdicts(findings: Findings) -> dict[str, dict[str, Verdict]]:
    """The verdicts by section, each under a short key."""
    return {
        "The vectors": _on_vectors(findings),
        "The conclusion": _on_conclusion(findings),
        "The premise": _on_premise(findings),
        "The theory": _on_theory(findings),
    }


def verdicts_by_key(findings: Findings) -> dict[str, Verdict]:
    return {key: x for section in all_verdicts(findings).values() for key, x in section.items()}


def _on_vectors(findings: Findings) -> dict[str, Verdict]:
    wins, nears = partial(beats, findings), partial(beats, findings, bar=-COMPARABLE)
    return {
        "ppmi-like-sgns": nears("ppmi", "sgns", "The SVD of positive PMI is comparable to SGNS."),
        "bpmi-like-ppmi": nears("bpmi", "ppmi", "Binarising PMI keeps comparable quality."),
        "umeyama-above-chance": wins(
            "umeyama", "random", "Umeyama's matcher does better than chance."
        ),
        "umeyama-as-published": _as_published(findings),
        "align-above-chance": wins(
            "align", "random", "Random hyperbolic points can be made word vectors."
        ),
        "one-disc-lags": wins("sgns", "align", "One disc lags behind SGNS."),
    }


def _on_conclusion(findings: Findings) -> dict[str, Verdict]:
    ball, sphere = JUDGED_BALL, JUDGED_SPHERE
    claims = {
        "curvature-helps": ("cooled", "euclidean", "A hyperbolic graph beats a flat one."),
        "fitting-helps": ("fitted", "align", "An RHG fitted to the word graph scores higher."),
        "larger-space-helps": (ball, "cooled", "A larger space helps: a ball beats the disc."),
        "ball-beats-sphere": (ball, sphere, "That ball beats a sphere of its dimension."),
        "more-discs-help": (MOST_DISCS, "align", "More dimensions help: many discs beat one."),
        "discs-beat-sgns": (MOST_DISCS, "sgns", "Many discs beat SGNS."),
        "discs-beat-planes": (MOST_DISCS, MOST_PLANES, "Many discs beat as many flat planes."),
    }
    return {key: beats(findings, *claim) for key, claim in claims.items()}


def beats(findings: Findings, first: str, second: str, claim: str, bar: float = 0) -> Verdict:
    """Decided only where the whole interval of `first` − `second` lies on one side of `bar`."""
    sets = shared_sets(findings, first, second)
    if not sets:
        return Verdict(claim, "not tested", _why_untested(findings, first, second))
    gain, low, high = _gain(findings, first, second, sets)
    needed = f"{bar:g}".replace("-", "−")
    return Verdict(
        claim,
        "supported" if low > bar else "contradicted" if high < bar else "undecided",
        f"{first} − {second} = {gain}; the bar is {needed}.",
        {each.name: _gain(findings, first, second, [each])[0] for each in sets},
    )


def _why_untested(findings: Findings, *methods: str) -> str:
    if omitted := [method for method in methods if method in findings.omissions]:
        return f"Omitted from this run: {', '.join(omitted)}."
    if deciding_sets(findings):
        return "The similarities or the ratings do not vary, so there is no score."
    return f"No set has {LEAST_PAIRS} pairs within the vocabulary."


def _as_published(findings: Findings) -> Verdict:
    target = published("umeyama", WS353)
    assert target is not None
    claim = f"It reaches the {target} on WS353 that the thesis reports for text8."
    for each in shared_sets(findings, "umeyama"):
        if each.known_as == WS353:
            score = findings.scores["umeyama"][each.name]
            low, high = score.interval
            short: Outcome = "contradicted" if high < target else "undecided"
            return Verdict(
                claim,
                "supported" if score.mean >= target and low > 0 else short,
                f"On {findings.corpus}, umeyama = {score.mean:.3f} ({low:.3f} to {high:.3f}); "
                f"the best of {len(score.runs)} seeds is {max(score.runs):.3f}.",
            )
    return Verdict(claim, "not tested", f"It needs a score on {LEAST_PAIRS} pairs of WS353.")


def _on_premise(findings: Findings) -> dict[str, Verdict]:
    pmi, words, rhg = findings.pmi, findings.networks["words"], findings.networks["rhg"]
    own, control = scale_free(words.tail), scale_free(rhg.tail)
    side = "left" if pmi.shift > 0 else "right"
    verdicts = {
        "scale-free": replace(
            own, evidence=f"{own.evidence} The same test on the RHG: {control.outcome}."
        ),
        "clustered": _clustered(findings),
        "clustered-like-rhg": Verdict(
            "It is clustered like the thesis's RHG.",
            _holds(abs(words.mean_clustering - rhg.mean_clustering) <= CLUSTERING_GAP),
            f"Mean clustering is {words.mean_clustering:.3f} against {rhg.mean_clustering:.3f}; "
            f"the claim allows a gap of {CLUSTERING_GAP}.",
        ),
        "pmi-like-distance": Verdict(
            "PMI is distributed like R − X, apart from a shift.",
            _holds(pmi.gap <= DISTRIBUTION_GAP),
            f"R − X lies {abs(pmi.shift):.2f} to the {side}. With that removed, the distribution "
            f"functions differ by up to {pmi.gap:.3f}; the claim allows {DISTRIBUTION_GAP}.",
        ),
    }
    if len(words.degrees) < LEAST_WORDS:
        why = f"The word graph has fewer than {LEAST_WORDS} words."
        return {key: Verdict(each.claim, "not tested", why) for key, each in verdicts.items()}
    return verdicts


def scale_free(tail: Tail | None) -> Verdict:
    """After Broido and Clauset (2019), with room above 3, which is the RHG's own exponent."""
    claim = "The word graph is scale-free."
    if tail is None:
        return Verdict(claim, "not tested", "There are too few different degrees to fit a tail.")
    better = [law for law, (ratio, p) in tail.rivals.items() if ratio < 0 and p < SIGNIFICANCE]
    least, most = EXPONENTS
    outside = max(least - tail.exponent, tail.exponent - most)
    outcome: Outcome = "undecided"
    if better or outside > 2 * tail.error:
        outcome = "contradicted"
    elif outside <= 0 and tail.end >= 10 * tail.start:
        outcome = "supported"
    return Verdict(
        claim,
        outcome,
        f"Exponent {tail.exponent:.2f} ± {tail.error:.2f} over degrees {tail.start:,} to "
        f"{tail.end:,}; laws that fit significantly better: {', '.join(better) or 'none'}. The "
        f"claim needs {least:g} to {most:g}, a tenfold range, and no better law.",
    )


def _clustered(findings: Findings) -> Verdict:
    claim = "It is far more clustered than its degrees alone explain."
    if "rewired" not in findings.networks:
        return Verdict(claim, "not tested", _why_untested(findings, "rewired"))
    words, rewired = (findings.networks[key].mean_clustering for key in ("words", "rewired"))
    return Verdict(
        claim,
        _holds(words > CLUSTERING_RATIO * rewired),
        f"Mean clustering is {words:.3f}, and {rewired:.3f} after random rewiring; the claim "
        f"needs {CLUSTERING_RATIO} times as much.",
    )


def _on_theory(findings: Findings) -> dict[str, Verdict]:
    runs = findings.simulations
    errors = [
        np.abs(curve.theory["eq. 4"] / curve.simulated - 1).mean()
        for curve in runs.degree_by_radius
    ]
    return {
        "distances": follows(runs.distances, "eq. 2", "Distances follow equation 2, corrected."),
        "degree-by-radius": Verdict(
            "Equation 4 gives the mean degree at each radius.",
            _holds(max(errors) <= DEGREE_ERROR),
            f"Its mean relative error is {' and '.join(f'{error:.1%}' for error in errors)} in "
            f"the two settings; the claim allows {DEGREE_ERROR:.0%}.",
        ),
        "poisson": follows(runs.degree_at_radius, "Poisson", "Degree at one radius is Poisson."),
        "degrees": follows(runs.degrees, "eq. 7", "P(k) follows equation 7's closed form."),
    }


def follows(curve: Curve, theory: str, claim: str) -> Verdict:
    """Kolmogorov's distance between two densities on an even grid, where the theory is defined."""
    excess = np.nancumsum(curve.simulated - curve.theory[theory]) * (curve.x[1] - curve.x[0])
    gap = np.abs(excess).max()
    return Verdict(
        claim,
        _holds(gap <= DISTRIBUTION_GAP),
        f"The distribution functions of theory and simulation differ by up to {gap:.3f}; the "
        f"claim allows {DISTRIBUTION_GAP}.",
    )


def _holds(condition: bool | np.bool_) -> Outcome:
    return "supported" if condition else "contradicted"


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


def _gain(
    findings: Findings, first: str, second: str, sets: list[Benchmark]
) -> tuple[str, float, float]:
    """`first` less `second`, averaged over `sets` by their pairs: as text, and its 95% interval."""
    scores = [(findings.scores[first][s.name], findings.scores[second][s.name]) for s in sets]
    weights = [each.used for each in sets]
    value = np.average([a.mean - b.mean for a, b in scores], weights=weights)
    low, high = middle(np.average([a.resampled - b.resampled for a, b in scores], 0, weights))
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})".replace("-", "−"), low, high
