import numpy as np
import pytest
from scipy import stats

from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.evaluation.pair_sets import PairSet
from rhg_graph.evaluation.scores import mean_score, score

WORDS = [f"w{number}" for number in range(400)]
TRUTH = np.random.default_rng(0).standard_normal((400, 5))


def cosines(matrix):
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.sum(units[::2] * units[1::2], axis=1)


PAIRS = PairSet(
    name="made",
    first=[*WORDS[::2], "unknown"],
    second=[*WORDS[1::2], "w0"],
    ratings=np.append(cosines(TRUTH), 1),
)


def noisy(level, seed=1):
    return TRUTH + level * np.random.default_rng(seed).standard_normal(TRUTH.shape)


def scored(runs, method="method"):
    return mean_score([WordVectors(WORDS, run) for run in runs], PAIRS, method=method)


def test_mean_and_spread_agree_with_scipy():
    runs = [noisy(1, seed) for seed in range(1, 6)]
    expected = [stats.spearmanr(cosines(run), cosines(TRUTH)).statistic for run in runs]
    found = scored(runs)
    assert found.runs == pytest.approx(expected)
    assert (found.mean, found.spread) == pytest.approx((np.mean(expected), stats.tstd(expected)))


def test_one_run_has_the_interval_that_evaluate_gives():
    expected = score(WordVectors(WORDS, noisy(1)), PAIRS)
    assert scored([noisy(1)]).interval == (expected.low, expected.high)


def test_seeds_that_disagree_widen_the_interval():
    alike = scored([noisy(1, seed) for seed in range(1, 6)])
    unlike = scored([noisy(level) for level in (0.1, 0.3, 1, 3, 10)])
    assert np.ptp(unlike.interval) > 2 * np.ptp(alike.interval)


def test_methods_share_their_resamples():
    assert np.array_equal(scored([noisy(1)], "a").resampled, scored([noisy(1)], "b").resampled)


def test_constant_similarities_have_no_score():
    assert scored([noisy(1), np.ones((400, 2))]) is None
