from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from rhg_graph.evaluation import sets
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.scores import score
from rhg_graph.vectors.word_vectors import WordVectors
from rhg_graph.workflows.reproduce import pair_sets
from rhg_graph.workflows.reproduce.scoring import Scorer, mean_scores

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
    return mean_scores(method, runs, [Scorer(WORDS, PAIRS, seed=0)], seed=0).get("made")


def test_mean_and_spread_agree_with_scipy():
    runs = [noisy(1, seed) for seed in range(1, 6)]
    expected = [stats.spearmanr(cosines(run), cosines(TRUTH)).statistic for run in runs]
    found = scored(runs)
    assert found.runs == pytest.approx(expected)
    assert (found.mean, found.spread) == pytest.approx((np.mean(expected), stats.tstd(expected)))


def test_one_run_has_the_interval_that_evaluate_gives():
    expected = score(WordVectors(WORDS, noisy(1)), PAIRS, chance=False)
    assert scored([noisy(1)]).interval == pytest.approx((expected.low, expected.high), abs=0.02)


def test_seeds_that_disagree_widen_the_interval():
    alike = scored([noisy(1, seed) for seed in range(1, 6)])
    unlike = scored([noisy(level) for level in (0.1, 0.3, 1, 3, 10)])
    assert np.ptp(unlike.interval) > 2 * np.ptp(alike.interval)


def test_methods_share_their_resamples():
    assert np.array_equal(scored([noisy(1)], "a").resampled, scored([noisy(1)], "b").resampled)


def test_constant_similarities_have_no_score():
    assert scored([noisy(1), np.ones((400, 2))]) is None


def test_a_published_set_is_known_by_its_rows_and_replaces_the_default(tmp_path, monkeypatch):
    monkeypatch.setattr(pair_sets, "DEFAULT_SETS", ("WS353", "SimLex999"))
    ws353 = sets.published_set("WS353")
    rows = zip(ws353.second, ws353.first, ws353.ratings, strict=True)
    (tmp_path / "copy.csv").write_text(
        "\n".join(sorted(f"{a},{b},{r}" for a, b, r in rows)).upper()
    )
    found, missing = pair_sets.gather_sets([tmp_path / "copy.csv"], encoding="utf-8")
    assert [(pairs.name, pair_sets.known_as(pairs)) for pairs in found] == [
        ("copy", "WS353"),
        ("SimLex999", "SimLex999"),
    ]
    assert not missing
    assert pair_sets.known_as(replace(ws353, ratings=ws353.ratings[::-1])) is None
