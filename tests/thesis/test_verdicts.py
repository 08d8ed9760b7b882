"""Each verdict must follow the numbers, in both directions."""

from dataclasses import replace

import numpy as np
import pytest

from rhg_graph.evaluation.scores import MeanScore
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.thesis.findings import Benchmark, Findings, NetworkFigures, PmiComparison, Tail
from rhg_graph.thesis.simulations import simulate
from rhg_graph.thesis.verdicts import all_verdicts, beats, scale_free

WS353 = Benchmark(name="copy", known_as="WS353", used=150, total=353)
TAIL = Tail(exponent=2.6, error=0.05, start=10, end=900, size=500, rivals={"lognormal": (-1, 0.3)})
RANKING = ["random", "euclidean", "umeyama", "cooled", "align", "fitted", "sphere-6", "ball-6"]
RANKING += ["gaussian-100", "sgns", "discs-100", "ppmi", "bpmi"]


def near(value):
    return MeanScore(
        runs=[value], resampled=np.random.default_rng(int(1e4 * value)).normal(value, 0.005, 500)
    )


def network(clustering, tail=TAIL):
    return NetworkFigures(
        degrees=np.ones(50), mean_clustering=clustering, transitivity=0, tail=tail
    )


def outcomes(findings):
    return {k: v.outcome for found in all_verdicts(findings).values() for k, v in found.items()}


@pytest.fixture(scope="module")
def agreeing():
    return Findings(
        corpus="made",
        settings={},
        seeds=[0],
        benchmarks=[WS353],
        missing_sets=[],
        scores={name: {"copy": near(0.15 + 0.07 * rank)} for rank, name in enumerate(RANKING)},
        extremes=None,
        simulations=simulate(DiscModel(radius=6), seed=0),
        pmi=PmiComparison(x=None, pmi=None, closeness=None, shift=2, gap=0.01),
        networks={key: network(0.7) for key in ("words", "rhg", "fitted")}
        | {"rewired": network(0.1)},
        omissions={},
    )


def test_every_claim_can_be_supported_and_the_theory_is(agreeing):
    assert set(outcomes(agreeing).values()) == {"supported"}


def test_every_claim_can_be_contradicted(agreeing):
    def off(curve):
        return replace(curve, simulated=0.7 * curve.simulated)

    runs = agreeing.simulations
    scores = {name: {"copy": near(0.95 - 0.07 * rank)} for rank, name in enumerate(RANKING)}
    opposing = replace(
        agreeing,
        scores=scores | {"umeyama": {"copy": near(0.1)}, "bpmi": {"copy": near(0)}},
        simulations=replace(
            runs,
            distances=off(runs.distances),
            degree_by_radius=[off(curve) for curve in runs.degree_by_radius],
            degree_at_radius=off(runs.degree_at_radius),
            degrees=off(runs.degrees),
        ),
        pmi=replace(agreeing.pmi, gap=0.2),
        networks=agreeing.networks | {"words": network(0.1, replace(TAIL, exponent=6))},
    )
    assert set(outcomes(opposing).values()) == {"contradicted"}


@pytest.mark.parametrize("clustering", [0.1, 0.7])
def test_no_verdict_follows_from_what_was_fitted(agreeing, clustering):
    unfitted = {key: each for key, each in agreeing.networks.items() if key != "fitted"}
    refitted = replace(agreeing, networks=unfitted | {"fitted": network(clustering)})
    assert all_verdicts(refitted) == all_verdicts(replace(agreeing, networks=unfitted))


def test_a_lead_within_the_interval_is_no_win(agreeing):
    scores = {"a": {"copy": near(0.505)}, "b": {"copy": near(0.5)}}
    assert beats(replace(agreeing, scores=scores), "a", "b", "").outcome == "undecided"


def test_tiny_sets_and_the_parts_of_ws353_do_not_vote(agreeing):
    part = Benchmark(name="part", known_as="WS353-SIM", used=140, total=203)
    tiny = Benchmark(name="tiny", known_as=None, used=19, total=19)
    scores = {
        "a": {"copy": near(0.4), "part": near(0.9), "tiny": near(0.9)},
        "b": {"copy": near(0.5), "part": near(0.1), "tiny": near(0.1)},
    }
    verdict = beats(replace(agreeing, scores=scores, benchmarks=[WS353, part, tiny]), "a", "b", "")
    assert (verdict.outcome, list(verdict.by_set)) == ("contradicted", ["copy"])


def test_an_omitted_method_leaves_its_claims_untested(agreeing):
    verdict = beats(replace(agreeing, omissions={"a": "No memory."}), "a", "sgns", "")
    assert (verdict.outcome, verdict.evidence) == ("not tested", "Omitted from this run: a.")


def test_a_short_tail_is_undecided_and_a_better_law_contradicts():
    assert scale_free(replace(TAIL, end=50)).outcome == "undecided"
    assert scale_free(replace(TAIL, rivals={"lognormal": (-3, 0.01)})).outcome == "contradicted"
