import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rhg_graph as rg
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.evaluation import bootstrap
from rhg_graph.evaluation.bootstrap import resampled_spearman, spearman
from rhg_graph.evaluation.pair_sets import as_pairs, bundled_file, resolve_pairs
from rhg_graph.evaluation.scores import cosine, difference, point_score, score

FAN = WordVectors(list("abcdz"), np.array([[1, 0], [9, 1], [1, 1], [0, 1], [0, 0]], np.float32))


def pair_set(*rows):
    return as_pairs(rows)


def planted(noise, seed=0, words=60, size=120):
    """Random vectors, and pairs rated by their cosine plus noise."""
    random = np.random.default_rng(seed)
    vectors = WordVectors([f"w{i}" for i in range(words)], random.normal(size=(words, 5)))
    a, b = random.integers(words, size=(2, size))
    values = cosine(vectors.matrix[a], vectors.matrix[b])
    ratings = values + noise * random.normal(size=size)
    rows = [(f"w{i}", f"w{j}", rating) for i, j, rating in zip(a, b, ratings, strict=True)]
    return vectors, rows, values, ratings


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
@given(st.lists(st.tuples(*[st.integers(0, 4)] * 2, st.integers(1, 3)), min_size=3, max_size=20))
def test_ranks_agree_with_scipy_under_ties(rows):
    x, y, counts = np.array(rows).T
    counts[0] = 0
    resampled = stats.spearmanr(x.repeat(counts), y.repeat(counts)).statistic
    assert spearman(x, y) == pytest.approx(stats.spearmanr(x, y).statistic, nan_ok=True)
    assert resampled_spearman(x, y, counts[None])[0] == pytest.approx(resampled, nan_ok=True)


def test_agrees_with_gensim_on_ws353():
    [pairs] = resolve_pairs([])
    words = sorted({word.lower() for word in pairs.first + pairs.second})[40:]
    keyed = KeyedVectors(8)
    keyed.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    _, expected, unknown = keyed.evaluate_word_pairs(bundled_file("wordsim353.tsv"))
    result = score(WordVectors(words, keyed.vectors), pairs)
    assert result.spearman == pytest.approx(expected.statistic)
    assert (result.used, result.total) == (round(353 * (1 - unknown / 100)), 353)


def test_unknown_pairs_are_skipped_and_the_metric_is_spearman():
    result = score(FAN, pair_set(("A", "b", 10), ("a", "C", 2), ("a", "d", 1), ("a", "?", 5)))
    assert (result.spearman, result.used, result.total) == (1, 3, 4)


def test_exact_capitals_win():
    vectors = WordVectors(
        ["us", "US", "nation", "we"], np.array([[1.0, 0], [0, 1]] * 2)[[0, 1, 1, 0]]
    )
    assert point_score(vectors, pair_set(("US", "nation", 9), ("us", "Nation", 1))) == 1


def test_zero_vectors_have_cosine_zero_and_are_counted():
    result = score(FAN, pair_set(("a", "b", 3), ("a", "z", 1), ("z", "z", 1), ("a", "d", 1)))
    assert (result.spearman, result.zero_vectors) == (1, 1)


@pytest.mark.parametrize(
    "rows",
    [
        [("x", "y", 1)],
        [("a", "b", 1)],
        [("a", "b", 1), ("a", "c", 1)],
        [("b", "b", 1), ("c", "c", 2)],
    ],
)
@pytest.mark.filterwarnings("error")
def test_undefined_figures_are_none(rows):
    result = score(FAN, pair_set(*rows))
    assert result.spearman is result.low is result.chance is result.p_value is None


def test_broken_vectors_are_named():
    vectors = WordVectors(["a", "b"], np.array([[1], [np.nan]]))
    with pytest.raises(InputError, match="'a' and 'b' is not a number"):
        score(vectors, pair_set(("a", "b", 1)))


def test_interval_agrees_with_scipy():
    vectors, rows, values, ratings = planted(0.6)
    result = score(vectors, pair_set(*rows))

    def statistic(x, y, axis):
        return stats.pearsonr(*stats.rankdata([x, y], axis=axis), axis=axis).statistic

    expected = stats.bootstrap(
        (values, ratings), statistic, paired=True, method="percentile", n_resamples=4000, rng=0
    )
    assert (result.low, result.high) == pytest.approx(expected.confidence_interval, abs=0.015)
    assert result.p_value == 0.001
    assert result.chance_low < result.chance < result.chance_high < result.low


def test_p_values_of_unrelated_vectors_are_uniform(monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 5)
    pairs = pair_set(*planted(0, size=40)[1])
    p_values = [score(planted(0, seed)[0], pairs, seed=seed).p_value for seed in range(1, 101)]
    assert stats.kstest(p_values, "uniform").pvalue > 0.05


def test_result_depends_on_the_seed_but_not_on_row_order():
    vectors, rows, *_ = planted(1)
    result = score(vectors, pair_set(*rows), seed=3)
    assert result == score(vectors, pair_set(*reversed(rows)), seed=3)
    assert result.low != score(vectors, pair_set(*rows), seed=4).low


def test_another_similarity_is_used_for_score_and_chance():
    vectors, rows, *_ = planted(1)
    plain = score(vectors, pair_set(*rows))
    opposite = score(vectors, pair_set(*rows), similarity=lambda a, b: -cosine(a, b))
    assert (opposite.spearman, opposite.chance) == pytest.approx((-plain.spearman, -plain.chance))


def test_paired_difference_agrees_with_scipy_on_the_shared_pairs():
    vectors, rows, values, ratings = planted(0.3)
    noisy = vectors.matrix + 0.4 * np.random.default_rng(1).normal(size=vectors.matrix.shape)
    other = WordVectors(vectors.words[:0:-1], noisy[:0:-1])  # lacks w0
    ends = np.array([[int(word[1:]) for word in row[:2]] for row in rows])
    shared = (ends != 0).all(axis=1)
    samples = values[shared], cosine(*noisy[ends[shared].T]), ratings[shared]

    def gap(*columns, axis=-1):
        x, y, z = stats.rankdata(columns, axis=axis)
        return stats.pearsonr(x, z, axis=axis).statistic - stats.pearsonr(y, z, axis=axis).statistic

    expected = stats.bootstrap(samples, gap, paired=True, method="percentile", rng=0)
    result = difference(vectors, other, pair_set(*rows))
    assert (result.used, result.difference) == (shared.sum(), pytest.approx(gap(*samples)))
    assert (result.low, result.high) == pytest.approx(expected.confidence_interval, abs=0.01)
    assert result.p_value < 0.05


def test_vectors_do_not_differ_from_themselves():
    vectors, rows, *_ = planted(1)
    result = difference(vectors, vectors, pair_set(*rows))
    assert (result.difference, result.low, result.high, result.p_value) == (0, 0, 0, 1)
    assert difference(vectors, FAN, pair_set(*rows)).difference is None


@pytest.mark.parametrize("size", [2, 3, 19, 20])
def test_a_few_pairs_have_no_interval_and_no_difference(size):
    random, words = np.random.default_rng(size), [f"w{number}" for number in range(2 * size)]
    ours, theirs = (dict(zip(words, random.normal(size=(2 * size, 3)), strict=True)) for _ in "ab")
    rated = list(zip(words[::2], words[1::2], range(size), strict=True))
    [row] = rg.evaluate(ours, rated, against=theirs).to_dict("records")
    figures = [row["low"], row["high"], *map(row["against"].get, ("low", "high", "p_value"))]
    assert [figure is None for figure in figures] == [size < 20] * 5
